"""One turn with the embedded model: render a prompt, load its prefix, stream the reply."""

import hashlib
import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import msgspec

from suture.models import hub
from suture.models.backend import Stream
from suture.models.base import Message, ModelError, Prompt, Reply, Token
from suture.models.embedded import engines
from suture.models.embedded.place import Place, Running, Spec
from suture.models.embedded.prefixes import Prefixes
from suture.models.embedded.process import Process, keeps_warm, shared_place
from suture.models.embedded.rendering import Rendered, Renderer
from suture.models.names import DEFAULT_WINDOW, Name, Options
from suture.models.wire import Deadline, overflow

_SAMPLING = {"repeat_penalty": 1.0, "top_k": 40, "top_p": 0.95, "min_p": 0.0}


def spec_for(path: Path, options: Options, engine: str = "llama.cpp") -> Spec:
    path = path.expanduser()
    # llama.cpp finds the other parts of a split model by this name, which a link's target may lack.
    path = path.parent.resolve() / path.name if hub.PART.search(path.name) else path.resolve()
    if not path.is_file():
        raise ModelError(f"There is no model file at {path}. Check the path, or choose another.")
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} isn't a GGUF file. Get it again, or choose another model.")
    stat = path.stat()
    identity = f"{stat.st_size}-{stat.st_mtime_ns}"
    window, weights = options.window or DEFAULT_WINDOW, engines.weights_folder(path, identity)
    return Spec(str(path), identity, window, options.threads, engine, str(weights))


@dataclass(frozen=True)
class Turn:
    running: Running
    deadline: Deadline
    window: int
    renderer: Renderer
    prefixes: Prefixes

    @classmethod
    def begin(
        cls, place: Place, running: Running, deadline: Deadline, window: int, think: bool
    ) -> "Turn":
        server = running.server
        about = server.call("/props", None, deadline)
        # The server lowers its window to the one that the model was trained with.
        window = min(window, about["default_generation_settings"]["n_ctx"])
        prefixes = Prefixes(place, running, about["build_info"], deadline)
        return cls(running, deadline, window, Renderer(server, deadline, think), prefixes)

    def write(
        self,
        prompt: Rendered,
        max_tokens: int,
        request: Mapping[str, Any],
        *,
        keep_stop: bool = False,
    ) -> Stream:
        size = len(prompt.tokens)
        if size >= self.window:
            raise overflow(f"{size:,} tokens, and the window is {self.window:,}")
        reading = self.prefixes.load(prompt.tokens[: prompt.fixed])
        limit = min(max_tokens, self.window - size)
        body = {**_SAMPLING, **request, **reading.request}
        body |= {"prompt": prompt.tokens, "n_predict": limit, "stream": True}
        pieces: list[str] = []
        tokens: list[Token] = []
        last: Mapping[str, Any] = {}
        with closing(self.running.server.stream("/completion", body, self.deadline)) as events:
            for last in events:
                pieces.append(last.get("content", ""))
                # A token that speculation settled comes without probabilities.
                scored = last.get("completion_probabilities", ())
                tokens += (Token.of(it) for it in scored if it.get("top_logprobs"))
                yield pieces[-1]
        reply = Reply("".join(pieces), True, size, last.get("tokens_predicted", 0))
        if last.get("stop"):
            timings = last["timings"]
            reply = replace(
                reply,
                text=reply.text + (last["stopping_word"] if keep_stop else ""),
                cut_off=last["stop_type"] not in ("eos", "word"),
                tokens_cached=max(0, timings["cache_n"] - reading.tokens),
                read_seconds=timings["prompt_ms"] / 1000 + reading.seconds,
                write_seconds=timings["predicted_ms"] / 1000,
                tokens=tuple(tokens),
            )
        return reply


class Runtime:
    """`tune` changes how the model is loaded, for benchmarks."""

    def __init__(
        self, name: Name, options: Options, tune: Callable[[Spec], Spec] = lambda spec: spec
    ) -> None:
        self._name, self.options, self._tune = name, options, tune
        self._process: Process | None = None
        self._lock = threading.Lock()

    def is_downloaded(self) -> bool:
        return hub.local_path(self._name).exists()

    def read_when_idle(self, prompt: Prompt) -> None:
        """Leave the prompt's fixed part where the background process will find it."""
        if keeps_warm():
            fixed = Prompt(prompt.purpose, (*prompt.messages[:-1], Message("user", "Hello")), 0)
            job = msgspec.json.encode((fixed, self.options.think))
            (place := shared_place()).prepare()
            (place.ahead / hashlib.sha256(job).hexdigest()[:32]).write_bytes(job)

    @contextmanager
    def turn(self) -> Iterator[Turn]:
        with self._lock:
            if self._process is None:
                spec = spec_for(hub.obtain(self._name), self.options, engines.wanted(self._name))
                self._process = Process(self._tune(spec), private=not keeps_warm())
            process = self._process
        deadline = Deadline(self.options.timeout)
        with process.turn(deadline) as running:
            window, think = process.spec.window, self.options.think
            yield Turn.begin(process.place, running, deadline, window, think)

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process.close()
                self._process = None
