"""Rewrite a GGUF file's weights in the form that OpenVINO multiplies fastest: a byte each, with
one scale a row. That stays close to the file's own values, and needs no further download."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

import filelock
import msgspec
import numpy as np

from suture.models.base import ModelError
from suture.models.embedded.openvino.vocabulary import WORDS, Tokens

if TYPE_CHECKING:
    import gguf

AT_ONCE = 2**17
"""How many weights are converted together. More would leave the processor's cache."""
SPARE_BYTES = 500_000_000
UNROTATED_EVERY = {"smollm3": 4, "llama": 0}
"""The architectures that `network.py` can build, and which of their layers ignore positions."""


class About(msgspec.Struct, frozen=True):
    layers: int
    heads: int
    key_heads: int
    head_size: int
    unrotated_every: int
    rotation_base: float
    epsilon: float
    trained_window: int
    tokens: Tokens


def prepared(source: Path, folder: Path) -> About:
    """Make `folder` appear, whole, unless it is there."""
    work = folder.with_suffix(".partial")
    with filelock.FileLock(folder.with_suffix(".lock")):
        if not folder.exists():
            for old in folder.parent.glob(f"{folder.stem}.*"):  # unfinished, or an earlier file's
                shutil.rmtree(old, ignore_errors=True)
            work.mkdir()
            try:
                _convert(source, work)
                work.replace(folder)
            finally:
                shutil.rmtree(work, ignore_errors=True)
    return msgspec.json.decode((folder / "about.json").read_bytes(), type=About)


def _convert(source: Path, folder: Path) -> None:
    import gguf

    reader = gguf.GGUFReader(source)
    about = _about({name: field.contents() for name, field in reader.fields.items()})
    if odd := [it.name for it in reader.tensors if it.name.endswith(("bias", "freqs.weight"))]:
        raise ModelError(f"it has no place for the tensor {odd[0]}")
    needed = sum(int(it.n_elements) for it in reader.tensors) + SPARE_BYTES
    if needed > shutil.disk_usage(folder).free:
        raise ModelError(f"it needs {needed / 1e9:.1f} GB free in {folder.parent}")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(partial(_write, folder, about.head_size), reader.tensors))
    (folder / "about.json").write_bytes(msgspec.json.encode(about))


def _about(facts: dict[str, Any]) -> About:
    family, words = facts["general.architecture"], facts.get("tokenizer.ggml.pre")
    if family not in UNROTATED_EVERY or words not in WORDS or "split.count" in facts:
        raise ModelError("it runs only SmolLM2 and SmolLM3, from one file")
    own = {name.removeprefix(f"{family}."): value for name, value in facts.items()}
    names = "tokens", "token_type", "eos_token_id", "pre"
    texts, kinds, end, words = (facts[f"tokenizer.ggml.{it}"] for it in names)
    return About(
        layers=own["block_count"],
        heads=own["attention.head_count"],
        key_heads=own["attention.head_count_kv"],
        head_size=own["embedding_length"] // own["attention.head_count"],
        unrotated_every=UNROTATED_EVERY[family],
        rotation_base=own["rope.freq_base"],
        epsilon=own["attention.layer_norm_rms_epsilon"],
        trained_window=own["context_length"],
        tokens=Tokens(texts, kinds, end, words, facts["tokenizer.chat_template"]),
    )


def _write(folder: Path, head_size: int, tensor: "gguf.ReaderTensor") -> None:
    from gguf.quants import dequantize

    name, rows = tensor.name.removesuffix(".weight"), np.asarray(tensor.data)
    if rows.ndim == 1:
        np.save(folder / f"{name}.npy", dequantize(rows, tensor.tensor_type))
        return
    if name.endswith(("attn_q", "attn_k")):  # llama.cpp rotates neighbouring rows, we the halves
        rows = rows.reshape(-1, head_size // 2, 2, rows.shape[1]).swapaxes(1, 2).reshape(rows.shape)
    step = max(1, AT_ONCE // int(tensor.shape[0]))
    slices = (rows[at : at + step] for at in range(0, len(rows), step))
    made = zip(*(quantised(dequantize(it, tensor.tensor_type)) for it in slices), strict=True)
    for part, pieces in zip(("levels", "zeros", "scales"), made, strict=True):
        np.save(folder / f"{name}.{part}.npy", np.concatenate(pieces))


def quantised(rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each weight is about `(level - zero) * scale`."""
    low, high = np.minimum(rows.min(1), 0)[:, None], np.maximum(rows.max(1), 0)[:, None]
    scales = np.maximum((high - low) / 254, 1e-6).astype(np.float16)  # 254: rounding needs room
    zeros = np.rint(-low / scales)
    levels = rows / scales.astype(np.float32)
    levels += zeros + 0.5
    return levels.clip(0, 255, out=levels).astype(np.uint8), zeros.astype(np.uint8), scales
