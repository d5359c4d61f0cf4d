"""The embedded model and its background process, with the smallest real model."""

import gc
import os
import signal
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace
from functools import cache

import pytest
from gguf import GGUFReader, GGUFWriter
from support.real import ENGINES, NAMES, gguf, use_engine

from suture import folders
from suture.models import hub, open_model
from suture.models.base import Message, ModelError, Prompt, read_ahead
from suture.models.chat import chat_model
from suture.models.embedded.backend import Embedded
from suture.models.embedded.process import shared_place
from suture.models.embedded.runtime import Runtime, Turn
from suture.models.hub import download
from suture.models.names import Options, parse

pytestmark = pytest.mark.real_model

SMALL = "smollm2-135m"
TURNS = "{% for m in messages %}<|im_start|>{{m.role}}\n{{m.content}}<|im_end|>\n{% endfor %}"
OPENS_A_THOUGHT = (
    TURNS + "{% if add_generation_prompt %}<|im_start|>assistant\n<think>\n{% endif %}"
)
HAS_CHANNELS = (
    "{% for m in messages %}<|start|>{{m.role}}{% if m.role == 'assistant' %}<|channel|>final"
    "{% endif %}<|message|>{{m.content}}<|end|>{% endfor %}"
    "{% if add_generation_prompt %}<|start|>assistant{% endif %}"
)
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


@cache
def pieces():
    return GGUFReader(gguf(SMALL)).fields["tokenizer.ggml.tokens"].contents()


def spelled(tokens):
    return "".join(pieces()[it] for it in tokens).replace("Ġ", " ").replace("Ċ", "\n")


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


@pytest.fixture(params=ENGINES)
def engine(request, monkeypatch):
    use_engine(request.param, monkeypatch)
    yield request.param
    assert not list(folders.cache().glob("openvino/failed-*"))


@pytest.fixture
def model(engine):
    return open_model(str(gguf(SMALL)))


def with_template(template, **options):
    def tune(spec):
        return replace(spec, tuning={"chat_template": template})

    return Embedded(Runtime(parse(str(gguf(SMALL))), Options(window=256, **options), tune))


@pytest.mark.parametrize(
    ("template", "thought_starts", "thought_ends", "engine"),
    [
        *((OPENS_A_THOUGHT, "<think>\n", "\n</think>\n\n", it) for it in ENGINES),
        (
            HAS_CHANNELS,
            "<|channel|>analysis<|message|>",
            "<|channel|>final<|message|>",
            "llama.cpp",
        ),
    ],
    ids=[*ENGINES, "has-channels"],
    indirect=["engine"],
)
def test_the_answer_starts_outside_the_thought(
    template, thought_starts, thought_ends, monkeypatch, engine
):
    sent, thoughts, write = [], [], Turn.write

    def spy(turn, rendered, *rest, **more):
        sent.append(spelled(rendered.tokens))
        return write(turn, rendered, *rest, **more)

    monkeypatch.setattr(Turn, "write", spy)
    asked = prompt(prefill="It is", max_tokens=3)
    with_template(template).answer(asked, lambda _: None)
    reply = with_template(template, think=True, on_thought=thoughts.append).answer(asked, str)
    without, thinking, after = sent
    assert without.endswith(f"{thought_ends}It is") and after.endswith(f"{thought_ends}It is")
    assert thinking.endswith(thought_starts)
    assert after.startswith(thinking + "".join(thoughts).rstrip())
    assert reply.tokens_out > 3 >= len(reply.text.split())


def test_a_choice_among_many_takes_only_the_tokens_that_settle_it(model):
    choices = [f"{city} is the capital of France, as all agree" for city in ("Paris", "Rome")]
    choices += (f"edit Box.method_{number}" for number in range(58))
    reply = model.ask(prompt(choices=tuple(choices)))
    assert (reply.text, reply.cut_off) == (choices[0], False)
    assert reply.tokens_out <= 2


