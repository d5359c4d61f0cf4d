"""Control flow, on a scripted model. A reply continues the start that the pipeline gives it."""

import pytest
from support.projects import make

from suture.errors import Refused
from suture.guided.pipeline import ATTEMPTS, RETRY_TOKENS, propose
from suture.models.base import Reply
from suture.models.scripted import ScriptedModel

NEGATIVE = ' days < 0:\n    raise ValueError("days")'


def last_question(ask):
    return ask.model.prompts[-1].messages[-1].content


def test_docstrings_and_comments_stay_in_the_file_and_out_of_the_prompt(ask, project):
    before = (project.root / "library.py").read_text()
    after = ask("cap late_fee at 30", "    fee = days * rate\n    return min(fee, 30)  # changed")
    assert after == before.replace("min(fee, 20)", "min(fee, 30)")
    assert ">>>" not in last_question(ask) and "capped" not in last_question(ask)
    assert (project.root / "library.py").read_text() == before


def test_a_guard_goes_under_the_docstring_without_the_rest_of_the_reply(ask):
    after = ask("late_fee should raise ValueError if days < 0", f"{NEGATIVE}\nreturn 0")
    assert '    """\n    if days < 0:\n        raise ValueError("days")\n    # Fees' in after


def test_a_guard_on_a_local_goes_after_its_assignment(ask):
    after = ask("late_fee should raise if the fee is huge", " fee > 99:\n    raise ValueError")
    assert "# per day\n    if fee > 99:\n" in after


def test_a_missing_import_is_supplied(ask):
    after = ask("late_fee: raise ValueError for NaN", " math.isnan(days):\n    raise ValueError")
    assert "import math\nimport os\n" in after


def test_a_deletion_takes_its_export_and_needs_no_model(ask):
    assert "old_report" not in ask("remove old_report")


def test_an_unused_import_is_removed_and_a_used_one_is_not(ask):
    assert "import os" not in ask("remove the unused imports")
    with pytest.raises(Refused, match="sys is not defined"):
        ask("remove the import of sys")


def test_a_question_is_answered_from_the_symbol_table(ask):
    assert ask("where is Shelf.add") == "library.py:42-44  Shelf.add  def add(self, book)"


def test_a_new_method_joins_its_class_without_the_example_call(ask):
    after = ask("add a method clear to Shelf", "):\n    self._books.clear()\n\nprint(1)")
    assert 'books"\n\n    def clear(self):\n        self._books.clear()\n\n\nclass Reader' in after
    assert "self._books = []" in last_question(ask)


def test_only_annotations_are_taken_from_a_new_signature(ask):
    after = ask("add type hints to late_fee", "(days: int, rate: float = 9) -> Optional[float]")
    assert "def late_fee(days: int, rate: float = 0.25) -> Optional[float]:" in after
    assert "from typing import Optional" in after


def test_a_docstring_stays_text(ask):
    after = ask("document shorten", 'Cut at \\N or "')
    assert 'width):\n    """Cut at \\\\N or \\""""\n    if len' in after


def test_a_sentence_is_added_to_a_docstring_above_its_examples(ask):
    after = ask("the docstring of late_fee should mention the cap", "It is at most 20.")
    assert "late book.\n\n    It is at most 20.\n\n    >>> late_fee(4)" in after


def test_the_user_is_told_when_the_examples_no_longer_hold(ask):
    assert "def late_fee(days, rate=0.5):" in ask("default rate of late_fee: 0.5", "(rate=0.5)")
    (warning,) = ask.proposal.warnings
    assert "examples that rely on 0.25" in warning


