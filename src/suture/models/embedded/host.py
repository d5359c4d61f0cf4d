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
from dataclasses import asdict
from typing import Any, NoReturn

import filelock

from suture.models.embedded.process import Place, Spec

IDLE_SECONDS = 600.0
POLL_SECONDS = 0.25
CPU_BATCH = 128
"""The server notices a cancelled request only between batches."""


def parameters(spec: Spec, place: Place, key: str) -> Any:
    import xllamacpp as llama

    params = llama.CommonParams()
    params.model.path = spec.path
    params.n_ctx = spec.window
    params.n_parallel = 1
    params.ctx_shift = False
    params.cache_ram_mib = 0  # prefixes.py decides what is kept
    params.cache_idle_slots = False
    params.slot_save_path = f"{place.states}{os.sep}"
    params.hostnames, params.port, params.api_keys = ["127.0.0.1"], 0, [key]
    params.n_threads_http = 2
    params.ui = params.warmup = False
    params.verbosity = 1  # errors only: fuller logs quote prompts
    if spec.threads:
        params.cpuparams.n_threads = params.cpuparams_batch.n_threads = spec.threads
    if not accelerators():  # with one, llama.cpp offloads as many layers as fit
        params.n_batch = params.n_ubatch = CPU_BATCH
        params.fit_params = False
    if spec.draft:
        ngram = llama.common_speculative_type.COMMON_SPECULATIVE_TYPE_NGRAM_SIMPLE
        params.speculative.types = [ngram]
        params.speculative.ngram_simple.size_n = spec.ngram
        params.speculative.ngram_simple.size_m = spec.draft
    if spec.flash_attention is not None:
        params.flash_attn_type = llama.llama_flash_attn_type(int(spec.flash_attention))
    return params


def accelerators() -> list[str]:
    import xllamacpp as llama

    devices = llama.get_device_info()
    return [str(it["description"]) for it in devices if it["type"].name.endswith("GPU")]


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
    turn = filelock.FileLock(place.turn)
    try:
        while True:
            time.sleep(POLL_SECONDS)
            if time.time() - place.record.stat().st_mtime > idle:
                try:
                    turn.acquire(blocking=False)  # held to the end, so that nobody starts a call
                except filelock.Timeout:
                    continue
                break
    finally:
        try:
            place.forget()
        finally:
            os._exit(0)  # llama.cpp's own shutdown would wait for a running request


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
