"""What code does with the steps that a scripted model names."""

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.projects import make

from suture.errors import Refused
from suture.guided import find
from suture.guided.asking import Asker, Progress
from suture.guided.pipeline import planned
from suture.models.base import Reply
from suture.models.scripted import ScriptedModel


class Agreeing(Progress):
    def __init__(self):
        self.asked = []

    def confirm(self, question):
        self.asked.append(question)
        return True


def steps(project, request, *replies, user=None, paths=(), at=None):
    steps.model = ScriptedModel(replies)
    plan = planned(project, project.draft(), Asker(steps.model, user), request, paths, at)
    assert not steps.model.replies
    return "; ".join(step.describe() for step in plan.steps)


def shown():
    return steps.model.prompts[0].messages[-1].content


@pytest.mark.parametrize(
    ("command", "expected"),
    [
        ("Rename `shorten` to clip.", "rename shorten to clip"),
        ("rename shorten.width to limit", "rename shorten.width to limit"),
        ("delete Reader#describe", "delete Reader.describe"),
        ("move late_fee() to fees.py", "move late_fee to fees.py"),
        ("import Fraction", "from fractions import Fraction"),
        ("import os.path", "import os.path"),
        ("where is late_fee?", "find late_fee"),
    ],
)
def test_an_exact_command_needs_no_model(project, command, expected):
    assert steps(project, command) == expected


@pytest.mark.parametrize(
    ("request_text", "replies", "says"),
    [
        ("deleting old_report would be a mistake", ["nothing"], "doesn't seem to ask"),
        ("deleting old_report would be a mistake", ["delete old_report", "keep"], "isn't certain"),
        (
            "get rid of the overdue thing",
            ["delete old_report", "delete"],
            "doesn't name old_report",
        ),
        ("remove add from Reader", ["delete Shelf.add", "delete"], "Reader has nothing named add"),
        ("remove add from Reader", ["delete Reader.add"], "Reader has nothing named add"),
        ("remove add from Reader", ["delete Reader", "change"], "isn't certain"),
        (
            "rename shorten to avoid confusion",
            ["rename shorten to avoid", "rename", "word"],
            "what the new name",
        ),
        (
            "give shorten a better name",
            ["rename shorten to cut_title", "rename"],
            "what the new name",
        ),
        (
            "late_fees should round",
            ["edit late_fees"],
            "No definition named late_fees was found in library.py. Nearest: late_fee",
        ),
        ("in library.py, mend add_up", ["edit add_up in library.py"], "No definition named add_up"),
        ("describe() should shout", ["edit describe"], "can mean Shelf.describe"),
        ("describe() should shout", ["edit Shelf.describe"], "can mean Shelf.describe"),
        ("add a function shorten", ["add function shorten"], "already exists"),
        ("add size() to Book_case", ["add method Book_case.size", "word"], "named Book_case"),
        ("add a method size to Bookcase", ["add method Bookcase.size", "word"], "named Bookcase"),
        ("delete new_report", [], "named new_report"),
    ],
)
def test_a_step_that_the_request_does_not_bear_out_is_declined(
    project, request_text, replies, says
):
    with pytest.raises(Refused, match=says):
        steps(project, request_text, *replies)


def test_a_doubt_is_put_to_a_user_who_is_there(project):
    user = Agreeing()
    assert (
        steps(project, "late_fees should round", "edit late_fees", user=user) == "change late_fee"
    )
    assert user.asked == [
        "No definition named late_fees was found in library.py. Did you mean late_fee?"
    ]


def test_a_deletion_that_the_second_reading_takes_for_a_change_is_one(project):
    assert steps(project, "remove late_fee cap", "delete late_fee", "change") == "change late_fee"


def test_a_line_that_is_no_step_is_asked_for_again_as_a_choice(project):
    assert (
        steps(project, "late_fee: round", "ponder late_fee", "edit late_fee") == "change late_fee"
    )
    offered = {choice.split()[0] for choice in steps.model.prompts[1].choices}
    assert offered >= {"edit", "explain", "append", "delete", "move", "nothing"}


@pytest.mark.parametrize(
    ("word", "reading", "expected"),
    [("except", "keep", ""), ("including", "change", "document Shelf.__init__; ")],
)
def test_the_model_says_whether_a_pattern_spares_what_is_named(project, word, reading, expected):
    planned = steps(project, f"document all of Shelf, {word} __init__", "document Shelf.*", reading)
    assert planned == f"{expected}document Shelf.describe"


