"""Control flow, on a scripted model. Its first reply is the plan."""

import pytest
from support.projects import make

from suture.fix import rounds
from suture.guided import find
from suture.guided.asking import Asker
from suture.guided.pipeline import propose, read_ahead
from suture.guided.plan import Action, Step
from suture.guided.write import ATTEMPTS, RETRY_TOKENS, Declined
from suture.models.base import Reply
from suture.models.scripted import ScriptedModel

NEGATIVE = ' days < 0:\n    raise ValueError("days")'
GUARD = "late_fee should refuse some input with ValueError", "guard late_fee"
LAST = "def first(items):\n    return items[-1]"


def last_question(ask):
    return ask.model.prompts[-1].messages[-1].content


def edited(folder, files, request, *replies, paths=(), **options):
    edited.model = ScriptedModel(replies)
    change = propose(make(folder, files), edited.model, request, paths, **options).change
    assert not edited.model.replies
    return {file.path.relative_to(folder).as_posix(): file.after.decode() for file in change.files}


def test_docstrings_and_comments_stay_in_the_file_and_out_of_the_prompt(ask, project):
    before = (project.root / "library.py").read_text()
    reply = "def late_fee(days, rate=0.25):\n    fee = days * rate\n    return min(fee, 30)  # new"
    assert ask("cap late_fee at 30", "edit late_fee", reply) == before.replace("fee, 20", "fee, 30")
    assert ">>>" not in last_question(ask) and "capped" not in last_question(ask)
    assert (project.root / "library.py").read_text() == before


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        (
            f"{NEGATIVE}\nreturn 0",
            '"""\n    if days < 0:\n        raise ValueError("days")\n    # Fees',
        ),
        (" math.isnan(days):\n    raise ValueError", "import math\nimport os\n"),
    ],
)
def test_code_puts_a_guard_in_its_place(ask, reply, expected):
    assert expected in ask(*GUARD, reply)


@pytest.mark.parametrize(
    "guard",
    [
        " days:\n    days += 1",
        " days >= 0:\n    return days\nelse:\n    raise ValueError",
        " fee > 99:\n    raise ValueError",  # fee has no value yet
        "fy = days",
        " days < 0:\n    raise ValueError\n(days).clear()",
    ],
)
def test_a_guard_that_will_not_do_gives_way_to_a_rewrite(ask, guard):
    rewritten = "def late_fee(days, rate=0.25):\n    fee = days * rate\n    return min(fee, 99)"
    after = ask(*GUARD, guard, rewritten)
    assert "min(fee, 99)" in after and "    if " not in after.partition("def shorten")[0]


@pytest.mark.parametrize(("end", "is_guarded"), [("", True), (" or 0", False)])
def test_a_guard_whose_outcome_the_request_lacks_comes_second_to_a_rewrite(ask, end, is_guarded):
    rewritten = (
        f"def late_fee(days, rate=0.25):\n    fee = days * rate\n    return min(fee, 20){end}"
    )
    after = ask("late_fee is never negative", "guard late_fee", NEGATIVE, rewritten)
    assert f"min(fee, 20){end}\n" in after and ("if days < 0" in after) is is_guarded


def test_such_a_guard_stands_if_the_rewrite_is_no_use(ask):
    assert "if days < 0" in ask("late_fee is never negative", "guard late_fee", NEGATIVE, "pass")


def test_a_guard_is_not_added_twice(ask):
    again, rewritten = " len(title) > width:\n    raise ValueError", "def shorten(title, width):\n"
    rewritten += "    if len(title) > width:\n        raise ValueError\n    return title"
    assert (
        ask("shorten() refuses", "guard shorten", again, rewritten, "change").count("> width") == 1
    )


def test_a_deletion_takes_its_export(ask):
    assert "old_report" not in ask("delete old_report")


