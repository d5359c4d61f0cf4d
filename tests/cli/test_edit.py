"""`suture edit` from the shell, against a stand-in for Ollama."""

import json
import shlex
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import pytest
from support.projects import command, make, suture
from support.servers import as_json, ollama_says, serving

from suture import settings

BEFORE = "def halve(n):\n    return n / 2\n"
AFTER = "def halve(n):\n    return n // 2\n"
GOOD, BAD = AFTER, AFTER.replace("2", "3")
EDIT = ("edit", "halve should round down", "m.py")
PYTHON = shlex.quote(sys.executable)
TEST = f"{PYTHON} -Sc 'import m; assert m.halve(7) == 3, \"not half\"'"


@pytest.fixture
def file(tmp_path):
    make(tmp_path, {"m.py": BEFORE})
    return tmp_path / "m.py"


@pytest.fixture
def model(monkeypatch):
    @contextmanager
    def saying(*replies):
        queue = list(replies)

        def respond(request):
            if request.path != "/api/chat":
                return as_json({})
            last = request.body["messages"][-1]
            if last["role"] == "assistant":
                return ollama_says(queue.pop(0))
            return ollama_says("edit " + last["content"].partition("Request: ")[2].split()[0])

        with serving(respond=respond) as server:
            monkeypatch.setenv("SUTURE_MODEL", "ollama:stand-in")
            monkeypatch.setenv("OLLAMA_HOST", server.url)
            yield server

    return saying


