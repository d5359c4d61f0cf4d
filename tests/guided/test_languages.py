"""Requests on code that isn't Python, where a method doesn't parse without its class."""

import pytest

from suture.guided.write import Declined

BOX = "class Box {\n  Box() {\n  }\n\n  int size() {\n    return 1;\n  }\n}\n"


@pytest.mark.parametrize(
    ("name", "around", "method"),
    [
        ("Box.java", "class Box {\n%s\n}\n", "int size() {\n  int count = 1;\n  return count;\n}"),
        ("box.js", "class Box {\n%s\n}\n", "size() {\n  const count = 1;\n  return count;\n}"),
        ("box.ts", "class Box {\n%s\n}\n", "size(): number {\n  const count = 1;\n}"),
        ("box.rs", "struct Box;\nimpl Box {\n%s\n}\n", "fn size(&self) -> u8 {\n  1\n}"),
    ],
)
def test_nothing_of_a_rewritten_method_is_added_outside_its_class(run, name, around, method):
    before = around % ("  " + method.replace("\n", "\n  "))
    after = run({name: before}, "count 2 in Box.size", "edit Box.size", method.replace("1", "2"))
    assert after == {name: before.replace("1", "2")}


@pytest.mark.parametrize(
    ("asked", "plan"),
    [("add half() to Box", "add method Box.half"), ("add half()", "add function half")],
)
def test_a_java_method_joins_the_class_and_not_its_constructor(run, asked, plan):
    after = run({"Box.java": BOX}, asked, plan, "int half() {\n  return 0;\n}")
    assert (
        after["Box.java"] == BOX.removesuffix("}\n") + "\n  int half() {\n    return 0;\n  }\n}\n"
    )


OVERLOADED = """\
class Box {
    Box() {
    }

    Box(int first,
        int second) {
        put(1);
    }

    void put() {
    }

    void put(int wrapped,
             int here) {
        put(2);
    }

    class Lid {
        Lid() {
            put(3);
        }
    }
}
"""


@pytest.mark.parametrize(
    ("label", "number", "reply"),
    [
        (
            "Box.Box#2",
            "1",
            "class Box {\n    Box(int first,\n        int second) {\n        put(9);\n    }\n}",
        ),
        ("Box.put#2", "2", "void put(int wrapped,\n         int here) {\n    put(9);\n}"),
        ("Box.Lid", "3", "class Lid {\n    Lid() {\n        put(9);\n    }\n}"),
    ],
)
def test_an_overload_or_inner_class_is_changed_in_place(run, label, number, reply):
    after = run({"Box.java": OVERLOADED}, f"put 9 in `{label}`", f"edit {label}", reply)
    assert after == {"Box.java": OVERLOADED.replace(number, "9")}


def test_a_nested_function_stays_nested(run):
    code = "def outer():\n    def inner():\n        return 1\n\n    return inner\n\n\nN = 0\n"
    after = run(
        {"m.py": code}, "outer.inner gives 2", "edit outer.inner", "def inner():\n    return 2"
    )
    assert after == {"m.py": code.replace("1", "2")}


def test_a_go_type_that_is_no_struct_gains_a_method(run):
    code, method = "package a\n\ntype size int\n", "func (s size) Big() bool { return s > 9 }"
    after = run({"a.go": code}, "add size.Big", "add method size.Big", method)
    assert after == {"a.go": f"{code}\n{method}\n"}


def test_a_declared_c_function_can_be_defined(run):
    code, body = "int one(void);\nint n;\n", "int one(void) { return 1; }"
    assert body in run({"m.c": code}, "write one()", "add function one", body)["m.c"]


@pytest.mark.parametrize("unit", ["  ", "\t"])
def test_a_reply_in_its_own_indentation_keeps_the_files(run, unit):
    code = "function f(x) {\n  if (x) {\n    return 1;\n  }\n}\n"
    new = code.replace("1", "2")
    assert run({"m.js": code}, "f() gives 2", "edit f", new.replace("  ", unit)) == {"m.js": new}


def test_a_member_that_nothing_sets_goes_back_with_those_that_there_are(run):
    code = "class A {\n  constructor() {\n    this.build = 1;\n  }\n\n  tag() {\n%s  }\n}\n"
    wrong, right = (f"tag() {{\n  return this.{it};\n}}" for it in ("buildNumber", "build"))
    made = run({"m.js": code % ""}, "A.tag gives the build", "edit A.tag", wrong, right)
    assert made == {"m.js": code % "    return this.build;\n"}
    assert "Nothing sets this.buildNumber. The code has this.build." in run.asked(2)


