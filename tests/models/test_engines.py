"""Choosing between the two engines, and what only OpenVINO has to get right."""

import json
import os
import random
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest
from support.real import ENGINES, gguf, use_engine

from suture import folders
from suture.models import DEFAULT_MODEL, hardware, open_model
from suture.models.base import Call, Message, ModelError, Prompt, ask_several
from suture.models.embedded import engines
from suture.models.embedded.backend import Embedded
from suture.models.embedded.place import Spec
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime, spec_for
from suture.models.names import Options, parse

pytestmark = pytest.mark.skipif("openvino" not in ENGINES, reason="needs OpenVINO")
real = pytest.mark.real_model

SMALL = "smollm2-135m"
CAPITAL = Prompt("test", (Message("user", "What is the capital of France?"),), 12)
COUNT = Prompt("test", (Message("user", "Count."),), 4000, prefill="1, 2, 3, 4, 5,")
WATCH = """
import sys

def watch(event, given):
    if event in ("socket.connect", "socket.bind", "socket.sendto"):
        place = given[1][0]
    elif event in ("socket.getaddrinfo", "socket.gethostbyname", "socket.gethostbyaddr"):
        place = given[0]
    elif event in ("urllib.Request", "os.fork") or event == "import" and given[0] == REPORTER:
        place = event
    else:
        return
    with open(LOG, "a") as log:
        print(place, file=log)
    if place != "127.0.0.1":
        raise OSError("stopped before it left this machine")

sys.addaudithook(watch)
"""


@pytest.fixture
def on_openvino(monkeypatch):
    use_engine("openvino", monkeypatch)
    yield
    shared_place().stop()


@pytest.mark.parametrize(
    ("name", "setting", "machine", "engine", "reason"),
    [
        (DEFAULT_MODEL, "", {}, "openvino", "has AVX-512"),
        (DEFAULT_MODEL, "", {"has_wide_vnni": False}, "llama.cpp", "lacks AVX-512"),
        (DEFAULT_MODEL, "", {"accelerators": ["Arc"]}, "llama.cpp", "GPU"),
        (DEFAULT_MODEL, "", {"memory": 4e9}, "llama.cpp", "8 GB"),
        (DEFAULT_MODEL, "Llama.cpp", {}, "llama.cpp", "setting"),
        (DEFAULT_MODEL, " OpenVINO", {"has_wide_vnni": False}, "openvino", "setting"),
        ("mine.gguf", "auto", {}, "llama.cpp", "default model"),
    ],
)
def test_openvino_is_chosen_only_where_it_is_faster(
    monkeypatch, name, setting, machine, engine, reason
):
    for fact, value in (
        {"has_wide_vnni": True, "accelerators": [], "memory": 8e9} | machine
    ).items():
        monkeypatch.setattr(hardware, fact, lambda value=value: value)
    monkeypatch.setenv("SUTURE_ENGINE", setting)
    choice = engines.choose(Spec("", "", 0, engine=engines.wanted(parse(name))))
    assert (choice.engine, reason in choice.reason) == (engine, True)


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_vnni_is_found_where_the_system_reports_it():
    assert hardware.has_wide_vnni() == ("avx512_vnni" in Path("/proc/cpuinfo").read_text().split())


@real
@pytest.mark.parametrize("name", [SMALL, "smollm3"])
def test_both_engines_turn_a_prompt_into_the_same_tokens(name, on_openvino, monkeypatch):
    bits = [*" \t\n\r'\"\\_.(=é日😀\x00\x0b\x85", "    ", "'LL", "12345", "<|im_end|>", "<think>"]
    noise = "".join(random.Random(0).choices([*bits, "def", "Value"], k=3000))
    schema = {"type": "object", "properties": {"n": {"type": "integer", "default": None}}}
    tool = {"type": "function", "function": {"name": "f", "description": "", "parameters": schema}}
    chat = (
        Message("system", "Be brief."),
        Message("user", Path(__file__).read_text()),
        Message("assistant", "", (Call("f", {"n": 1}),)),
        Message("tool", noise),
    )
    prompts = (
        CAPITAL,
        Prompt("chat", chat, 1),
        Prompt("chat", chat[:1] + CAPITAL.messages, 1, tools=(tool,)),
    )
    seen = []
    for engine in ENGINES:
        use_engine(engine, monkeypatch)
        with Runtime(parse(str(gguf(name))), Options()).turn() as turn:
            assert shared_place().running().engine == engine
            renderers = turn.renderer, replace(turn.renderer, think=True)
            seen.append([(it.around_thought(), *map(it.render, prompts)) for it in renderers])
    assert seen[0] == seen[1]


