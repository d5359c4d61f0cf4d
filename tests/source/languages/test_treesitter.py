from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.sources import SOURCES

from suture.errors import Refused
from suture.source.languages import read
from suture.source.model import Gate, GateRefused, Op

FORMS = {
    "plain": lambda text: text,
    "windows": lambda text: "\ufeff" + text.replace("\n", "\r\n"),
    "unended": lambda text: text.rstrip("\n"),
}


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("file", SOURCES)
def test_each_symbol_is_listed_and_can_replace_itself(project, file, form):
    text, labels = SOURCES[file]
    (project.root / file).write_bytes(FORMS[form](text).encode())
    assert ", ".join(symbol.label for symbol in project.outline(file)) == labels
    for symbol in project.outline(file):
        code = project.show(file, symbol.label)
        for sent in (code, code.removeprefix(project.draft().head(Path(file), symbol))):
            draft = project.draft()
            draft.edit(file, Op.REPLACE, symbol.label, sent)
            assert draft.check().diff == ""


# The file, the operation, the name and the code; then a part of the old text and what it becomes.
EDITS = [
    ("m.jsx", "replace", "Box.size#1", "get size() { return 2; }", "return 1; }", "return 2; }"),
    (
        "m.jsx",
        "replace",
        "tools.open",
        "open() {\n\treturn 3;\n}",
        "    return 1;",
        "    return 3;",
    ),
    ("m.jsx", "insert_after", "tools.close", "x() {}", "=> 2\n", "=> 2,\n  x() {},\n"),
    ("m.jsx", "add_member", "tools", "n: 1", "=> 2\n", "=> 2,\n  n: 1,\n"),
    ("m.jsx", "add_statement", "Box.size#2", "go();", "(value) {}", "(value) {\n    go();\n  }"),
    ("m.jsx", "add_statement", "add", "f(`a\nb`);", "y) {\n", "y) {\n  f(`a\nb`);\n"),
    ("m.jsx", "add_import", "", "import { a, b } from './a.js'", "{ a }", "{ a, b }"),
    ("m.jsx", "add_import", "", 'import c from "c";', '.js";\n', '.js";\nimport c from "c";\n'),
    ("m.ts", "replace", "pick#2", "function pick(a: any) {}", "{\n  return a;\n}", "{}"),
    ("m.ts", "replace", "View.draw", "draw(n: 1): void {}", "draw()", "draw(n: 1)"),
    ("m.ts", "replace", "View.draw", "// New.\ndraw(): void {}", "Draws", "New"),
    ("m.ts", "replace", "View.title", "title = 1", 'title = ""', "title = 1"),
    ("m.ts", "delete", "View.draw", "", "\n  // Draws.\n  @Bound\n  draw(): void {}\n", ""),
    ("m.ts", "add_member", "Side", "Right", "{ Left }", "{\n  Left,\n  Right,\n}"),
    ("m.go", "replace", "A", "const A = iota + 1", "iota", "iota + 1"),
    ("m.go", "replace", "Box.Size", "func (b *Box[T]) Size() int {\n    return 0\n}", "b.n", "0"),
    ("m.go", "add_member", "Sizer", "X()", "\tSize() int\n", "\tSize() int\n\tX()\n"),
    ("m.jsx", "replace", "tools.open", "open() {} // no", "{\n    return 1;\n  },", "{}, // no"),
    ("m.go", "add_member", "Box", "m int", "\tn int\n", "\tn int\n\tm int\n"),
    (
        "m.go",
        "add_member",
        "Box",
        "func (Box[T]) X() {}",
        "func init",
        "func (Box[T]) X() {}\n\nfunc init",
    ),
    ("m.go", "append_statement", "Box.Size", "b.n++", "\treturn", "\tb.n++\n\treturn"),
    ("m.go", "add_import", "", 'import (\n"os"\n"fmt"\n)', '\t"strings"', '\t"os"\n\t"strings"'),
    ("m.go", "insert_before", "Box", "func init() {}", "// Box h", "func init() {}\n\n// Box h"),
    ("m.rs", "replace", "Point", "pub struct Point(i32);", " {\n    x: i32,\n}", "(i32);"),
    ("m.rs", "add_member", "Point", "y: i32", "x: i32,\n", "x: i32,\n    y: i32,\n"),
    (
        "m.rs",
        "add_member",
        "Point",
        "fn y() {}",
        "self.x\n    }\n",
        "self.x\n    }\n\n    fn y() {}\n",
    ),
    (
        "m.rs",
        "append_statement",
        "Point.x",
        "go();",
        "        self.x",
        "        go();\n        self.x",
    ),
    ("m.rs", "add_import", "", "use std::io;", "use std::fmt;\n", "use std::fmt;\nuse std::io;\n"),
    ("m.rs", "add_member", "", "fn f() {}", "mod tests", "fn f() {}\n\nmod tests"),
    ("A.java", "add_statement", "A.A", "go();", "super();\n", "super();\n        go();\n"),
    (
        "A.java",
        "insert_after",
        "A.f#1",
        "int f() {}",
        "    int f(S",
        "    int f() {}\n\n    int f(S",
    ),
    ("A.java", "add_import", "", "import a.B;", "package p;\n", "package p;\n\nimport a.B;\n"),
    ("A.java", "delete", "A.f#2", "", "    int f(String a) { return 0; }\n\n", ""),
    ("m.c", "replace", "twice", "static int\ntwice(int n)\n{\n    return n;\n}", "2 * n", "n"),
    ("m.c", "add_import", "", "#include <math.h>", "stdio.h>\n", "stdio.h>\n#include <math.h>\n"),
    ("m.c", "add_member", "point", "int y;", "int x;\n", "int x;\n    int y;\n"),
    ("m.c", "delete", "hook", "", "int (*hook)(int);\n", ""),
]