@pytest.mark.parametrize("label", ["Box.size#1", "Box.size#2"])
def test_the_model_chooses_between_a_getter_and_its_setter(tmp_path, label):
    source = """
        class Box:
            @property
            def size(self): return 1
            @size.setter
            def size(self, value): pass
    """
    project = make(tmp_path, {"m.py": source})
    assert steps(project, "in `size`, round", f"edit {label}") == f"change {label}"
    assert "Box.size#2(value): setter" in shown()


def test_a_special_method_that_is_only_asked_about_is_not_added(project):
    with pytest.raises(Refused, match="No definition named"):
        steps(project, "where is Shelf.__len__")


def test_a_special_method_that_a_class_lacks_is_added(project):
    assert steps(project, "len() of a Shelf", "edit Shelf.__len__") == "add Shelf.__len__"


def test_names_are_found_in_a_language_without_spaces(project):
    steps(project, "让late_fee返回整数", "edit late_fee")
    assert "function late_fee(days, rate)" in shown()


def test_a_traceback_gives_its_innermost_function(project):
    frames = "".join(f'  File "/x/library.py", line 1, in {n}\n' for n in ("shorten", "first"))
    steps(project, f"{frames}IndexError: list index out of range", "edit first")
    assert shown().startswith("function first(items)")


def test_a_place_that_is_not_named_must_be_the_first_that_the_search_finds(tmp_path):
    filler = "".join(f"def other_{n}(x):\n    return x\n" for n in range(40))
    project = make(tmp_path, {"m.py": f"{filler}def hail():\n    print('Good morning all')\n"})
    request = "'Good morning all' needs a full stop"
    assert steps(project, request, "edit hail") == "change hail"
    with pytest.raises(Refused, match="isn't clear which code"):
        steps(project, request, "edit other_3")


def test_a_weak_match_is_enough_for_a_constant_and_not_for_a_function(tmp_path):
    files = {"a.py": "TIMEOUT_SECONDS = 30\n", "b.py": 'def read(x):\n    """A number."""\n'}
    project = make(tmp_path, files)
    assert steps(project, "halve the timeout", "edit TIMEOUT_SECONDS") == "change TIMEOUT_SECONDS"
    with pytest.raises(Refused, match="isn't clear which code"):
        steps(project, "the export should have page numbers", "edit read")


def test_the_name_of_a_file_is_not_searched_for_in_the_code(tmp_path):
    code = "class Oops(Exception): pass\nclass Box:\n    def __init__(self): pass\n"
    project = make(tmp_path, {"p/__init__.py": "X = 1\n", "p/m.py": code})
    steps(project, "export Oops from __init__.py", "export Oops from __init__.py")
    assert "Box" not in shown()


def test_a_selection_is_the_place_whatever_the_model_names(project):
    at = find.at(project.draft(), project.root / "library.py", 34, 34)
    assert steps(project, "unlike late_fee, copy it", "edit late_fee", at=at) == "change first"


def test_a_private_file_reaches_the_model_only_by_its_path(tmp_path):
    project = make(tmp_path, {".env": "KEY=secret\nDEBUG=0\n", "m.py": "X = 1\n"})
    with pytest.raises(Refused, match="credentials"):
        steps(project, "set DEBUG to 1 in .env")
    assert steps(project, "set DEBUG to 1", "edit .env", paths=[".env"]) == "change .env"


WORDS = """edit guard add delete rename move to after test create append document annotate
    callers find explain nothing function method class late_fee Shelf Shelf.add Shelf.* describe
    new_name x.py library.py imports ../x.py * ; " ( ) ` . # é""".split()
lines = st.lists(st.sampled_from(WORDS), max_size=6).map(" ".join)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(lines.filter(str.strip), lines)
def test_any_request_and_reply_give_a_plan_in_the_project_or_a_refusal(
    project, request_text, reply
):
    class Saying:
        def ask(self, prompt, on_text=None):
            return Reply(prompt.choices[0] if prompt.choices else reply)

    try:
        plan = planned(project, project.draft(), Asker(Saying()), request_text)
    except Refused as refusal:
        assert str(refusal)
    else:
        assert plan.steps and all(s.place.path.is_relative_to(project.root) for s in plan.steps)


@pytest.mark.parametrize(
    ("second", "step"),
    [("types", "annotate"), ("code", "change"), ("docs", "change"), ("answer", "explain")],
)
def test_a_plan_of_only_type_hints_needs_a_second_reading_to_agree(project, second, step):
    assert steps(project, "see to shorten", "annotate shorten", second) == f"{step} shorten"


