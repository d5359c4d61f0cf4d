"""Requests that the model plans as a change of code, though they may be about its docs."""

import ast
from math import log

import pytest

from suture.errors import Refused
from suture.guided.plan import Action
from suture.models.base import Reply, Token

ADD = 'def add(self, book):\n    """{}"""\n    self._books.{}(book)'
SHOWN = "Put a book on the shelf."


def plan(line, rival="document", chance=0.1):
    verb = line.split()[0]
    return Reply(line, tokens=(Token(verb, log(0.8), {verb: log(0.8), rival: log(chance)}),))


def wants(chance=0.98, kind="docs"):
    rivals = {kind: log(chance), "code": log(1 - chance)}
    word = max(rivals, key=rivals.get)
    return Reply(word, tokens=(Token(word, rivals[word], rivals),))


def mixed():
    """A request is found to be about docs, and perhaps code."""
    return wants(), "code, docs"


def asked(ask):
    return ask.model.prompts[-1].messages[-1].content


def test_the_writer_is_shown_the_docstring_and_may_change_only_that(ask, project):
    before = (project.paths.path / "library.py").read_text()
    reply = ADD.format("Shelve a book.", "append")
    made = ask("shorten the docs of Shelf.add", plan("edit Shelf.add"), *mixed(), reply)
    assert ADD.format(SHOWN, "append") in asked(ask)
    assert made == before.replace(SHOWN, "Shelve a book.")


def test_it_may_change_the_code_too(ask):
    reply = ADD.format("Put books on the shelf.", "extend")
    made = ask("Shelf.add takes several and says so", plan("edit Shelf.add"), *mixed(), reply)
    assert '        """Put books on the shelf."""\n        self._books.extend(book)\n' in made


@pytest.mark.parametrize(
    "reading",
    [
        [plan("edit Shelf.add", chance=0.001)],
        [plan("edit Shelf.add", "guard")],
        [plan("edit Shelf.add"), wants(0.1)],
        [plan("edit Shelf.add", chance=0.02), wants(0.6), "code"],
        [plan("edit Shelf.add", "explain", 0.02), wants(0.6, "answer")],
        [plan("edit Shelf.add"), "docs"],
        ["edit Shelf.add"],
    ],
)
def test_otherwise_the_docstring_is_out_of_its_reach(ask, reading):
    made = ask("Shelf.add takes several", *reading, ADD.format("Other.", "extend"))
    assert f'"""{SHOWN}"""\n        self._books.extend' in made


def test_the_blank_lines_that_were_not_shown_stay(ask, project):
    before = (project.paths.path / "library.py").read_text()
    source = before[before.index("def late_fee") : before.index("\n\n\ndef shorten")]
    reply = source.replace("\n\n", "\n").replace("late book", "late loan")
    made = ask("late_fee's docs: it is a loan", plan("edit late_fee"), *mixed(), reply)
    assert made == before.replace("late book", "late loan")


def test_a_string_that_is_no_docstring_keeps_its_value(run):
    code = 'class A:\n    def f(self):\n        """Old."""\n        return """x\n\n        y"""\n'
    reply = 'def f(self):\n    """New."""\n    return """x\n\n        y"""'
    made = run({"m.py": code, "n.py": ""}, "reword A.f", plan("edit A.f"), *mixed(), reply)
    assert made == {"m.py": code.replace("Old", "New")}


def test_of_a_class_only_its_own_docstring_can_change(run):
    code = 'class A:\n    """Old."""\n\n    def f(self):\n        """Kept."""\n        return 1\n'
    reply = code.replace("Old", "New").replace("Kept", "Lost")
    made = run({"m.py": code, "n.py": ""}, "reword `A`", plan("edit A"), *mixed(), reply)
    assert "Kept" not in run.asked(-1)
    assert made == {"m.py": code.replace("Old", "New")}


def test_a_docstring_that_a_reply_forgets_stays(ask):
    bare = "def add(self, book):\n    self._books.extend(book)"
    made = ask("Shelf.add takes several", plan("edit Shelf.add"), *mixed(), bare)
    assert f'"""{SHOWN}"""\n        self._books.extend' in made


