import os
import signal
import threading
import time
from pathlib import Path

import pytest
from support.chat import BOX, FILES, PYTHON, call, ran, talking
from support.servers import Answer, serving

from suture.agent.approvals import Approvals
from suture.agent.extensions.base import Extension
from suture.agent.tools import fetch, search
from suture.errors import Refused, SutureError

MANY = "".join(f"def step_{n}(value):\n    return {n}\n\n\n" for n in range(100))
OFF = {"tool-choice": "off", "edit-anchor-recovery": "off"}


def result(root, one_call, **options):
    return ran(root, one_call, extensions=OFF, **options).results()[0]


def test_outline_has_a_filter_and_pages(tmp_path):
    calls = [call("outline", path="m.py", **it) for it in ({}, {"page": 3}, {"filter": "STEP_99"})]
    first, last, filtered = ran(tmp_path, calls, files={"m.py": MANY}).texts()
    assert first.endswith("[Page 1 of 3. Give a filter, or page=2.]")
    assert (last.count("\n"), last[:7]) == (19, "step_80")
    assert filtered == "step_99 397: def step_99(value)"


def test_a_small_model_is_shown_code_without_its_long_docstring(tmp_path):
    code = 'def f():\n    """First line.\n\n' + "    More.\n" * 40 + '    """\n    return 1\n'
    shown = result(tmp_path, call("show", path="m.py", name="f"), files={"m.py": code}, small=True)
    assert shown.text == 'def f():\n    """First line.\n    [...]"""\n    return 1'
    retyped = call("apply", path="m.py", op="replace", name="f", code=shown.text)
    assert result(tmp_path, retyped, files={"m.py": code}).error


def test_a_docstrings_first_line_is_shown_wherever_it_starts(tmp_path):
    code = 'def f():\n    """\n    First line.\n' + "    More.\n" * 40 + '    """\n'
    shown = result(tmp_path, call("show", path="m.py", name="f"), files={"m.py": code}, small=True)
    assert "First line." in shown.text and "More." not in shown.text


def test_a_read_that_is_cut_names_the_call_that_gets_the_rest(tmp_path):
    text = result(tmp_path, call("read", path="notes.txt", offset=2, limit=1)).text
    assert text == 'two\n[Lines 2-2 of 3. More: read(path="notes.txt", offset=3)]'


def test_no_result_outgrows_its_share_of_the_window(tmp_path):
    files = {"one.txt": "x" * 100_000}
    assert len(result(tmp_path, call("read", path="one.txt", limit=9), files=files).text) < 14_000


def test_a_wrong_path_is_answered_with_the_right_one(tmp_path):
    text = result(tmp_path, call("read", path="src/Box.py")).text
    assert text == "src/Box.py does not exist. Did you mean box.py?"


@pytest.mark.parametrize(
    "write",
    [
        call("edit", path="box.py", old="+", new="*"),
        call("apply", path="box.py", op="replace", name="name", code="def name():\n    return 1"),
        call("write", path="deep/new.json", content='{"a": 1}\n'),
    ],
)
def test_every_write_can_be_undone(tmp_path, write):
    talk = ran(tmp_path, write)
    assert talk.texts()[0].startswith("Changed")
    talk.session.space.project.undo()
    assert {it.name: it.read_text() for it in tmp_path.rglob("*") if it.is_file()} == FILES


@pytest.mark.parametrize(
    ("write", "reason"),
    [
        (call("edit", path="box.py", old="width + height", new="("), "line 2"),
        (call("edit", path="box.py", old="'box'", new="missing"), "missing"),
        (call("edit", path="box.py", old="return", new="yield"), "more than once (lines 2 and 6)"),
        (call("edit", path="box.py", old="width+height", new="1"), "old text is not in"),
        (call("edit", path="box.py", old="", new="1"), "old is empty"),
        (call("edit", path="box.py", old="+", new="+"), "changes nothing"),
        (call("write", path="box.py", content="x = 1\n"), "text that you have not read"),
        (call("write", path="new.py", content="def (:\n"), "line 1"),
        (call("write", path=".git/hooks/pre-commit", content="x"), "belongs to git"),
        (call("apply", path="box.py", op="replace", name="area", code="def other(): 1"), "area"),
    ],
)
def test_a_bad_write_is_refused_with_its_reason(tmp_path, write, reason):
    refusal = result(tmp_path, write)
    assert refusal.error
    assert reason in refusal.text
    assert {it.name: it.read_text() for it in tmp_path.rglob("*") if it.is_file()} == FILES