def test_a_name_that_other_files_require_is_changed_where_it_is_defined(run):
    files = {"a.js": "const MOST = 1;\n", "b.js": "const { MOST } = require('./a');\n"}
    assert run(files, "MOST is 2", "edit MOST", "const MOST = 2;") == {"a.js": "const MOST = 2;\n"}


def test_a_constructor_that_is_planned_by_pythons_name_changes_the_class(run):
    new = BOX.replace("Box() {\n", "Box() {\n    size();\n")
    assert run({"Box.java": BOX}, "a new Box measures itself", "edit Box.__init__", new) == {
        "Box.java": new
    }


@pytest.mark.parametrize(
    ("name", "above", "struct", "field"),
    [
        ("box.go", "package box\n\n", "type Box struct {\n\tX int\n%s}\n", "\tY int\n"),
        ("box.rs", "", "struct Box {\n    x: u8,\n%s}\n", "    y: u8,\n"),
        ("box.h", "", "typedef struct {\n    int x;\n%s} Box;\n", "    int y;\n"),
    ],
)
def test_a_new_field_is_a_change_to_its_struct(run, name, above, struct, field):
    files = {name: above + struct % "", f"other{name}": above or "\n"}
    after = run(files, "Box needs a second number", "add property Box.y", struct % field)
    assert after == {name: above + struct % field}


def test_a_new_c_function_is_not_done_by_declaring_it(run):
    replies = "add function half", *["int half(int n);"] * 3
    with pytest.raises(Declined, match="half is declared, and has no body"):
        run({"m.h": "int twice(int n);\nint same(int n);\n"}, "add half(int n) to m.h", *replies)


def test_a_rust_test_joins_those_of_its_file(run):
    code = "fn one() -> u8 {\n    1\n}\n\nmod tests {\n    #[test]\n    fn a() {}\n%s}\n"
    test = "#[test]\nfn b() { one(); }"
    after = run({"src/lib.rs": code % ""}, "test one()", "test one", test)
    assert after == {"lib.rs": code % "\n    #[test]\n    fn b() { one(); }\n"}


def test_new_code_goes_in_the_only_file_that_is_no_test(run):
    files = {"a.go": "package a\n", "a_test.go": "package a\n"}
    after = run(files, "add One()", "add function One", "func One() int { return 1 }")
    assert list(after) == ["a.go"]


def test_a_selector_is_no_new_hidden_file(run):
    old, new = ".card {\n  top: 0;\n}\n", ".card {\n  top: 1px;\n}\n"
    after = run(
        {"a.css": old}, "lower .card in a.css", "edit a.css; add .card { top: 1px }", new, "change"
    )
    assert after == {"a.css": new}
    assert "new file" not in run.asked(0)


def test_a_makefiles_test_is_no_unit_test(run):
    old, new = "all:\n\tcc m.c\n", "all:\n\tcc m.c\ntest:\n\t./m\n"
    after = run({"Makefile": old}, "Makefile lacks test", "add test target to Makefile", new)
    assert after == {"Makefile": new}


def test_a_method_of_an_object_is_written_inside_it(run):
    old = "export const api = {\n  list() {\n    return 1;\n  },\n};\n"
    new = old.replace("};", "\n  last() {\n    return 2;\n  },\n};")
    made = run({"m.js": old, "n.js": ""}, "give api a last()", "add method api.last", new)
    assert made == {"m.js": new}


def test_a_function_inside_another_is_told_of_its_variables(run):
    inner = "  const onDrop = (id) => {\n    save(id);\n  };\n"
    old = f"function List({{ save }}) {{\n  const [all, setAll] = [[], save];\n{inner}}}\n"
    new = "const onDrop = (id) => {\n    setAll(id);\n};"
    run({"m.js": old, "n.js": ""}, "onDrop should set the state", "edit List.onDrop", new)
    assert "inside function List({ save })\nconst [all, setAll] = [[], save];\n" in run.asked(1)


def test_a_route_s_path_finds_the_script_that_has_it_and_not_its_test(run):
    route = "globalThis.post('/notes', () => {\n  return 200;\n});\n"
    files = {"routes.js": route, "a.js": "", "routes.test.js": "globalThis.call('/notes');\n"}
    made = run(files, "POST /notes gives 201", "edit routes.js", route.replace("200", "201"))
    assert list(made) == ["routes.js"] and run.asked(0).startswith("file routes.js\n")
