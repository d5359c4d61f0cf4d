"""A new name is exported as its neighbours are."""

import pytest

from suture.errors import Refused

ONE, TWO = "function one() {\n  return 1;\n}\n", "function two() {\n  return 2;\n}"
PYTHON = {"kit/m.py": "def one():\n    return 1\n"}


@pytest.mark.parametrize(
    ("before", "after"),
    [
        (f"exports.one = one;\n\n{ONE}", "exports.one = one;\nexports.two = two;\n"),
        (f"{ONE}\nmodule.exports = {{ one }};\n", "module.exports = { two, one };\n"),
        (f"{ONE}\nexport {{\n  one,\n}};\n", "export {\n  two,\n  one,\n};\n"),
        (f"export {ONE}", f"export {TWO}"),
        (f"module.exports = {{ a: {{}}, one: one }};\n\n{ONE}", "= { two: two, a: {}, one: one };"),
    ],
)
def test_javascript_follows_the_form_of_the_file(run, before, after):
    plan = "add function two after one; export two"
    assert after in run({"m.js": before}, "add and export two() below one()", plan, TWO)["m.js"]


def test_a_file_that_exports_no_names_is_not_guessed_at(run):
    files = {"m.js": f"{ONE}\nmodule.exports = one;\n"}
    with pytest.raises(Refused, match=r"how m\.js exports"):
        run(files, "add and export two() below one()", "add function two; export two", TWO)


@pytest.mark.parametrize(
    ("index", "added"),
    [
        ("export { one } from './m.js';\n", "export { two } from './m.js';\n"),
        ('export { one } from "./m"\n', 'export { two } from "./m"\n'),
        ("export * from './m.js';\n", ""),
    ],
)
def test_an_index_passes_the_name_on_and_does_not_hold_its_code(run, index, added):
    files = {"m.js": f"export {ONE}", "index.js": index}
    plan = "add function two; add export two from index.js"
    made = run(files, "two() like one(), exported from index.js", plan, TWO)
    assert f"export {TWO}" in made["m.js"]
    assert made.get("index.js", index) == index + added


@pytest.mark.parametrize(
    ("listed", "after"),
    [
        ("", ""),
        ("\n__all__ = ['one']\n", "\n__all__ = ['one', 'two']\n"),
        ('\n__all__ = (\n    "one",\n)\n', '\n__all__ = (\n    "one",\n    "two",\n)\n'),
    ],
)
def test_a_package_imports_the_name_and_lists_it(run, listed, after):
    files = PYTHON | {"kit/__init__.py": f"from .m import one\n{listed}"}
    plan = "add function two; export two from kit/__init__.py"
    reply = "def two():\n    return 2"
    made = run(files, "two() like one(), exported from kit/__init__.py", plan, reply)
    assert made["__init__.py"] == f"from .m import one, two\n{after}"
    assert "def two():" in made["m.py"]


def test_an_export_that_gives_no_file_is_from_the_package(run):
    files = PYTHON | {"kit/__init__.py": "from .m import one\n"}
    plan, reply = "add function two; export two from the package", "def two():\n    return 2"
    made = run(files, "two() like one(), exported from the package", plan, reply)
    assert made["__init__.py"] == "from .m import one, two\n"


@pytest.mark.parametrize(("package", "after"), [("from kit.m import one\n", 2), ("", 1)])
def test_a_module_with_no_list_exports_through_a_package_that_takes_from_it(run, package, after):
    files, reply = PYTHON | {"kit/__init__.py": package}, "def two():\n    return 2"
    plan = "add function two; export two from kit/m.py"
    assert len(run(files, "add two() to kit/m.py and export it", plan, reply)) == after


def test_a_named_module_that_is_to_export_a_function_also_holds_it(run):
    files = {"a.js": "export function add() {}\n", "lib/m.js": f"export {ONE}"}
    plan = "add function two after add; export two from lib/m.js"
    assert list(run(files, "put two() in lib/m.js and export it", plan, TWO)) == ["m.js"]
