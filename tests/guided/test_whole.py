"""A request is carried out whole and in the right place, or not at all."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.fix import rounds
from suture.guided import find
from suture.guided.asking import Asker
from suture.guided.pipeline import propose
from suture.guided.write import Declined
from suture.models.scripted import ScriptedModel

LAST = "def first(items):\n    return items[-1]"


@pytest.fixture
def run(tmp_path):
    def edited(files, request, *replies, paths=(), at=None):
        project, edited.model = make(tmp_path, files), ScriptedModel(replies)
        at = at and find.at(project.draft(), tmp_path / at[0], *at[1:])
        change = propose(project, edited.model, request, paths, at=at).change
        assert not edited.model.replies
        return {file.path.name: file.after.decode() for file in change.files}

    edited.asked = lambda number: edited.model.prompts[number].messages[-1].content
    return edited


@pytest.mark.parametrize("line", ["edit the_manual", "polish shorten", "create ../x.py"])
def test_an_impossible_step_is_no_mere_note(ask, line):
    with pytest.raises(Declined, match="lacks the planned step") as declined:
        ask("first() takes the end, as does shorten()", f"edit first; {line}", LAST)
    assert LAST.encode() in declined.value.candidate.files[0].after


@pytest.mark.parametrize("line", ["return the end", "add negative index", "edit it to index items"])
def test_a_line_that_only_describes_the_step_before_it_costs_nothing(ask, line):
    assert LAST in ask("first() takes the end", f"edit first; {line}", LAST)


def test_a_file_that_nothing_names_is_not_edited_on_the_side(run):
    files = {"a.toml": "page-size = 3\n", "m.py": "def pages():\n    return 1\n", "n.py": ""}
    with pytest.raises(Refused, match=r"a\.toml, which the request doesn't name"):
        run(files, "let users set the page size", "edit a.toml; add function size_of after pages")
    files["m.py"] = "X = 1\n"
    assert run(files, "set the page size to 9", "edit a.toml", "page-size = 9") == {
        "a.toml": "page-size = 9\n"
    }


@pytest.mark.parametrize("plan", ["edit Box.size in api.rst", "edit api.rst#Box.size"])
def test_a_step_falls_on_the_file_that_it_names(run, plan):
    files = {"m.py": "class Box:\n    def size(self): pass\n", "api.rst": ":members: a\n"}
    after = run(files, "list Box.size in api.rst", plan, ":members: a, size")
    assert after == {"api.rst": ":members: a, size\n"}


def test_a_file_that_a_step_only_speaks_of_is_not_its_place(run):
    files = {"m.py": "def load():\n    return 1\nN = 1\n", "a.toml": "x = 1\n"}
    replies = "edit load to give a.toml", "def load():\n    return 'a.toml'"
    assert list(run(files, "load() should give a.toml", *replies)) == ["m.py"]


@pytest.mark.parametrize("plan", ["edit m.py#old_lock", "delete m.py:old_lock"])
def test_a_name_outside_any_definition_is_not_called_absent(run, plan):
    rest = "".join(f"\n\ndef f{n}():\n    return Lock\n" for n in range(40))
    before = "try:\n    from threading import Lock\nexcept ImportError:\n"
    files = {"m.py": f"{before}    from old_lock import Lock\n{rest}"}
    after = run(files, "drop the old_lock fallback in m.py", plan, "from threading import Lock")
    assert after["m.py"] == f"from threading import Lock\n{rest}"
    assert "Not in the code" not in run.asked(0)


@pytest.mark.parametrize(
    ("name", "says"), [("to_cents", r"to_cents is defined in b\.py"), ("Till.shut", "Base.shut")]
)
def test_a_name_that_is_defined_elsewhere_is_not_called_absent(run, name, says):
    files = {
        "a.py": "from b import Base\nclass Till(Base):\n    pass\n",
        "b.py": "class Base:\n    def shut(self): pass\ndef to_cents(x):\n    return x\n",
    }
    with pytest.raises(Refused, match=says):
        run(files, f"{name} should log", f"edit {name}", paths=["a.py"])
    assert "Not in the code" not in run.asked(0)


def test_a_correction_finds_the_last_edit_whatever_else_it_names(project):
    better = "def first(items):\n    return shorten(items[-1], 9)"
    model = ScriptedModel(["edit first", LAST, "back", "edit first", better])
    for request in ("first() should take from the end", "no, pass it through shorten()"):
        rounds.run(project, Asker(model), rounds.Task(request))
    assert "function first(items)" in model.prompts[3].messages[-1].content
    assert better in (project.root / "library.py").read_text()


def test_a_reply_that_only_adds_a_twin_is_offered_as_what_it_is(ask):
    reply = "def first(items):\n    return items[0]\nasync def afirst(items):\n    return items[0]"
    with pytest.raises(Declined, match="adds new code, and leaves first as it is") as declined:
        ask("first() for coroutines too", "edit first", *[reply] * 3)
    assert b"\n\n\nasync def afirst(items):" in declined.value.candidate.files[0].after


def test_of_a_copy_and_a_new_version_the_new_one_is_taken(ask):
    reply = "def first(items):\n    return items[0]\nasync def first(items):\n    return items[0]"
    after = ask("first() is for coroutines", "edit first", reply)
    assert after.count("def first") == after.count("async def first") == 1


TYPES = "declare namespace shop {\n  interface Till<T> {\n    open(x: T): void\n  }\n}\n"


@pytest.mark.parametrize("plan", ["edit a.d.ts", "edit Till", "add method Till.shut"])
def test_a_fragment_joins_the_namespace_that_has_its_type(run, plan):
    reply = "declare interface Till {\n  shut(): void\n}"
    after = run({"a.d.ts": TYPES}, "declare shut() on Till in a.d.ts", plan, reply)["a.d.ts"]
    assert after == TYPES.replace("void\n", "void\n    shut(): void\n")


CLOSURE = """function queue () {
  const all = []
  return { push, unshift }

  function push (value) {
    const task = { value, all }
    all.push(task)
  }

  function unshift (value) {
    const task = { value, all }
    all.unshift(task)
  }
}
"""
HELPER = "function makeTask (value) {\n  return { value, all }\n}"


def test_a_helper_is_written_with_the_selection_and_joins_its_closure(run):
    users = (
        f"function {it} (value) {{\n  all.{it}(makeTask(value))\n}}" for it in ("push", "unshift")
    )
    request = "this is repeated in unshift(), pull it out into makeTask(value)"
    plan, reply = "add function makeTask; edit unshift", "\n".join([HELPER, *users])
    after = run({"q.js": CLOSURE}, request, plan, "change", reply, at=("q.js", 6, 6))["q.js"]
    assert "\n  function makeTask (value) {\n    return { value, all }\n  }\n" in after
    assert after.count("(makeTask(value))") == 2
    assert "The part that is meant: const task" in run.asked(-1)


def test_what_a_closure_gains_and_never_hands_out_is_doubted(run):
    with pytest.raises(Declined, match="Nothing in queue uses makeTask") as declined:
        run({"q.js": CLOSURE}, "add makeTask(value), like push()", "add function makeTask", HELPER)
    assert b"\n  function makeTask" in declined.value.candidate.files[0].after
