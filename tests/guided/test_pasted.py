"""Requests that hold what a tool printed, or code that the user wrote."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.projects import make

from suture.errors import Refused, SutureError
from suture.guided.pipeline import propose
from suture.guided.write import Declined
from suture.models.base import Reply
from suture.models.scripted import ScriptedModel
from suture.source.search.request import Request

SHOP = """\
import os
import sys


def total(prices):
    found = sum(prices)
    return found


def main():
    print(total(sys.argv))
"""
FILES = {"app/shop.py": SHOP, "other.py": "def total(prices):\n    return 0\n"}
TOTAL = "def total(prices):\n    found = max(prices)\n    return found"


@pytest.mark.parametrize(
    "cited",
    [
        "app/shop.py:6",
        "app/shop.py:6:13:",
        "shop.py(6,13):",
        "app\\shop.py:6",
        "C:\\work\\app\\shop.py:6",
        "/ci/build/app/shop.py:6",
        "file:///ci/build/app/shop.py:6:13",
        "@app/shop.py:6",
    ],
)
@pytest.mark.parametrize("plan", ["edit app/shop.py", "edit app.shop.py:6", "edit total"])
def test_a_cited_line_is_the_place_and_is_spelled_out(run, cited, plan):
    made = run(FILES, f"{cited} take the largest", plan, TOTAL)
    assert made == {"shop.py": SHOP.replace("sum(", "max(")}
    assert "Request: `found = sum(prices)`" in run.asked(1)
    assert "def main" not in run.asked(1)


def test_a_cited_import_is_shown_with_the_others_and_no_definition(run):
    made = run(FILES, "app/shop.py:1:8: F401 unused", "edit app/shop.py", "import sys")
    assert made == {"shop.py": SHOP.removeprefix("import os\n")}
    assert "import sys" in run.asked(1) and "def " not in run.asked(1)


def test_a_line_that_the_file_no_longer_has_is_no_place(run):
    made = run(FILES, "app/shop.py:99 total() takes the largest", "edit total", TOTAL)
    assert made == {"shop.py": SHOP.replace("sum(", "max(")}


def test_an_answer_is_told_which_line_is_cited(tmp_path):
    model = ScriptedModel(["explain app/shop.py:6", "It adds."])
    said = propose(make(tmp_path, FILES), model, "what does app/shop.py:6 do").answer
    assert said.startswith("app/shop.py:5-7  total")
    assert "meant:\n    found = sum(prices)\n" in model.prompts[1].messages[-1].content


def test_a_cited_line_of_a_private_file_is_never_shown(tmp_path):
    model = ScriptedModel(["edit app/shop.py; edit .env:1"])
    project = make(tmp_path, {**FILES, ".env": "KEY=hunter2\n"})
    with pytest.raises(Refused, match="may hold credentials"):
        propose(project, model, "app/shop.py:6 should read .env:1")
    assert all("hunter2" not in it.messages[-1].content for it in model.prompts)


@pytest.mark.parametrize(
    ("text", "files"),
    [
        ("--- a/app/shop.py\n+++ b/app/shop.py", ["app/shop.py"]),
        ("see https://example.com/app/shop.py", []),
        ("Book().entries and rows[0].json", []),
    ],
)
def test_only_a_file_s_own_path_is_taken_for_one(text, files):
    assert [it for it in Request(text).paths if "." in it] == files


def test_of_a_stack_only_the_innermost_function_is_listed(run):
    code = "export function inner(a) {\n  return a.b;\n}\n"
    outer = "export function outer(a) {\n  return inner(a);\n}\n"
    stack = "Error\n    at inner (file:///p/m.js:2:12)\n    at outer (file:///p/m.js:6:10)"
    new = code.replace("a.b", "a?.b")
    made = run({"m.js": f"{code}\n{outer}", "n.js": ""}, stack, "edit inner; edit outer", new)
    assert made == {"m.js": f"{new}\n{outer}"}


PASTED = 'def least(prices):\n    """The lowest."""\n    # never empty\n    return min(prices)\n'


def test_a_pasted_definition_keeps_its_own_remarks(run):
    retyped = 'def least(prices):\n    """Return the minimum."""\n    return min(prices)'
    asked = f"add this to app/shop.py\n```python\n{PASTED}```"
    assert PASTED in run(FILES, asked, "add function least", retyped)["shop.py"]


def test_a_pasted_definition_that_the_model_changes_is_only_an_example(run):
    asked = f"like this, but the highest, in app/shop.py\n```python\n{PASTED}```"
    reply = "def least(prices):\n    return max(prices)"
    made = run(FILES, asked, "add function least", reply)["shop.py"]
    assert "return max(prices)" in made and "lowest" not in made


def test_notes_on_quoted_code_are_no_edit(run):
    same = "def total(prices):\n    found = sum(prices)\n    return found"
    with pytest.raises(Declined, match="nothing to change"):
        run({"shop.py": SHOP}, f"mend total()\n{same}  # wrong", "edit total", same, same)


def test_a_test_that_the_request_names_has_that_name_and_joins_the_tests(run):
    files = {"shop.py": SHOP, "test_shop.py": "from shop import total\n"}
    body = "():\n    assert total([]) == 0"
    made = run(files, "add test_empty: total([]) is 0", "add function test_empty", body)
    assert list(made) == ["test_shop.py"] and f"def test_empty{body}" in made["test_shop.py"]


def test_lines_that_a_reply_takes_into_a_fold_go_back(tmp_path):
    steps = "".join(f"    log{n} = work({n})\n" for n in range(30))
    code = f"def run(work):\n{steps}    size = 1\n{steps.replace('log', 'note')}    return size\n"
    reply = "def run(work):\n    ...\n    size = 2\n    ...\n    return size"
    model = ScriptedModel(["edit run", reply, "(:", "(:"])
    with pytest.raises(Declined, match="left out, and should stay"):
        propose(make(tmp_path, {"m.py": f"{code}\n\nRATE = 1\n"}), model, "run(): `size = 1` -> 2")


def test_a_path_may_count_from_the_working_folder_or_the_top(run, tmp_path, monkeypatch):
    (tmp_path / "app").mkdir()
    monkeypatch.chdir(tmp_path / "app")
    assert list(run(FILES, "./shop.py:6 the largest", "edit ./shop.py", TOTAL)) == ["shop.py"]
    made = run(FILES, f"make {tmp_path}/app/new.py", "create app/new.py", "A = 1")
    assert made == {"new.py": "A = 1\n"}


@pytest.mark.parametrize("asked", ["delete app/shop.py", "Rename shop.py to store.py."])
def test_a_command_on_a_whole_file_is_refused_with_no_model(run, asked):
    with pytest.raises(Refused, match="doesn't delete, rename or move whole files"):
        run(FILES, asked)


def test_a_cited_test_does_not_hide_the_code_that_it_tests(run):
    test = "from shop import total\n\n\ndef test_total():\n    assert total([1, 2]) == 2\n"
    asked = "test_shop.py:5: test_total fails, total should take the largest"
    made = run({"shop.py": SHOP, "test_shop.py": test}, asked, "edit total", TOTAL)
    assert list(made) == ["shop.py"] and "function total(prices)" in run.asked(0)


class Echo:
    """Plans one line, and then alters whatever code it is shown."""

    name = "echo"

    def __init__(self, line):
        self.line = line

    def ask(self, prompt, on_text=None):
        shown = re.findall(r"(?s)```\w*\n(.*?)\n```", prompt.messages[-1].content) or [""]
        free = self.line if prompt.purpose == "read" else shown[0].replace("s)", "s[1:])", 1)
        return Reply(prompt.choices[-1] if prompt.choices else free)


CITED = st.builds(
    "{}:{}{}".format,
    st.sampled_from(["app/shop.py", "/x/app/shop.py", "a.md", "no.py", "..", "/"]),
    st.integers(0, 14),
    st.sampled_from(["", ":3", "-2", "-7", "-9999999"]),
)
VERBS = st.sampled_from(["edit", "delete", "explain", "document", "annotate", "guard", "test"])


@given(st.lists(CITED, min_size=1, max_size=3), VERBS)
def test_any_citations_end_in_a_sound_edit_or_a_message_and_spare_other_files(cited, verb):
    with tempfile.TemporaryDirectory() as folder, suppress(SutureError):
        project = make(Path(folder), {**FILES, "a.md": "# A\n\nSome (words)\n"})
        change = propose(project, Echo(f"{verb} {cited[0]}"), " ".join(cited)).change
        for file in change.files if change else ():
            assert file.path.name != "other.py"
            if file.path.name == "shop.py":
                assert {"total", "main"} <= set(re.findall(r"def (\w+)", file.after.decode()))