def test_an_unused_import_is_removed_and_a_used_one_is_not(ask):
    assert "import os" not in ask("drop unused imports", "edit imports", "import sys")
    assert "Not used in the file: os" in last_question(ask)
    assert "import sys" in ask("drop unused imports", "edit imports", "")


@pytest.mark.parametrize("reading", ["delete", "keep"])
def test_a_whole_file_comes_with_its_unused_imports_only_if_they_are_to_go(run, reading):
    run(
        {"m.py": f"import os\n{LAST}\n"}, "tidy m.py", "edit m.py", reading, LAST.replace("-1", "0")
    )
    assert ("Not used in the file: os" in run.asked(-1)) is (reading == "delete")


def test_a_question_is_answered_and_changes_nothing(ask):
    assert ask("where is Shelf.add") == "library.py:42-44  Shelf.add  def add(self, book)"
    assert ask("why is late_fee low?", "explain late_fee", "It is capped.").endswith(
        "\nIt is capped."
    )
    assert "Fees are capped" in last_question(ask) and ask.proposal.change is None


def test_a_new_method_joins_its_class_without_the_example_call(ask):
    reply = "def clear(self):\n    self._books.clear()\n\nprint(1)"
    after = ask("add clear() to Shelf", "add method Shelf.clear", reply)
    assert 'books"\n\n    def clear(self):\n        self._books.clear()\n\n\nclass Reader' in after
    assert "self._books = []" in last_question(ask)


def test_a_new_function_goes_beside_its_kin(ask):
    after = ask(
        "I need lost_fee(price)", "add function lost_fee", "def lost_fee(price):\n    return price"
    )
    assert "min(fee, 20)\n\n\ndef lost_fee(price):\n    return price\n\n\ndef shorten" in after


def test_steps_in_one_file_are_written_together_with_the_constructor(ask):
    reply = """class Shelf:
    def __init__(self, label):
        self.label = label
        self._books = []
        self.locked = False
    def lock(self):
        self.locked = True
    def add(self, book):
        if not self.locked:
            self._books.append(book)"""
    after = ask(
        "Shelf.add skips after lock()", "add method Shelf.lock; edit Shelf.add", "change", reply
    )
    assert after.count("class Shelf") == after.count("def lock") == 1
    assert "self.locked = False\n\n    def add" in after and "    def lock(self):\n" in after
    assert 'shelf."""\n        if not self.locked:\n' in after and "a reader" not in last_question(
        ask
    )


def test_a_step_that_a_shared_reply_passes_over_is_asked_for_alone(ask):
    second = "def shorten(title, width):\n    return title[:width]"
    replies = "edit first; edit shorten", "change", LAST, "", "", second, "change"
    after = ask("first() and shorten() should cut", *replies)
    assert LAST in after and second in after
    assert "+    return items[-1]" in ask.model.prompts[-2].messages[-1].content


def test_one_failed_step_fails_the_whole_request(ask):
    with pytest.raises(Declined, match="nothing was changed"):
        ask(
            "drop old_report, mend first()",
            "delete old_report; edit first",
            "delete",
            "change",
            *["(:"] * 3,
        )


def test_only_annotations_are_taken_from_a_new_signature(ask):
    header = "(days: int, rate: float = 9) -> Optional[float]"
    after = ask("type late_fee", "annotate late_fee", "types", header)
    assert "def late_fee(days: int, rate: float = 0.25) -> Optional[float]:" in after
    assert "from typing import Optional" in after


def test_an_f_string_with_no_field_is_no_change(ask):
    old = 'def old_report(loans):\n    print("Nothing is overdue", file=sys.stderr)'
    idle, filled = old.replace('("', '(f"'), old.replace('("Nothing', '(f"{loans}')
    assert filled in ask("old_report should name the loans", "edit old_report", idle, filled)


def test_an_idle_f_can_be_taken_off(run):
    plain, idle = 'def hi():\n    return "Hi"', 'def hi():\n    return f"Hi"'
    assert run({"m.py": f"{idle}\n"}, "hi needs no f", "edit hi", plain) == {"m.py": f"{plain}\n"}