@pytest.mark.parametrize(
    ("request_text", "bad", "reason", "good"),
    [
        (
            "late_fee should raise ValueError if days < 0",
            " weeks < 0:\n    raise ValueError",
            "weeks is not defined",
            NEGATIVE,
        ),
        (
            "late_fee should raise ValueError if days < 0",
            " days < 0:\n    raise TypeError",
            "asks for ValueError",
            NEGATIVE,
        ),
        (
            "late_fee should raise ValueError if days < 0",
            Reply(NEGATIVE, cut_off=True),
            "cut off",
            NEGATIVE,
        ),
        (
            "make first return the last item",
            "    return items[0]",
            "unchanged",
            "    return items[-1]",
        ),
        (
            "add an index parameter to first",
            "):\n    return items[index]",
            "default value",
            "=0):\n    return items[index]",
        ),
        (
            "add an index parameter to first",
            "=0):\n    return items[0]",
            "never used",
            "=0):\n    return items[index]",
        ),
        (
            "make first return the last item",
            "    if not items:\n        raise IndexError\n    return items[-1]",
            "no new error",
            "    return items[-1]",
        ),
        (
            "add a size property to Shelf",
            "    return len(self.books)",
            "self.books does not exist",
            "    return len(self._books)",
        ),
    ],
)
def test_a_faulty_candidate_is_retried_with_the_reason(ask, request_text, bad, reason, good):
    assert good.split("\n")[-1].strip() in ask(request_text, bad, good)
    assert reason in last_question(ask)


def test_retries_are_bounded_and_then_the_request_is_declined(project):
    model = ScriptedModel(["=None):\n    return invented"] * 10)
    with pytest.raises(Refused, match="nothing was changed"):
        propose(project, model, "give first a fallback argument", ["library.py"])
    assert len(model.prompts) == ATTEMPTS


def test_one_failed_step_fails_the_whole_request(ask):
    with pytest.raises(Refused, match="nothing was changed"):
        ask("delete old_report and make `first` accept None", *["(:"] * ATTEMPTS)


def test_only_the_relevant_part_of_a_long_function_is_shown_and_rewritten(tmp_path):
    steps = [f"    total += step({n})\n" for n in range(50)]
    body = "".join([*steps, "    print('halfway')\n", *steps])
    before = f"def run(total, step):\n{body}    return total\n"
    project = make(tmp_path, {"m.py": before})

    class Copying:
        def ask(self, prompt, on_text=None):
            self.shown = prompt.messages[-1].content.split("```")[1]
            assert self.shown.count("\n") < 12
            return Reply(f"```{self.shown}".removeprefix(prompt.prefill).replace("halfway", "50%"))

    proposal = propose(project, Copying(), "in run, print '50%' rather than 'halfway'")
    assert proposal.change.files[0].after.decode() == before.replace("halfway", "50%")


def test_the_prompt_is_the_same_whatever_the_size_of_the_file(tmp_path):
    prompts = []
    for count in (3, 2000):
        others = "".join(f"def other_{n}(x):\n    return x\n\n\n" for n in range(count))
        project = make(
            tmp_path / str(count), {"m.py": f"{others}def halve(n):\n    return n / 2\n"}
        )
        model = ScriptedModel(["    return n // 2"])
        propose(project, model, "halve should round down", ["m.py"])
        prompts.append(model.prompts)
    assert prompts[0] == prompts[1]


WRAPPED = """
    (function () {
      function Tape (text) {
        this.at = 0;
      }

      // Steps on.
      Tape.prototype.next = function () {
        return this.at++;
      };
    })();
"""


@pytest.mark.parametrize(
    ("files", "request_text", "replies", "expected"),
    [
        (
            {"t.js": WRAPPED},
            "add a method rewind to Tape",
            ["function rewind() {}", "Tape.prototype.rewind = function () {\n    this.at = 0;\n};"],
            "  };\n\n  Tape.prototype.rewind = function () {\n    this.at = 0;\n  };\n})();",
        ),
        (
            {"t.js": WRAPPED},
            "Tape.next should step by two",
            ["    // by two\n    return this.at += 2;\n};"],
            "  // Steps on.\n  Tape.prototype.next = function () {\n    return this.at += 2;\n  };",
        ),
        (
            {"b.ts": "class Box {\n  a() {\n    return 1;\n  }\n}\n"},
            "add a method b to Box",
            ["a() {\n  return 1;\n}\n\nb() {\n  return 2;\n}\n\nnew Box().b();"],
            "    return 1;\n  }\n\n  b() {\n    return 2;\n  }\n}\n",
        ),
        (
            {"h.go": "package h\n\nfunc Half(n int) int {\n\treturn n / 2\n}\n"},
            "Half should return 0 for negative n",
            [" n < 0 {\n    return 0\n}\nreturn n / 2"],
            "{\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n / 2\n}\n",
        ),
        (
            {
                "h.h": "int half(int n);",
                "h.c": "int half(int n) {\n#if 1\n\treturn n / 2;\n#endif\n}\n",
            },
            "half should round up",
            ["#if 1\n    return (n + 1) / 2;\n#endif\n}"],
            "{\n#if 1\n\treturn (n + 1) / 2;\n#endif\n}\n",
        ),
    ],
)
def test_other_languages_take_the_same_path(tmp_path, files, request_text, replies, expected):
    proposal = propose(make(tmp_path, files), ScriptedModel(replies), request_text)
    assert expected in proposal.change.files[0].after.decode()


