"""A stand-in for Ollama that passes an outside program's questions to the scenario's model.

So that program gets the window, sampling and time limit of every other condition, its prompt is
never cut silently, and all that it says is in the transcript.
"""

import json
import secrets
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any, Self

from langchain_core.messages import convert_to_messages

from suture.bench.attempt import Attempt

_POLL_SECONDS = 0.05


class Relay:
    def __init__(self, attempt: Attempt) -> None:
        self.replies: list[str] = []
        self._attempt = attempt
        self._error: Exception | None = None
        secret = secrets.token_urlsafe()
        relay = self

        class Handler(BaseHTTPRequestHandler):
            timeout = 10

            def do_POST(self) -> None:
                if not self.path.startswith(f"/{secret}/"):
                    self.send_error(404)
                    return
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                try:
                    reply = relay._chat(json.loads(body)) if self.path.endswith("/chat") else {}
                except Exception as error:
                    relay._error = error
                    return
                data = json.dumps(reply).encode()
                self.send_response(200)
                self.send_header("Content-Type", "application/json")
                self.send_header("Content-Length", str(len(data)))
                self.end_headers()
                self.wfile.write(data)

            def log_message(self, format: str, *args: Any) -> None:
                pass

        self._server = HTTPServer(("127.0.0.1", 0), Handler)
        self._server.timeout = _POLL_SECONDS
        self.url = f"http://127.0.0.1:{self._server.server_port}/{secret}"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._server.server_close()

    def serve(self) -> None:
        """Answer one request, if one comes soon. Raises what ends the scenario."""
        self._attempt.seconds_left()
        self._server.handle_request()
        if self._error:
            raise self._error

    def _chat(self, request: dict[str, Any]) -> dict[str, Any]:
        messages = [(said["role"], said.get("content") or "") for said in request["messages"]]
        reply = self._attempt.chat(convert_to_messages(messages))
        self.replies.append(reply.text)
        usage = reply.usage_metadata
        return {
            "model": request["model"],
            "message": {"role": "assistant", "content": reply.text},
            "done": True,
            "done_reason": "length" if self._attempt.cut_off else "stop",
            "prompt_eval_count": usage["input_tokens"] if usage else 0,
            "eval_count": usage["output_tokens"] if usage else 0,
        }
