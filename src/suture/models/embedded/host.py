"""The background process: it holds one model behind llama.cpp's server until it isn't wanted.

Run as `python -m suture.models.embedded.host FOLDER SPEC`; `process.py` does that.
"""

import json
import os
import secrets
import shutil
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import asdict
from functools import reduce
from typing import Any, NoReturn

import filelock
import msgspec

from suture.models.base import ModelError, Prompt
from suture.models.embedded.process import Place, Spec
from suture.models.embedded.runtime import Turn
from suture.models.hardware import accelerators
from suture.models.wire import Deadline

IDLE_SECONDS = 600.0
QUIET_SECONDS = 2.0
"""A shorter pause is taken for the gap between two questions of one command."""
POLL_SECONDS = 0.25

USUAL: dict[str, Any] = {
    "n_parallel": 1,
    "ctx_shift": False,
    "cache_ram_mib": 0,  # prefixes.py decides what is kept
    "cache_idle_slots": False,
    "n_threads_http": 2,
    "ui": False,
    "warmup": False,
    "verbosity": 1,  # errors only: fuller logs quote prompts
    # After `n` tokens that it has seen before, the model checks a guess at the next `m`. A CPU
    # multiplies four rows at a time, and spends half as long on a guess as on writing a token,
    # so a long guess needs a long match.
    "speculative.types": ["NGRAM_SIMPLE", "NGRAM_MAP_K"],
    "speculative.ngram_simple.size_n": 12,
    "speculative.ngram_simple.size_m": 15,
    "speculative.ngram_map_k.size_n": 3,
    "speculative.ngram_map_k.size_m": 3,
}
ON_A_CPU: dict[str, Any] = {"n_batch": 128, "n_ubatch": 128, "fit_params": False}
"""The server notices a cancelled request only between batches. With a GPU, `fit_params` offloads
as many layers as fit."""


def parameters(spec: Spec, place: Place, key: str) -> Any:
    import xllamacpp as llama

    params = llama.CommonParams()
    params.model.path, params.n_ctx = spec.path, spec.window
    params.slot_save_path = f"{place.states}{os.sep}"
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    if spec.threads:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = spec.threads
    for path, value in (USUAL | ({} if accelerators() else ON_A_CPU) | spec.tuning).items():
        if path == "speculative.types":
            value = [llama.common_speculative_type[f"COMMON_SPECULATIVE_TYPE_{it}"] for it in value]
        *owners, name = path.split(".")
        setattr(reduce(getattr, owners, params), name, value)
    return params


def serve(place: Place, spec: Spec, private: bool) -> NoReturn:
    alive = filelock.FileLock(place.alive)
    alive.acquire(timeout=2)
    place.forget()
    if private:
        threading.Thread(target=_leave_with_parent, args=(place,), daemon=True).start()
    import xllamacpp as llama

    key = secrets.token_urlsafe(32)
    server = llama.Server(parameters(spec, place, key))
    record = {"url": server.listening_address, "key": key, "pid": os.getpid(), "spec": asdict(spec)}
    draft = place.record.with_suffix(".new")
    draft.write_text(json.dumps(record), encoding="utf-8")
    draft.replace(place.record)
    _wait_while_wanted(place, float("inf") if private else spec.idle or IDLE_SECONDS)


def _wait_while_wanted(place: Place, idle: float) -> NoReturn:
    """A command touches the record when it uses the model, and removes it to say "stop"."""
    turn, ahead, busy = filelock.FileLock(place.turn), _read_ahead(place), False
    try:
        while True:
            time.sleep(0 if busy else POLL_SECONDS)
            quiet, busy = time.time() - place.record.stat().st_mtime, False
            with suppress(filelock.Timeout):
                if quiet > idle:
                    turn.acquire(blocking=False)  # held to the end, so that nobody starts a call
                    break
                if quiet > QUIET_SECONDS:
                    with turn.acquire(blocking=False):
                        busy = next(ahead)
    finally:
        try:
            place.forget()
        finally:
            os._exit(0)  # llama.cpp's own shutdown would wait for a running request


def _read_ahead(place: Place) -> Iterator[bool]:
    """Each step reads a little of the prompts that commands have left, if there are any."""
    while True:
        for path in list(place.ahead.glob("*")):
            with suppress(ModelError, OSError, msgspec.DecodeError):
                prompt, think = msgspec.json.decode(path.read_bytes(), type=tuple[Prompt, bool])
                if running := place.running():
                    turn = Turn.begin(place, running, Deadline(86_400), running.spec.window, think)
                    rendered = turn.renderer.render(prompt)
                    for _ in turn.prefixes.read_in_slices(rendered.tokens[: rendered.fixed]):
                        yield True
            path.unlink(missing_ok=True)
        yield False


def _leave_with_parent(place: Place) -> NoReturn:
    """The pipe closes however the parent ends."""
    sys.stdin.buffer.read()
    shutil.rmtree(place.folder, ignore_errors=True)
    os._exit(0)


if __name__ == "__main__":
    from pathlib import Path

    os.umask(0o077)
    folder, described, lifetime = sys.argv[1:]
    serve(Place(Path(folder)), Spec(**json.loads(described)), lifetime == "private")