def test_a_line_of_a_comment_goes_only_if_the_request_is_read_as_removing_it(run):
    code = "/**\n * Halves.\n * Slow.\n */\nfunction half(n) {\n  return n / 2;\n}\n"
    files, reply = {"m.js": code, "n.js": ""}, code.replace(" * Slow.\n", "")
    start = "half() isn't slow", plan("edit half"), *mixed(), reply
    assert run(files, *start, "delete") == {"m.js": reply}
    with pytest.raises(Refused, match="should stay: Slow"):
        run(files, *start, "keep", reply, reply)


def test_a_question_with_no_mark_is_answered(ask):
    readings = plan("document first", "explain"), "code", wants(kind="answer")
    said = ask("tell me what first does", *readings, "Indexes.")
    assert said.endswith("Indexes.")
    assert [step.action for step in ask.proposal.steps] == [Action.EXPLAIN]


def test_new_brackets_are_no_change_with_the_docs_in_view(ask):
    same = ADD.format(SHOWN, "append").replace("(book)", "((book))")
    with pytest.raises(Refused, match="nothing to change"):
        ask("Shelf.add takes several", plan("edit Shelf.add"), *mixed(), same, same)


def test_a_comment_that_the_request_quotes_can_be_reworded(run):
    code = "def f(n):\n    # Fees are capped.\n    return min(n, 20)\n"
    reply = code.replace("capped", "limited")
    made = run({"m.py": code, "n.py": ""}, 'in f(), reword "are capped"', "edit f", reply)
    assert made == {"m.py": reply}


def test_a_long_docstring_is_shown_whole_and_the_code_is_still_folded(run):
    doc, body = ("".join(f"    {it}{n} = {n}\n" for n in range(30)) for it in ("note", "step"))
    files = {"m.py": f'def f():\n    """Notes.\n{doc}    """\n{body}', "n.py": ""}
    with pytest.raises(AssertionError, match="no reply left"):
        run(files, "say that f() sets `step3`", plan("edit f"), *mixed())
    assert doc in run.asked(-1)
    assert "step3 = 3" in run.asked(-1)
    assert "step29" not in run.asked(-1)


def test_a_sentence_from_the_examples_is_not_taken(ask):
    copied = "Call a function until it succeeds."
    made = ask("shorten the docs of Shelf.add", "document Shelf.add", copied, "Shelve a book.")
    assert "Don't copy" in asked(ask)
    assert '"""Shelve a book."""' in made


def test_a_docstring_with_a_step_of_its_own_is_written_once(ask):
    line, reply = plan("edit Shelf.add; document Shelf.add"), ADD.format("Early.", "extend")
    made = ask("Shelf.add takes several and says so", line, *mixed(), reply, "Shelve books.")
    assert SHOWN in asked(ask).partition("Already done")[0]
    assert '"""Shelve books."""\n        self._books.extend' in made


def test_the_checker_sends_code_back_before_its_docstring_is_written(ask, monkeypatch):
    monkeypatch.delenv("SUTURE_CHECKERS")
    good = ADD.format(SHOWN, "extend")
    bad = good.replace("(book)", "(os.books(book))")
    line = "edit Shelf.add; document Shelf.add"
    assert ".extend(" in ask(
        "Shelf.add takes several and says so", line, bad, good, "Shelve books."
    )


def test_a_request_that_is_likelier_about_a_comment_shows_no_docstring(ask):
    reply = "def late_fee(days, rate=0.25):\n    fee = days * rate\n    return min(fee, 20)"
    made = ask("drop the remark in late_fee", plan("edit late_fee", "comment"), *mixed(), reply)
    assert "# Fees are capped." in asked(ask)
    assert ">>>" not in asked(ask)
    assert '1.0\n    """\n    fee = days' in made


@pytest.mark.parametrize("prefix", ["", "r"])
def test_a_backslash_in_a_reworded_docstring_stays_a_backslash(run, prefix):
    files = {"m.py": f'def home():\n    {prefix}"""Give the folder."""\n    return 1\n'}
    text = r"Give the folder, as C:\Users\new."
    made = run(files, "say which folder in home's docs", "document home", text)["m.py"]
    assert ast.get_docstring(ast.parse(made).body[0]) == text


