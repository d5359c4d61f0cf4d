"""The model's arithmetic as an OpenVINO graph, which takes tokens of several texts in one step."""

import math
import mmap
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor, wait
from dataclasses import dataclass
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import openvino as ov
import openvino.opset13 as op
from openvino._offline_transformations import paged_attention_transformation
from openvino.op.util import Variable, VariableInfo

from suture.models.base import ModelError
from suture.models.embedded.openvino.memory import PAGE
from suture.models.embedded.openvino.weights import About


@dataclass(frozen=True)
class Span:
    """The next tokens of one text."""

    tokens: Sequence[int]
    start: int
    pages: Sequence[int]
    """Where the whole text's memory is kept, in order."""
    scored: int
    """After how many of the last tokens the next one's scores are wanted: one or more."""


class Network:
    def __init__(self, folder: Path, about: About, pages: int, settings: dict[str, Any]) -> None:
        graph = _Graph(folder, about)
        usual = {
            # With these two it multiplies in 8-bit integers, where the processor has VNNI.
            # On a Xeon, 4-bit or regrouped products and 16-bit AMX were no faster.
            "INFERENCE_PRECISION_HINT": "f32",
            "DYNAMIC_QUANTIZATION_GROUP_SIZE": math.gcd(128, about.heads * about.head_size),
            "KV_CACHE_PRECISION": "f16",
            "ENABLE_HYPER_THREADING": True,  # or a virtual machine uses half of its processors
            "ENABLE_CPU_PINNING": False,
        }
        compiled = ov.Core().compile_model(graph.build(), "CPU", usual | settings)
        self._request = compiled.create_infer_request()
        self.memory: list[np.ndarray] = []
        """The keys and the values of each layer, by page."""
        for port in sorted(compiled.inputs, key=lambda it: it.any_name):
            if "_cache." in port.any_name:
                shape = [pages, *(it.get_length() for it in list(port.partial_shape)[1:])]
                self.memory.append(np.zeros(shape, port.element_type.to_dtype()))
                self._request.set_tensor(port, ov.Tensor(self.memory[-1], shared_memory=True))
        # OpenVINO copies the weights in its first step. Their files must not stay in memory too.
        with ThreadPoolExecutor(1) as pool:
            first = pool.submit(self.step, [Span(range(PAGE), 0, [0], 1)])
            while wait([first], 0.05).not_done:
                graph.release_files()
        graph.release_files()
        if not np.isfinite(first.result()).all():
            raise ModelError("it gave scores that aren't numbers")

    def step(self, spans: Sequence[Span]) -> np.ndarray:
        """Write the tokens into memory, and give a row of scores for each one that is `scored`."""
        sizes = [len(it.tokens) for it in spans]
        ends = list(accumulate(sizes))
        lengths = [it.start + len(it.tokens) for it in spans]
        pages = [it.pages[: math.ceil(n / PAGE)] for it, n in zip(spans, lengths, strict=True)]
        scored = [at for it, n in zip(spans, ends, strict=True) for at in range(n - it.scored, n)]
        inputs = {
            "input_ids": [token for it in spans for token in it.tokens],
            "position_ids": [it.start + at for it in spans for at in range(len(it.tokens))],
            "past_lens": [it.start for it in spans],
            "subsequence_begins": [0, *ends],
            "block_indices": [page for some in pages for page in some],
            "block_indices_begins": [0, *accumulate(map(len, pages))],
            "max_context_len": max(lengths),
            "scored": scored,
        }
        for name, values in inputs.items():
            kind = np.int64 if name.endswith("_ids") else np.int32
            self._request.set_tensor(name, ov.Tensor(np.array(values, kind)))
        self._request.infer(share_outputs=True)
        scores: np.ndarray = self._request.get_output_tensor().data
        return scores[:, 0]


