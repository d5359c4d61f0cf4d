"""What every back end must do, whatever its server's quirks."""

import json
from contextlib import contextmanager
from dataclasses import replace

import pytest
from support.projects import make
from support.quirks import CODE, STAND_INS, Quirks
from support.real import ENGINES, gguf, ollama_server, use_engine
from support.servers import serving
from typer.testing import CliRunner

from suture.cli.main import build_app
from suture.models import open_model
from suture.models.base import Message, Overflow, Prompt, ask_several
from suture.models.chat import chat_model
from suture.models.embedded.process import shared_place

SMALL = "smollm2-135m"
REAL = [pytest.param(it, marks=pytest.mark.real_model) for it in (*ENGINES, "ollama", "openai")]
everywhere = pytest.mark.parametrize("where", [*STAND_INS, *REAL], indirect=True)
on_real_ones = pytest.mark.parametrize("where", REAL, indirect=True)

HALVE = Prompt(
    "test",
    (Message("user", f"Repeat this code.\n```python\n{CODE}\n```"),),
    max_tokens=60,
    prefill="```python\ndef halve(n):\n    return",
    stop=("\n```",),
)
SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


@pytest.fixture(scope="module")
def ollama_url():
    with ollama_server(SMALL, "smollm3") as url:
        yield url


@contextmanager
def opened(request, backend, model, window):
    """The arguments that name this model on this back end."""
    if backend in STAND_INS:
        quirks = Quirks(**STAND_INS[backend])
        with serving(respond=quirks, continues=False) as server:
            yield {"name": f"{quirks.kind}:m", "url": server.url}
    elif backend == "ollama":
        url = request.getfixturevalue("ollama_url")
        yield {"name": f"ollama:{model}", "url": url, "window": window}
    else:
        where = {"name": str(gguf(model)), "window": window}
        patch = request.getfixturevalue("monkeypatch")
        try:
            if backend == "openai":  # the background process is llama.cpp's own server
                open_model(**where).backend.window()
                server = shared_place().running().server
                patch.setenv("OPENAI_API_KEY", server.key)
                yield {"name": f"openai:{model}", "url": f"{server.url}/v1"}
            else:
                use_engine(backend, patch)
                yield where
                assert shared_place().running().engine == backend
        finally:
            shared_place().stop()


@pytest.fixture
def where(request):
    with opened(request, request.param, SMALL, 2048) as arguments:
        yield arguments


def flags(where):
    return "--model", where["name"], *(("--url", where["url"]) if "url" in where else ())


@everywhere
def test_a_reply_is_what_follows_the_prefill_and_nothing_else(where):
    pieces = []
    reply = open_model(**where).ask(HALVE, pieces.append)
    assert (reply.text, reply.cut_off) == (" n // 2", False)
    assert " n // 2" in "".join(pieces)
    assert min(reply.tokens_in, reply.tokens_out) > 1


@everywhere
def test_choices_and_json_keep_to_their_constraints(where):
    model = open_model(**where)
    for choices in ("edit a", "edit ab", "done"), ('is "é"', "is", "is\\\n"):
        reply = model.ask(Prompt("test", HALVE.messages, 1, choices=choices))
        assert (reply.text in choices, reply.cut_off) == (True, False)
    reply = model.ask(replace(HALVE, prefill="", schema=SCHEMA))
    assert json.loads(reply.text).keys() == {"ok"}


@on_real_ones
def test_nothing_is_cut_silently_and_tokens_are_counted_and_scored(where):
    where = where | {"window": 256} if "window" in where else where
    model, chat = open_model(**where), chat_model(**where, max_tokens=12)
    assert model.ask(replace(HALVE, max_tokens=2)).cut_off
    [first, *_] = model.ask(
        Prompt("test", HALVE.messages, 1, choices=("a", "b"), logprobs=True)
    ).tokens
    assert first.logprob < 0 < len(first.rivals)
    first, *rest = chat.stream("What is the capital of France?")
    whole = sum(rest, first)
    assert "Paris" in whole.text
    assert min(whole.usage_metadata["input_tokens"], whole.usage_metadata["output_tokens"]) > 1
    with pytest.raises(Overflow):
        chat.invoke("word " * 3000)


@on_real_ones
def test_several_replies_start_with_the_usual_one_and_then_differ(where, monkeypatch):
    monkeypatch.setenv("SUTURE_EXTRA_REPLIES", "1")
    model, pieces = open_model(**where), []
    story = Prompt("test", (Message("user", "Tell me a story."),), 12)
    first, *others = (it.text for it in ask_several(model, story, 3, pieces.append))
    assert first == "".join(pieces) == model.ask(story).text
    assert len(others) == 3 and len({first, *others}) > 2


@pytest.mark.real_model
def test_messages_that_ollamas_v1_drops_are_noticed(ollama_url):
    dropped = Message("user", "a,b," * 4000), Message("assistant", "ok"), Message("user", "Hi")
    with pytest.raises(Overflow, match="/v1 cuts"):
        open_model(f"openai:{SMALL}", url=f"{ollama_url}/v1").ask(Prompt("test", dropped, 2))


@everywhere
def test_edit_writes_code_and_nothing_else(where, tmp_path, monkeypatch):
    make(tmp_path, {"m.py": CODE.replace("//", "/") + "\n"})
    monkeypatch.chdir(tmp_path)
    asked = ["edit", "halve should use // to round down", "--at", "m.py:2", "--yes"]
    done = CliRunner().invoke(build_app(), [*asked, *flags(where)])
    assert done.exit_code == 0, (done.output, done.exception)
    assert (tmp_path / "m.py").read_text() == f"{CODE}\n"


@pytest.mark.parametrize("backend", [*STAND_INS, *REAL])
def test_run_calls_a_tool_natively(request, backend, tmp_path, monkeypatch):
    make(tmp_path, {"notes.txt": "The password is swordfish.\n"})
    monkeypatch.chdir(tmp_path)
    with opened(request, backend, "smollm3", None) as where:
        asked = ["run", "Use the read tool on notes.txt. What is the password?", *flags(where)]
        turns = f"--max-turns={2 if backend in STAND_INS else 1}"
        done = CliRunner().invoke(build_app(), [*asked, "--tools=read", "--calls=native", turns])
    called = next((line for line in done.output.split("\n") if line.startswith("* read ")), "")
    assert "notes.txt" in called.split() and "swordfish" in done.output, done.output
    if backend in STAND_INS:  # which repeat what the tool told them
        assert (done.exit_code, "swordfish" in done.stdout) == (0, True)
        assert "PONDERED" not in done.stdout
