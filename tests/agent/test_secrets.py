import pytest
from support.chat import BOX, call, ran, write_files

from suture import folders, settings
from suture.agent.approvals import Answer, Approvals

KEY = "made-up-7f3a"
FILES = {
    "box.py": BOX,
    ".gitignore": "local*\n",
    ".env": f"A={KEY}\n",
    "local.py": f"def a():\n    return '{KEY}'\n",
    "secrets.yaml": f"a: {KEY}\n",
}


def leaked(talk):
    sent = [talk.script.requests, talk.model.prompts]
    return KEY in repr(sent) + talk.session.history.transcript.path.read_text()


@pytest.mark.parametrize(
    "one_call",
    [
        call("read", path=".env"),
        call("read", path="link.txt"),
        call("show", path="local.py", name="a"),
        call("outline", path="local.py"),
        call("grep", pattern="made", path="secrets.yaml"),
        call("edit", path=".env", old="A=made_up", new="B"),
        call("apply", path="local.py", op="delete", name="b"),
        call("change", path="local.py", name="a", request="return 1"),
    ],
)
def test_no_tool_opens_a_private_file_without_approval(tmp_path, one_call):
    (tmp_path / "link.txt").symlink_to(".env")
    talk = ran(tmp_path, one_call, files=FILES, approvals=Approvals(["write"]))
    assert talk.texts()[0].startswith("Not approved: read ")
    assert not leaked(talk)


@pytest.mark.parametrize(
    "approvals", [Approvals(["read:.env"]), Approvals(ask=lambda action: Answer(True))]
)
def test_a_private_file_is_read_once_approved(tmp_path, approvals):
    assert leaked(ran(tmp_path, call("read", path=".env"), files=FILES, approvals=approvals))


def test_searches_leave_private_files_out_even_with_yes(tmp_path):
    calls = [call("grep", pattern="made-up"), call("find", pattern="*")]
    assert ran(tmp_path, calls, files=FILES).texts() == ["No match.", ".gitignore\nbox.py"]


@pytest.mark.parametrize("rules", [[], ["read:.env"]])
@pytest.mark.parametrize("link", ["AGENTS.md", "notes.md"])
def test_only_a_rule_lets_instructions_or_a_doc_lead_to_a_private_file(tmp_path, link, rules):
    (tmp_path / link).symlink_to(".env")
    docs = {"a": {"path": link, "when": ["true"]}} if link == "notes.md" else {}
    options = {"files": FILES, "docs": docs, "approvals": Approvals(rules, everything=True)}
    talk = ran(tmp_path, call("shell", command="true"), **options)
    assert leaked(talk) == bool(rules)
    assert any("allow 'read:.env'" in note for note in talk.shown.notes) != bool(rules)


def test_the_agent_cannot_open_a_file_by_taking_it_out_of_an_ignore_file(tmp_path):
    steps = [call("edit", path=".gitignore", old="local*", new="#"), call("read", path="local.py")]
    steps.append(call("grep", pattern="made-up"))
    assert not leaked(ran(tmp_path, *steps, files=FILES, approvals=Approvals(["write"])))
    assert (tmp_path / ".gitignore").read_text() == "#\n"


def test_a_gates_message_quotes_no_private_line(tmp_path):
    files = {"box.py": BOX, ".aws/a.py": "", "b.env": ""}
    space = ran(tmp_path, files=files).session.space
    message = f"area is still used:\n  b.env:3: area={KEY}\n  box.py:1: area"
    assert space.without_private_lines(message).endswith("b.env:3: (private)\n  box.py:1: area")


@pytest.mark.parametrize(
    "path", ["kept/config/settings.toml", "kept/state/trusted/a.json", "dotfiles/suture.conf"]
)
def test_not_even_yes_lets_a_tool_write_sutures_own_files(tmp_path, monkeypatch, path):
    monkeypatch.setenv("SUTURE_HOME", str(tmp_path / "kept"))
    write_files(tmp_path, {"dotfiles/suture.conf": ""})
    folders.config().mkdir(parents=True)
    settings.user_file().symlink_to(tmp_path / "dotfiles/suture.conf")
    talk = ran(tmp_path, call("write", path=path, content="{}"))
    assert "suture's own" in talk.texts()[0] and not talk.outcome.ok
    assert not (tmp_path / path).exists() or not (tmp_path / path).read_text()
