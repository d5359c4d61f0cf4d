"""One turn with the embedded model: render a prompt, load its prefix, stream the reply."""

import threading
from collections.abc import Callable, Generator, Iterator, Mapping
from contextlib import closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from suture.models import hub
from suture.models.base import ModelError, Reply, Token
from suture.models.embedded.prefixes import Prefixes
from suture.models.embedded.process import Process, Spec, keeps_warm
from suture.models.embedded.rendering import Rendered, Renderer
from suture.models.names import DEFAULT_WINDOW, Name, Options
from suture.models.wire import Deadline, Server, overflow

_SAMPLING = {"repeat_penalty": 1.0, "top_k": 40, "top_p": 0.95, "min_p": 0.0}


def spec_for(path: Path, options: Options) -> Spec:
    path = path.expanduser().resolve()
    if not path.is_file():
        raise ModelError(f"There is no model file at {path}. Check the path, or choose another.")
    with path.open("rb") as file:
        if file.read(4) != b"GGUF":
            raise ModelError(f"{path} isn't a GGUF file. Get it again, or choose another model.")
    stat = path.stat()
    identity = f"{stat.st_size}-{stat.st_mtime_ns}"
    return Spec(str(path), identity, options.window or DEFAULT_WINDOW, options.threads)


@dataclass(frozen=True)
class Turn:
    server: Server
    deadline: Deadline
    window: int
    renderer: Renderer
    prefixes: Prefixes

    def write(
        self, prompt: Rendered, max_tokens: int, request: Mapping[str, Any]
    ) -> Generator[str | Reply, None, None]:
        """Each piece of the reply, then the whole."""
        size = len(prompt.tokens)
        if size >= self.window:
            raise overflow(f"{size:,} tokens, and the window is {self.window:,}")
        reading = self.prefixes.load(prompt.tokens[: prompt.fixed])
        limit = min(max_tokens, self.window - size)
        body = {**_SAMPLING, **request, "prompt": prompt.tokens, "n_predict": limit, "stream": True}
        pieces: list[str] = []
        tokens: list[Token] = []
        last: Mapping[str, Any] = {}
        with closing(self.server.stream("/completion", body, self.deadline)) as events:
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
                cut_off=last["stop_type"] not in ("eos", "word"),
                tokens_cached=max(0, timings["cache_n"] - reading.tokens),
                read_seconds=timings["prompt_ms"] / 1000 + reading.seconds,
                write_seconds=timings["predicted_ms"] / 1000,
                tokens=tuple(tokens),
            )
        yield reply

    def reply(
        self,
        prompt: Rendered,
        max_tokens: int,
        request: Mapping[str, Any],
        on_text: Callable[[str], None],
    ) -> Reply:
        with closing(self.write(prompt, max_tokens, request)) as parts:
            while isinstance(part := next(parts), str):
                on_text(part)
        return part


class Runtime:
    """`tune` changes how the model is loaded, for benchmarks."""

    def __init__(
        self, name: Name, options: Options, tune: Callable[[Spec], Spec] = lambda spec: spec
    ) -> None:
        self._name, self._options, self._tune = name, options, tune
        self._process: Process | None = None
        self._lock = threading.Lock()

    def is_downloaded(self) -> bool:
        return hub.local_path(self._name).exists()

    @contextmanager
    def turn(self) -> Iterator[Turn]:
        with self._lock:
            if self._process is None:
                spec = self._tune(spec_for(hub.obtain(self._name), self._options))
                self._process = Process(spec, private=not keeps_warm())
            process = self._process
        deadline = Deadline(self._options.timeout)
        with process.turn(deadline) as running:
            server = running.server
            about = server.call("/props", None, deadline)
            # The server lowers its window to the one that the model was trained with.
            window = min(process.spec.window, about["default_generation_settings"]["n_ctx"])
            prefixes = Prefixes(process.place, running, about["build_info"], deadline)
            yield Turn(server, deadline, window, Renderer(server, deadline), prefixes)

    def close(self) -> None:
        with self._lock:
            if self._process:
                self._process.close()
                self._process = None