def test_a_file_that_was_read_whole_may_be_written_over(tmp_path):
    ran(tmp_path, call("read", path="notes.txt"), call("write", path="notes.txt", content="new\n"))
    assert (tmp_path / "notes.txt").read_text() == "new\n"


READ, REPLACE = call("read", path="notes.txt"), call("write", path="notes.txt", content="new\n")


@pytest.mark.parametrize(
    "steps",
    [
        [[READ, REPLACE]],
        [call("read", path="notes.txt", limit=2), REPLACE],
        [READ, call("shell", command="echo four >> notes.txt"), REPLACE],
        [READ, call("start_afresh", task="Write."), REPLACE],
    ],
)
def test_a_file_is_not_replaced_unless_the_model_has_seen_its_current_text(tmp_path, steps):
    assert not ran(tmp_path, *steps, tools=["+start_afresh"]).outcome.ok
    assert (tmp_path / "notes.txt").read_text().startswith(FILES["notes.txt"])


def test_a_read_that_an_extension_cut_does_not_count_as_seen(tmp_path):
    class Cut(Extension):
        label = "cut"

        def on_result(self, request, result):
            return result.model_copy(update={"content": "one"})

    with talking(tmp_path, READ, REPLACE, "Done.") as talk:
        talk.session.extensions["cut"] = Cut(transcript=talk.session.history.transcript)
        assert not talk.ask().ok
    assert (tmp_path / "notes.txt").read_text() == FILES["notes.txt"]


def test_a_new_file_has_the_line_ends_given_and_an_old_one_says_that_it_keeps_its_own(tmp_path):
    new = call("write", path="a.http", content="a\r\nb\n\r\n")
    talk = ran(tmp_path, new, call("edit", path="notes.txt", old="one", new="1\r\n2"))
    assert (tmp_path / "a.http").read_bytes() == b"a\r\nb\n\r\n"
    assert "keeps its LF line ends" in talk.texts()[1]


def test_an_edit_keeps_the_mark_and_the_line_ends(tmp_path):
    edit = call("edit", path="a.txt", old="one\ntwo", new="1\n2")
    ran(tmp_path, edit, files={"a.txt": b"\xef\xbb\xbfone\r\ntwo\r\nend"})
    assert (tmp_path / "a.txt").read_bytes() == b"\xef\xbb\xbf1\r\n2\r\nend"


def test_no_tool_leaves_the_project(tmp_path, home):
    (home / "secret.py").write_text("hunter2 = 1\n")
    (tmp_path / "link.py").symlink_to(home / "secret.py")
    calls = [
        call("read", path="link.py"),
        call("outline", path=str(home / "secret.py")),
        call("edit", path="link.py", old="hunter", new="x"),
        call("write", path="../escaped.txt", content="x"),
        call("grep", pattern="hunter", path=str(home)),
        call("ls", path=".."),
    ]
    *refused, searched = ran(tmp_path, [*calls, call("grep", pattern="hunter")]).texts()
    assert all("outside the project" in text for text in refused)
    assert searched == "No match."


@pytest.mark.parametrize(
    ("one_call", "text"),
    [
        (call("grep", pattern="^def n"), "box.py:5: def name():"),
        (call("grep", pattern="area("), "box.py:1: def area(width, height):"),
        (call("grep", pattern="two$", path="a"), "a/b.txt:2: Two"),
        (call("grep", pattern="box.py"), "No match. box.py is a file: read it."),
        (call("find", pattern="**/*.txt"), "a/b.txt"),
        (call("find", pattern="BOX"), "box.py"),
        (call("ls", path="a"), "b.txt\nbin\nskipped.txt"),
    ],
)
def test_searches_skip_ignored_and_binary_files(tmp_path, one_call, text):
    files = {"box.py": BOX, "a/b.txt": "one\r\nTwo\r\n", "a/bin": "\0\ntwo", "a/skipped.txt": "two"}
    assert result(tmp_path, one_call, files={**files, ".gitignore": "skipped*"}).text == text


