"""Requests that are only for a docstring, or only for comments, and are planned as edits."""

from math import log

import pytest

from suture.errors import Refused
from suture.guided.plan import Action
from suture.models.base import Reply, Token

PYTHON = 'def half(n):\n    # Halve it.\n    log("#1")\n    n += 0\n    return n / 2\n'
SCRIPT = 'function half(n) {\n  // Halve it.\n  log("//1");\n  n += 0;\n  return n / 2;\n}\n'


def said(text, chance, **rivals):
    scores = {word: log(each) for word, each in rivals.items()}
    return Reply(text, tokens=(Token(text.split()[0], log(chance), scores),))


def readings(line, kind, chance=0.9, docs=0.9):
    first = said(line, 0.8, document=0.1)
    return first, said("docs", 0.9, code=0.1), said("docs", docs), said(kind, chance)


@pytest.mark.parametrize(
    ("line", "chance"), [("edit Shelf.add", 0.9), ("edit Shelf.add; document Shelf.add", 0.99)]
)
def test_a_request_for_a_docstring_never_reaches_the_code_s_writer(ask, project, line, chance):
    before = (project.paths.path / "library.py").read_text()
    made = ask("Shelf.add's docs are long", *readings(line, "docstring", chance), "Shelve it.")
    assert [step.action for step in ask.proposal.steps] == [Action.DOCUMENT]
    assert made == before.replace("Put a book on the shelf.", "Shelve it.")


@pytest.mark.parametrize(
    "replies",
    [
        readings("edit Shelf.add", "docstring", 0.75),
        readings("edit Shelf.add", "comment", 0.6),
        readings("edit Shelf.add", "code"),
        readings("edit Shelf.add", "docstring", docs=0.4)[:-1],
        readings("edit Shelf.add; document Shelf.add", "docstring"),
    ],
)
def test_the_code_may_change_unless_the_readings_are_sure(ask, replies):
    code = "def add(self, book):\n    self._books.extend(book)"
    docs = ["Shelve them."] * (";" in replies[0].text)
    assert ".extend(book)" in ask("Shelf.add takes several and says so", *replies, code, *docs)


@pytest.mark.parametrize(("name", "code"), [("m.py", PYTHON), ("m.js", SCRIPT)])
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Halve it.", "Divide by two."),
        ("  log", "  MARK log"),
        ("  log", "  MARK Say so.\nTAB log"),
    ],
)
def test_comments_may_change_and_a_line_may_become_one(run, name, code, old, new):
    mark, tab = ("#", "   ") if name == "m.py" else ("//", " ")
    reply = code.replace(old, new.replace("MARK", mark).replace("TAB", tab))
    made = run(
        {name: code, "n.py": ""}, "half(): remarks", *readings("edit half", "comment"), reply
    )
    assert made == {name: reply}


@pytest.mark.parametrize(("name", "code"), [("m.py", PYTHON), ("m.js", SCRIPT)])
@pytest.mark.parametrize(
    "harm",
    [
        lambda lines: [it.replace("/ 2", "/ 3") for it in lines],
        lambda lines: [it.replace('1"', '2"') for it in lines],
        lambda lines: lines[:3] + lines[4:],
        lambda lines: lines[:4] + lines[3:],
        lambda lines: [*lines[:2], lines[3], lines[2], *lines[4:]],
    ],
    ids=["a value", "a string", "a lost line", "a new line", "the order"],
)
def test_a_request_for_comments_changes_no_code(run, name, code, harm):
    reply = "\n".join(harm(code.replace("Halve it", "Halve n").split("\n")))
    replies = *readings("edit half", "comment"), reply, reply, reply
    with pytest.raises(Refused, match="Only comments may change"):
        run({name: code, "n.py": ""}, "half(): remarks", *replies)


def test_a_message_that_the_code_says_is_not_taken_for_its_docs(ask):
    code = 'def old_report(loans):\n    print("All is well", file=sys.stderr)'
    asked = 'old_report should say "All is well" for "Nothing is overdue"'
    assert code in ask(asked, *readings("edit old_report", "comment")[:2], code, "change")