class _Graph:
    """Written in the shapes that OpenVINO's rewriting rules know, and replace with fast code."""

    def __init__(self, folder: Path, about: About) -> None:
        self._folder, self._about = folder, about
        self._files: list[mmap.mmap] = []
        names = "input_ids", "attention_mask", "position_ids"
        self._inputs = {it: op.parameter([-1, -1], np.int64, name=it) for it in names}
        self._inputs |= {it: op.parameter([-1], np.int32, name=it) for it in ("beam_idx", "scored")}
        self._kept: list[Any] = []

    def build(self) -> Any:
        about, size = self._about, self._about.head_size
        rates = np.tile(about.rotation_base ** -(np.arange(0, size, 2) / size), 2)
        places = op.unsqueeze(op.convert(self._inputs["position_ids"], np.float32), _ints(1, 3))
        angles = op.multiply(places, rates.astype(np.float32))
        turn = op.cos(angles), op.sin(angles)
        table = self._matrix("token_embd")
        x = op.gather(table, op.convert(self._inputs["input_ids"], np.int32), np.int64(0))
        for layer in range(about.layers):
            at = f"blk.{layer}."
            x = op.add(x, self._attention(self._norm(x, f"{at}attn_norm"), layer, turn))
            h = self._norm(x, f"{at}ffn_norm")
            gate, up = self._linear(h, f"{at}ffn_gate"), self._linear(h, f"{at}ffn_up")
            x = op.add(x, self._linear(op.multiply(op.swish(gate), up), f"{at}ffn_down"))
        x = self._norm(op.gather(x, self._inputs["scored"], np.int64(0)), "output_norm")
        has_own = (self._folder / "output.levels.npy").exists()
        scores = op.matmul(x, self._matrix("output") if has_own else table, False, True)
        model = ov.Model([op.result(scores)], self._kept, list(self._inputs.values()))
        # Puts all tokens in one column, and replaces the attention with one that reads pages.
        paged_attention_transformation(model)
        return model

    def release_files(self) -> None:
        for file in self._files if hasattr(mmap, "MADV_DONTNEED") else ():
            file.madvise(mmap.MADV_DONTNEED)

    def _attention(self, x: Any, layer: int, turn: tuple[Any, Any]) -> Any:
        about, size = self._about, self._about.head_size

        def heads(name: str, count: int) -> Any:
            flat = self._linear(x, f"blk.{layer}.attn_{name}")
            return op.transpose(op.reshape(flat, _ints(0, 0, count, size), True), _ints(0, 2, 1, 3))

        def rotated(x: Any) -> Any:
            first = op.slice(x, _ints(0), _ints(size // 2), _ints(1), _ints(3))
            second = op.slice(x, _ints(size // 2), _ints(2**63 - 1), _ints(1), _ints(3))
            swapped = op.concat([op.multiply(second, np.float32(-1)), first], -1)
            return op.add(op.multiply(x, turn[0]), op.multiply(swapped, turn[1]))

        q, k, v = heads("q", about.heads), heads("k", about.key_heads), heads("v", about.key_heads)
        if not about.unrotated_every or (layer + 1) % about.unrotated_every:
            q, k = rotated(q), rotated(k)
        k, v = self._with_past(k, f"{layer}.key"), self._with_past(v, f"{layer}.value")
        mask = op.unsqueeze(op.convert(self._inputs["attention_mask"], np.float32), _ints(1, 2))
        seen = op.transpose(op.scaled_dot_product_attention(q, k, v, mask), _ints(0, 2, 1, 3))
        flat = op.reshape(seen, _ints(0, 0, about.heads * size), True)
        return self._linear(flat, f"blk.{layer}.attn_output")

    def _with_past(self, x: Any, name: str) -> Any:
        about, info = self._about, VariableInfo()
        info.data_shape = ov.PartialShape([-1, about.key_heads, -1, about.head_size])
        info.data_type, info.variable_id = ov.Type.f32, f"past_key_values.{name}present.{name}"
        variable = Variable(info)
        batch = op.gather(op.shape_of(self._inputs["input_ids"]), _ints(0), np.int64(0))
        empty = op.concat([batch, _ints(about.key_heads, 0, about.head_size)], 0)
        past = op.read_value(op.broadcast(np.float32(0), empty), variable)
        past = op.gather(past, self._inputs["beam_idx"], np.int64(0))
        whole = op.concat([past, x], 2)
        self._kept.append(op.assign(whole, variable))
        shape = _ints(1, 1, about.heads // about.key_heads, 1, 1)
        wide = op.broadcast(op.unsqueeze(whole, np.int64(2)), shape, None, "BIDIRECTIONAL")
        return op.reshape(wide, _ints(0, about.heads, -1, about.head_size), True)

    def _norm(self, x: Any, name: str) -> Any:
        mean = op.reduce_mean(op.power(x, np.float32(2)), _ints(-1), True)
        root = op.sqrt(op.add(mean, np.float32(self._about.epsilon)))
        gain = op.constant(np.load(self._folder / f"{name}.npy")[None, None])
        return op.multiply(gain, op.multiply(x, op.power(root, np.float32(-1))))

    def _linear(self, x: Any, name: str) -> Any:
        return op.matmul(x, self._matrix(name), False, True)

    def _matrix(self, name: str) -> Any:
        levels = np.load(self._folder / f"{name}.levels.npy", mmap_mode="c")
        self._files.append(levels.base)
        zeros, scales = (np.load(self._folder / f"{name}.{it}.npy") for it in ("zeros", "scales"))
        stored = op.constant(levels, shared_memory=True), op.constant(zeros)
        centred = op.subtract(*(op.convert(it, np.float16) for it in stored))
        return op.convert(op.multiply(centred, op.constant(scales)), np.float32)


def _ints(*values: int) -> Any:
    return op.constant(np.array(values, np.int64))