def test_a_docstring_stays_text(ask):
    after = ask("document shorten", "document shorten", 'Cut at \\N or "')
    assert 'width):\n    """Cut at \\\\N or \\""""\n    if len' in after


def test_a_docstring_that_is_there_is_edited_as_text(ask):
    after = ask(
        "say more in Shelf.add's docs", "document Shelf.add", "Shelve a book.\n\nAt the end."
    )
    assert (
        '        """Shelve a book.\n\n        At the end.\n        """\n        self._books'
        in after
    )


@pytest.mark.parametrize(
    ("above", "below"),
    [
        ("", "import os\n"),
        ("#!/usr/bin/env python\n# coding: utf-8\n", "import os\n"),
        ("", "# About f.\ndef f(): pass\n"),
    ],
)
def test_a_module_docstring_goes_below_the_comments_that_open_the_file(tmp_path, above, below):
    after = edited(tmp_path, {"m.py": above + below}, "describe it", "document m.py", "Helpers.")
    assert after["m.py"] == f'{above}"""Helpers."""\n\n{below}'


@pytest.mark.parametrize(
    ("bad", "reason"),
    [
        ("def first(items):\n    return things[-1]", "things is not defined"),
        (Reply(LAST, cut_off=True), "cut off"),
        ("def first(items):\n    return items[0]", "unchanged"),
        ("def first(items, at):\n    return items[at]", "default value"),
        ("def first(items, at=0):\n    return items[0]", "never used"),
        ("def first(items):\n    print(items[0])", "return its result"),
        ("def last(items):\n    return items[-1]", "under that name"),
    ],
)
def test_a_faulty_candidate_is_retried_with_the_reason(ask, bad, reason):
    assert LAST in ask("first() should give the end", "edit first", bad, LAST)
    assert reason in last_question(ask)


def test_a_decline_speaks_to_the_user_and_shows_the_attempt(ask):
    with pytest.raises(Declined, match=r"invented is not defined in first\.\nSay more") as declined:
        ask("mend first()", "edit first", *["def first(items):\n    return invented"] * ATTEMPTS)
    assert "+    return invented" in declined.value.diff and declined.value.candidate is None


def test_a_doubted_candidate_that_passes_the_gates_is_offered(ask):
    with pytest.raises(Declined, match="never used") as declined:
        ask("mend first()", "edit first", *["def first(items, n=0):\n    return 1"] * ATTEMPTS)
    assert b"n=0" in declined.value.candidate.files[0].after


