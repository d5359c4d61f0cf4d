"""What this machine could run, and whether the installed runtime makes use of it."""

import shutil
from pathlib import Path

import psutil

_BUILDS = "https://github.com/xorbitsai/xllamacpp"
_VENDORS = {"0x10de": ("An NVIDIA", "CUDA"), "0x1002": ("An AMD", "ROCm or Vulkan")}
"""By PCI number: the maker, and xllamacpp's build for its cards."""

STRONGER = (
    (30, "hf:unsloth/Qwen3.6-35B-A3B-GGUF:Q4_K_M", "22 GB"),
    (15, "hf:unsloth/Qwen3.5-9B-GGUF:Q4_K_M", "5.7 GB"),
    (7, "hf:unsloth/Qwen3.5-4B-GGUF:Q4_K_M", "2.7 GB"),
)
"""The least memory in GiB, a little under what such a machine is sold with; a model; its size."""


def _devices(kind: str) -> list[str]:
    import xllamacpp as llama

    devices = llama.get_device_info()
    return [str(it["description"]) for it in devices if it["type"].name.endswith(kind)]


def accelerators() -> list[str]:
    return _devices("GPU")


def processor() -> str:
    return ", ".join(_devices("CPU"))


def has_wide_vnni() -> bool:
    """Whether the processor multiplies 64 bytes in one instruction. All that have AMX do."""
    from numpy._core._multiarray_umath import __cpu_features__

    return bool(__cpu_features__.get("AVX512VNNI"))


def memory() -> int:
    return psutil.virtual_memory().total


def gpu_advice(cards: Path = Path("/sys/class/drm")) -> str | None:
    """For a runtime that sees no GPU."""
    found = {path.read_text().strip() for path in cards.glob("card*/device/vendor")}
    if shutil.which("nvidia-smi"):
        found.add("0x10de")
    for vendor, (maker, build) in _VENDORS.items():
        if vendor in found:
            return (
                f"{maker} GPU is here, but this build of xllamacpp doesn't use it. Install its "
                f"{build} build in suture's environment, with the pip command at {_BUILDS}, and "
                "run `suture doctor --stop`."
            )
    return None


def stronger_model() -> str | None:
    for least, name, size in STRONGER:
        if memory() >= least * 2**30:
            return (
                f"This machine has room for a larger model, such as --model {name} (about {size}). "
                "It should make fewer mistakes, more slowly; we have not measured it."
            )
    return None
