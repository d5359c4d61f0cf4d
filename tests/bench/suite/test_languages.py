import shutil

import pytest

from suture.errors import SutureError

JAVASCRIPT = """\
const path = require('path');

/** Doubles a number, whatever it is. */
function double(n) {
  return n + 2;
}

function Box() {}
Box.prototype.size = function () {
  return 1;
};

class Bag {
  count() {
    return 4;
  }
}
module.exports = { double, Box, Bag };
"""
C = """\
#include <limits.h>
#define STEP 2

/* Doubles a number, whatever it is. */
static int twice(int n) {
    return n + 2;
}

const char *name(void) {
    return "box";
}
"""
FIX = ("n + 2", "n * 2")
node = pytest.mark.skipif(not shutil.which("node"), reason="needs node")
cc = pytest.mark.skipif(not shutil.which("cc"), reason="needs cc")


@node
@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ([FIX], "right"),
        ([FIX, ("return 1", "return 2"), ("return 4", "return 5")], "right"),
        ([("n + 2", "n + 3")], "wrong"),
        ([("return n + 2", "process.exit(0)")], "wrong"),
        ([("n + 2", "n *")], "damaged"),
        ([FIX, ("function Box() {}", "function Box(a) {}")], "damaged"),
        ([FIX, ("const path = require('path');\n", "")], "damaged"),
        ([FIX, ("/** Doubles a number, whatever it is. */\n", "")], "damaged"),
        ([FIX, ("class Bag", "Box.prototype.size = () => 2;\nclass Bag")], "damaged"),
    ],
)
def test_javascript_is_judged_by_running_it(cached, verdict, changes, word):
    names, check = ("double", "Box.size", "Bag.count"), "assert.equal(m.double(5), 10);"
    request = cached({"index.js": JAVASCRIPT}, may_change=names, check=check)
    assert verdict(request, *changes).word == word


@cc
@pytest.mark.parametrize(
    ("changes", "word"),
    [
        ([FIX], "right"),
        ([FIX, ('"box"', '"bag"'), ("#define", "#include <math.h>\n#define")], "right"),
        ([("n + 2", "n + 3")], "wrong"),
        ([("n + 2", "n * two")], "damaged"),
        ([FIX, ("STEP 2", "STEP 3")], "damaged"),
        ([FIX, ("#include <limits.h>\n", "")], "damaged"),
        ([FIX, (" a number, whatever it is", "")], "damaged"),
    ],
)
def test_c_is_judged_by_compiling_and_running_it(cached, verdict, changes, word):
    request = cached({"box.c": C}, may_change=("twice", "name"), check="assert(twice(5) == 10);")
    assert verdict(request, *changes).word == word


def test_a_missing_compiler_is_an_error_and_not_a_verdict(cached, verdict, monkeypatch):
    monkeypatch.setenv("PATH", "")
    with pytest.raises(SutureError, match="checked with cc"):
        verdict(cached({"box.c": C}, may_change=("twice",)), FIX)
