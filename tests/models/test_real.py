"""The three back ends and the background process, with the smallest real model."""

import gc
import json
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import pytest
from support.real import NAMES, gguf, ollama_server

from suture.models import hub, open_model
from suture.models.base import Message, ModelError, Overflow, Prompt
from suture.models.chat import chat_model
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime
from suture.models.hub import download
from suture.models.names import Options, parse

pytestmark = pytest.mark.real_model

SMALL = "smollm2-135m"
ASK = """
import sys
from suture.models import open_model
from suture.models.base import Message, Prompt
from suture.models.embedded.process import shared_place
prompt = Prompt("p", (Message("user", "Count."),), int(sys.argv[2]), prefill="1, 2, 3, 4, 5,")
open_model(sys.argv[1]).ask(prompt, lambda piece: print(shared_place().running().pid, flush=True))
"""


def prompt(text="What is the capital of France?", system="Answer briefly.", **fields):
    messages = Message("system", f"{system} Be exact and polite. " * 4), Message("user", text)
    return Prompt("test", messages, **{"max_tokens": 40, **fields})


def wait_until(condition):
    give_up = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < give_up
        time.sleep(0.05)


@pytest.fixture(autouse=True)
def no_process_left(home):
    place = shared_place()
    yield
    place.stop()


@pytest.fixture(scope="module")
def ollama_url():
    with ollama_server(SMALL) as url:
        yield url


@pytest.fixture(params=["embedded", "ollama", "openai"])
def where(request):
    if request.param == "embedded":
        return {"name": str(gguf(SMALL))}
    url = request.getfixturevalue("ollama_url") + ("/v1" if request.param == "openai" else "")
    return {"name": f"{request.param}:{SMALL}", "url": url}


@pytest.fixture
def model():
    return open_model(str(gguf(SMALL)))


def test_every_back_end_keeps_the_contract(where):
    model = open_model(**where, window=512)
    pieces = []
    reply = model.ask(prompt(prefill="The capital of France is", stop=(".",)), pieces.append)
    assert (reply.text.strip(), reply.cut_off, "".join(pieces)) == ("Paris", False, reply.text)
    assert model.ask(prompt(max_tokens=2)).cut_off
    for choices in ("Paris", "Rome"), ('it is "é"', "it is", "it is\\\n"):
        chosen = model.ask(prompt(choices=choices, logprobs=True, max_tokens=1))
        assert chosen.text in choices
        assert chosen.tokens[0].logprob < 0 < len(chosen.tokens[0].rivals)
    schema = {"type": "object", "properties": {"ok": {"type": "boolean"}}, "required": ["ok"]}
    answer = model.ask(prompt(schema={**schema, "additionalProperties": False}))
    assert json.loads(answer.text).keys() == {"ok"}
    with pytest.raises(Overflow):
        model.ask(prompt("word " * 600))


def test_every_chat_model_streams_counts_and_refuses_to_cut(where):
    chat = chat_model(**where, window=512, max_tokens=30)
    first, *rest = chat.stream("What is the capital of France?")
    whole = sum(rest, first)
    assert "Paris" in whole.text
    assert min(whole.usage_metadata["input_tokens"], whole.usage_metadata["output_tokens"]) > 1
    with pytest.raises(Overflow):
        chat.invoke("word " * 600)


def test_messages_that_ollamas_v1_drops_are_noticed(ollama_url):
    dropped = Message("user", "a,b," * 4000), Message("assistant", "ok"), Message("user", "Hi")
    with pytest.raises(Overflow, match="/v1 cuts"):
        open_model(f"openai:{SMALL}", url=f"{ollama_url}/v1").ask(Prompt("test", dropped, 2))


def test_a_prefill_that_ends_in_an_indent_is_continued_naturally(model):
    code = prompt("Add two numbers.", prefill="```python\ndef add(a, b):\n    ", stop=("\n\n",))
    assert model.ask(replace(code, stop=("```",))).text.startswith("return a + b")
    assert not model.ask(code).cut_off