@pytest.mark.parametrize(("tokens", "tries"), [(RETRY_TOKENS + 1, 1), (RETRY_TOKENS // 3, 2)])
def test_a_step_that_has_cost_much_is_not_tried_again(ask, tokens, tries):
    costly = Reply("def first(items):\n    return nothing", tokens_out=tokens)
    with pytest.raises(Declined):
        ask("mend first()", "edit first", *[costly] * tries)
    assert not ask.model.replies


@pytest.mark.parametrize("mark", "\"'`")
def test_a_quoted_string_is_missed_in_any_quotes_and_far_along_a_line(run, mark):
    code = f"function hi() {{{{\n  return {'a + ' * 50}{mark}{{}}{mark};\n}}}}\n"
    replies = "edit hi", code.format("Bye"), "keep"
    with pytest.raises(Declined, match='removes "Hello"'):
        run({"m.js": code.format("Hello")}, 'hi must go on saying "Hello"', *replies)


def test_a_model_that_saw_a_whole_file_is_not_pressed_to_change_it(run):
    with pytest.raises(Declined, match="saw nothing to change"):
        run({"m.py": "print(1)\n"}, "leave m.py be", "edit m.py", "print(1)")


def test_a_function_that_is_named_and_left_alone_gets_a_note(ask):
    ask("first() is wrong, and so is old_report", "edit first", LAST)
    assert ask.proposal.warnings == ("The request also names old_report, which is unchanged.",)


def test_only_the_relevant_part_of_a_long_function_is_shown_and_rewritten(tmp_path):
    steps = [f"    total += step({n})\n" for n in range(50)]
    body = "".join([*steps, "    print('halfway')\n", *steps])
    before = f"def run(total, step):\n{body}    return total\n"

    class Copying:
        def ask(self, prompt, on_text=None):
            if prompt.purpose != "change":
                return Reply("edit run" if prompt.purpose == "read" else "change")
            shown = prompt.messages[-1].content.split("```")[1]
            assert shown.count("\n") < 12
            return Reply(f"```{shown}".removeprefix(prompt.prefill).replace("halfway", "50%"))

    proposal = propose(make(tmp_path, {"m.py": before}), Copying(), "run(): 'halfway' is vague")
    assert proposal.change.files[0].after.decode() == before.replace("halfway", "50%")


def test_the_prompts_are_the_same_whatever_the_size_of_the_file(tmp_path):
    prompts = []
    for count in (3, 2000):
        others = "".join(f"def other_{n}(x):\n    return x\n\n\n" for n in range(count))
        files = {"m.py": f"{others}def halve(n):\n    return n / 2\n"}
        replies = "edit halve", "def halve(n):\n    return n // 2"
        edited(tmp_path / str(count), files, "halve should round down", *replies, paths=["m.py"])
        prompts.append(edited.model.prompts)
    assert prompts[0] == prompts[1]


def test_what_is_read_ahead_starts_both_questions(ask, project):
    ahead = {}

    class Reading:
        def read_ahead(self, prompt, when_idle=False):
            ahead[prompt.purpose] = prompt.messages[-1].content

    at, model = find.at(project.draft(), project.root / "library.py", 34, 34), Reading()
    read_ahead(project, Asker(model), Step(Action.CHANGE, at))
    ask("take the end", "edit first", LAST, at=at)
    assert [it.messages[-1].content.startswith(ahead[it.purpose]) for it in ask.model.prompts] == [
        True,
        True,
    ]
    assert "items[0]" in ahead["change"] and "Selected: first" in ahead["read"]
    assert "The part that is meant: return items[0]" in last_question(ask)


def test_a_follow_up_sees_the_last_request_and_its_diff(project):
    second = "def shorten(title, width):\n    return title[-width:]"
    model = ScriptedModel(["edit first", LAST, "back", "edit shorten", second, "change"])
    for request in ("first() should take from the end", "the same for shorten"):
        rounds.run(project, Asker(model), rounds.Task(request))
    reading, writing = (prompt.messages[-1].content for prompt in model.prompts[3:5])
    assert "Earlier request: first() should" in reading and "+    return items[-1]" in writing


SMALL = '"""Sums."""\n\nimport math\n\n\ndef a(x):\n    """One."""\n    return x\n\n\n'
SMALL += "def b(x):\n    return math.e\n"


@pytest.mark.parametrize(
    ("reply", "expected"),
    [
        ("def a(x):\n    return -x\nprint(a(1))", SMALL.replace("return x", "return -x")),
        (
            "def neg(x):\n    return -x\ndef a(x):\n    return neg(x)",
            SMALL.replace("return x", "return neg(x)").replace(
                "def a", "def neg(x):\n    return -x\n\n\ndef a"
            ),
        ),
    ],
)
def test_what_a_reply_leaves_out_of_a_small_file_stays(tmp_path, reply, expected):
    assert (
        edited(tmp_path, {"m.py": SMALL}, "flip the sign", "edit m.py", reply)["m.py"] == expected
    )


def test_a_rewrite_that_removes_a_definition_is_not_written_unasked(tmp_path):
    with pytest.raises(Declined, match="removes b"):
        edited(tmp_path, {"m.py": SMALL}, "tidy", "edit m.py", *["def a(x):\n    return x"] * 3)


def test_a_function_may_become_a_method_and_keeps_its_docstring(tmp_path):
    files = {"m.py": 'def area(w):\n    """Square."""\n    return w * w\n'}
    reply = "class Tile:\n    w = 1\n\n    def area(self):\n        return self.w * self.w\nTile()"
    after = edited(tmp_path, files, "make it a method of a Tile", "edit area", reply)["m.py"]
    assert after.endswith('area(self):\n        """Square."""\n        return self.w * self.w\n')


def test_a_definition_that_a_reply_renames_keeps_its_docstring(run):
    code = 'class Square:\n    """A shape."""\n\n    sides = 4\n'
    replies = "edit m.py", "class Hexagon:\n    sides = 6", "rename"
    after = run({"m.py": code}, "turn Square into Hexagon", *replies)["m.py"]
    assert after == code.replace("Square", "Hexagon").replace("4", "6")


def test_mended_indentation_leaves_no_copy_of_the_broken_lines(run):
    mended = (
        "def double(xs):\n    out = []\n    for x in xs:\n        out += [x, x]\n    return out"
    )
    broken = mended.replace("    for", "  for").replace("    return", "return")
    assert run({"m.py": f"{broken}\n"}, "mend it", "edit m.py", mended) == {"m.py": f"{mended}\n"}


def test_a_new_file_of_tests_must_hold_a_test(run):
    files = {"m.py": f"{LAST}\n", "test_a.py": "class TestA:\n    def test_a(self): ...\n"}
    test = "class TestFirst:\n    def test_first(self):\n        assert first([1]) == 1"
    assert test in run(files, "cover first", "test first", LAST, test)["test_m.py"]


def test_top_level_statements_of_a_long_script_are_a_place(tmp_path):
    filler = "".join(f"def other_{n}(x):\n    return x\n\n\n" for n in range(40))
    files = {"m.py": f"{filler}# Go.\nfound = other_1(2)\nprint('total', found)\n"}
    reply = "found = other_1(2)\nprint('total', found)\nsys.exit(found)"
    after = edited(tmp_path, files, "exit with the total", "edit m.py", reply)["m.py"]
    assert after == f"import sys\n\n\n{files['m.py']}sys.exit(found)\n"


def test_a_new_file_gets_its_imports(tmp_path):
    request, reply = "make pkg/roots.py with root(x)", "def root(x):\n    return math.sqrt(x)"
    after = edited(tmp_path, {"m.py": "X = 1\n"}, request, "create pkg/roots.py", reply)
    assert after == {"pkg/roots.py": f"import math\n\n\n{reply}\n"}


@pytest.mark.parametrize("has_tests", [False, True])
def test_a_test_goes_with_the_tests_and_imports_what_it_tests(tmp_path, has_tests):
    files = {"pkg/__init__.py": "", "pkg/sums.py": "def add_up(a):\n    return sum(a)\n"}
    files |= {"tests/test_sums.py": "def test_one():\n    assert 1\n"} if has_tests else {}
    reply = "    assert add_up([]) == 0"
    ((name, text),) = edited(tmp_path, files, "test add_up on []", "test add_up", reply).items()
    assert name == "tests/" * has_tests + "test_sums.py"
    assert text.startswith("from pkg.sums import add_up\n") and text.endswith("== 0\n")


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
GO = "package h\n\nfunc Half(n int) int {\n\treturn n / 2\n}\n\nfunc Other() {}\n"


@pytest.mark.parametrize(
    ("files", "plan", "replies", "expected"),
    [
        (
            {"t.js": WRAPPED},
            "add method Tape.rewind",
            ["function rewind() {}", "Tape.prototype.rewind = function () {\n    this.at = 0;\n};"],
            "  };\n\n  Tape.prototype.rewind = function () {\n    this.at = 0;\n  };\n})();",
        ),
        (
            {"t.js": WRAPPED},
            "edit Tape.next",
            ["Tape.prototype.next = function () {\n    // by two\n    return this.at += 2;\n};"],
            "  // Steps on.\n  Tape.prototype.next = function () {\n    return this.at += 2;\n  };",
        ),
        (
            {"b.ts": "class Box {\n  a() {\n    return 1;\n  }\n}\n"},
            "add method Box.b",
            ["a() {\n  return 1;\n}\n\nb() {\n  return 2;\n}\n\nnew Box().b();"],
            "    return 1;\n  }\n\n  b() {\n    return 2;\n  }\n}\n",
        ),
        (
            {"h.go": GO},
            "guard Half",
            ["func Half(n int) int {\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n / 2\n}"],
            "{\n\tif n < 0 {\n\t\treturn 0\n\t}\n\treturn n / 2\n}\n",
        ),
        (
            {"h.go": GO},
            "edit Half",
            ["func Half(n int) int {\n    return int(math.Ceil(float64(n) / 2))\n}"],
            'import "math"\n\nfunc Half(n int) int {\n\treturn int(math.Ceil',
        ),
        (
            {"h.c": "int one;\nint half(int n) {\n#if 1\n\treturn n / 2;\n#endif\n}\n"},
            "edit half",
            ["int half(int n) {\n#if 1\n    return (n + 1) / 2;\n#endif\n}"],
            "{\n#if 1\n\treturn (n + 1) / 2;\n#endif\n}\n",
        ),
        (
            {"b.rs": "pub struct B;\n\nimpl B {\n    pub fn a() {\n        todo!()\n    }\n}\n"},
            "add method B.b",
            ["impl B {\n    pub fn b(&self) -> i32 {\n        2\n    }\n}"],
            "    }\n\n    pub fn b(&self) -> i32 {\n        2\n    }\n}\n",
        ),
        (
            {"B.java": "class B {\n  /** One. */\n  int a() {\n    return 1;\n  }\n}\n"},
            "edit B.a",
            ["class B {\n    int a() {\n        return List.of(1).size();\n    }\n}"],
            "List;\n\nclass B {\n  /** One. */\n  int a() {\n    return List.of(1).size();\n  }",
        ),
    ],
)
def test_other_languages_take_the_same_path(tmp_path, files, plan, replies, expected):
    (after,) = edited(tmp_path, files, f"please {plan}()", plan, *replies).values()
    assert expected in after


def test_a_callee_that_the_model_rewrites_unseen_stays_as_it_is(run):
    files = {"m.py": "def unit():\n    return 1\n\n\ndef total(n):\n    return n * unit()\n"}
    blind = "def total(n):\n    return 2 * n * unit()\ndef unit():\n    return 9"
    after = run(files, "total() counts double", "edit total", blind)
    assert after["m.py"] == files["m.py"].replace("n * ", "2 * n * ")


def test_a_new_function_is_never_written_inside_the_one_that_uses_it(ask):
    inside = "def first(items):\n    def end(x):\n        return x[-1]\n    return end(items)"
    beside = "def end(x):\n    return x[-1]\ndef first(items):\n    return end(items)"
    after = ask(
        "first() uses a new end(x)", "add function end; edit first", "change", inside, beside
    )
    assert "\ndef end(x):\n    return x[-1]\n\n\ndef first(items):\n    return end(items)" in after


@pytest.mark.parametrize(("reading", "kept"), [("keep", True), ("change", True), ("delete", False)])
def test_naming_a_decorator_is_no_leave_to_drop_it(tmp_path, reading, kept):
    files = {
        "m.py": "from auth import guarded\n\n\n@guarded\ndef page():\n    return 1\n\n\nX = 1\n"
    }
    replies = "edit page", "def page():\n    return 2", reading
    after = edited(tmp_path, files, "page() gives 2; as for guarded...", *replies)["m.py"]
    assert ("@guarded" in after) is kept and "return 2" in after


def test_naming_a_new_function_is_no_leave_to_drop_an_old_one(tmp_path):
    files = {"m.py": "def double(x):\n    return 2 * x\n"}
    replies = "edit m.py", "def triple(x):\n    return 3 * x", "keep"
    after = edited(tmp_path, files, "triple(x) too, like double", *replies)["m.py"]
    assert "def double" in after and "def triple" in after


def test_naming_a_parameter_is_no_leave_to_drop_it(ask):
    lost, right = (f"def shorten({it}):\n    return title[:9]" for it in ("title", "title, width"))
    assert right in ask(
        "shorten() cuts at 9, keep width", "edit shorten", lost, "keep", right, "change"
    )


def test_a_correction_is_shown_the_part_of_a_long_function_that_it_corrects(tmp_path):
    steps = "".join(f"    step_{n} = make({n})\n" for n in range(60))
    project = make(tmp_path, {"m.py": f"def build(make):\n{steps}    return make\n", "n.py": ""})
    draft = project.draft()
    draft.write(
        tmp_path / "m.py", draft.text(tmp_path / "m.py").replace("make(40)", "make(zero=1)")
    )
    project.commit(draft.check(), "pass a flag")
    model = ScriptedModel(["back", "edit build", RuntimeError("seen")])
    with pytest.raises(RuntimeError):
        rounds.run(project, Asker(model), rounds.Task("no, the other way"))
    reading, writing = (prompt.messages[-1].content for prompt in model.prompts[1:])
    assert "It was done in: build" in reading
    assert "\n    step_40 = make(zero=1)" in writing and "step_9 " not in writing


def test_a_new_test_file_may_not_test_its_own_copy_of_the_code(ask):
    body = "    assert first([1]) == 1"
    made = ask("cover first()", "test first", f"{body}\n{LAST}")
    assert made == f"from library import first\n\n\ndef test_first():\n{body}\n"


@pytest.mark.parametrize("mark", "'`")
def test_a_space_in_a_string_is_a_change_in_any_language(run, mark):
    code = f"function list(items) {{\n  return items.join({mark},{mark});\n}}"
    spaced = code.replace(",", ", ")
    made = run({"m.js": f"{code}\n"}, "a space after list's commas", "edit m.js", spaced)
    assert made == {"m.js": f"{spaced}\n"}


@pytest.mark.parametrize(
    ("beside", "name", "reply", "start"),
    [
        ({"noxfile.py": 'package = "shop"\n'}, "geo.py", "X = 1", ""),
        (
            {"a_test.go": "package shop_test\n", "b.go": "package shop\n"},
            "geo.go",
            "\nconst X = 1",
            "package shop\n",
        ),
    ],
)
def test_a_new_file_takes_only_a_real_package_line_from_its_neighbours(
    run, beside, name, reply, start
):
    assert run(beside, f"make {name}", f"create {name}", reply) == {name: f"{start}{reply}\n"}


TYPED = {"m.py": "def half(n: int) -> float:\n    return n\n"}


def test_type_hints_stay_unless_they_are_to_go(run):
    bare, typed = "def half(n):\n    return n / 2", "def half(n: int) -> float:\n    return n / 2"
    assert run(TYPED, "halve half()", "edit half", bare, "change", typed) == {"m.py": f"{typed}\n"}
    assert run(TYPED, "untype half()", "edit half", bare, "delete") == {"m.py": f"{bare}\n"}


def test_a_variable_that_nothing_reads_goes_back(run):
    right = "def half(n: int) -> float:\n    return n / 2"
    idle = right.replace("    return", '    docstring = "Halves."\n    return')
    assert run(TYPED, "halve half()", "edit half", idle, right) == {"m.py": f"{right}\n"}
    assert "docstring is never used" in run.asked(2)
