"""Turn a SmolLM2 or SmolLM3 checkpoint into a quantised GGUF file, one tensor at a time."""

import json
import logging
from collections.abc import Callable, Iterator
from pathlib import Path

import gguf
import numpy as np
from numpy.typing import NDArray

from suture.models.base import ModelError

SMALL_BYTES = 1_000_000_000
"""A checkpoint under this size keeps eight bits a weight: it has none to spare. With eight,
SmolLM3 got no more of the tuning requests right."""
ROWS = 2048

# model_type -> (GGUF architecture, pre-tokeniser). The wrong pre-tokeniser splits
# indentation differently from training, and the model's code gets worse.
FAMILIES = {
    "llama": (gguf.MODEL_ARCH.LLAMA, "smollm"),
    "smollm3": (gguf.MODEL_ARCH.SMOLLM3, "llama-bpe"),
}


def tensors(folder: Path) -> Iterator[tuple[str, NDArray[np.uint16]]]:
    for path in sorted(folder.glob("*.safetensors")):
        raw = np.memmap(path, dtype=np.uint8, mode="r")
        start = 8 + int.from_bytes(raw[:8].tobytes(), "little")
        header = json.loads(raw[8:start].tobytes())
        header.pop("__metadata__", None)
        for name, info in header.items():
            if info["dtype"] != "BF16":
                raise ModelError(f"Can't convert {info['dtype']} weights. Choose a GGUF model.")
            low, high = info["data_offsets"]
            yield name, raw[start + low : start + high].view(np.uint16).reshape(info["shape"])


def widen(bfloats: NDArray[np.uint16]) -> NDArray[np.float32]:
    return (bfloats.astype(np.uint32) << 16).view(np.float32)


def interleave_rotary_halves(weight: NDArray[np.uint16], heads: int) -> NDArray[np.uint16]:
    """transformers rotates the two halves of a head; llama.cpp rotates neighbouring rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).swapaxes(1, 2).reshape(weight.shape)


def add_tokeniser(writer: gguf.GGUFWriter, folder: Path, size: int, pre: str) -> None:
    spec = json.loads((folder / "tokenizer.json").read_text(encoding="utf-8"))
    texts = [f"[PAD{i}]" for i in range(size)]
    kinds = [gguf.TokenType.UNUSED] * size
    for text, i in spec["model"]["vocab"].items():
        texts[i], kinds[i] = text, gguf.TokenType.NORMAL
    for token in spec["added_tokens"]:
        kind = gguf.TokenType.CONTROL if token["special"] else gguf.TokenType.USER_DEFINED
        texts[token["id"]], kinds[token["id"]] = token["content"], kind
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre(pre)
    writer.add_token_list(texts)
    writer.add_token_types(kinds)
    gguf.SpecialVocab(folder, load_merges=True).add_to_gguf(writer, quiet=True)
    writer.add_add_bos_token(False)


def convert(folder: Path, out: Path, advance: Callable[[int], None]) -> None:
    """`advance` is told how many bytes of the checkpoint are done."""
    logging.getLogger("gguf").setLevel(logging.ERROR)
    small = sum(path.stat().st_size for path in folder.glob("*.safetensors")) < SMALL_BYTES
    quant = gguf.GGMLQuantizationType.Q8_0 if small else gguf.GGMLQuantizationType.Q4_0
    config = json.loads((folder / "config.json").read_text(encoding="utf-8"))
    arch, pre = FAMILIES[config["model_type"]]
    heads, kv_heads = config["num_attention_heads"], config["num_key_value_heads"]
    writer = gguf.GGUFWriter(out, gguf.MODEL_ARCH_NAMES[arch])
    writer.add_file_type(gguf.LlamaFileType[f"MOSTLY_{quant.name}"])
    writer.add_quantization_version(gguf.GGML_QUANT_VERSION)
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(heads)
    writer.add_head_count_kv(kv_heads)
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_rope_dimension_count(config["hidden_size"] // heads)
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_vocab_size(config["vocab_size"])
    add_tokeniser(writer, folder, config["vocab_size"], pre)

    names = gguf.get_tensor_name_map(arch, config["num_hidden_layers"])
    done = 0
    for name, weight in tensors(folder):
        advance(done)
        done += weight.nbytes
        if name.endswith("q_proj.weight"):
            weight = interleave_rotary_halves(weight, heads)
        elif name.endswith("k_proj.weight"):
            weight = interleave_rotary_halves(weight, kv_heads)
        target = names.get_name(name, try_suffixes=(".weight",))
        if target is None:
            raise ModelError(f"Can't convert the tensor {name}. Choose a GGUF model.")
        if weight.ndim == 1:
            writer.add_tensor(target, widen(weight))
            continue
        # The embedding doubles as the output layer, where four bits cost the most.
        kind = gguf.GGMLQuantizationType.Q8_0 if "embed_tokens" in name else quant
        blocks = (widen(weight[row : row + ROWS]) for row in range(0, len(weight), ROWS))
        packed = np.concatenate([gguf.quants.quantize(block, kind) for block in blocks])
        writer.add_tensor(target, packed, raw_dtype=kind)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
