"""Which member of a class is meant, and what its code may rely on."""

import pytest

from suture.errors import Refused

BOX = "class TinBox:\n    def __init__(self):\n        self.items = []\n"
CACHE = (
    "class Cache extends {} {{\n  #limit = 1;\n\n  size2() {{\n    return this.#limit;\n  }}\n}}\n"
)
SIZE = "size2() {{\n  return this.{};\n}}".format


def test_a_built_in_on_a_word_for_a_class_asks_for_its_special_method(run):
    plan = "add method TinBox.__len__; add method TinBox.__len__.__get__"
    made = run({"m.py": BOX}, "len(box) should count", plan, "def __len__(self):\n    return 1")
    assert "    def __len__(self):" in made["m.py"]
    assert "Not in the code: __len__" in run.asked(0)


def test_a_built_in_that_the_code_already_calls_leads_to_that_code(run):
    files = {"m.py": f"{BOX}\n\ndef label(box):\n    return str(box)\n"}
    run(files, "upper-case the str(box)", "edit label", "def label(box):\n    return 'BOX'")
    assert "function label" in run.asked(0) and "__str__" not in run.asked(0)


def test_a_special_method_that_only_another_class_has_is_new(run):
    other = "\n\nclass Bag:\n    def __repr__(self):\n        return 'bag'\n"
    plan = "add method TinBox.__repr__"
    run(
        {"m.py": BOX + other},
        "add __repr__ to TinBox",
        plan,
        "def __repr__(self):\n    return 'box'",
    )
    assert "Not in the code: __repr__" in run.asked(0)


@pytest.mark.parametrize(
    ("name", "replies", "line"),
    [
        ("is_empty()", ["def is_empty(self):\n    return 1"], "    def is_empty(self):"),
        ("is_empty", ["add property TinBox.is_empty", "(self):\n    return 1"], "    @property"),
        ("is_empty", ["edit TinBox", f"{BOX}        self.is_empty = True"], "self.is_empty = True"),
    ],
)
def test_what_is_added_to_a_class_is_a_member_unless_it_is_a_field(run, name, replies, line):
    made = run({"m.py": BOX}, f"add {name} to TinBox", "add is_empty to TinBox", *replies)
    assert line in made["m.py"]


def test_a_method_s_first_line_is_left_open_for_a_decorator_that_is_named(run):
    code = "@classmethod\ndef of(cls):\n    return cls()"
    made = run({"m.py": BOX}, "add a classmethod TinBox.of()", "add method TinBox.of", code)
    assert "    @classmethod\n    def of(cls):" in made["m.py"]


def test_a_method_with_a_computed_name_can_be_changed(run):
    code = "get [Symbol.toStringTag]() {\n  return 'a';\n}"
    files = {"m.js": f"class Box {{\n{code}\n}}\n"}
    made = run(files, "say b", "edit x", code.replace("'a'", "'b'"), at=("m.js", 2, 4))
    assert "'b'" in made["m.js"]


@pytest.mark.parametrize(
    ("base", "member"), [("Map", "hits"), ("Base", "limit"), ("Base", "_limit")]
)
def test_a_member_that_no_base_class_can_have_must_be_set(run, base, member):
    with pytest.raises(Refused, match=f"Nothing sets this.{member}"):
        run({"m.js": CACHE.format(base)}, "mend size2()", "edit size2", *[SIZE(member)] * 3)


@pytest.mark.parametrize(("base", "member"), [("Map", "size"), ("Base", "hits")])
def test_a_member_may_be_inherited(run, base, member):
    made = run({"m.js": CACHE.format(base)}, "mend size2()", "edit size2", SIZE(member))
    assert f"this.{member};" in made["m.js"]


def test_a_new_method_is_told_of_private_fields(run):
    fields = (
        "class Box {\n  constructor() {\n    this.#n = 1;\n  }\n  #n;\n}\n" + "// x\nf();\n" * 70
    )
    run({"m.js": fields}, "add Box.count()", "add method Box.count", "count() { return this.#n; }")
    assert "It sets: this.#n = 1" in run.asked(1)


def test_a_class_with_no_base_inherits_nothing(run):
    plain = CACHE.format("").replace("extends ", "")
    with pytest.raises(Refused, match=r"Nothing sets this\.size\."):
        run({"m.js": plain}, "mend size2()", "edit size2", *[SIZE("size")] * 3)


SIZED = """class Box:
    def __init__(self):
        self._size = 1

    @property
    def size(self):
        return self._size

    @size.setter
    def size(self, new):
        self._size = new

    def open(self):
        return 32


def other():
    pass
"""


def test_a_setter_is_told_from_its_getter_by_that_word(run):
    reply = "@size.setter\ndef size(self, new):\n    self._size = int(new)"
    made = run({"m.py": SIZED}, "the setter of Box.size makes an int", "edit Box.size", reply)
    assert made == {"m.py": SIZED.replace("= new", "= int(new)")}


def test_a_plan_for_all_members_is_kept_to_those_that_the_request_lists(run):
    made = run({"m.py": SIZED}, "Box.open needs docs", "document Box.*", "change", "Open it.")
    assert made["m.py"].count('"""') == 2


def test_an_attribute_that_the_request_names_can_be_set_in_the_constructor(run, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    opened = "def open(self):\n    self.uses += 1\n    return 32\n"
    made = "def __init__(self):\n    self._size = 1\n    self.uses = 0\n"
    after = run({"m.py": SIZED}, "Box.open counts uses", "edit Box.open", opened, made + opened)
    assert "self.uses = 0" in after["m.py"] and "self.uses += 1" in after["m.py"]


def test_a_constant_for_a_value_in_a_named_function_is_used_there(run):
    reply = "LID = 32\n\n\ndef open(self):\n    return LID"
    made = run({"m.py": SIZED}, "the 32 in Box.open is to be LID", "add constant LID", reply)
    assert "LID = 32" in made["m.py"] and "return LID" in made["m.py"]