def test_a_file_s_own_docstring_is_reached_by_a_plan_to_edit_the_file(ask):
    replies = plan("edit library.py"), wants(), "document library.py", "A library of books."
    assert ask("reword the top of library.py", *replies).startswith('"""A library of books."""\n')


def test_a_quoted_message_is_not_taken_for_the_file_s_docstring(run):
    code = 'def stop():\n    raise ValueError("No root")\n'
    replies = plan("edit m.py"), *mixed(), code.replace("No root", "No roots"), "change"
    assert "No roots" in run({"m.py": code}, 'make "No root" plural', *replies)["m.py"]


def test_a_docstring_that_is_named_as_an_attribute_is_no_new_method(run):
    files, reply = {"m.py": "class Box:\n    size = 1\n"}, "class Box:\n    size = 2"
    assert "def" not in run(files, "Box is bigger", "edit Box.__doc__", reply)["m.py"]


@pytest.mark.parametrize(
    ("said", "comment"),
    [
        ("Doubles.", "/** Doubles. */"),
        ("Doubles.\n *\n * @param n */", "/**\n * Doubles.\n *\n * @param n * /\n */"),
        ("word " * 20, f"/**\n * {' '.join(['word'] * 15)}\n * word word word word word\n */"),
    ],
)
def test_a_new_doc_comment_keeps_its_lines_and_is_wrapped(run, said, comment):
    code = "function twice(n) {\n  return 2 * n;\n}\n"
    made = run({"m.js": code}, "document twice()", "document twice", said)
    assert made == {"m.js": f"{comment}\n{code}"}


@pytest.mark.parametrize(("tag", "is_its_own"), [("@param n", True), ("@private", False)])
def test_a_doc_comment_with_parameters_is_the_functions_across_a_blank_line(run, tag, is_its_own):
    before = f"use();\n\n/**\n * Doubles.\n * {tag}\n */\n\nfunction twice(n) {{}}\n"
    reply = f"/**\n * Doubles n.\n * {tag}\n */" if is_its_own else "Doubles n."
    made = run({"m.js": before}, "document twice()", "document twice", reply)["m.js"]
    assert (made == before.replace("Doubles.", "Doubles n.")) is is_its_own


def test_a_docstring_s_writer_sees_the_code_and_may_not_copy_it(ask):
    copied = f"def add(self, book):\n    {SHOWN}"
    made = ask("say where Shelf.add puts it", "document Shelf.add", copied, "Put a book last.")
    assert "self._books.append(book)" in ask.model.prompts[1].messages[-1].content
    assert "none of the code" in asked(ask)
    assert '"""Put a book last."""' in made


def test_a_docstring_that_is_only_wrapped_anew_is_doubted(ask):
    with pytest.raises(Refused, match="Only the spacing differs"):
        ask("drop the docs of Shelf.add", "document Shelf.add", *[SHOWN.replace(" on", "\non")] * 3)


@pytest.mark.parametrize(("logprob", "is_unsure"), [(-12, False), (-20, True)])
def test_a_reworded_docstring_is_rated(ask, logprob, is_unsure):
    reply = Reply("Shelve it.", tokens=(Token("Shelve", logprob, {}),))
    ask("shorten the docs of Shelf.add", "document Shelf.add", reply)
    assert ask.proposal.is_unsure is is_unsure


def test_a_plan_of_only_a_docstring_is_no_answer_to_a_request_for_code_too(ask):
    with pytest.raises(Refused, match="a change to code too"):
        ask("first takes a default and gets docs", plan("document first"), "code, docs")


def test_a_plan_to_edit_a_long_file_means_the_one_symbol_that_is_named(run):
    others = "".join(f"def f{n}():\n    return {n}\n\n\n" for n in range(40))
    files = {"m.py": f"{others}class Box:\n    size = 1\n"}
    made = run(files, "`Box` is bigger", "edit m.py", "class Box:\n    size = 2", paths=["m.py"])
    assert made["m.py"].endswith("size = 2\n")
