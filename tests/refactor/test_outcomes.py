"""A case of outcomes.toml is refused for its reason, or accepted and keeps the program sound."""

import subprocess
import tomllib
from pathlib import Path

import pytest

from suture.errors import Refused
from suture.refactor.move import move
from suture.refactor.rename import rename
from suture.source.model import Op
from suture.source.python import lazy

CASES = tomllib.loads((Path(__file__).parent / "outcomes.toml").read_text())


def attempt(tree, command):
    """Without the language's own checker, which a user may not have."""
    verb, path, name, *rest = command.split()
    draft = tree.project.draft()
    if verb == "delete":
        draft.edit(path, Op.DELETE, name)
    elif verb == "rename":
        rename(draft, path, name, *rest)
    elif verb == "empty":
        draft.write(path, "")
    else:
        move(draft, path, name, **{rest[0]: rest[1]})
    return draft.check(quick=True)


def commands(case):
    """`remove` stands for a rename and a deletion, which must agree."""
    if not case["do"].startswith("remove "):
        return [case["do"]]
    rest = case["do"].removeprefix("remove ")
    return [f"rename {rest} fresh", f"delete {rest}"]


@pytest.mark.parametrize("why", CASES["refused"])
def test_what_may_break_the_program_is_refused(tree, why):
    case = CASES["refused"][why]
    tree.write(
        {
            n: t.encode(case.get("encoding", "utf-8")) if n != case["do"].split()[1] else t
            for n, t in case["files"].items()
        }
    )
    for command in commands(case):
        with pytest.raises(Refused, match=case["says"]):
            attempt(tree, command)


@pytest.mark.parametrize("why", CASES["accepted"])
def test_an_ordinary_change_is_accepted_and_the_program_does_the_same(tree, why):
    case = CASES["accepted"][why]
    for command in commands(case):
        tree.write(case["files"])
        printed = "main.py" in case["files"] and tree.python("main.py")
        change = attempt(tree, command)
        assert change.files
        assert case.get("shows", "") in change.diff
        for file in change.files:
            file.path.write_bytes(file.after)
        assert printed is False or tree.python("main.py") == printed


def test_a_tracked_file_is_updated_though_its_folder_is_ignored_or_hidden(tree):
    use = "from lib import total\n"
    tree.write({"lib.py": "def total(): 1\n", ".gitignore": "build/\n"})
    tree.write({"build/pack.py": use, ".ci/check.py": use, "build/untracked.py": use})
    subprocess.run("git init -q && git add -f build/pack.py", shell=True, cwd=tree.root, check=True)
    tree.do(rename, "lib.py", "total", "amount")
    assert tree["build/pack.py"] == tree[".ci/check.py"] == "from lib import amount\n"
    assert tree["build/untracked.py"] == use


def test_a_rename_does_not_excuse_a_later_removal_or_use_of_the_same_word(tree):
    code = "class A:\n    def go(s): 1\nclass B:\n    def go(s): 2\n    x = 1\nA().go()\nB().go()\n"
    tree.write({"m.py": code})
    for op, name, new in [(Op.DELETE, "B.go", ""), (Op.ADD_MEMBER, "", "def f(): A().go()")]:
        draft = tree.project.draft()
        rename(draft, "m.py", "A.go", "run")
        draft.edit("m.py", op, name, new)
        with pytest.raises(Refused, match="still used"):
            draft.check()


def long_and_broken(tree):
    """The shortcut for long files passes over the error. Each text is new to its memory."""
    head = f"# {tree.root}\n" + "\n" * lazy.MIN_LINES
    code = "def a():\n    return 1\ndef b():\n    return 2\ndef c():\n    return b() +\n"
    return tree.write({"m.py": head + code, "small.py": "def d():\n    return 1\n"})


@pytest.mark.parametrize(
    "command",
    ["rename m.py a z", "move m.py a after b", "move m.py a to new.py", "move small.py d to m.py"],
)
def test_a_syntax_error_in_a_long_file_stops_a_rename_or_a_move(tree, command):
    with pytest.raises(Refused, match=r"m\.py is not valid Python.*return b\(\) \+"):
        attempt(long_and_broken(tree), command)


def test_a_deletion_from_a_long_file_looks_for_uses_past_a_syntax_error(tree):
    assert "-def a():" in attempt(long_and_broken(tree), "delete m.py a").diff
    with pytest.raises(Refused, match="b is still used"):
        attempt(tree, "delete m.py b")
