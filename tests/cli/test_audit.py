import json
import subprocess
import sys
from html.parser import HTMLParser

import pytest
import typer
from support.agent_logs import Claude, Codex, pick, save
from typer.testing import CliRunner

from suture.cli.commands.audit import audit
from suture.errors import SutureError

SECRET = "hunter2"
HOSTILE = '"><script>alert(1)</script>\x1b[2J'


def run(*arguments):
    app = typer.Typer()
    app.command()(audit)
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False).stdout


@pytest.fixture
def path(tmp_path):
    searches = [Claude.shell(f"grep {SECRET} {n}", SECRET) for n in range(3)]
    return save(tmp_path / "a.jsonl", Claude.user(SECRET), *searches, Claude.miss(SECRET, SECRET))


def test_json_is_one_object_and_no_language_model_library_is_loaded(path):
    command = [sys.executable, "-X", "importtime", "-m", "suture", "audit", str(path), "--json"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert pick(json.loads(done.stdout), "version", "tool_calls", "tool_errors") == (1, 4, 1)
    assert "suture.audit" in done.stderr
    assert "langchain" not in done.stderr


def test_the_summary_fits_the_terminal_and_points_to_examples(path, monkeypatch):
    monkeypatch.setenv("COLUMNS", "70")
    shown = run(path)
    assert f"{path}:8" in shown
    assert max(len(line) for line in shown.splitlines() if str(path) not in line) <= 70


def test_a_figure_that_is_not_recorded_reads_unknown(tmp_path):
    shown = run(save(tmp_path / "a.jsonl", Codex.meta(), Codex.tokens(1)))
    assert ["Cache", "writes", "unknown"] in [line.split() for line in shown.splitlines()]


@pytest.mark.parametrize("flags", [[], ["--text"]])
def test_reports_hold_transcript_text_only_when_asked(path, tmp_path, flags):
    files = [tmp_path / "a.html", tmp_path / "calls"]
    reports = [
        run(path, *flags),
        run(path, "--json", "--html", files[0], "--calls", files[1], *flags),
    ]
    reports += [file.read_text() for file in files]
    assert [SECRET in report for report in reports] == [bool(flags)] * 4


def test_each_call_is_a_row_with_its_own_arguments(path):
    rows = [json.loads(line) for line in run(path, "--calls", "-", "--text").splitlines()]
    assert [pick(row, "line", "tool", "error", "native_tool") for row in rows[2:]] == [
        (6, "Bash", False, "grep"),
        (8, "Edit", True, None),
    ]
    assert rows[2]["arguments"] == {"command": f"grep {SECRET} 2"}


def test_hostile_names_stay_text_and_the_page_fetches_nothing(tmp_path):
    calls = [Claude.turn(HOSTILE, {"a": HOSTILE}, error=True, model=HOSTILE) for _ in range(3)]
    path = save(tmp_path / "<img src=x>.jsonl", *calls)
    shown = run(path, "--before", path, "--text", "--html", tmp_path / "a.html")
    assert "\x1b" not in shown
    assert "\\x1b[2J" in shown
    tags, text, parser = [], [], HTMLParser()
    parser.handle_starttag = lambda tag, attributes: tags.extend([tag, *dict(attributes)])
    parser.handle_data = text.append
    parser.feed((tmp_path / "a.html").read_text())
    assert {"figure", "svg"} <= set(tags)
    assert not {"script", "img", "link", "src", "href"} & set(tags)
    assert "<script>alert(1)</script>" in "".join(text)


@pytest.mark.parametrize("option", ["--html", "--calls"])
def test_an_output_never_overwrites_a_transcript(path, option):
    before = path.read_bytes()
    with pytest.raises(SutureError, match="would be overwritten"):
        run(option, path, path.parent)
    assert path.read_bytes() == before


def test_an_earlier_output_is_replaced(path, tmp_path):
    for _ in range(2):
        run(path, "--calls", tmp_path / "calls.jsonl")
    assert len((tmp_path / "calls.jsonl").read_text().splitlines()) == 4


def test_filters_that_match_nothing_say_so(path):
    assert "Nothing matches" in run(path, "--agent", "Codex")
    assert json.loads(run(path, "--until", "2020-01-01", "--json"))["conversations"] == 0


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--since", "03/04/2026"], "Write 2026-01-31"),
        (["--agent", "gemini"], "Choose from"),
        (["no-such-file"], "doesn't exist"),
        (["--html", "no/such/folder/a.html"], "can't be written"),
        (["--json", "--calls", "-"], "both need stdout"),
        (["--split", "7d", "--before", "."], "either"),
    ],
)
def test_wrong_usage_says_what_to_do(path, flags, words):
    with pytest.raises(SutureError, match=words):
        run(path, *flags)
