"""A request is carried out whole and in the right place, or not at all."""

import pytest

from suture.errors import Refused
from suture.fix import rounds
from suture.guided.asking import Asker
from suture.guided.write import Declined
from suture.models.scripted import ScriptedModel

LAST = "def first(items):\n    return items[-1]"


@pytest.mark.parametrize("line", ["edit the_manual", "create ../x.py", "import json"])
def test_an_impossible_step_is_no_mere_note(ask, line):
    with pytest.raises(Declined, match="lacks the planned step") as declined:
        ask("first() takes the end with json, as does shorten()", f"edit first; {line}", LAST)
    assert LAST.encode() in declined.value.candidate.files[0].after


def test_after_a_step_any_verb_on_a_named_function_is_a_change_to_it(ask):
    reply = f"def shorten(title, width):\n    return title[-width:]\n{LAST}"
    plan = "edit first; pass it on from shorten"
    made = ask("first() takes the end, as does shorten()", plan, "change", reply, "change")
    assert LAST in made and "title[-width:]" in made


@pytest.mark.parametrize("line", ["return the end", "add negative index", "edit it to index items"])
def test_a_line_that_only_describes_the_step_before_it_costs_nothing(ask, line):
    assert LAST in ask("first() takes the end", f"edit first; {line}", LAST)


def test_a_file_that_nothing_names_is_not_edited_on_the_side(run):
    files = {"a.toml": "page-size = 3\n", "m.py": "def pages():\n    return 1\n", "n.py": ""}
    with pytest.raises(Refused, match=r"a\.toml, which the request doesn't name"):
        run(files, "let users set the page size", "edit a.toml; add function size_of after pages")
    files["m.py"] = "X = 1\n"
    assert run(files, "set the page size to 9", "edit a.toml", "page-size = 9", "change") == {
        "a.toml": "page-size = 9\n"
    }


@pytest.mark.parametrize("plan", ["edit Box.size in api.rst", "edit api.rst#Box.size"])
def test_a_step_falls_on_the_file_that_it_names(run, plan):
    files = {"m.py": "class Box:\n    def size(self): pass\n", "api.rst": ":members: a\n"}
    after = run(files, "list Box.size in api.rst", plan, "change", ":members: a, size")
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


def test_a_long_file_that_has_a_word_only_among_its_imports_has_those_edited(run):
    rest = "".join(f"\n\ndef f{n}():\n    return re\n" for n in range(40))
    after = run({"m.py": f"import json\nimport re\n{rest}"}, "no json", "edit m.py", "import re")
    assert after["m.py"] == f"import re\n{rest}"
    with pytest.raises(Refused, match="isn't clear what"):
        run({"m.py": f"from a import b\n{rest}"}, "import from afar", "edit m.py", "edit m.py")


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
    model = ScriptedModel(["edit first", LAST, "back", "edit first", "keep", better])
    for request in ("first() should take from the end", "no, pass it through shorten()"):
        rounds.run(project, Asker(model), rounds.Task(request))
    assert "function first(items)" in model.prompts[3].messages[-1].content
    assert better in (project.root / "library.py").read_text()


def test_an_edit_that_was_put_back_by_other_means_is_not_followed_up(project):
    before = (path := project.root / "library.py").read_bytes()
    model = ScriptedModel(["edit first", LAST] * 2)
    for request in ("first() should take from the end", "first() gives the last item"):
        rounds.run(project, Asker(model), rounds.Task(request))
        path.write_bytes(before)
    assert "from the end" not in str([it.messages[-1] for it in model.prompts[2:]])


def test_a_reply_that_only_adds_a_twin_is_offered_as_what_it_is(ask):
    reply = "def first(items):\n    return items[0]\nasync def afirst(items):\n    return items[0]"
    with pytest.raises(Declined, match="adds new code, and leaves first as it is") as declined:
        ask("first() for coroutines too", "edit first", *[reply] * 3)
    assert b"\n\n\nasync def afirst(items):" in declined.value.candidate.files[0].after


def test_a_new_definition_that_the_request_names_does_not_stand_in_for_the_planned_change(ask):
    reply = "MAX_LOANS = 3\ndef limit(most=MAX_LOANS):\n    return most"
    with pytest.raises(Declined, match="leaves MAX_LOANS as it is"):
        ask("limit should default to MAX_LOANS", "edit MAX_LOANS", *[reply] * 3)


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


def test_a_member_of_a_plain_function_is_a_change_to_that_function(ask):
    reply = "def first(items, skip=0):\n    return items[skip]"
    assert reply in ask("first() takes skip=0", "add first.skip", reply)


@pytest.mark.parametrize("line", ["add tests/test_m.py", "add test_half_of_one"])
def test_what_is_added_to_a_file_of_tests_is_a_test(run, line):
    files = {"m.py": "def half(n):\n    return n / 2\n"}
    files["tests/test_m.py"] = (
        "from m import half\n\n\ndef test_a():\n    assert 1\n\n\n"
        "def test_of_four():\n    assert half(4) == 2\n"
    )
    reply = "one():\n    assert half(1) == 0.5"
    made = run(files, "cover half(1)", line, reply, paths=["tests/test_m.py"])
    assert made["test_m.py"].endswith(f"def test_{reply}\n")
    assert "test_of_four" in run.asked(1)


