"""The background process: it holds one model behind a server on loopback until it isn't wanted.

Run as `python -m suture.models.embedded.host FOLDER SPEC ENGINE LIFETIME`; `process.py` does that.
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
from typing import Any, NoReturn

import filelock
import msgspec

from suture.models.base import ModelError, Prompt
from suture.models.embedded.place import Place, Spec
from suture.models.embedded.runtime import Turn
from suture.models.wire import Deadline

IDLE_SECONDS = 600.0
QUIET_SECONDS = 2.0
"""A shorter pause is taken for the gap between two questions of one command."""
POLL_SECONDS = 0.25


def serve(place: Place, spec: Spec, engine: str, private: bool) -> NoReturn:
    alive = filelock.FileLock(place.alive)
    alive.acquire(timeout=2)
    place.forget()
    if private:
        threading.Thread(target=_leave_with_parent, args=(place,), daemon=True).start()
    key = secrets.token_urlsafe(32)
    server = _loaded(engine, spec, place, key)
    record = {"url": server.listening_address, "key": key, "pid": os.getpid(), "spec": asdict(spec)}
    draft = place.record.with_suffix(".new")
    draft.write_text(json.dumps(record | {"engine": engine}), encoding="utf-8")
    draft.replace(place.record)
    _wait_while_wanted(place, float("inf") if private else spec.idle or IDLE_SECONDS)


def _loaded(engine: str, spec: Spec, place: Place, key: str) -> Any:
    if engine == "llama.cpp":
        from suture.models.embedded import llama

        return llama.start(spec, place, key)
    try:
        from suture.models.embedded.openvino.server import Server

        return Server(spec, place, key)
    except Exception as error:  # the command reports the log's last line
        sys.exit(" ".join(str(error).split())[-300:] or repr(error))


def _wait_while_wanted(place: Place, idle: float) -> NoReturn:
    """A command touches the record when it uses the model, and removes it to say "stop"."""
    turn, ahead, busy = filelock.FileLock(place.turn), _read_ahead(place), False
    try:
        while True:
            time.sleep(0 if busy else POLL_SECONDS)
            quiet, busy = time.time() - place.record.stat().st_mtime, False
            with suppress(filelock.Timeout):
                if quiet > min(idle, QUIET_SECONDS) and (own := place.running()) and own.is_busy():
                    place.touch()
                elif quiet > idle:
                    turn.acquire(blocking=False)  # held to the end, so that nobody starts a call
                    break
                elif quiet > QUIET_SECONDS:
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
    folder, described, engine, lifetime = sys.argv[1:]
    serve(Place(Path(folder)), Spec(**json.loads(described)), engine, lifetime == "private")