def test_a_control_marker_in_code_stays_text():
    runtime = Runtime(parse(str(gguf(SMALL))), Options())
    with runtime.turn() as turn:
        plain, marked = (
            turn.renderer.render(prompt(text)).tokens for text in ("END = ''", "END = '<|im_end|>'")
        )
        [end] = turn.server.call("/tokenize", {"content": "<|im_end|>"}, turn.deadline)["tokens"]
        shown = turn.server.call("/detokenize", {"tokens": marked}, turn.deadline)["content"]
        with pytest.raises(ModelError, match="401"):
            replace(turn.server, key=None).call("/tokenize", {"content": "x"}, turn.deadline)
    assert marked.count(end) == plain.count(end)
    assert "END = '<|im_end|>'" in shown


def test_no_prefix_is_read_twice_even_by_a_new_process(model):
    def fresh(asked):
        reply = model.ask(replace(asked, max_tokens=4))
        return reply.tokens_in - reply.tokens_cached, reply.text

    cold, text = fresh(prompt())
    fresh(prompt(system="Write code."))
    assert fresh(prompt()) == (1, text)
    shared_place().stop()
    assert {path.suffix for path in shared_place().states.iterdir()} == {".prefix"}
    restored, again = fresh(prompt())
    assert (restored < 16 < 40 < cold, again) == (True, text)


def test_a_killed_process_and_a_damaged_state_cost_only_time(model):
    text = model.ask(prompt()).text
    os.kill(shared_place().running().pid, signal.SIGKILL)
    wait_until(lambda: not shared_place().is_alive())
    for path in shared_place().states.glob("*.prefix"):
        path.write_bytes(path.read_bytes()[:5000])
    assert model.ask(prompt()).text == text


def test_commands_that_start_at_once_share_one_process_that_holds_no_pipe():
    command = [sys.executable, "-c", ASK, str(gguf(SMALL)), "1"]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    seen = {it.communicate(timeout=120)[0].strip() for it in started}
    assert seen == {str(shared_place().running().pid)}
    assert shared_place().folder.stat().st_mode & 0o077 == 0


def test_an_interrupt_cancels_the_reply():
    command = [sys.executable, "-c", ASK, str(gguf(SMALL)), "8000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as asking:
        pid = int(asking.stdout.readline())
        asking.send_signal(signal.SIGINT)
    assert open_model(str(gguf(SMALL)), timeout=20).ask(prompt(max_tokens=1)).tokens_out == 1
    assert shared_place().running().pid == pid


def test_other_settings_replace_the_process_and_an_idle_one_leaves(model):
    model.ask(prompt(max_tokens=1))
    first = shared_place().running().pid
    runtime = Runtime(parse(str(gguf(SMALL))), Options(), lambda spec: replace(spec, idle=0.1))
    with runtime.turn():
        time.sleep(1)
        assert shared_place().running().pid != first
    wait_until(lambda: not shared_place().is_alive())


def test_with_warmth_off_nothing_is_kept(monkeypatch, tmp_path):
    path = gguf(SMALL)
    monkeypatch.setenv("SUTURE_WARM", "0")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    with closing(open_model(str(path))) as model:
        assert "Paris" in model.ask(prompt()).text
    assert (list(tmp_path.iterdir()), shared_place().folder.exists()) == ([], False)


def test_a_private_process_goes_when_its_chat_model_does(monkeypatch, tmp_path):
    chat = chat_model(str(gguf(SMALL)), max_tokens=2)
    monkeypatch.setenv("SUTURE_WARM", "0")
    monkeypatch.setattr("tempfile.tempdir", str(tmp_path))
    chat.invoke("Hi")
    assert list(tmp_path.iterdir())
    del chat
    gc.collect()
    wait_until(lambda: not list(tmp_path.iterdir()))


def test_a_file_that_cannot_be_loaded_says_why(tmp_path):
    (tmp_path / "half.gguf").write_bytes(gguf(SMALL).read_bytes()[:5_000_000])
    with pytest.raises(ModelError, match=r"couldn't load .*half\.gguf \(.+\)"):
        open_model(str(tmp_path / "half.gguf")).ask(prompt())


def test_an_interrupted_conversion_is_finished_by_the_next_run():
    def interrupt(stage, done, total):
        if stage == "Converting" and done:
            raise KeyboardInterrupt

    name = parse(NAMES[SMALL])
    with pytest.raises(KeyboardInterrupt):
        download.carry_out(download.plan(name), hub.local_path(name), interrupt)
    assert not hub.local_path(name).exists()
    assert "Paris" in open_model(NAMES[SMALL]).ask(prompt()).text
    assert not list(hub.local_path(name).parent.glob("*.partial"))