def test_json_is_one_object_and_the_transcript_holds_the_call(file, model):
    with model(GOOD):
        done = suture(file.parent, *EDIT, "--yes", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"], file.read_text()) == (0, True, AFTER)
    assert (result["model_calls"], result["tokens_in"], result["tokens_out"]) == (2, 100, 14)
    assert "+    return n // 2" in result["diff"] and result["seconds"] > 0
    with open(result["transcript"]) as lines:  # noqa: PTH123
        assert [json.loads(line)["type"] for line in lines] == [
            "suture",
            "user",
            "model",
            "model",
            "outcome",
        ]
    assert suture(file.parent, "undo").returncode == 0 and file.read_text() == BEFORE


@pytest.mark.parametrize(
    ("arguments", "status"),
    [
        (("edit", "double_up should round", "m.py"), 1),
        (("edit", "halve should round", "absent.py"), 2),
        (("edit", " ", "m.py"), 2),
        ((*EDIT, "--dry-run", "--test", "true"), 2),
        ((*EDIT, "--dry-run", "--yes"), 2),
    ],
)
def test_json_is_one_object_when_it_fails_too(file, model, arguments, status):
    with model():
        done = suture(file.parent, *arguments, "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["ok"], result["diff"]) == (status, False, "")
    assert result["message"] in done.stderr


@pytest.mark.parametrize(
    ("flags", "answers", "status", "text"),
    [
        (["--dry-run"], "", 0, BEFORE),
        ([], "n\n", 1, BEFORE),
        ([], "", 1, BEFORE),
        ([], "?\nY\n", 0, AFTER),
    ],
)
def test_nothing_is_written_without_a_yes(file, model, flags, answers, status, text):
    with model(GOOD):
        done = suture(file.parent, *EDIT, *flags, stdin=answers)
    assert (done.returncode, file.read_text()) == (status, text)
    assert done.stdout.startswith("--- a/m.py")


@pytest.mark.parametrize(
    ("replies", "keys"),
    [
        ((BAD, BAD, GOOD), "a y"),
        ((GOOD, BAD), "a b y"),
        ((BAD, GOOD), "a b a y"),
        ((GOOD,) * 4, "a y"),
    ],
)
def test_keys_step_through_the_candidates_that_differ(file, model, replies, keys):
    with model(*replies) as server:
        done = suture(file.parent, *EDIT, stdin=keys.replace(" ", "\n") + "\n")
    asked = [it.body for it in server.requests if it.path == "/api/chat"]
    heats = [it["options"]["temperature"] for it in asked if it["messages"][-1]["role"] != "user"]
    assert file.read_text() == AFTER
    assert [bool(it) for it in heats[-len(replies) :]] == [False] + [True] * (len(replies) - 1)
    assert ("no other edit" in done.stderr) == (len(replies) == 4)
    assert ("[b]ack" in done.stderr) == (len(replies) < 4)


def test_a_retry_that_repeats_a_failed_change_is_sampled(file, model):
    with model(BAD, BAD, GOOD):
        done = suture(file.parent, *EDIT, "--yes", "--test", TEST)
    assert (done.returncode, file.read_text()) == (0, AFTER)


def test_ollama_gets_every_question_behind_the_examples_that_it_has_read(file, model):
    with model(GOOD) as server:
        done = suture(file.parent, *EDIT, "--yes", "--json")
    read, *_, write = (it.body["messages"] for it in server.requests if it.path == "/api/chat")
    assert write[: len(read) - 1] == read[:-1]
    assert [it["role"] for it in write].count("system") == 1
    *_, call, _ = Path(json.loads(done.stdout)["transcript"]).read_text().splitlines()
    assert json.loads(call)["prompt"] == write


def test_a_hint_reaches_the_model(file, model):
    with model(BAD, GOOD) as server:
        suture(file.parent, *EDIT, stdin="r\ndivide by two\ny\n")
    assert "divide by two" in str(server.requests[-1].body) and file.read_text() == AFTER


@pytest.mark.parametrize(
    ("new", "answers", "text"), [("2", "e\ny\n", AFTER), ("oops", "e\nn\nn\n", BEFORE)]
)
def test_the_users_own_version_passes_the_same_gates(file, model, monkeypatch, new, answers, text):
    script = f"import sys,pathlib as p; f=p.Path(sys.argv[1]); f.write_text(f.read_text().replace('3','{new}'))"  # noqa: E501
    monkeypatch.setenv("VISUAL", f"{PYTHON} -c {shlex.quote(script)}")
    with model(BAD):
        done = suture(file.parent, *EDIT, stdin=answers)
    assert file.read_text() == text
    assert ("oops is not defined" in done.stderr) == (new == "oops")


def test_a_failed_test_writes_nothing_and_its_output_feeds_the_retry(file, model, monkeypatch):
    monkeypatch.delenv("PYTHONDONTWRITEBYTECODE", raising=False)
    with model(BAD, GOOD) as server:
        done = suture(file.parent, *EDIT, "--yes", "--test", TEST)
    assert (done.returncode, file.read_text()) == (0, AFTER)
    assert not (file.parent / "__pycache__").exists()
    assert "AssertionError: not half" in str(server.requests[-1].body)
    assert len(suture(file.parent, "undo", "--list").stdout.splitlines()) == 1


@pytest.mark.parametrize(
    ("test", "status"),
    [((TEST,), 1), (("sleep 30", "--test-timeout", "0.2"), 1), (("no-such-runner",), 2)],
)
def test_a_test_that_never_passes_leaves_the_file_as_it_was(file, model, test, status):
    with model(*[BAD] * 5):  # two attempts, then three samples
        done = suture(file.parent, *EDIT, "--yes", "--test", *test)
    assert (done.returncode, file.read_text()) == (status, BEFORE)


@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_stop_during_the_test_leaves_the_file_as_it_was(file, model, how, tmp_path_factory):
    started = tmp_path_factory.mktemp("marks") / "started"
    with model(GOOD):
        arguments = command(
            *EDIT, "--yes", "--test", f"grep -q // m.py && touch {started} && sleep 3"
        )
        process = subprocess.Popen(arguments, cwd=file.parent, stderr=subprocess.PIPE)
        while not started.exists():
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(how)
        assert b"Traceback" not in process.communicate()[1]
    assert file.read_text() == BEFORE


@pytest.mark.parametrize(("at", "status"), [("m.py:2", 0), ("m.py:9", 2), ("m.py", 2)])
def test_at_gives_the_place(file, model, at, status):
    with model(GOOD):
        done = suture(file.parent, "edit", "this should round down", "--at", at, "--yes")
    assert (done.returncode, file.read_text()) == (status, BEFORE if status else AFTER)


def test_a_declined_request_shows_the_best_attempt(file, model):
    with model(*[AFTER.replace("2", "two")] * 3):
        done = suture(file.parent, *EDIT, "--yes")
    assert (done.returncode, file.read_text()) == (1, BEFORE)
    assert "+    return n // two" in done.stderr and "two is not defined" in done.stderr


def test_show_finds_a_name_anywhere_in_the_project(file):
    assert suture(file.parent, "show", "halve").stdout == BEFORE
    assert "Nearest: halve" in suture(file.parent, "show", "halves").stderr


@pytest.mark.parametrize(
    ("setting", "flags", "runs"),
    [
        ("", [], False),
        ("", ["--run"], True),
        ("run = true", [], True),
        ("run = true", ["--no-run"], False),
    ],
)
def test_code_is_run_only_with_the_users_consent(file, model, setting, flags, runs):
    settings.user_file().parent.mkdir(parents=True)
    settings.user_file().write_text(setting)
    with model(GOOD, "(7)"):
        done = suture(file.parent, *EDIT, "--yes", *flags)
    assert ("halve(7): 3.5 -> 3" in done.stderr, file.read_text()) == (runs, AFTER)


def test_a_project_cannot_consent_to_running_its_code(file):
    (file.parent / "suture.toml").write_text("run = true")
    done = suture(file.parent, *EDIT, "--yes")
    assert done.returncode == 2 and "a project can't set `run`" in done.stderr


def test_a_written_edit_is_recorded_as_accepted_whatever_happens_next(file, monkeypatch, capsys):
    from suture.cli import editing, options

    def commit_then_fail(self, *arguments):
        usual(self, *arguments)
        raise BrokenPipeError

    usual = editing.Run.commit
    monkeypatch.setattr(editing.Run, "commit", commit_then_fail)
    monkeypatch.chdir(file.parent)
    with pytest.raises(BrokenPipeError):
        editing.edit(options.Edit(request="rename halve to half", yes=True, as_json=True))
    account = json.loads(capsys.readouterr().out)
    outcome = json.loads(Path(account["transcript"]).read_text().splitlines()[-1])
    assert (outcome["status"], outcome["ok"], account["written"]) == ("accepted", True, True)
