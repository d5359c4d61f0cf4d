"""What an edit doesn't touch reads as it did."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.source.model import Op


def result(folder, name, text, op, symbol, code=""):
    draft = make(folder, {name: text}).draft()
    draft.edit(name, Op(op), symbol, code)
    return draft.check().files[0].after.decode()


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("m.js", "let x = 1\nfunction a() {}\n[1].map(f)\n", "let x = 1\n;[1].map(f)\n"),
        ("m.js", "let x = 1\nconst a = 0\n;[x] = [2]\n", "let x = 1\n;[x] = [2]\n"),
        (
            "m.js",
            "// A tool\n// (c) 2020 X\nfunction a() {}\nf();\n",
            "// A tool\n// (c) 2020 X\nf();\n",
        ),
        (
            "m.c",
            "/* MIT License */\n/* Does a. */\nint a;\nint b;\n",
            "/* MIT License */\nint b;\n",
        ),
        ("m.rs", "#[cfg(test)]\n// Why.\n\nfn a() {}\n\nfn b() {}\n", "fn b() {}\n"),
        (
            "m.go",
            'package m\n\nimport "os"\n\nvar a = os.Args\n\nvar b = "os.X"\n',
            'package m\n\nvar b = "os.X"\n',
        ),
    ],
)
def test_a_deletion_takes_what_is_the_symbols_and_no_more(tmp_path, name, before, after):
    assert result(tmp_path, name, before, "delete", "a") == after


@pytest.mark.parametrize(
    ("name", "text", "op", "symbol", "code"),
    [
        ("m.js", "(function () {})()\n", "add_import", "", "const a = require('a')"),
        ("m.rs", "fn a() {}\nfn b() {}\n", "insert_after", "a", "fn c() {}\n#[cfg(test)]"),
        ("m.c", "int a;\nint b;\n", "insert_after", "a", "int c; // in dir\\"),
        ("m.ts", 'const a: import("l").B<string> = { v: 1 };\nf();\n', "delete", "a", ""),
    ],
)
def test_an_edit_that_reaches_other_code_is_refused(tmp_path, name, text, op, symbol, code):
    with pytest.raises(Refused, match=r"is read|can't tell where"):
        result(tmp_path, name, text, op, symbol, code)


def test_a_whole_text_that_joins_two_statements_is_refused(tmp_path):
    draft = make(tmp_path, {"m.js": "let x = 1\nif (x) {}\n[1].map(f)\n"}).draft()
    draft.write("m.js", "let x = 1\n[1].map(f)\n")
    with pytest.raises(Refused, match="would continue"):
        draft.check()


def test_a_statement_goes_under_inner_attributes(tmp_path):
    text = result(tmp_path, "m.rs", "fn a() {\n    #![allow(x)]\n}\n", "add_statement", "a", "b();")
    assert text == "fn a() {\n    #![allow(x)]\n    b();\n}\n"


def test_only_a_body_with_no_work_in_it_may_become_an_ellipsis(tmp_path):
    stub = "def a():\n    ...\n"
    assert (
        result(tmp_path, "m.py", "def a():\n    raise NotImplementedError\n", "replace", "a", stub)
        == stub
    )
    with pytest.raises(Refused, match="stands in"):
        result(tmp_path, "m.py", "def a():\n    raise ValueError\n", "replace", "a", stub)
