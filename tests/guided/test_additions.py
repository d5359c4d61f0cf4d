"""What a request adds to a document goes beside its like, and costs the document nothing."""

from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.projects import make

from suture.guided import insertion, retyping
from suture.guided.pipeline import propose
from suture.guided.write import Declined
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel
from suture.source.search import sections


@pytest.fixture
def added(tmp_path):
    def run(name, before, reply, request="say more", *, first=("add",), attempts=1):
        project = make(tmp_path, {name: before})
        run.model = ScriptedModel([f"edit {name}", *first, *[reply] * attempts])
        run.proposal = propose(project, run.model, f"{name}: {request}")
        return run.proposal.change.files[0].after.decode()

    return run


GUIDE = """\
# Shop

## Flags

* `a` - all of
them
* `b` - both

  Or neither.

## Calls

```js
pay(1);
// done
```

## Terms

None.
"""


@pytest.mark.parametrize(
    ("reply", "after", "new"),
    [
        ("- `c` - cash", "neither.\n", "* `c` - cash\n"),
        ("## Flags\n\n* `c` - cash", "neither.\n", "* `c` - cash\n"),
        ("pay(2);", "pay(1);\n// done\n", "pay(2);\n"),
        ("Or some.", "None.\n", "\nOr some.\n"),
        ("# Help\n\nAsk.", "None.\n", "\n## Help\n\nAsk.\n"),
    ],
)
def test_new_text_goes_beside_its_like_and_takes_its_form(added, reply, after, new):
    assert added("a.md", GUIDE, reply) == GUIDE.replace(after, after + new)


def test_a_line_that_comes_back_altered_is_added_and_replaces_nothing(added):
    before = "# Shop\n\n```sh\n$ npm install shop\n```\n"
    after = added("a.md", before, "$ yarn add shop")
    assert after == before.replace("shop\n", "shop\n$ yarn add shop\n")


def test_a_section_joins_the_subsections_of_the_one_that_is_named(added):
    inner = "".join(f"### f{n}()\n\nDoes {n}.\n\n#### Notes\n\nNone.\n\n" for n in range(9))
    before = f"# Shop\n\n## API\n\nImport it.\n\n{inner}## Terms\n\nFree.\n"
    after = added("a.md", before, "## g()\n\nGoes.", "add g to the API")
    assert after == before.replace("## Terms", "### g()\n\nGoes.\n\n## Terms")
    assert "### f8()" in added.model.prompts[-1].messages[-1].content


def test_a_heading_is_underlined_where_the_others_are(added):
    before = "Shop\n====\n\nUse\n---\n\nBuy.\n"
    assert added("a.rst", before, "## Help\n\nAsk.") == f"{before}\nHelp\n----\n\nAsk.\n"


def test_a_list_is_shown_with_the_words_that_lead_to_it(added):
    filler = "".join(f"Line {n}.\n\n" for n in range(4))
    items = "".join(f"* flag {n}\n" for n in range(9))
    before = f"# Shop\n\n{filler * 5}Cash is fine.\n\n{filler}Flags:\n\n{items}\n{filler}"
    assert added("a.md", before, "* coins", "cash") == before.replace("8\n", "8\n* coins\n")


RELEASES = "1.1 / 2020-02-02\n================\n\n  * Tea\n\n1.0 / 2020-01-01\n================\n"
UNRELEASED = "Unreleased\n==========\n\n  * Milk\n\n"


@pytest.mark.parametrize(
    "reply",
    [
        "  * Milk",
        "1.1 / 2020-02-02\n================\n\n  * Tea\n  * Milk",
        "## Unreleased\n\n  * Milk",
        "1.2 / 2020-03-03\n================\n\n  * Milk",
    ],
)
def test_a_release_gains_no_item_and_no_version_is_made_up(added, reply):
    assert added("HISTORY.md", RELEASES, reply, "milk") == UNRELEASED + RELEASES


def test_a_release_gains_an_item_if_the_request_gives_its_version(added):
    after = added("HISTORY.md", RELEASES, "- Milk", "1.1 has milk")
    assert after == RELEASES.replace("Tea\n", "Tea\n  * Milk\n")


@pytest.mark.parametrize(("asked", "day"), [("", None), ("on 2020-03-03", "2020-03-03")])
def test_an_entry_has_the_requests_date_or_else_todays(added, asked, day):
    after = added("HISTORY.md", RELEASES, "## 1.2 / 2020-03-03\n\n  * Milk", f"1.2 {asked}")
    assert after == f"1.2 / {day or date.today()}\n================\n\n  * Milk\n\n{RELEASES}"


NEWS = "## Unreleased\n\n- `Pot.boil` is quick.\n\n## 1.0\n\n- Tea.\n"


@pytest.mark.parametrize(
    "reply",
    ["- `Pot.boil` takes milk.", "- Milk (#12).", "- Milk, as in 0.9.", "- https://milk.test"],
)
def test_a_fact_that_the_request_lacks_is_left_to_the_user(added, reply):
    with pytest.raises(Declined) as declined:
        added("NEWS.md", NEWS, reply, "`Cup.pour` takes milk", attempts=3)
    assert declined.value.cause == "doubt"
    assert "pour" in added("NEWS.md", NEWS, "- `Cup.pour()` takes milk.", "`Cup.pour` takes milk")


def test_an_entry_keeps_its_version_unless_the_request_gives_it(added):
    reply = NEWS.replace("1.0", "1.1")
    with pytest.raises(Declined, match=r"entry for 1\.0"):
        added("NEWS.md", NEWS, reply, "bump to 1.1", first=["change"], attempts=3)
    assert added("NEWS.md", NEWS, reply, "1.0 is really 1.1", first=["change"]) == reply