@pytest.mark.parametrize(("file", "op", "name", "code", "old", "new"), EDITS)
def test_an_edit_changes_exactly_its_own_place(edited, file, op, name, code, old, new):
    text = SOURCES[file][0]
    assert text.count(old) == 1
    assert edited(file, text, op, name, code) == text.replace(old, new)


REFUSALS = [
    ("m.jsx", "replace", "add", "function add( {", None),
    ("m.jsx", "replace", "Box.grow", "grow() {}\n}\nclass B {", None),
    ("m.jsx", "replace", "add", "function sum() {}", Gate.SHAPE),
    ("m.jsx", "replace", "add", "function add() {}\nadd();", Gate.SHAPE),
    (
        "m.jsx",
        "replace",
        "add",
        "function add() {\n  // ... existing code ...\n}",
        Gate.PLACEHOLDER,
    ),
    ("m.jsx", "insert_after", "add", "const Box = 1;", Gate.DUPLICATE),
    ("m.jsx", "insert_after", "add", "go();", Gate.SHAPE),
    ("m.jsx", "add_statement", "add", "function add() {}", Gate.SHAPE),
    ("m.jsx", "add_statement", "add", "if (x)", None),
    ("m.jsx", "add_statement", "add", "```js\ngo()\n```", None),
    ("A.java", "add_member", "", "int f() {}", Gate.SHAPE),
    ("m.jsx", "delete", "add.twice", "", Gate.USES),
    ("m.jsx", "delete", "Box.#count", "", Gate.USES),
    ("m.ts", "replace", "View.draw", "@Other\ndraw() {}", Gate.DECORATOR),
    ("m.ts", "add_member", "View", "draw() {}", Gate.DUPLICATE),
    ("m.go", "add_member", "", "func (Box[T]) Size() {}", Gate.DUPLICATE),
    ("m.go", "add_member", "", "const B = 2", Gate.DUPLICATE),
    ("m.go", "replace", "Box.Size", "func Size() int { return 1 }", Gate.SHAPE),
    ("m.go", "add_statement", "Box.Size", "if x {", None),
    ("m.rs", "add_member", "", "impl Point {\n    fn x() {}\n}", Gate.DUPLICATE),
    ("m.rs", "replace", "Point.x", "fn x(&self) -> i32 { todo!() }", Gate.PLACEHOLDER),
    ("m.rs", "delete", "Point", "", Gate.USES),
    ("A.java", "add_member", "A", "int f(int other) { return 1; }", Gate.DUPLICATE),
    ("A.java", "add_statement", "A.toString", "int n = 1", None),
    ("m.c", "add_member", "", "int twice(int n) { return n; }", Gate.DUPLICATE),
    ("m.c", "add_statement", "twice", "n++; /* rest of the code unchanged */", Gate.PLACEHOLDER),
    ("m.c", "replace", "twice", "int twice(int n) { return n; } /* open", None),
]


@pytest.mark.parametrize(("file", "op", "name", "code", "gate"), REFUSALS)
def test_a_bad_edit_is_refused_by_its_gate(project, edited, file, op, name, code, gate):
    with pytest.raises(GateRefused) as refusal:
        edited(file, SOURCES[file][0], op, name, code)
    assert [problem.gate for problem in refusal.value.problems] == [gate]
    assert (project.root / file).read_text() == SOURCES[file][0]


def test_an_old_error_blocks_nothing_and_hides_no_new_one(edited):
    text = "int a(void) { return 1 }\n\nint b(void) { return 2; }\n"
    assert "3;" in edited("m.c", text, "replace", "b", "int b(void) { return 3; }")
    with pytest.raises(GateRefused, match="line 3"):
        edited("m.c", text, "replace", "b", "int b(void) { return 3 }")


def test_an_old_error_is_still_old_under_another_name(edited):
    text = "int a(void) { return 1 old 2; }\n"
    renamed = text.replace("old", "fresh")
    assert edited("m.c", text, "replace", "a", renamed, allow=[Gate.CHECKER]) == renamed


def test_a_comment_cannot_swallow_the_rest_of_a_shared_line(edited):
    after = edited("m.js", "let a = 1; let b = 2;\n", "replace", "a", "let a = 3; // three")
    assert after == "let a = 3; // three\n let b = 2;\n"