def test_what_was_read_ahead_or_while_idle_is_not_read_again(model):
    def fresh(asked):
        reply = model.ask(replace(asked, max_tokens=1))
        return reply.tokens_in - reply.tokens_cached

    code = "def f(x):\n    return x + 1\n" * 6
    read_ahead(model, prompt(code))
    later = prompt(system="Write code, and nothing but code, in the language asked for.")
    read_ahead(model, later, when_idle=True)
    wait_until(lambda: not list(shared_place().ahead.iterdir()))
    assert max(fresh(later), fresh(prompt(f"{code}Explain."))) < 16


def test_a_split_model_loads_through_links(tmp_path):
    reader = GGUFReader(gguf(SMALL))
    writer = GGUFWriter(tmp_path / "m.gguf", "llama", split_max_tensors=150)
    for name, field in reader.fields.items():
        if not name.startswith("GGUF.") and name != "general.architecture":
            writer.add_key_value(name, field.contents(), field.types[0])
    for tensor in reader.tensors:
        writer.add_tensor(tensor.name, tensor.data, raw_dtype=tensor.tensor_type)
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()
    for number, part in enumerate(sorted(tmp_path.glob("*.gguf"))):
        part.symlink_to(part.replace(tmp_path / f"blob{number}"))
    assert "Paris" in open_model(str(tmp_path / "m-00001-of-00002.gguf")).ask(prompt()).text


def test_a_prefill_that_ends_in_an_indent_is_continued_naturally(model):
    code = prompt("Add two numbers.", prefill="```python\ndef add(a, b):\n    ", stop=("\n\n",))
    assert model.ask(replace(code, stop=("```",))).text.startswith("return a + b")
    assert not model.ask(code).cut_off


def test_a_control_marker_in_code_stays_text(engine):
    runtime = Runtime(parse(str(gguf(SMALL))), Options())
    with runtime.turn() as turn:
        plain, marked = (
            turn.renderer.render(prompt(text)).tokens for text in ("END = ''", "END = '<|im_end|>'")
        )
        [end] = turn.running.server.call("/tokenize", {"content": "<|im_end|>"}, turn.deadline)[
            "tokens"
        ]
        with pytest.raises(ModelError, match="401"):
            replace(turn.running.server, key=None).call(
                "/tokenize", {"content": "x"}, turn.deadline
            )
    assert marked.count(end) == plain.count(end)
    assert "END = '<|im_end|>'" in spelled(marked)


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


def test_commands_that_start_at_once_share_one_process_that_holds_no_pipe(engine):
    command = [sys.executable, "-c", ASK, str(gguf(SMALL)), "1"]
    started = [subprocess.Popen(command, stdout=subprocess.PIPE, text=True) for _ in range(3)]
    seen = {it.communicate(timeout=120)[0].strip() for it in started}
    assert seen == {str(shared_place().running().pid)}
    assert shared_place().folder.stat().st_mode & 0o077 == 0


def test_an_interrupt_cancels_the_reply(engine):
    command = [sys.executable, "-c", ASK, str(gguf(SMALL)), "8000"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as asking:
        pid = int(asking.stdout.readline())
        asking.send_signal(signal.SIGINT)
    assert open_model(str(gguf(SMALL)), timeout=20).ask(prompt(max_tokens=1)).tokens_out == 1
    assert shared_place().running().pid == pid


def test_other_settings_replace_the_process_and_an_idle_one_leaves():
    open_model(str(gguf(SMALL))).ask(prompt(max_tokens=1))
    first = shared_place().running().pid
    runtime = Runtime(parse(str(gguf(SMALL))), Options(), lambda spec: replace(spec, idle=0.1))
    with runtime.turn():
        time.sleep(1)
        assert shared_place().running().pid != first
    wait_until(lambda: not shared_place().is_alive())


def test_with_warmth_off_nothing_is_kept(monkeypatch, tmp_path, engine):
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