def test_a_guard_written_inside_out_is_turned_round(ask):
    reply = " days >= 0:\n    return days\nelse:\n    raise ValueError"
    after = ask("late_fee should raise ValueError for negative days", reply)
    assert "    if not days >= 0:\n        raise ValueError\n    # Fees" in after


def test_swapping_one_quoted_text_for_another_needs_no_model(ask):
    assert 'print("All is returned", file' in ask(
        "change 'Nothing is overdue' to 'All is returned'"
    )


def test_each_of_several_targets_is_asked_about_alone(ask):
    replies = "    return items[0] or None", "    return None"
    ask("first and old_report should both end in None", *replies)
    assert "Request: old_report should end in None" in last_question(ask)


@pytest.mark.parametrize(
    ("condition", "count"), [("not 0 <= days < 4", 1), ("days < 0 or rate is None", 0)]
)
def test_the_user_is_told_when_a_new_check_would_stop_an_example(ask, condition, count):
    ask("late_fee should reject odd input", f" {condition}:\n    raise ValueError")
    expected = "The docstring of late_fee has an example that now raises: late_fee(4)."
    assert ask.proposal.warnings == (expected,) * count


def test_a_new_function_that_indexes_an_iterable_gets_a_list_of_it(ask):
    after = ask("add a function middle(iterable)", "    return iterable[len(iterable) // 2]")
    assert "def middle(iterable):\n    iterable = list(iterable)\n    return" in after


def test_code_settles_the_place_and_the_parameters_before_the_model_is_asked(ask):
    request = (
        "add a function fits right after shorten, same args, returns whether the last arg is 9"
    )
    after = ask(request, "    print(width)", "    return width == 9")
    assert "return title\n\n\ndef fits(title, width):\n    return width == 9" in after
    assert last_question(ask).startswith("Request: add a function fits, returns whether width is 9")
    assert "returns none" in last_question(ask)


@pytest.mark.parametrize(("wish", "kept"), [("", 0), (", raising if rate is None", 1)])
def test_a_new_function_loses_the_conditions_that_the_model_made_up(ask, wish, kept):
    guards = "".join(f"    if {test}:\n        raise TypeError\n" for test in ("not rate", "n > 9"))
    after = ask(f"add fine(n, rate) that multiplies them{wish}", guards + "    return n * rate")
    assert after.count("raise TypeError") == after.count("if not rate") == kept


def test_the_user_is_told_when_the_target_was_found_by_searching(ask):
    ask("change 'Nothing is overdue' to 'All is returned'")
    (warning,) = ask.proposal.warnings
    assert "doesn't name old_report" in warning


def test_an_example_call_settles_the_test_of_a_guard(ask):
    after = ask("first([]) crashes, it should give None", "    return None")
    assert "def first(items):\n    if not items:\n        return None\n    return items[0]" in after


def test_a_guard_that_repeats_a_test_of_the_function_is_rejected(ask):
    same = " len(title) > width:\n    raise ValueError"
    ask("shorten should raise ValueError if width < 1", same, " width < 1:\n    raise ValueError")
    assert "has that test already" in last_question(ask)


def test_a_new_option_must_leave_the_old_way_open(ask, project):
    kept = "=False):\n    if front:\n        book = book.upper()\n    return book.strip()"
    (project.root / "tidy.py").write_text("def tidy(book):\n    return book.strip()\n")
    lost = "=False):\n    return book.upper() if front else book"
    ask("add a front flag to tidy", lost, kept, paths=["tidy.py"])
    assert "keep `book.strip()`" in last_question(ask)


