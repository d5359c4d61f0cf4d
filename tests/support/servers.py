"""Small stand-ins for model servers and the hub, on loopback ports of their own."""

import json
import ssl
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from suture.models.remote import PROBE, PROBE_GOES_ON


@dataclass(frozen=True)
class Request:
    method: str
    path: str
    headers: dict[str, str]
    body: dict


@dataclass(frozen=True)
class Answer:
    body: bytes = b""
    status: int = 200
    headers: dict[str, str] = field(default_factory=dict)
    stall: bool = False
    """Keep the connection open after the body."""


@dataclass
class Fake:
    url: str = ""
    requests: list[Request] = field(default_factory=list)


@contextmanager
def serving(
    *answers: Answer,
    respond: Callable[[Request], Answer] | None = None,
    continues: bool = True,
    tls: ssl.SSLContext | None = None,
) -> Iterator[Fake]:
    """A server that gives these answers in turn, or whatever `respond` says. If it `continues` a
    prefill, it passes the probe for that, which takes no answer and isn't among the requests."""
    fake, queue, closing = Fake(), list(answers), threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            data = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            request = Request(self.command, self.path, dict(self.headers), json.loads(data or "{}"))
            if continues and PROBE.prefill.encode() in data:
                answer = (ollama_says if self.path == "/api/chat" else openai_says)(PROBE_GOES_ON)
            else:
                fake.requests.append(request)
                answer = respond(request) if respond else queue.pop(0)
            with suppress(ConnectionError):
                self.send_response(answer.status)
                for name, value in answer.headers.items():
                    self.send_header(name, value)
                self.end_headers()
                if self.command != "HEAD":
                    self.wfile.write(answer.body)
            if answer.stall:
                closing.wait()

        do_GET = do_POST = do_HEAD = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if tls:
            server.socket = tls.wrap_socket(server.socket, server_side=True)
        fake.url = f"{'https' if tls else 'http'}://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield fake
        finally:
            closing.set()
            server.shutdown()


def as_json(value: object, status: int = 200) -> Answer:
    return Answer(json.dumps(value).encode(), status, {"Content-Type": "application/json"})


def ollama_says(*pieces: str, reason: str | None = "stop", calls=(), tokens=(50, 7)) -> Answer:
    """`reason=None` is a stream that breaks off."""
    events = [{"message": {"role": "assistant", "content": it}, "done": False} for it in pieces]
    if calls:
        made = [{"function": {"name": name, "arguments": arguments}} for name, arguments in calls]
        events.append({"message": {"role": "assistant", "content": "", "tool_calls": made}})
    if reason:
        counts = {"prompt_eval_count": tokens[0], "eval_count": tokens[1]}
        times = {"prompt_eval_duration": 2 * 10**9, "eval_duration": 10**9}
        message = {"role": "assistant", "content": ""}
        events.append({"message": message, "done": True, "done_reason": reason, **counts, **times})
    return Answer("".join(json.dumps(event) + "\n" for event in events).encode())


def openai_says(*pieces: str, reason: str | None = "stop", calls=(), tokens=(50, 7)) -> Answer:
    """A call's arguments may be a string, to be sent as it is."""
    deltas = [{"role": "assistant", "content": piece} for piece in pieces]
    for index, (name, arguments) in enumerate(calls):
        text = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call = {"index": index, "id": f"c{index}", "function": {"name": name, "arguments": text}}
        deltas.append({"role": "assistant", "tool_calls": [{"type": "function", **call}]})
    events = [{"choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    if reason:
        usage = {"prompt_tokens": tokens[0], "completion_tokens": tokens[1]}
        events.append({"choices": [{"index": 0, "delta": {}, "finish_reason": reason}]})
        events.append({"choices": [], "usage": {**usage, "total_tokens": sum(tokens)}})
    text = "".join(f"data: {json.dumps(event)}\n\n" for event in events)
    text += "data: [DONE]\n\n" if reason else ""
    return Answer(text.encode(), headers={"Content-Type": "text/event-stream"})
