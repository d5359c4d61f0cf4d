import hashlib
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.chat import BOX, call, ran, write_files

from suture import folders, settings, trust
from suture.agent import config, tools
from suture.agent.approvals import Answer, Approvals, matches
from suture.errors import SutureError
from suture.source.root import Root

EDIT = call("edit", path="box.py", old="+", new="*")
TOUCH = call("shell", command="touch ran")


def answering(*answers):
    asked, queue = [], list(answers)
    return asked, Approvals(ask=lambda action: asked.append(action) or queue.pop(0))


@pytest.mark.parametrize("action", [EDIT, TOUCH])
def test_with_nobody_to_ask_the_run_stops_and_names_the_flags(tmp_path, action):
    talk = ran(tmp_path, call("ls"), action, approvals=Approvals())
    assert "--yes" in talk.outcome.message
    assert [result.error for result in talk.results()] == [False, True]
    assert (tmp_path / "box.py").read_text() == BOX
    assert not (tmp_path / "ran").exists()


def test_the_user_sees_the_diff_and_a_no_ends_the_turn(tmp_path):
    asked, approvals = answering(Answer(False))
    talk = ran(tmp_path, [EDIT, TOUCH], approvals=approvals)
    assert "+    return width * height" in asked[0].detail
    assert talk.outcome.message == "Declined: write box.py"
    assert (tmp_path / "box.py").read_text() == BOX


def test_what_the_user_wants_instead_goes_to_the_model(tmp_path):
    talk = ran(tmp_path, TOUCH, approvals=answering(Answer(False, instead="use make"))[1])
    assert (talk.outcome.ok, talk.texts()) == (True, ["The user declined, and says: use make"])


def test_always_covers_that_command_and_no_other(tmp_path):
    asked, approvals = answering(Answer(True, always=True), Answer(True))
    ran(tmp_path, TOUCH, TOUCH, call("shell", command="touch ran2"), approvals=approvals)
    assert [action.subjects for action in asked] == [("touch ran",), ("touch ran2",)]


def test_a_file_that_changes_while_the_user_decides_is_not_overwritten(tmp_path):
    def meddle(action):
        (tmp_path / "box.py").write_text("mine = 1\n")
        return Answer(True)

    assert "changed since" in ran(tmp_path, EDIT, approvals=Approvals(ask=meddle)).texts()[0]
    assert (tmp_path / "box.py").read_text() == "mine = 1\n"


@pytest.mark.parametrize(
    ("rule", "kind", "subject", "approved"),
    [
        ("shell:pytest *", "shell", "pytest -q 'tests/a.py::t[1]'", True),
        ("shell:pytest *", "shell", "pytest", True),
        ("shell:make && make test", "shell", "make && make test", True),
        ("shell:pytest *", "shell", "pytest-evil a", False),
        *[
            ("shell:pytest *", "shell", f"pytest a{rest}", False)
            for rest in ("; b", " && b", " | b", " > b", " $(b)", " `b`", "\nb", " & b")
        ],
        ("write:src/*", "write", "src/a/b.py", True),
        ("write:src/*", "write", "tests/a.py", False),
        ("write", "write", "suture.toml", False),
        ("write", "shell", "ls", False),
        ("fetch:a.test", "fetch", "a.test.b.test", False),
    ],
)
def test_a_rule_approves_what_it_names_and_nothing_more(rule, kind, subject, approved):
    assert matches(rule, kind, subject) is approved


def merged(root, project, user="", trusted=False):
    write_files(root, {"suture.toml": project})
    write_files(settings.user_file().parent, {"settings.toml": user})
    return config.merge(
        settings.load(root), Root(root), config.Config.model_fields if trusted else ()
    )


def test_an_untrusted_project_can_neither_approve_nor_start_a_program(tmp_path):
    project = '[agent]\nallow = ["shell"]\njudge = "a:b"\nmax_turns = 3\nmcp.a.command = "b"'
    user = '[agent]\nallow = ["write"]'
    wary = merged(tmp_path, project, user)
    assert (wary.allow, wary.mcp, wary.judge, wary.max_turns) == (["write"], {}, None, 3)
    trusting = merged(tmp_path, project, user, trusted=True)
    assert (trusting.allow, list(trusting.mcp)) == (["write", "shell"], ["a"])