def test_a_line_from_the_examples_is_never_written(added):
    with pytest.raises(Declined):
        added("a.md", GUIDE, "- Dark theme", attempts=3)
    assert "Dark theme" in added("a.md", GUIDE, "- Dark theme", "there is a dark theme")


@pytest.mark.parametrize(("logprob", "is_unsure"), [(-1.0, False), (-20.0, True)])
def test_improbable_prose_counts_as_unsure(added, logprob, is_unsure):
    tokens = Token("Since ", logprob, {}), Token("2020-01-01", -20.0, {})
    added("a.md", GUIDE, Reply("Since 2020-01-01", tokens=tokens))
    assert added.proposal.is_unsure is is_unsure


def test_a_section_too_long_to_show_goes_only_if_the_user_agrees(added):
    old = "## Timings\n\n" + "".join(f"Run {n} was slow.\n\n" for n in range(40))
    with pytest.raises(Declined, match="all of the section Timings") as declined:
        added("a.md", f"# Shop\n\n{old}## End\n", "delete", "drop Timings", first=["change"])
    assert declined.value.candidate.files[0].after == b"# Shop\n\n## End\n"


BLOCKS = ["# A", "## B", "C\n---", "- d", "* e\n  f", "g(1)", "Hi there.", "```\ng(1)\n\n# h\n```"]
DOCUMENTS = st.lists(st.sampled_from([*BLOCKS, "## 1.1 (2020-01-01)", "## 1.0"]), min_size=1)


@given(DOCUMENTS, DOCUMENTS, st.sampled_from([Path("a.md"), Path("NEWS.md"), Path("a.ini")]))
def test_no_reply_loses_a_line_or_leaves_a_code_block_open(before, written, path):
    lines, reply = ("\n\n".join(each).split("\n") for each in (before, written))
    part = sections.newest_entry(path, lines) or range(len(lines))
    after = insertion.inserted(path, lines, part, lines[part.start : part.stop], reply, "B")
    assert retyping.keeps_all(lines, after)
    assert len(after) not in sections.in_code_blocks(path, [*after, "End."])


RECORD = (
    "class Post:\n    title = Text()\n    body = Text()\n\n    def show(self):\n        return 1\n"
)


def test_a_property_of_a_class_of_fields_may_be_written_as_a_field(run):
    head = "def Text():\n    return ''\n\n\n"
    new = RECORD.replace("    body", "    tag = Text()\n    body")
    made = run({"m.py": head + RECORD}, "Post needs a tag", "add property Post.tag", new)
    assert made == {"m.py": head + new}


def test_new_code_goes_to_the_one_file_that_a_word_of_the_request_names(run):
    files = {"settings.py": "DEBUG = 1\n", "urls.py": "ALL = []\n"}
    made = run(files, "put STATIC_URL in the settings", "add constant STATIC_URL", "STATIC_URL = 1")
    assert list(made) == ["settings.py"]


CASES = (
    "def test_a():\n    assert 1\n\n\nclass TestB:\n    def test_b(self):\n        assert 2 > 1\n"
)


def test_a_test_joins_the_class_that_the_request_names_and_takes_self(run):
    plan, reply = "add test to TestB", "_c():\n    assert 3"
    made = run({"test_m.py": CASES}, "one more in TestB, test_m.py", "edit", "change", plan, reply)
    assert made == {"test_m.py": f"{CASES}\n    def test_c(self):\n        assert 3\n"}


@pytest.mark.parametrize("plan", ["add test case to test_a", "test_a"])
def test_a_case_for_a_test_that_is_there_changes_it(run, plan):
    replies = "edit", "change", plan, "def test_a():\n    assert 5"
    made = run({"test_m.py": CASES, "m.py": ""}, "test_a: 5 too", *replies)
    assert made == {"test_m.py": CASES.replace("assert 1", "assert 5")}


def test_a_planned_function_that_is_written_with_self_joins_the_named_class(run):
    code = "class Box:\n    size = 0\n"
    plan, reply = "add function is_empty after Box", "def is_empty(self):\n    return not self.size"
    made = run({"m.py": code}, "Box needs is_empty()", plan, reply)
    assert made == {"m.py": f"{code}\n    def is_empty(self):\n        return not self.size\n"}


def test_a_new_function_takes_only_the_parameters_that_the_request_spells(run):
    wide, right = (f"def halve({it}):\n    return n / 2" for it in ("shop, n", "n"))
    files = {"m.py": "def double(shop, n):\n    return n * 2\n"}
    assert right in run(files, "add halve(n)", "add function halve", wide, right)["m.py"]
    assert "Its parameters must be (n)." in run.asked(2)
    assert wide in run(files, "halve(4) is to be 2", "add function halve", wide)["m.py"]


def test_a_new_file_of_tests_keeps_only_the_imports_that_it_uses(run):
    other = "import os\n\n\nclass TestA:\n    def test_a(self):\n        assert os\n"
    files = {"m.py": "def one():\n    return 1\n", "tests/test_a.py": other}
    test = "from m import one\n\n\ndef test_one():\n    assert one() == 1\n"
    assert run(files, "cover one()", "test one", f"import os\n{test}") == {"test_m.py": test}


def test_a_javascript_test_is_indented_as_its_file_is_and_imports_nothing_for_its_title(run):
    old = "const m = require('../m');\n\nit('a', () => {\n  m.a();\n});\n"
    files = {"m.js": "function twice(n) {}\nexports.twice = twice;\n", "test/m.test.js": old}
    made = run(files, "cover twice()", "test twice", "twice', () => {\n    m.twice(1);\n});")
    assert made == {"m.test.js": f"{old}\nit('twice', () => {{\n  m.twice(1);\n}});\n"}
