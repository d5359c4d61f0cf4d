import subprocess
import sys

import pytest
from support.real import free_port, gguf
from support.servers import as_json, ollama_says, serving

from suture.models import hardware


@pytest.fixture
def doctor(tmp_path):
    def run(*arguments):
        command = [sys.executable, "-m", "suture", "doctor", *arguments]
        return subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    return run


def test_on_a_new_machine_it_names_the_default_and_downloads_nothing(doctor, home):
    result = doctor()
    assert result.returncode == 0
    assert "SmolLM3-3B-GGUF (the default)" in result.stdout
    assert "not downloaded yet" in result.stdout
    assert not list(home.rglob("*.partial"))


def test_it_shows_the_real_window_and_the_measured_speed(doctor):
    about = as_json({"model_info": {"llama.context_length": 2048}})
    with serving(about, ollama_says("a", tokens=(60, 7))) as server:
        result = doctor("--model", "ollama:m", "--url", server.url)
    assert "2,048 tokens" in result.stdout
    assert "reads 30 and writes 7 tokens a second" in result.stdout


def test_a_broken_model_gives_status_2_and_advice(doctor, tmp_path):
    (tmp_path / "page.gguf").write_text("<html>")
    for arguments, advice in [
        (["ollama:m", "--url", f"127.0.0.1:{free_port()}"], "ollama serve"),
        (["gone.gguf"], "no model file"),
        (["page.gguf"], "isn't a GGUF file"),
    ]:
        result = doctor("--model", *arguments)
        assert (result.returncode, advice in result.stderr) == (2, True)


@pytest.mark.parametrize(("vendor", "build"), [("0x10de", "CUDA"), ("0x1002", "Vulkan")])
def test_a_gpu_is_noticed_with_the_build_that_uses_it(tmp_path, monkeypatch, vendor, build):
    monkeypatch.setenv("PATH", "")
    assert hardware.gpu_advice(tmp_path) is None
    (tmp_path / "card0" / "device").mkdir(parents=True)
    (tmp_path / "card0" / "device" / "vendor").write_text(f"{vendor}\n")
    assert build in hardware.gpu_advice(tmp_path)


@pytest.mark.real_model
def test_it_times_the_embedded_model_and_can_stop_it(doctor):
    try:
        assert "tokens a second" in doctor("--model", str(gguf("smollm2-135m"))).stdout
        assert "holds" in doctor("--quick").stdout
    finally:
        assert "Stopped" in doctor("--stop").stdout
    assert "No model is loaded" in doctor("--stop").stdout
