"""Answer the few requests that suture makes of llama.cpp's server, in the same form."""

import json
import math
import os
import secrets
import threading
import traceback
from collections.abc import Generator, Iterator
from contextlib import closing, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from importlib import metadata
from pathlib import Path
from queue import Empty
from typing import Any

import msgspec

from suture.models.embedded.openvino import weights
from suture.models.embedded.openvino.batching import GUESSES, Batcher
from suture.models.embedded.openvino.memory import PAGE
from suture.models.embedded.openvino.network import Network
from suture.models.embedded.openvino.vocabulary import Vocabulary
from suture.models.embedded.openvino.writing import Request, Writer
from suture.models.embedded.place import Place, Spec

SPARE_TOKENS = 1024
"""Memory beyond the window, so that one long question doesn't push out all the others."""
BEAT_SECONDS = 0.1
"""Only writing to a caller shows that it has gone."""


class Server(ThreadingHTTPServer):
    request_queue_size = 128

    def __init__(self, spec: Spec, place: Place, key: str) -> None:
        about, settings = weights.prepared(Path(spec.path), Path(spec.weights)), dict(spec.tuning)
        self.key, self.window = key, min(spec.window, about.trained_window)
        template = settings.pop("chat_template", about.tokens.template)
        self.vocabulary = Vocabulary(msgspec.structs.replace(about.tokens, template=template))
        guesses = settings.pop("guesses", GUESSES)
        settings |= {"INFERENCE_NUM_THREADS": spec.threads} if spec.threads else {}
        pages = math.ceil((self.window + SPARE_TOKENS) / PAGE)
        network = Network(Path(spec.weights), about, pages, settings)
        self.batcher = Batcher(network, place.states, guesses)
        super().__init__(("127.0.0.1", 0), _Handler)
        self.listening_address = f"http://127.0.0.1:{self.server_address[1]}"
        for job in self.serve_forever, self._compute:
            threading.Thread(target=job, daemon=True).start()

    def server_bind(self) -> None:
        """The usual one asks the network for this machine's name."""
        self.socket.bind(self.server_address)
        self.server_address = self.socket.getsockname()

    def _compute(self) -> None:
        try:
            self.batcher.run()
        except Exception:  # its memory can't be trusted now, and the next call starts another
            traceback.print_exc()
            os._exit(1)

    def answer(self, path: str, body: dict[str, Any]) -> Generator[dict[str, Any], None, None]:
        if path == "/props":
            yield {
                "default_generation_settings": {"n_ctx": self.window},
                "build_info": f"openvino {metadata.version('openvino')}",
                "is_busy": self.batcher.is_busy(),
            }
        elif path == "/apply-template":
            yield {"prompt": self.vocabulary.apply_template(body)}
        elif path == "/tokenize":
            tokens = self.vocabulary.tokenise(body["content"], body.get("parse_special", True))
            pieces = (self.vocabulary.pieces[it].decode(errors="replace") for it in tokens)
            yield {"tokens": [{"piece": it} for it in pieces] if "with_pieces" in body else tokens}
        else:
            yield from self._complete(Writer(msgspec.convert(body, Request), self.vocabulary))

    def _complete(self, writer: Writer) -> Iterator[dict[str, Any]]:
        self.batcher.add(writer)
        event: dict[str, Any] = {}
        try:
            yield event
            while not event.keys() & {"stop", "error"}:
                try:
                    event = writer.events.get(timeout=BEAT_SECONDS)
                except Empty:
                    event = {}
                yield event
        finally:
            writer.is_wanted = False


class _Handler(BaseHTTPRequestHandler):
    server: Server
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        given = self.headers.get("Authorization", "").encode()
        if not secrets.compare_digest(given, f"Bearer {self.server.key}".encode()):
            return self.send_error(401)
        body = json.loads(self.rfile.read(int(self.headers.get("Content-Length", 0))) or "{}")
        with suppress(OSError), closing(self.server.answer(self.path, body)) as events:
            self.send_response(200)
            self.end_headers()
            try:
                for event in events:
                    self.wfile.write(f"{json.dumps(event)}\n".encode())
            except Exception as error:
                self.wfile.write(json.dumps({"error": repr(error)}).encode())

    do_GET = do_POST

    def log_message(self, *_: Any) -> None:
        pass
