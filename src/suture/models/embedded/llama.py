"""The embedded model on llama.cpp: the settings of its server."""

import os
from functools import reduce
from typing import Any

import xllamacpp as llama

from suture.models.embedded.place import Place, Spec
from suture.models.hardware import accelerators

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


def start(spec: Spec, place: Place, key: str) -> Any:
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
    return llama.Server(params)
