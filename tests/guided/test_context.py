"""What the model is told of the code that it has to use."""

import pytest
from support.projects import make

from suture.guided import find
from suture.guided.pipeline import propose
from suture.models.scripted import ScriptedModel


class EnoughError(Exception):
    pass


@pytest.fixture
def told(tmp_path):
    """The reader's question, and the writer's."""

    def run(files, request, plan, paths=(), at=None, first=()):
        project, model = make(tmp_path, files), ScriptedModel([*first, plan, EnoughError()])
        at = at and find.at(project.draft(), tmp_path / at[0], *at[1:])
        with pytest.raises(EnoughError):
            propose(project, model, request, paths, at=at)
        return [prompt.messages[-1].content.partition("Request:")[0] for prompt in model.prompts]

    return run


TILL = {
    "a.py": "from b import Base\nclass Till(Base):\n    def pay(self, x):\n        return x\n",
    "b.py": "class Base(dict):\n    def shut(self, why): pass\ndef to_cents(x):\n    return x\n",
}


@pytest.mark.parametrize("plan", ["edit Till.pay", "guard Till.pay", "add method Till.tip"])
def test_every_writer_is_told_of_what_the_request_names_in_other_files(told, plan):
    request = "Till.pay and tips use to_cents, then shut it and popitem() the items"
    _, question = told(TILL, request, plan, ["a.py"])
    assert "def to_cents(x)" in question and "self.popitem(), self.shut(why)\n" in question


def test_a_rewrite_is_told_which_names_are_the_projects_own(told):
    code = "from os import sep\nfrom b import Base\nCAP = 1\nUNUSED = 2\n"
    code += "def fits(x):\n    return isinstance(x, Base) and x.UNUSED < CAP and sep\n"
    _, question = told(TILL | {"m.py": code}, "fits() takes None", "edit fits")
    assert "to be used as they are: CAP, Base\n" in question


def test_new_code_is_shown_the_selection(told):
    _, question = told(TILL, "add same(x), like this", "add function same", at=("a.py", 3, 4))
    assert "The selected code:\n```python\ndef pay(self, x):\n    return x\n```" in question


def test_what_is_made_from_some_lines_of_a_function_is_used_there(told):
    _, question = told(TILL, "make this a function same(x)", "add function same", at=("a.py", 4, 4))
    assert "The part that is meant: return x\nSteps: add same, change Till.pay" in question


def test_a_plain_word_names_a_function_of_a_closure(told):
    files = {"q.js": "function make () {\n  function kill () {}\n  return { kill }\n}\n"}
    listed, question = told(files, "add clear(), like kill", "add function clear")
    assert "function make.kill()" in listed and "function kill () {}" in question


def test_a_new_function_is_shown_the_neighbour_most_like_it(told):
    code = "def shout(word):\n    return word.upper()\ndef top(rows):\n    return rows[0]\n"
    _, question = told({"m.py": code + FILLER}, "add bottom(rows)", "add function bottom")
    assert "def top(rows):\n    return rows[0]" in question and "shout" not in question


FILLER = "".join(f"C{number} = {number}\n" for number in range(60))
ROUTES = """
def clean(name):
    return name.strip()
def unrelated():
    return 0
class Stop:
    def __init__(self, name):
        self.links = []
class Route:
    def __init__(self):
        self.stops = []
    def has(self, stop: Stop):
        return clean(stop)
"""


def test_a_new_function_is_told_of_a_named_one_that_is_too_long_to_show(told):
    code = "def top(rows, count):\n" + "    rows.pop()\n" * 70
    _, question = told({"m.py": code}, "add bottom, with top's parameters", "add function bottom")
    assert "def top(rows, count)" in question


def test_a_new_class_is_shown_a_neighbour(told):
    _, question = told({"m.py": ROUTES + FILLER}, "add Depot, with links", "add class Depot")
    assert "self.links = []" in question and "clean" not in question


def test_new_code_is_shown_all_of_a_small_file(told):
    _, question = told({"m.py": ROUTES}, "add size() to Route", "add method Route.size")
    assert ROUTES.strip() in question and "goes in Route" in question


def test_a_new_test_is_shown_the_set_up_and_helpers_of_its_example(told):
    tests = """
        import unittest
        def unused(): pass
        def cents(x):
            return x * 100
        class Tills(unittest.TestCase):
            def setUp(self):
                self.till = []
            def test_empty(self):
                assert cents(len(self.till)) == 0
    """
    asked, read = "test adding in test_a.py", ("edit", "change")
    *_, question = told({"test_a.py": tests}, asked, "test adding", first=read)
    assert all(it in question for it in ("import unittest", "x * 100", "till = []", "test_empty"))
    assert "unused" not in question


GROUPED = """const make = require('./a')

describe('till', () => {
  let till
  beforeEach(() => {
    till = make()
  })

  it('is empty', () => {
    function count () { return till.length }
    expect(count()).toBe(0)
  })

  it('fills', () => {
    const coin = 1
    till.push(coin)
    expect(till.length).toBe(1)
  })
})
"""


def test_a_test_that_is_a_call_is_shown_whole_and_a_new_one_joins_its_group(tmp_path):
    model = ScriptedModel(
        ["edit", "change", "test till", "is a list', () => {\n  expect(till).toEqual([])\n})"]
    )
    project = make(tmp_path, {"a.test.js": GROUPED, "a.js": "module.exports = () => []\n"})
    (file,) = propose(project, model, "in a.test.js, test that it is a list").change.files
    shown = GROUPED.partition("\n\n  it('fills'")[0].replace("\n\n", "\n")
    assert f"{shown}\n}})\n```" in model.prompts[-1].messages[-1].content
    added = "\n  it('is a list', () => {\n    expect(till).toEqual([])\n  })\n})\n"
    assert file.after.decode() == GROUPED.removesuffix("})\n") + added


SIZES = {
    "sizes.py": "def show(n):\n    return unit(n)\n\n\ndef unit(n):\n    return 'many' * n\n",
    "meta/VERSION": "1\n",
}


def test_the_only_code_with_a_quoted_string_is_listed_beside_a_named_function(told):
    assert "function unit(n)" in told(SIZES, 'show(3) should not say "many"', "edit unit")[0]


def test_an_ordinary_word_names_no_file_in_a_folder_that_is_spelled_otherwise(told):
    assert "VERSION" not in told(SIZES, "show needs a short version", "edit show")[0]


def test_a_member_is_found_through_an_instance_of_its_class(told):
    files = {"a.py": "class Moves:\n    def up(self):\n        return 1\n\n\nCursor = Moves()\n"}
    assert "method Moves.up()" in told(files, "Cursor.up should give 2", "edit Moves.up")[0]


def test_a_listed_function_under_a_made_up_class_is_still_the_place(told):
    assert "def unit(n)" in told(SIZES, "unit() should shout", "edit Sizes.unit")[1]


def test_a_plain_word_of_a_request_for_a_document_names_no_variable(run):
    files = {"m.py": "entry = 1\n", "README.md": "# Shop\n"}
    run(files, "README.md needs an entry", "append README.md", "Hello.")
    assert "In the code" not in run.asked(1)
