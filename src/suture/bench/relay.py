"""A stand-in for Ollama that passes an outside program's questions to the scenario's model.

So that program gets the window, sampling and time limit of every other condition, its prompt is
never cut silently, and all that it says is in the transcript.
"""

import json
import secrets
import sys
from http.server import BaseHTTPRequestHandler, HTTPServer
from typing import Any

from langchain_core.messages import convert_to_messages

from suture.bench.attempt import Attempt


class Relay(HTTPServer):
    timeout = 0.05
    """How long `handle_request` waits for one."""

    def __init__(self, attempt: Attempt) -> None:
        super().__init__(("127.0.0.1", 0), _Handler)
        self.attempt, self.secret = attempt, secrets.token_urlsafe()
        self.url = f"http://127.0.0.1:{self.server_port}/{self.secret}"
        self.replies: list[str] = []

    def handle_error(self, request: object, client_address: object) -> None:
        """What the model raises ends the scenario. A caller that hangs up does not."""
        if not isinstance(sys.exception(), ConnectionError):
            raise

    def chat(self, request: dict[str, Any]) -> dict[str, Any]:
        messages = [(said["role"], said.get("content") or "") for said in request["messages"]]
        reply = self.attempt.chat(convert_to_messages(messages))
        self.replies.append(reply.text)
        usage = reply.usage_metadata
        return {
            "model": request["model"],
            "message": {"role": "assistant", "content": reply.text},
            "done": True,
            "done_reason": "length" if self.attempt.cut_off else "stop",
            "prompt_eval_count": usage["input_tokens"] if usage else 0,
            "eval_count": usage["output_tokens"] if usage else 0,
        }


class _Handler(BaseHTTPRequestHandler):
    server: Relay
    timeout = 10

    def do_POST(self) -> None:
        if not self.path.startswith(f"/{self.server.secret}/"):
            return self.send_error(404)
        body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
        reply = self.server.chat(json.loads(body)) if self.path.endswith("/chat") else {}
        self.send_response(200)
        self.send_header("Content-Type", "application/json")
        self.send_header("Content-Length", str(len(data := json.dumps(reply).encode())))
        self.end_headers()
        self.wfile.write(data)

    def log_message(self, format: str, *args: Any) -> None:
        pass
