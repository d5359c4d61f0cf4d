import pytest

from suture.errors import Refused
from suture.refactor.move import move
from suture.refactor.rename import rename

# In each, OLD is renamed and `old` must stay.
CASES = {
    "an export and its importer": (
        "old",
        {
            "m.js": "export function OLD() { return OLD(x.old, 'old'); } // old\n",
            "u.ts": "import { OLD } from './m.js';\nOLD();\n",
            "other.js": "function old() {}\nold();\n",
        },
    ),
    "a parameter": ("f.old", {"m.ts": "function f(OLD: 1) { return OLD.old; }\nlet old;\n"}),
    "a method used on this": ("A.old", {"m.js": "class A { OLD() { this.OLD(old); } }\n"}),
    "a function of a Go package": (
        "old",
        {
            "m.go": "package p\nfunc OLD() {}\n",
            "u.go": "package p\nfunc f() { OLD() }\n",
            "q/u.go": "package q\nfunc old() {}\n",
        },
    ),
    "an override": (
        "A.old",
        {"m.js": "class A { OLD() {} }\nclass B extends A { OLD() { super.OLD(); } }\n"},
    ),
    "a getter with its setter": ("A.old", {"m.js": "class A { get OLD() {} set OLD(v) {} }\n"}),
    "a C macro's body": ("old", {"m.c": "int OLD(void);\n#define G OLD()\n"}),
    "another platform's twin": (
        "old",
        {f"m_{it}.go": "package p\nfunc OLD() {}\n" for it in ("linux", "windows")},
    ),
    "a variable": ("f.old", {"m.rs": 'fn f() { let OLD = 1; println!("{OLD}"); }\nfn old() {}\n'}),
    "a component's script": (
        "old",
        {
            "m.js": "export const OLD = 1;\n",
            "A.vue": "<script>\nimport { OLD } from './m';\nOLD;\n</script>\n<p>old</p>\n",
        },
    ),
    "a Go method": ("T.old", {"m.go": "package p\nfunc (t T) OLD() { t.OLD() }\n"}),
    "a C function and its prototype": (
        "old",
        {
            "m.c": "int OLD(void) { return s->old; }\n",
            "m.h": "int OLD(void);\n",
            "u.c": "int f(void) { return OLD(); }\n",
            "v.c": "static int old(void) { return old(); }\n",
        },
    ),
    "a Rust method": (
        "P.old",
        {"m.rs": "impl P { fn OLD(&self) { self.OLD(self.old); P::OLD(self) } }\n"},
    ),
    "a Java method": ("A.old", {"A.java": "class A { private int OLD() { return OLD(); } }\n"}),
}


@pytest.mark.parametrize("case", CASES)
def test_what_the_syntax_settles_is_renamed(tree, case):
    name, files = CASES[case]
    tree.write({file: text.replace("OLD", "old") for file, text in files.items()})
    tree.do(rename, next(iter(files)), name, "fresh")
    assert {file: tree[file] for file in files} == {
        file: text.replace("OLD", "fresh") for file, text in files.items()
    }


def test_shorthand_keeps_its_public_name(tree):
    tree.write({"m.js": "const a = 1;\nmodule.exports = { a };\nexport { a };\n"})
    tree.do(rename, "m.js", "a", "b")
    assert tree["m.js"] == "const b = 1;\nmodule.exports = { a: b };\nexport { b as a };\n"


@pytest.mark.parametrize(
    ("file", "text", "name", "new", "said"),
    [
        ("m.js", "class A { f() {} }\nthing.f();\n", "A.f", "g", "m.js:2"),
        ("m.js", "class A { f() {} }\nB.prototype.f = function () {};\n", "A.f", "g", "m.js:2"),
        ("m.js", "function f(g) {}\n", "f", "g", "already means"),
        ("m.go", "package p\nfunc f() {}\n", "f", "range", "can't be"),
        ("A.java", "class A {}\n", "A", "B", "file's name"),
        ("A.java", "class A { native int f(); }\n", "A.f", "g", "by that name"),
        ("B.java", "class A { native int f(); }\n", "A", "C", "by that name"),
        ("m.c", "int f(void);\n#define G(x) x.f()\n", "f", "g", "m.c:2"),
    ],
)
def test_the_rest_is_refused(tree, file, text, name, new, said):
    with pytest.raises(Refused, match=said):
        tree.write({file: text}).do(rename, file, name, new)


def test_a_symbol_moves_within_its_file_but_no_further(tree):
    tree.write({"m.go": "package p\n\n// A is.\nfunc A() {}\n\nfunc B() {}\n"})
    tree.do(move, "m.go", "A", after="B")
    assert tree["m.go"] == "package p\n\nfunc B() {}\n\n// A is.\nfunc A() {}\n"
    with pytest.raises(Refused, match="within its file"):
        tree.do(move, "m.go", "A", to="n.go")
