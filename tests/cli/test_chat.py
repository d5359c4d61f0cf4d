import signal

import pytest
from support.chat import BOX, FILES, openai_says, write_files
from support.servers import as_json, serving
from typer.testing import CliRunner

from suture.cli.chat_loop import COMMANDS
from suture.cli.main import build_app
from suture.rules import batch_nudge


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)
    before = signal.getsignal(signal.SIGTERM)
    yield
    signal.signal(signal.SIGTERM, before)


def chat(*lines, says=(), flags=("--yes",)):
    with serving(*says) as server:
        command = ["chat", *flags, "--model", "openai:big", "--url", server.url]
        result = CliRunner().invoke(build_app(), command, input="\n".join(lines))
    assert result.exit_code == 0, result.exception
    return result.stdout, [request.body for request in server.requests]


def test_a_reply_is_shown_once_and_stays_text():
    shown, _ = chat("Hello", says=[openai_says("Hi ", "\x1b[2J there.")])
    assert shown.count("Hi \\x1b[2J there.\n") == 1
    assert "\x1b" not in shown


def test_undo_takes_back_the_write_and_tells_the_model(tmp_path):
    edit = openai_says(calls=[("edit", {"path": "box.py", "old": "+", "new": "*"})])
    says = [edit, openai_says("Done."), openai_says("Yes.")]
    shown, requests = chat("Fix it", "/diff", "/UNDO", "/undo", "And?", says=says)
    assert shown.count("+    return width * height") == 2
    assert "nothing to undo" in shown
    assert (tmp_path / "box.py").read_text() == BOX
    assert "took back the last change to box.py" in requests[-1]["messages"][-2]["content"]


def test_an_extension_is_switched_by_its_name():
    finds = [openai_says(calls=[("find", {"pattern": letter})]) for letter in "abc"]
    shown, requests = chat("/batch-nudge on", "Look", says=[*finds, openai_says("Done.")])
    assert "batch-nudge is on." in shown
    assert requests[-1]["messages"][-1]["content"] == batch_nudge.TEXT


def test_compact_and_new_shorten_what_is_sent():
    says = [openai_says(text) for text in ("One.", "A summary.", "Two.", "Three.")]
    _, requests = chat("First", "/compact", "Second", "/new", "Third", says=says)
    assert "A summary." in requests[2]["messages"][1]["content"]
    assert [it["content"] for it in requests[3]["messages"][1:]] == ["Third"]


def test_the_model_and_the_tools_can_be_changed():
    _, (request,) = chat("/model openai:other", "/tools read", "Hi", says=[openai_says("Hi.")])
    assert request["model"] == "other"
    assert [it["function"]["name"] for it in request["tools"]] == ["read"]


def test_no_mistake_or_server_error_ends_the_conversation():
    says = [as_json({"error": "overloaded"}, 500), openai_says("Back.")]
    lines = "/undoo", "/batch-nudge maybe", "/model nonsense", "/tools +nope", "Hi", "Again"
    shown, _ = chat(*lines, says=says)
    for part in (
        "Try /undo",
        "on, off or shadow",
        "name a model",
        "no tool",
        "overloaded",
        "Back.",
    ):
        assert part in shown


def test_every_listed_command_works_before_anything_was_said():
    shown, requests = chat(*COMMANDS, "Never sent")
    assert "There is no command" not in shown
    assert requests == []


def test_conversations_are_listed_and_resumed():
    chat("Remember 7", says=[openai_says("Noted.")])
    listed, _ = chat(flags=["--list"])
    name, opening = listed.strip().split("  ")
    _, (request,) = chat("Which?", flags=["--resume", name], says=[openai_says("7.")])
    assert opening == request["messages"][1]["content"] == "Remember 7"
