"""What real packages hold beside their code: declarations, builds, documents and changelogs."""

import pytest

from suture.errors import Refused

LIMIT = "export function limit(options) {\n  return options.maxAge;\n}\n"
TYPES = "export interface Options {\n  maxAge: number;\n}\n"
NPM = {"index.js": LIMIT, "index.d.ts": TYPES}
FLOORED = "export function limit(options) {\n  return Math.floor(options.maxAge);\n}"
FEE = "def fee(days):\n    return days\n"
DOUBLED = "def fee(days):\n    return days * 2"


def test_a_name_that_is_only_declared_leads_to_the_code_that_has_it(run):
    assert list(run(NPM, "round maxAge down", "edit maxAge", FLOORED)) == ["index.js"]
    assert "Options" not in run.asked(0)


def test_a_declared_member_is_a_place_once_its_file_is_named(run):
    made = run(NPM, "maxAge in index.d.ts is optional", "edit Options.maxAge", "maxAge?: number;")
    assert made == {"index.d.ts": TYPES.replace("maxAge", "maxAge?")}


def test_new_code_goes_to_the_code_and_not_to_its_declarations(run):
    made = run(NPM, "add one(), which gives 1", "add function one", "function one() { return 1; }")
    assert list(made) == ["index.js"]


def test_the_source_is_edited_and_not_its_build(run):
    files = {"src/limit.js": LIMIT, "dist/out.js": LIMIT, "limit.min.js": LIMIT}
    assert list(run(files, "limit() should round down", "edit limit", FLOORED)) == ["limit.js"]


def test_a_named_file_does_not_hide_a_constant_that_another_has(run):
    files = {"fees.py": FEE, "rates.py": "RATE = 1\n"}
    asked = "set RATE to 2, and double fee in fees.py"
    made = run(files, asked, "edit RATE", "RATE = 2")
    assert made == {"rates.py": "RATE = 2\n"} and "constant RATE" in run.asked(0)


def test_a_member_named_like_a_file_is_no_new_file(run):
    files = {"index.js": "function Reply() {}\n\nReply.prototype.text = function () {};\n"}
    code = "Reply.prototype.json = function () {\n  return 1;\n};"
    replies = "contents", "add method Reply.prototype.json", code
    made = run(files, "add Reply.prototype.json, 1", *replies)
    assert made["index.js"].endswith(f"{code}\n") and "new file" not in run.asked(1)


def test_a_member_of_something_unknown_is_no_plain_function(run):
    with pytest.raises(Refused, match="It isn't clear what pool is"):
        run(NPM, "add pool.isIdle", "add method pool.isIdle")


@pytest.mark.parametrize(
    ("name", "word"),
    [("readme.md", "README"), ("HISTORY.md", "changelog"), ("CHANGES", "changelog")],
)
def test_a_usual_document_is_found_under_its_usual_name(run, name, word):
    made = run({name: "- Old\n"}, f"note Faster in the {word}", f"append {name}", "- Faster")
    assert made == {name: "- Old\n- Faster\n"}


def test_of_two_changelogs_the_word_means_the_one_of_that_name(run):
    files = {"HISTORY.md": "- Old\n", "changelog.md": "- Old\n"}
    run(files, "note Faster in the changelog", "append changelog.md", "- Faster")
    assert "HISTORY" not in run.asked(0)


def test_code_is_written_before_its_document_and_never_sees_it(run):
    files = {"fees.py": FEE, "NOTES.md": "- Old\n"}
    replies = "append NOTES.md; edit fee", DOUBLED, "- Doubled"
    made = run(files, "double fee() and say so in NOTES.md", *replies)
    assert "* 2" in made["fees.py"] and made["NOTES.md"] == "- Old\n- Doubled\n"
    assert "Write only the code" in run.asked(1)


def test_a_document_does_not_gain_what_the_model_was_told(run):
    replies = "append NOTES.md", "In the code: def fee(days)", "- Fees"
    made = run({"fees.py": FEE, "NOTES.md": "- Old\n"}, "list fee() in NOTES.md", *replies)
    assert made == {"NOTES.md": "- Old\n- Fees\n"}


RELEASES = "v1.1\n----\n\n{}\n\n- Mended. :pr:`15`\n\nv1.0\n----\n\n- New.\n"


@pytest.mark.parametrize(
    ("below", "is_out"),
    [("Released 2024-05-06", True), ("Released on 2024-05-06.", True), ("Unreleased", False)],
)
def test_an_entry_with_a_date_below_its_title_is_a_release(run, below, is_out):
    files = {"CHANGES.rst": RELEASES.format(below)}
    made = run(files, "note Faster in CHANGES.rst", "append CHANGES.rst", "- Faster.")
    assert (made["CHANGES.rst"].index("Faster") < made["CHANGES.rst"].index("1.1")) is is_out
    assert ":pr:" not in run.asked(1)


def test_a_private_module_s_tests_are_found_by_its_name(run):
    files = {"_fees.py": FEE, "test_a.py": "from _fees import fee\n", "test_fees.py": "import os\n"}
    assert list(run(files, "test fee()", "test fee", "    assert fee(1) == 1")) == ["test_fees.py"]