@pytest.mark.parametrize("line", ["edit shorten", "guard shorten", "test shorten"])
@pytest.mark.parametrize("mark", "?\uff1f")
def test_a_question_that_was_planned_as_an_edit_is_read_again(project, line, mark):
    assert steps(project, f"does shorten cut words{mark}", line, "answer") == "explain shorten"
    assert "explain" not in steps(project, f"could shorten cut words{mark}", line, "code")


def test_a_file_that_is_asked_about_is_not_created(project):
    with pytest.raises(Refused, match=r"fees\.py does not exist"):
        steps(project, "explain fees.py", "explain fees.py")


def test_the_second_reading_sees_the_earlier_request_and_the_hint(project):
    with project.editing("put types on first") as draft:
        draft.write("library.py", draft.text("library.py") + "X = 1\n")
    model = ScriptedModel(["back", "annotate shorten", "types"])
    planned(project, project.draft(), Asker(model), "shorten too", hint="use str")
    assert model.prompts[-1].messages[-1].content == "put types on first\nshorten too\nuse str"


def test_a_further_step_is_dropped_if_the_second_reading_keeps_its_symbol(project):
    request, plan = "late_fee should round as shorten() does", "edit late_fee; edit shorten"
    assert steps(project, request, plan, "keep") == "change late_fee"


def test_a_word_beside_a_sure_name_or_in_a_quoted_phrase_is_not_listed(project):
    steps(project, 'late_fee should add 1 and print "first day"', "edit late_fee")
    assert shown().startswith("function late_fee(days, rate)\nRequest")


def test_a_position_on_a_line_of_its_own_belongs_to_the_new_definition(project):
    plan = "add function last; add after first"
    assert steps(project, "add last() after first()", plan) == "add last after first"


@pytest.mark.parametrize(
    ("request_text", "replies", "expected"),
    [
        ("give Shelf a __len__", ["add __len__ to Shelf"], "add Shelf.__len__"),
        (
            "write count(self) below Shelf.add",
            ["add function count after Shelf.add"],
            "add Shelf.count after Shelf.add",
        ),
        ("Shelf: count(self)", ["add function count after Shelf"], "add Shelf.count"),
        (
            "first() takes a skip",
            ["document first; add skip to first", "change"],
            "document first; change first",
        ),
        ("Shelf needs a kind", ["add class attribute Shelf.kind"], "change Shelf"),
        ("a Shelf's label is upper case", ["add property Shelf.label"], "change Shelf"),
        ("drop the os import", ["delete import os"], "change library.py:3-4"),
        ("first() takes a `skip`", ["add parameter skip"], "change first"),
        ("library.py needs last_of()", ["add last_of to library.py"], "add last_of"),
        (
            "rename shorten to clip_at, with docs",
            ["rename shorten to clip_at; document clip_at", "rename"],
            "rename shorten to clip_at; document shorten",
        ),
        ("Shelf needs peek()", ["add method Shelf.peek; edit Shelf.peek"], "add Shelf.peek"),
        ("make a new `Loan`", ["add Loan"], "add Loan"),
        ("last_of() below first", ["add last_of after 'first' in it"], "add last_of after first"),
        ("make a new `Loan`", ["create Loan", "code"], "add Loan"),
        ("we need a justfile", ["create justfile", "file"], "create justfile"),
        ("we need a Makefile", ["contents", "create Makefile", "file"], "create Makefile"),
        (
            "shorten() at words",
            ["rename shorten to shorten and cut it", "edit shorten"],
            "change shorten",
        ),
        (
            "rename shorten to clip_at, with an end",
            ["rename shorten to clip_at; add parameter end", "rename"],
            "rename shorten to clip_at; change shorten",
        ),
        (
            "late_fee's cap goes in cap_of()",
            ["add function cap_of; move cap from late_fee to cap_of", "change"],
            "add cap_of; change late_fee",
        ),
    ],
)
def test_a_loosely_worded_line_is_the_step_that_it_can_mean(
    project, request_text, replies, expected
):
    assert steps(project, request_text, *replies) == expected


def test_a_further_step_on_a_constructor_that_nothing_points_to_is_dropped(tmp_path):
    code = "class Till:\n    def __init__(self): pass\ndef pay(x):\n    return x\n"
    project = make(tmp_path, {"a.py": code, "b.py": "X = 1\n"})
    assert steps(project, "pay() is off", "edit pay; edit Till.__init__") == "change pay"
