"""Which engine runs the embedded model on this machine, and why."""

import hashlib
import shutil
from importlib import metadata
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from suture import folders, settings
from suture.models import hardware
from suture.models.embedded.place import Spec
from suture.models.names import DEFAULT_MODEL, Name, parse

WEIGHTS_FORMAT = 1
LEAST_MEMORY = 7 * 2**30


class Choice(NamedTuple):
    engine: str
    reason: str

    def __str__(self) -> str:
        return f"{self.engine}, because {self.reason}"


def wanted(name: Name) -> str:
    return settings.engine() or ("auto" if name == parse(DEFAULT_MODEL) else "llama.cpp")


def choose(spec: Spec) -> Choice:
    """This is slow, so ask only to start a process or to explain."""
    asked = "the `engine` setting asks for it."
    if spec.engine == "llama.cpp":
        reason = asked if settings.engine() else "OpenVINO is used only for the default model."
    elif not find_spec("openvino"):
        reason = "OpenVINO isn't installed. It comes with suture on x86, in Linux and Windows."
    elif spec.weights and (failed := _failure(spec)).exists():
        why = failed.read_text(encoding="utf-8")
        reason = f"OpenVINO couldn't load the model ({why}). To try again, delete {failed}"
    elif spec.engine == "openvino":
        return Choice("openvino", asked)
    elif not hardware.has_wide_vnni():
        reason = "this processor lacks AVX-512 VNNI, without which OpenVINO writes more slowly."
    elif hardware.accelerators():
        reason = "it can use your GPU."
    elif hardware.memory() < LEAST_MEMORY:
        reason = "OpenVINO needs a machine with 8 GB of memory."
    else:
        return Choice("openvino", "this processor has AVX-512 VNNI, which it makes use of.")
    return Choice("llama.cpp", reason)


def give_up(spec: Spec, reason: str) -> None:
    """Don't try OpenVINO again until the model's file or one of the programs has changed."""
    shutil.rmtree(spec.weights, ignore_errors=True)
    (failed := _failure(spec)).parent.mkdir(parents=True, exist_ok=True)
    failed.write_text(reason, encoding="utf-8")


def weights_folder(model: Path, identity: str) -> Path:
    """The suffix changes when the model's file does."""
    name = f"{_digest(model)}.{_digest(identity, WEIGHTS_FORMAT)}"
    return folders.cache().resolve() / "openvino" / name


def _failure(spec: Spec) -> Path:
    facts = _digest(spec.weights, spec.version, metadata.version("openvino"))
    return Path(spec.weights).with_name(f"failed-{facts}.txt")


def _digest(*facts: object) -> str:
    return hashlib.sha256(" ".join(map(str, facts)).encode(errors="replace")).hexdigest()[:12]
