"""Real models and a real Ollama, for tests marked `real_model`."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path

import pytest

from suture import folders
from suture.models import DEFAULT_MODEL, hub, ollama
from suture.models.base import ModelError
from suture.models.names import parse

ENGINES = ("llama.cpp", "openvino") if find_spec("openvino") else ("llama.cpp",)
NAMES = {
    "smollm3": DEFAULT_MODEL,
    "smollm2-135m": "hf:HuggingFaceTB/SmolLM2-135M-Instruct",
    "smollm2-360m": "hf:HuggingFaceTB/SmolLM2-360M-Instruct",
}
SMOLLM3_MODELFILE = Path(__file__).parents[2] / "docs" / "SmolLM3.Modelfile"
SMOLLM2_MODELFILE = '''FROM ./model.gguf
TEMPLATE """{{- range $i, $m := .Messages }}
{{- $last := eq (len (slice $.Messages $i)) 1 }}<|im_start|>{{ .Role }}
{{ .Content }}{{ if not (and $last (eq .Role "assistant")) }}<|im_end|>
{{ if $last }}<|im_start|>assistant
{{ end }}{{ end }}{{ end }}"""
PARAMETER stop <|im_end|>
PARAMETER repeat_penalty 1.0
'''


def gguf(name: str) -> Path:
    """The model's file, which suture's own code downloads the first time."""
    return hub.obtain(parse(NAMES[name]), _models())


def use_engine(engine: str, patch: pytest.MonkeyPatch) -> None:
    """The test's cache gets the models and converted weights that all tests share."""
    patch.setenv("SUTURE_ENGINE", engine)
    for name, kept in ("models", _models()), ("openvino", _models() / "openvino"):
        kept.mkdir(parents=True, exist_ok=True)
        if not (link := folders.cache() / name).exists():
            link.symlink_to(kept, target_is_directory=True)


def _models() -> Path:
    usual = Path(tempfile.gettempdir()) / "suture-test-models"
    return Path(os.environ.get("SUTURE_TEST_MODELS") or usual)


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


@contextmanager
def ollama_server(*names: str, **files: Path) -> Iterator[str]:
    """The URL of a new Ollama that has these models, under these names, or these files."""
    binary = os.environ.get("SUTURE_TEST_OLLAMA") or shutil.which("ollama")
    if not binary:
        pytest.skip("needs Ollama: put it on PATH, or set SUTURE_TEST_OLLAMA")
    url = f"http://127.0.0.1:{free_port()}"
    with tempfile.TemporaryDirectory(prefix="suture-ollama-") as folder:
        home = Path(folder)
        environment = os.environ | {
            "HOME": folder,
            "OLLAMA_HOST": url,
            "OLLAMA_MODELS": str(home / "models"),
            "OLLAMA_NO_CLOUD": "1",
        }
        with (home / "log").open("wb") as log:
            server = subprocess.Popen([binary, "serve"], env=environment, stdout=log, stderr=log)
        try:
            _wait_for(server, url, home / "log")
            for name, path in ({name: gguf(name) for name in names} | files).items():
                recipe = SMOLLM3_MODELFILE.read_text() if name == "smollm3" else SMOLLM2_MODELFILE
                (home / "Modelfile").write_text(f"FROM {path}\n" + recipe.partition("\n")[2])
                command = [binary, "create", name, "-f", str(home / "Modelfile")]
                made = subprocess.run(command, env=environment, capture_output=True, text=True)
                assert made.returncode == 0, made.stderr
            yield url
        finally:
            server.terminate()
            server.wait()


def _wait_for(server: subprocess.Popen, url: str, log: Path) -> None:
    give_up = time.monotonic() + 120
    while server.poll() is None and time.monotonic() < give_up:
        try:
            ollama.installed(url)
            return
        except ModelError:
            time.sleep(0.1)
    pytest.fail(f"Ollama didn't start:\n{log.read_text()}")