def test_a_pattern_that_backtracks_without_end_is_stopped(tmp_path, monkeypatch):
    monkeypatch.setattr(search, "SECONDS", 0.1)
    slow = call("grep", pattern="(a|aa)+$")
    assert "simpler pattern" in result(tmp_path, slow, files={"a": "a" * 90 + "b"}).text


def test_the_user_chooses_the_tools(tmp_path):
    assert ran(tmp_path, tools=["Grep", "read"]).session.space.offered == ["read", "grep"]
    offered = ran(tmp_path, tools=["+fetch", "-shell"]).session.space.offered
    assert ("fetch" in offered, "shell" in offered, "read" in offered) == (True, False, True)
    with pytest.raises(SutureError, match="no tool named nope"):
        ran(tmp_path, tools=["nope"])


def test_a_command_reports_its_output_and_status(tmp_path):
    failed = result(tmp_path, call("shell", command="cat; echo out; echo err >&2; exit 3"))
    assert (failed.error, failed.text) == (True, "out\nerr\n[Exit status 3.]")


def gone(pid_file: Path) -> bool:
    status = Path("/proc", pid_file.read_text().strip(), "status")
    for _ in range(100):
        try:
            if "zombie" in status.read_text():
                return True
        except OSError:
            return True
        time.sleep(0.02)
    return False


@pytest.mark.skipif(not Path("/proc").exists(), reason="reads /proc")
@pytest.mark.parametrize("end", ["wait", "sleep 0.1"])
@pytest.mark.parametrize("child", ["sleep 30", "setsid sleep 30"])
def test_a_command_has_a_timeout_and_leaves_no_child_behind(tmp_path, child, end):
    command = call("shell", command=f"{child} & echo $! > pid; {end}")
    text = result(tmp_path, command, command_timeout=0.5 if end == "wait" else 20).text
    assert ("did not finish in 0.5 s" in text) == (end == "wait")
    assert gone(tmp_path / "pid")


@pytest.mark.skipif(not Path("/proc").exists(), reason="reads /proc")
def test_ctrl_c_ends_a_whole_batch_and_the_conversation_goes_on(tmp_path):
    def interrupt():
        while not all((tmp_path / name).exists() for name in "ab"):
            time.sleep(0.02)
        os.kill(os.getpid(), signal.SIGINT)

    batch = [call("shell", command=f"echo $$ > {n}.0; mv {n}.0 {n}; sleep 30") for n in "ab"]
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    with talking(tmp_path, [*batch, call("write", path="late", content="x")], "Yes.") as talk:
        threading.Thread(target=interrupt, daemon=True).start()
        with pytest.raises(KeyboardInterrupt):
            talk.ask()
        assert talk.ask("Still there?").message == "Yes."
    signal.signal(signal.SIGINT, before)
    assert gone(tmp_path / "a") and gone(tmp_path / "b")
    assert not (tmp_path / "late").exists()
    assert [kind for kind, *_ in talk.sent()[2:]] == ["ai", "tool", "tool", "tool", "human"]


def test_fetch_gives_a_page_as_text(tmp_path):
    page = b"<title>Hi</title><script>x()</script><p>a &amp; <b>b</b></p>"
    with serving(Answer(page, headers={"Content-Type": "text/html"})) as site:
        assert result(tmp_path, call("fetch", url=site.url), tools=["fetch"]).text == "Hi\na & b"


def test_a_redirect_to_another_host_needs_its_own_approval(tmp_path):
    with serving() as other, serving(Answer(status=302, headers={"Location": other.url})) as site:
        rules = Approvals([f"fetch:{site.url.removeprefix('http://')}"])
        refusal = result(tmp_path, call("fetch", url=site.url), tools=["fetch"], approvals=rules)
    assert refusal.text.startswith("Not approved")
    assert (len(site.requests), other.requests) == (1, [])


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        (Answer(status=404), "404"),
        (Answer(b"x", headers={"Content-Type": "image/png"}), "not text"),
        (Answer(b"x" * (fetch.MAX_BYTES + 1)), "over 2,000,000 bytes"),
    ],
)
def test_fetch_refuses_what_is_no_page(tmp_path, answer, reason):
    with serving(answer) as site:
        assert reason in result(tmp_path, call("fetch", url=site.url), tools=["fetch"]).text