def test_deleting_what_typescript_uses_from_javascript_is_refused(project, edited):
    (project.root / "use.ts").write_text("import { add } from './m';\n")
    with pytest.raises(GateRefused, match=r"use\.ts:1"):
        edited("m.jsx", SOURCES["m.jsx"][0], "delete", "add")


def test_a_constant_that_others_count_from_is_not_deleted(edited):
    with pytest.raises(Refused, match="take their values"):
        edited("m.go", SOURCES["m.go"][0], "delete", "A")


@pytest.mark.parametrize("name", ["S#1", "S#2"])
def test_neither_a_struct_nor_its_typedef_makes_up_for_the_other(edited, name):
    with pytest.raises(GateRefused, match="S is still used"):
        edited("m.c", "typedef struct S S;\nstruct S { int n; };\nS s;\n", "delete", name)


def test_one_arm_of_a_conditional_definition_in_use_is_not_deleted(edited):
    text = "#if A\n#define N 1\n#else\n#define N 2\n#endif\nint a = N;\n"
    with pytest.raises(GateRefused, match="N is still used"):
        edited("m.c", text, "delete", "N#2")


def test_an_enum_whose_constants_are_used_is_not_deleted(edited):
    with pytest.raises(GateRefused, match="ON is still used"):
        edited("m.c", "typedef enum { ON } state;\nint a = ON;\n", "delete", "state")


@pytest.mark.parametrize(("code", "mark"), [("Y", ","), ("int n;", ";")])
def test_a_java_enum_takes_constants_and_members(edited, code, mark):
    after = edited("A.java", "enum A {\n    X\n}\n", "add_member", "A", code)
    assert after == f"enum A {{\n    X{mark}\n    {code}\n}}\n"


def test_attributes_go_only_when_that_is_allowed(edited):
    after = edited("m.rs", "#[inline]\nfn f() {}\n", "replace", "f", "fn f() {}", [Gate.DECORATOR])
    assert after == "fn f() {}\n"


@pytest.mark.parametrize("text", ["x = " + "[" * 100_000, "function f() {" * 300 + "}" * 300])
def test_pathological_nesting_is_refused(project, text):
    (project.root / "m.js").write_text(text)
    with pytest.raises(Refused, match=r"m\.js is nested too deeply"):
        project.outline("m.js")


def test_another_language_is_told_what_works(project):
    (project.root / "m.rb").write_text("def f; end\n")
    with pytest.raises(Refused, match="plain text"):
        project.outline("m.rb")


@pytest.mark.parametrize(
    ("file", "around", "head", "rest"),
    [
        (
            "A.java",
            "class A {\n%s}",
            "    /** Says. */\n    @Override\n",
            "    public int f() {}\n",
        ),
        ("m.ts", "class A {\n%s}", "  @Input() ", 'title = "";\n'),
        ("m.ts", "%s", "/** Adds. */\n", "export function add() {}\n"),
        ("m.rs", "%s", "/// A.\n#[derive(\n    Debug,\n)]\n", "struct A;\n"),
        ("m.go", "package m\nconst (\n%s)", "\t// First.\n", "\tA = iota\n"),
        ("m.py", "%s", "", "@cache\ndef f():\n    pass\n"),
        ("m.ts", "const a = {\n%s}", "  // Why.\n", "  open() {\n    const { a } = b;\n  },\n"),
        ("m.c", "%s", "", "int f(void) {}\n"),
    ],
)
def test_the_head_of_a_symbol_is_its_comments_and_attributes(project, file, around, head, rest):
    (project.root / file).write_text(around % (head + rest))
    assert project.draft().head(Path(file), project.outline(file)[-1]) == head


PIECES = [*'{}();,\n"`', "/*", "*/", "//", " ", "é", "f", "int g() {}", "fn g() {}", "func g() {}"]


@settings(max_examples=300, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(data=st.data(), code=st.lists(st.sampled_from(PIECES), min_size=1, max_size=4).map("".join))
def test_any_edit_is_refused_or_leaves_the_other_symbols_and_no_error(project, data, code):
    file = data.draw(st.sampled_from(sorted(SOURCES)))
    (project.root / file).write_text(SOURCES[file][0])
    draft = project.draft()
    before = draft.symbols(file)
    target = data.draw(st.sampled_from(before))
    try:
        draft.edit(file, data.draw(st.sampled_from(Op)), target.label, code)
        draft.check()
    except Refused:
        return
    assert not read(Path(file), draft.document(file).text).root.has_error
    others = {s.name for s in before if not target.start <= s.start < target.end}
    assert others <= {symbol.name for symbol in draft.symbols(file)} | {"prototype twice"}


@pytest.mark.parametrize("name", ["A.f#2", "A.A"])
def test_deleting_an_overload_or_constructor_comes_with_a_warning(project, name):
    (project.root / "A.java").write_text(SOURCES["A.java"][0])
    draft = project.draft()
    draft.edit("A.java", Op.DELETE, name)
    (warning,) = draft.check().warnings
    assert name.partition("#")[0] in warning