def test_a_compiled_copy_is_no_rival_of_its_source(run):
    code = "export function half(n) {\n  return n / 2;\n}\n"
    files = {"src/m.js": code, "lib/m.js": f"{code}//# sourceMappingURL=m.js.map\n"}
    reply = code.replace("n / 2", "n >> 1").strip()
    assert run(files, "half() should shift", "edit half", reply) == {"m.js": f"{reply}\n"}


def test_a_comment_above_a_docstring_stays_there(run):
    code = 'def half(n):\n    # type: (int) -> int\n    """Halve."""\n    return n / 2\n'
    made = run({"m.py": code}, "half() floors", "edit half", "def half(n):\n    return n // 2")
    assert made == {"m.py": code.replace("/", "//")}


@pytest.mark.parametrize(
    "text",
    [
        "# Kit\n\n## Use\n\n### cut\n\nCuts.\n\n## Licence\n\nMIT\n",
        "Kit\n===\n\nUse\n---\n\ncut\n^^^\n\nCuts.\n\nLicence\n-------\n\nMIT\n",
    ],
)
def test_new_text_goes_to_the_end_of_the_section_that_is_named(run, text):
    name = "README.md" if text.startswith("#") else "README.rst"
    request = f"say under Use in {name} that it glues"
    made = run({name: text}, request, f"append {name}", "It glues.")
    assert made[name] == text.replace("Cuts.\n", "Cuts.\n\nIt glues.\n")


def test_an_import_is_left_to_code_where_the_plan_has_more(ask):
    reply = "@functools.cache\ndef first(items):\n    return items[0]"
    made = ask("first() gets functools.cache", "import functools; edit first", reply)
    assert reply in made and "import functools\n" in made


def test_type_hints_are_not_asked_for_again_after_a_rewrite(ask):
    assert LAST in ask("first() takes the end", "edit first; annotate first", LAST)


BOX = "class Box:\n    def __init__(self, size):\n        self.size = size\n\n"
BOX += "    def fill(self, item):\n        self.item = item\n"


def test_a_guard_on_a_class_goes_in_its_constructor(run):
    guard = ' size < 0:\n    raise ValueError("size")'
    made = run({"m.py": BOX, "n.py": ""}, "ValueError for a Box below 0", "guard Box", guard)
    assert "size):\n        if size < 0:" in made["m.py"]


def test_a_small_class_is_shown_whole_and_not_by_a_guess_at_a_member(run):
    reply = BOX.replace("= item", "= [item]")
    made = run({"m.py": BOX, "n.py": ""}, "Box should wrap things", "edit Box.__init__", reply)
    assert made == {"m.py": reply}


def test_the_reader_is_told_which_method_an_operator_lacks(run):
    plan = "add method Box.__contains__"
    reply = "def __contains__(self, item):\n    return item is self.item"
    run({"m.py": BOX, "n.py": ""}, "allow `x in box` for a Box", plan, reply)
    assert "Not in the code: __contains__\n" in run.asked(0)


def test_a_plan_that_gives_only_the_file_takes_the_code_that_has_the_quoted_text(run):
    check = 'def check(n):\n    raise ValueError("the tank is dry")'
    rest = "".join(f"def f{n}():\n    return {n}\n" for n in range(40))
    files = {"m.py": f"{check}\n{rest}print('the tank')\n"}
    reply = check.replace('dry"', 'dry", n')
    assert reply in run(files, 'give n with "the tank is dry"', "edit m.py", reply)["m.py"]


def test_a_rename_that_the_model_made_up_does_not_sink_the_edit(run):
    files = {"m.py": "def first(items):\n    return items[0]\n"}
    plan = "edit first; rename first to last"
    assert run(files, "take from the end", plan, "change", LAST) == {"m.py": f"{LAST}\n"}


def test_a_special_method_joins_the_class_even_if_the_plan_names_none(run):
    reply = "def __len__(self):\n    return self.size"
    made = run({"box.py": BOX}, "a length, beside fill()", "add __len__", reply, paths=["box.py"])
    assert "\n    def __len__(self):\n" in made["box.py"]


def test_an_edit_that_lacks_an_idle_step_is_offered_and_not_made(ask):
    same = 'def old_report(loans):\n    print("Nothing is overdue", file=sys.stderr)'
    replies = "edit first; edit old_report", "change", f"{LAST}\n{same}", "", "", same, same
    with pytest.raises(Declined, match=r"nothing to change \(change old_report") as declined:
        ask("first() and old_report() take from the end", *replies)
    assert "+    return items[-1]" in declined.value.candidate.diff


def test_a_reply_that_was_pressed_for_is_judged_as_a_first_one(ask):
    same, idle = "def first(items):\n    return items[0]", "def first(items):\n    items[0]"
    assert LAST in ask("first() should give the end", "edit first", same, idle, LAST)
    assert "must still return" in ask.model.prompts[-1].messages[-1].content


def test_a_version_finds_its_setting_by_one_word_and_passes_over_a_lock_file(run):
    files = dict.fromkeys(["package-lock.json", "package.json"], '{\n  "version": "1.0.2"\n}\n')
    new = '{\n  "version": "1.1.0"\n}\n'
    made = run(files | {"m.js": "f()\n"}, "version 1.1.0", "edit package.json", new, "change")
    assert made == {"package.json": new}