@pytest.mark.parametrize("url", ["file:///a", "a.test", "http://", "http://a.test:x@b.test/"])
def test_only_a_plain_web_address_is_a_url(url):
    with pytest.raises(Refused):
        fetch.checked(url)


SERVER = '''
import os
from pathlib import Path
from mcp.server import MCPServer

Path("pid").write_text(str(os.getpid()))
server = MCPServer("demo")

@server.tool()
def describe(config: bool, label: str) -> str:
    """Say what arrived."""
    return repr((config, label))

server.run()
'''


def test_the_tools_of_an_mcp_server_are_offered_approved_and_stopped(tmp_path):
    servers = {"demo": {"command": PYTHON, "args": ["server.py"]}, "lost": {"command": "./none"}}
    describe = call("demo__describe", config="false", label="false")
    options = {"files": {"server.py": SERVER}, "mcp": servers, "approvals": Approvals(["write"])}
    with talking(tmp_path, describe, "No.", describe, "Done.", **options) as talk:
        talk.ask()
        talk.session.space.approvals.rules = ["mcp:demo__*"]
        talk.ask()
    assert talk.texts()[0].startswith("Not approved: mcp demo__describe")
    assert talk.texts()[1] == "(False, 'false')"
    assert "lost did not start" in talk.shown.notes[0]
    assert gone(tmp_path / "pid")


def test_grep_lists_definitions_before_uses(tmp_path):
    files = {"a.py": "area(1, 2)\n", "box.py": BOX}
    assert result(tmp_path, call("grep", pattern="area"), files=files).text.startswith("box.py:1:")


def test_an_ambiguous_anchor_comes_with_the_call_that_shows_it(tmp_path):
    refusal = result(tmp_path, call("edit", path="box.py", old="return", new="yield"))
    assert refusal.text.endswith('read(path="box.py", offset=2, limit=30)')


def test_a_name_that_another_file_defines_is_pointed_to(tmp_path):
    files = {"box.py": BOX, "m.py": "class A:\n    def size(self): 1\n"}
    missed = result(tmp_path, call("show", path="box.py", name="size"), files=files)
    assert "A.size is in m.py." in missed.text


def test_a_change_that_is_asked_for_twice_is_made_once_and_counts_as_done(tmp_path):
    change = call("change", path="box.py", name="area", request="add one")
    talk = ran(
        tmp_path, change, change, side=["def area(width, height):\n    return width + height + 1"]
    )
    assert (talk.outcome.ok, (tmp_path / "box.py").read_text().count("+ 1")) == (True, 1)
    assert "made already" in talk.texts()[1]


def test_a_change_that_is_exactly_a_rename_is_made_by_code(tmp_path):
    change = call("change", path="box.py", name="area", request="rename area to surface")
    assert ran(tmp_path, change).outcome.ok
    assert "def surface(" in (tmp_path / "box.py").read_text()


def test_a_change_to_a_class_writes_only_the_part_that_it_needs(tmp_path):
    files = {"m.py": "class A:\n    def size(self):\n        return 1\n"}
    change = call("change", path="m.py", name="A", request="add half(self), then run test_a.py")
    side = ["add method A.half; run test_a.py", "def half(self):\n    return self.size() / 2"]
    assert "Left to you: run test_a.py" in ran(tmp_path, change, files=files, side=side).texts()[0]
    assert "def half(self):" in (tmp_path / "m.py").read_text()


def test_a_change_with_no_name_is_shown_what_the_request_names_in_another_file(tmp_path):
    files = {
        "m.py": "class A:\n    size = 1\n",
        "n.py": "def halve(whole):\n    return whole / 2\n",
    }
    change = call("change", path="m.py", name="", request="add A.half(self), like halve()")
    side = ["add method A.half", "def half(self):\n    return self.size / 2"]
    assert "def halve(whole)" in str(
        ran(tmp_path, change, files=files, side=side).model.prompts[-1]
    )


def test_change_runs_the_guided_pipeline_through_the_gates_and_undo(tmp_path):
    change = call("change", path="box.py", name="area", request="multiply")
    talk = ran(tmp_path, change, side=["def area(width, height):\n    return width * height"])
    assert talk.texts() == [
        "Changed box.py.\n-    return width + height\n+    return width * height"
    ]
    talk.session.space.project.undo()
    assert (tmp_path / "box.py").read_text() == BOX
