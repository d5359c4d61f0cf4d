import json
import subprocess
import sys

import pytest
from support.chat import BOX, FILES, TEST_BOX, as_constrained, call, openai_says, write_files
from support.real import gguf, use_engine
from support.servers import ollama_says, serving
from typer.testing import CliRunner

from suture.bench.agent.tasks import environment
from suture.cli.main import build_app
from suture.errors import SutureError

FIX = {"path": "box.py", "old": "+", "new": "*"}
EDITS = openai_says(calls=[("edit", FIX)])


@pytest.fixture(autouse=True)
def project(tmp_path, monkeypatch):
    write_files(tmp_path, FILES)
    monkeypatch.chdir(tmp_path)


def run(*arguments, says=(), model="openai:big", **options):
    with serving(*says) as server:
        command = ["run", *arguments, "--model", model, "--url", server.url]
        result = CliRunner().invoke(build_app(), command, **options)
    result.requests = [request.body for request in server.requests]
    return result


@pytest.mark.parametrize(
    ("model", "says"),
    [
        ("openai:big", [EDITS, openai_says("Do", "ne.")]),
        ("ollama:big", [ollama_says(calls=[("edit", FIX)]), ollama_says("Do", "ne.")]),
        *[
            (
                name,
                [
                    say(as_constrained(it))
                    for it in (call("edit", **FIX), call("answer", text="Done."))
                ],
            )
            for name, say in (("openai:small-3b", openai_says), ("ollama:small-3b", ollama_says))
        ],
    ],
)
def test_a_task_is_done_on_each_server_with_either_kind_of_call(tmp_path, model, says):
    result = run("Fix area.", "--yes", says=says, model=model)
    assert (result.exit_code, result.stdout) == (0, "Done.\n")
    assert "+    return width * height" in result.stderr
    assert (tmp_path / "box.py").read_text() == BOX.replace("+", "*")
    assert bool(result.requests[0].get("tools")) == ("big" in model)


def test_on_the_wire_a_request_starts_with_the_bytes_of_the_one_before():
    says = [openai_says(calls=[("ls", {})]), EDITS, openai_says("Done.")]
    first, second, third = run("Go.", "--yes", says=says).requests
    for earlier, later in ((first, second), (second, third)):
        assert json.dumps(later["messages"]).startswith(json.dumps(earlier["messages"])[:-1])
        assert json.dumps(later["tools"]) == json.dumps(earlier["tools"])


def test_json_is_one_object_and_the_task_can_come_from_stdin():
    says = [EDITS, openai_says("Done.")]
    result = run("-", "--allow", "write", "--json", says=says, input="\ufeffFix it.\r\n")
    report = json.loads(result.stdout)
    assert (report["ok"], report["model_calls"], report["tokens_out"]) == (True, 2, 14)
    assert report["diff"].startswith("--- a/box.py")
    assert result.requests[0]["messages"][-1]["content"] == "Fix it."


def test_without_approval_nothing_is_written_and_the_status_is_one(tmp_path):
    result = run("Fix area.", says=[EDITS])
    assert (result.exit_code, result.stdout) == (1, "")
    assert "--yes" in result.stderr
    assert (tmp_path / "box.py").read_text() == BOX


@pytest.mark.parametrize("keep", [[], ["--keep"]])
def test_an_unfinished_run_takes_its_writes_back_unless_told_to_keep_them(tmp_path, home, keep):
    assert run("Go.", "--yes", "--max-turns", "1", *keep, says=[EDITS]).exit_code == 1
    assert ((tmp_path / "box.py").read_text() == BOX) == (not keep)
    assert ["width * height" in it.read_text() for it in home.rglob("*.diff")] == [True] * (
        not keep
    )


def test_a_projects_rules_count_only_once_trusted_and_until_they_change(tmp_path):
    touch = [openai_says(calls=[("shell", {"command": "true"})]), openai_says("Done.")]
    (tmp_path / "suture.toml").write_text('[agent]\nallow = ["shell:true"]\n')
    wary = run("Go.", says=touch)
    assert wary.exit_code == 1 and "--trust" in wary.stderr
    assert run("Go.", "--trust", says=touch).exit_code == 0
    assert run("Go.", says=touch).exit_code == 0
    (tmp_path / "suture.toml").write_text('[agent]\nallow = ["shell"]\n')
    assert run("Go.", says=touch).exit_code == 1


def test_yes_does_not_start_an_untrusted_projects_program(tmp_path):
    (tmp_path / "suture.toml").write_text('[agent.mcp.a]\ncommand = "touch"\nargs = ["ran"]\n')
    assert run("Go.", "--yes", says=[openai_says("Done.")]).exit_code == 0
    assert not (tmp_path / "ran").exists()


def test_a_run_can_be_resumed():
    run("Remember 7.", says=[openai_says("Noted.")])
    (request,) = run("Which?", "--resume", "last", says=[openai_says("7.")]).requests
    assert [it["content"] for it in request["messages"][1:]] == ["Remember 7.", "Noted.", "Which?"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([" "], "Say what to do"),
        (["Go.", "--allow", "all"], "--allow: 'all' isn't a rule"),
        (["Go.", "--extension", "batch-nudge"], "write NAME=on"),
        (["Go.", "--calls", "magic"], "--calls: Input should be 'auto'"),
        (["Go.", "--max-turns", "0"], "--max-turns: "),
        (["Go.", "--resume", "last"], "no conversation"),
    ],
)
def test_wrong_usage_is_explained_before_the_model_is_asked(arguments, message):
    result = run(*arguments)
    assert isinstance(result.exception, SutureError)
    assert message in str(result.exception)
    assert result.requests == []


@pytest.mark.real_model
def test_smollm3_fixes_a_failing_test(tmp_path, saved_prompts, monkeypatch):
    gguf("smollm3")
    use_engine("auto", monkeypatch)
    write_files(tmp_path, {"test_box.py": f"{TEST_BOX}    assert area(4, 5) == 20\n"})
    rules = ["--allow=write:box.py", "--allow=shell:python -m pytest *", "--allow=shell:pytest *"]
    command = [sys.executable, "-m", "suture", "run", "test_box.py fails, fix it", *rules]
    command.append("--tools=shell,show,change,fix")  # each other's examples take seconds to read
    done = subprocess.run(
        [*command, "--max-turns", "9"], env=environment(), capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    box = {}
    exec((tmp_path / "box.py").read_text(), box)
    assert (box["area"](3, 7), box["name"]()) == (21, "box")
