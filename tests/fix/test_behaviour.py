import shutil
import socket

import pytest
from support.projects import make

from suture.fix import behaviour, calls
from suture.guided.asking import Asker, Rejected
from suture.models.scripted import ScriptedModel
from suture.running import confinement
from suture.running.copy import Copy

OLD = "def split_bill(total, people):\n    return total / people\n"
HEAD = OLD.partition("\n")[0] + "\n"
CALLS = "(10, 2)\nsplit_bill(10, 0)  # none\nsplit_bill(nonsense)"
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="needs Node")


def checked(folder, new, old=OLD, name="m.py", request="", reply=CALLS, others=None):
    project = make(folder, {name: old, **(others or {})})
    draft = project.draft()
    draft.write(name, new)
    try:
        return behaviour.check(
            project, Asker(ScriptedModel([reply])), request, draft.check(True), {}
        )
    finally:
        assert (folder / name).read_text() == old


def test_the_review_shows_what_changed(tmp_path):
    new = (
        HEAD + "    if not people:\n        raise ValueError('nobody')\n    return total / people\n"
    )
    assert checked(tmp_path, new) == [
        "split_bill(10, 0): ZeroDivisionError -> ValueError",
        "1 of 2 calls in m.py end as they did before.",
    ]


def test_a_new_crash_goes_back_with_its_line(tmp_path):
    with pytest.raises(Rejected, match=r"\(10, 2\) raises AttributeError.* at `return total.real2"):
        checked(tmp_path, HEAD + "    return total.real2\n")


def test_a_value_that_the_request_states_is_held_to(tmp_path):
    new = HEAD + "    return total // people\n"
    with pytest.raises(Rejected, match="should give 4, but returns 3"):
        checked(tmp_path, new, request="round up: split_bill(7, 2) should be 4")
    assert checked(tmp_path, new, request="split_bill(7, 2) gives 3.5, so round it down")


@needs_node
@pytest.mark.parametrize(
    ("name", "head"),
    [
        ("m.js", "const { one } = require('./b.cjs');\n"),
        ("m.mjs", "import { one } from './b.cjs';\n"),
    ],
)
def test_javascript_is_called_too(tmp_path, name, head):
    old = head + "function split_bill(total, people) {\n  return one * total / people;\n}\n"
    new = old.replace("one * total", "total.share.size")
    with pytest.raises(Rejected, match=r"raises TypeError.* at `return total.share"):
        checked(tmp_path, new, old, name, others={"b.cjs": "exports.one = 1;\n"})


def test_a_hang_in_one_version_spares_the_next(tmp_path):
    versions = ["def f():\n    while True: pass\n", "def f():\n    return 1\n"]
    results = calls.make(
        Copy(tmp_path, (), {}), {}, tmp_path / "m.py", versions, ["f()"], seconds=0.1
    )
    assert [it["f()"].kind for it in results] == ["hang", "value"]


@pytest.mark.skipif(bool(confinement.warning()), reason="nothing confines here")
@pytest.mark.parametrize("overlay", [False, True])
def test_a_call_changes_no_file_and_reaches_no_server(tmp_path, monkeypatch, overlay):
    if not overlay:
        monkeypatch.setattr(Copy, "_can_overlay", lambda _: False)
    make(project := tmp_path / "project", {"own": "mine", "../beside": "mine"})
    with socket.create_server(("127.0.0.1", 0)) as server:
        made = [
            f"os.remove({str(tmp_path / 'beside')!r})",
            f"socket.socket().connect({server.getsockname()})",
            "open('own', 'w').write('abc')",
        ]
        copy = Copy(project, (), {})
        (results,) = calls.make(copy, {}, project / "m.py", ["import os, socket"], made)
    assert [results[it].kind for it in made] == ["unfit", "unfit", "value"]
    assert (project / "own").read_text() == (tmp_path / "beside").read_text() == "mine"