@real
def test_guesses_and_neighbours_change_no_reply(on_openvino):
    code = "def area(width, height):\n    return width * height\n\nprint(area(2, 3), area(4, 5))"
    prompts = [
        Prompt("test", (Message("user", f"{code}\n\n{it}"),), 48, prefill="```python\ndef")
        for it in ("Repeat this.", "Rename area to size.", "Add a docstring.")
    ]
    options, name = Options(), parse(str(gguf(SMALL)))
    plain = Embedded(Runtime(name, options, lambda it: replace(it, tuning={"guesses": []})))
    alone = [plain.answer(it, str).text for it in prompts]
    with ThreadPoolExecutor() as pool:
        assert [it.text for it in pool.map(open_model(name.target).ask, prompts)] == alone


@real
def test_replies_share_their_prompt_and_the_unwanted_are_cancelled(on_openvino):
    model = open_model(str(gguf(SMALL)))
    first, *others = ask_several(model, CAPITAL, 4)
    assert first.tokens_cached == 0
    assert [it.tokens_in - it.tokens_cached for it in others] == [1] * 4

    def interrupt(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        next(ask_several(model, COUNT, 1, interrupt))
    model.ask(replace(COUNT, max_tokens=200))
    assert not shared_place().running().is_busy()


@real
def test_other_settings_wait_for_a_reply_that_is_being_written(on_openvino):
    with ThreadPoolExecutor() as pool:
        other = []

        def replace_the_process(_):
            if not other:
                other.append(pool.submit(open_model(str(gguf(SMALL)), threads=1).ask, CAPITAL))

        reply = open_model(str(gguf(SMALL))).ask(replace(COUNT, max_tokens=60), replace_the_process)
    assert (reply.tokens_out, "Paris" in other[0].result().text) == (60, True)


@real
def test_a_schema_that_cannot_be_met_is_an_error_and_the_process_lives_on(on_openvino):
    model = open_model(str(gguf(SMALL)))
    model.ask(CAPITAL)
    pid = shared_place().running().pid
    with pytest.raises(ModelError):
        model.ask(replace(CAPITAL, schema={"type": "integer", "minimum": 2, "maximum": 1}))
    assert ("Paris" in model.ask(CAPITAL).text, shared_place().running().pid) == (True, pid)


@real
def test_an_engine_that_cannot_load_is_named_once_and_the_other_is_used(monkeypatch, caplog):
    monkeypatch.setenv("SUTURE_ENGINE", "openvino")
    broken = folders.cache() / "broken" / "openvino"
    broken.mkdir(parents=True)
    (broken / "__init__.py").write_text("raise ImportError('a library is missing')")
    monkeypatch.setenv("PYTHONPATH", str(broken.parent))
    for _ in range(2):
        assert "Paris" in open_model(str(gguf(SMALL))).ask(CAPITAL).text
        shared_place().stop()
    [notice] = [it for it in caplog.messages if "llama.cpp" in it]
    assert "a library is missing" in notice and "To try again, delete" in notice


@real
def test_a_first_run_contacts_nothing_and_leaves_no_half_conversion(tmp_path, home):
    """The usage report is never sent from CI, so the variable that says so is taken away."""
    log = tmp_path / "log"
    names = f"LOG = {json.dumps(str(log))}\nREPORTER = 'openvino_telemetry.main'"
    (tmp_path / "sitecustomize.py").write_text(names + WATCH)
    environment = {k: v for k, v in os.environ.items() if k != "CI"}
    environment |= {"PYTHONPATH": str(tmp_path), "SUTURE_ENGINE": "openvino"}
    half = engines.weights_folder(gguf(SMALL).resolve(), "").with_suffix(".partial")
    half.mkdir(parents=True)
    (half / "about.json").write_text("{")
    command = [sys.executable, "-m", "suture", "doctor", "--model", str(gguf(SMALL))]
    try:
        done = subprocess.run(command, env=environment, capture_output=True, text=True)
        assert (done.returncode, shared_place().running().engine) == (0, "openvino"), done.stderr
    finally:
        shared_place().stop()
    assert "openvino, because" in done.stdout and "Converting" in done.stderr
    assert set(log.read_text().split()) == {"127.0.0.1"}
    assert (half.exists(), [it.name for it in home.iterdir()]) == (False, ["suture"])


def test_two_ways_to_one_cache_want_the_same_process(tmp_path, monkeypatch):
    (model := tmp_path / "m.gguf").write_bytes(b"GGUF")
    first = spec_for(model, Options())
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "cache").symlink_to(folders.cache(), target_is_directory=True)
    monkeypatch.setenv("SUTURE_HOME", str(tmp_path / "other"))
    assert first.serves(spec_for(model, Options()))