def test_trust_is_in_one_project_and_the_settings_that_were_seen(tmp_path):
    trust.grant(tmp_path, {"allow": ["write"]})
    assert trust.trusted_keys(tmp_path, {"allow": ["write"]})
    assert not trust.trusted_keys(tmp_path, {"allow": ["write", "shell"]})
    assert not trust.trusted_keys(tmp_path / "other", {"allow": ["write"]})
    trust.revoke(tmp_path)
    assert not trust.trusted_keys(tmp_path, {"allow": ["write"]})


def test_trust_given_to_the_first_release_holds_for_what_it_covered(tmp_path):
    seen = json.dumps({"allow": ["shell:ls"], "mcp": {"a": {"command": "b"}}}).encode()
    entry = {"format": 1, "project": str(tmp_path), "sha256": hashlib.sha256(seen).hexdigest()}
    name = hashlib.sha256(bytes(tmp_path)).hexdigest()[:32]
    write_files(folders.state(), {f"trusted/{name}.json": json.dumps(entry)})
    table = {"allow": ["Shell: ls"], "mcp": {"a": {"command": "b", "args": []}}, "max_turns": 99}
    assert trust.trusted_keys(tmp_path, table) == {"allow", "mcp"}


KNOWN = [*tools.DEFAULT, "fetch", "delegate", "a__b", "a__c"]
LISTS = st.lists(
    st.builds(
        str.__add__,
        st.sampled_from(["", "+", "-", " -"]),
        st.sampled_from(["shell", "Shell", "read", "fetch", "a__b"]),
    ),
    max_size=3,
)


@given(st.none() | LISTS, LISTS)
def test_whatever_the_lists_an_untrusted_project_turns_no_tool_on(tmp_path_factory, mine, theirs):
    def on(wanted):
        usual = [*tools.DEFAULT, "a__b", "a__c"]
        return set(usual) if wanted is None else tools.chosen(wanted, KNOWN, usual)

    user = {} if mine is None else {"tools": mine}
    stored = settings.Settings(user_agent=user, project_agent={"tools": theirs})
    root = Root(tmp_path_factory.getbasetemp())
    wary, trusting = (on(config.merge(stored, root, keys).tools) for keys in ((), ["tools"]))
    assert wary == trusting & on(mine)
    assert bool(config.withheld(stored, root, ())) == (wary != trusting)


def test_an_untrusted_project_raises_no_bound_and_switches_off_no_check(tmp_path):
    doc = 'docs.a = {{ path = "{}.md", when = ["a"] }}'
    project = 'max_turns = 99\ncommand_timeout = 9\nextensions.docs-gate = "off"'
    wary = merged(tmp_path, f"[agent]\n{project}\n{doc.format('b')}", f"[agent]\n{doc.format('a')}")
    assert (wary.max_turns, wary.command_timeout, wary.extensions) == (20, 9, {})
    assert wary.docs["a"].path == "a.md"


def test_a_project_can_only_narrow_the_allowed_models(tmp_path):
    lists = '[agent]\nallowed_models = ["b", "c"]', '[agent]\nallowed_models = ["a", "b"]'
    assert merged(tmp_path, *lists, trusted=True).allowed_models == ["b"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("max_turn = 3", "`agent.max_turn` isn't a setting"),
        ('max_turns = "3"', "`agent.max_turns`: Input should be a valid integer"),
        ('allow = ["run:ls"]', "'run:ls' isn't a rule"),
        ("extensions.batch-nudge = true", "'on', 'off' or 'shadow'"),
        ('docs.a = { path = "~/key", when = ["a"] }', "outside the project"),
    ],
)
def test_a_wrong_setting_is_named(tmp_path, line, message):
    with pytest.raises(SutureError, match=message):
        merged(tmp_path, f"[agent]\n{line}")
