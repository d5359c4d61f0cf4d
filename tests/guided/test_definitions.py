"""New code of every kind: the plan says where it goes, and the model says how it opens."""

import pytest

from suture.errors import Refused
from suture.guided.write import Declined

BOX = """\
from abc import ABC


class Box(ABC):
    def __init__(self):
        self._size = 0

    def add(self, item):
        self._size += item

    @property
    def size(self):
        return self._size
"""
FILES = {"box.py": BOX}
POINT = "@dataclass\nclass Point:\n    x: int"


@pytest.mark.parametrize(
    ("asked", "plan", "reply", "shown"),
    [
        ("a dataclass Point", "add dataclass Point", POINT, "from dataclasses import dataclass"),
        ("a record Point", "add record Point after box.py", POINT, "\n@dataclass\nclass Point:"),
        ("a record Point with x_pos", "add record Point; add field x_pos", POINT, "class Point:"),
        ("an alias Size", "add type alias Size: int", "Size = int", "\nSize = int\n"),
        ("a load(x)", "add function load", "async def load(x):\n    await x", "\nasync def load("),
        (
            "no_op, a decorator",
            "add no_op decorator",
            "def no_op(f):\n    return f",
            "\ndef no_op(",
        ),
        (
            "an abstract save() in Box",
            "add abstract method Box.save()",
            "class Box(ABC):\n    @abstractmethod\n    def save(self): ...",
            "    @abstractmethod\n    def save(self): ...",
        ),
        (
            "a static is_ok(x) in Box",
            "add static method is_ok after Box.add",
            "@staticmethod\ndef is_ok(x):\n    return x",
            "+= item\n\n    @staticmethod\n    def is_ok(x):",
        ),
    ],
)
def test_a_definition_opens_as_the_model_writes_it(run, asked, plan, reply, shown):
    made = run(FILES, f"I need {asked}", plan, reply, paths=["box.py"])["box.py"]
    assert shown in made
    assert all(line in made for line in BOX.split("\n")[1:])


def test_a_method_without_self_goes_back(run):
    replies = "def wipe():\n    return 0", "def wipe(self):\n    return 0"
    made = run(FILES, "Box needs wipe()", "add method Box.wipe", *replies)
    assert "    def wipe(self):" in made["box.py"]
    assert "first parameter must be self" in run.asked(2)


def test_a_property_can_gain_a_setter(run):
    setter = "@size.setter\ndef size(self, value):\n    self._size = value"
    reply = f"@property\ndef size(self):\n    return self._size\n{setter}"
    made = run(FILES, "let Box.size be set", "edit Box.size", reply)
    assert made["box.py"] == BOX + "\n    " + setter.replace("\n", "\n    ") + "\n"


def test_the_verb_that_opens_a_request_names_no_method(run):
    plan = "add dataclass Point; edit Box.add"
    made = run(FILES, "add a dataclass Point", plan, "word", POINT)
    assert "Write only Point." in run.asked(2)
    assert made["box.py"].endswith(f"{BOX.partition('ABC')[2][1:]}\n\n{POINT}\n")


@pytest.mark.parametrize("line", ["add ValueError check", "add BadItem for a negative item"])
def test_an_exception_to_raise_is_no_class_to_define(run, line):
    reply = "def add(self, item):\n    self._size += abs(item)"
    made = run(FILES, "Box.add: a ValueError or BadItem", f"edit Box.add; {line}", reply)
    assert made["box.py"] == BOX.replace("+= item", "+= abs(item)")


def test_a_method_that_opens_a_request_can_be_a_further_step(run):
    reply = "def twice(x):\n    return 2 * x\ndef add(self, item):\n    self._size += twice(item)"
    plan = "add function twice; edit Box.add"
    made = run(FILES | {"m.py": ""}, "add should use a new twice(x)", plan, "name", "change", reply)
    assert "+= twice(item)" in made["box.py"]


@pytest.mark.parametrize("line", ["import it from box.py", "import twice", "import a.b in box.py"])
def test_an_import_that_nobody_asked_for_is_no_missing_step(run, line):
    made = run(FILES, "twice(x) in box.py", f"add twice; {line}", "def twice(x):\n    return x")
    assert "def twice(x):" in made["box.py"]


def test_an_import_in_another_file_is_a_missing_step(run):
    files, plan = FILES | {"use.py": "A = 1\n"}, "add twice to box.py; import twice in use.py"
    with pytest.raises(Declined, match="lacks the planned step"):
        run(files, "twice(x) in box.py, imported in use.py", plan, "def twice(x):\n    return x")


def test_a_line_that_only_starts_like_an_import_can_be_changed(run):
    line = "const log = require('util').debuglog('old');"
    new = line.replace("'old'", "process.title")
    made = run({"a.js": f"{line}\n"}, "`log` should use the title", "edit log", new, "change")
    assert made["a.js"] == f"{new}\n"


@pytest.mark.parametrize("gap", ["", "\n"])
def test_a_method_in_a_rewritten_class_is_as_far_from_its_neighbours_as_they_are(run, gap):
    one, two, ten = (f"  {name}() {{\n    return 1;\n  }}\n" for name in ("one", "two", "ten"))
    files, reply = {"a.js": f"class A {{\n{one}{gap}{two}}}\n"}, f"class A {{\n{one}{ten}{two}}}"
    made = run(files, "A should count further", "edit A", reply)
    assert made["a.js"] == f"class A {{\n{one}{gap}{ten}{gap}{two}}}\n"


def test_a_word_that_names_a_method_takes_the_search_s_finds_off_the_list(run):
    files = {"box.py": f"{BOX}\n    def add_item(self, item):\n        return 0\n", "m.py": ""}
    with pytest.raises(Refused, match="isn't clear which code"):
        run(files, "add should skip an item that is 0", "name", "edit Box.add_item")
    assert "add_item" not in run.asked(1)


@pytest.mark.parametrize("home", ["kit.box", ".box"])
def test_a_supplied_import_is_spelled_as_the_file_s_others_are(run, home):
    use = f"from {home} import Box\n\n\ndef make():\n    return Box()\n"
    files = {"kit/__init__.py": "", "kit/box.py": f"MAX_SIZE = 1\n{BOX}", "kit/use.py": use}
    plan, reply = "edit make", "def make():\n    return Box(), MAX_SIZE"
    made = run(files, "make() should return MAX_SIZE too", plan, reply)["use.py"]
    assert made.count("import") == 1 and "MAX_SIZE" in made.partition("\n")[0]