def test_a_guessed_place_in_which_the_model_changes_nothing_is_not_pressed(ask):
    unchanged = "    fee = days * rate\n    return min(fee, 20)"
    with pytest.raises(Refused, match="in 1 attempt,"):
        ask("the fee for a late book is capped too low, make it 30", unchanged)


def test_a_step_that_has_cost_much_is_not_tried_again(project):
    model = ScriptedModel([Reply("    return nothing", tokens_out=RETRY_TOKENS + 1)])
    with pytest.raises(Refused, match="in 1 attempt,"):
        propose(project, model, "first should give the last item", ["library.py"])


def test_a_long_header_is_shown_on_one_line_and_keeps_its_bytes(ask, project):
    header = "def pad(\n    text: str,  # any\n    width: int = 8,\n) -> str:\n"
    (project.root / "pad.py").write_text(f"{header}    return text.ljust(width)\n")
    after = ask("pad should centre the text", "    return text.center(width)", paths=["pad.py"])
    assert after == f"{header}    return text.center(width)\n"
    assert "def pad(text, width=8):\n    return" in last_question(ask)


def test_a_test_for_none_is_moved_before_the_comparison(ask):
    late = " days < 0 and days is not None:\n    raise ValueError"
    assert "if days is not None and days < 0:" in ask("late_fee: raise for negative days", late)


def test_a_late_test_for_none_that_code_cannot_mend_is_sent_back(ask):
    late, good = " rate and days < 0 and days is not None:", " days is not None and days < 0:"
    ask(
        "late_fee: raise for negative days", *(f"{it}\n    raise ValueError" for it in (late, good))
    )
    assert "Put `days is not None` first" in last_question(ask)


def test_a_check_followed_by_a_placeholder_is_put_at_the_top(ask):
    asked = "late_fee falls back to the cap. Raise ValueError past 99 days"
    reply = "    if {} > 99:\n        raise ValueError\n    # ... rest of the function unchanged"
    assert "        raise ValueError\n    # Fees are capped." in ask(asked, reply.format("days"))
    with pytest.raises(Refused):
        ask(asked, *[reply.format("fee")] * ATTEMPTS)


def test_a_standard_function_that_the_request_spells_out_is_asked_for_once(ask):
    ask("first should return a deep copy", "    return list(items[0])", "    return items[0][:]")
    assert "Use copy.deepcopy." in last_question(ask)


def test_a_standard_function_that_the_request_spells_as_words_is_offered(ask):
    after = ask("first should give a deep copy", "    return copy.deepcopy(items[0])")
    assert "You can use: copy.deepcopy" in last_question(ask) and "import copy\n" in after


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "import os\n"),
        ("#!/usr/bin/env python\n# coding: utf-8\n", "import os\n"),
        ("# Licence.\n", "import os\n"),
        ("", "# About f.\ndef f(): pass\n"),
    ],
)
def test_a_module_docstring_goes_below_the_comments_that_open_the_file(tmp_path, above, below):
    project = make(tmp_path, {"m.py": above + "\n" * ("Licence" in above) + below})
    change = propose(
        project, ScriptedModel(["Helpers."]), "add a module docstring", ["m.py"]
    ).change
    assert change.files[0].after.decode() == f'{above}"""Helpers."""\n\n{below}'


def test_a_line_given_by_number_is_pointed_out_to_the_model(ask):
    ask("On Line 34, take the last one", "    return items[-1]")
    assert "The line that is meant: return items[0]" in last_question(ask)


def test_a_function_that_is_named_and_left_alone_gets_a_note(ask):
    ask(
        "late_fee is too high, old_report is too. Cap it at 9",
        "    fee = days * rate\n    return min(fee, 9)",
    )
    assert "The request also names old_report, which is unchanged." in ask.proposal.warnings


def test_a_very_long_docstring_is_wrapped(ask):
    after = ask("document first", "Return the first item. " + "It is at the front. " * 6)
    assert '"""Return the first item.\n\n    It is at the front. It' in after
    assert max(map(len, after.split("\n"))) < 80
