import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from support.plans import FirstChoice, planned, steps_for
from support.projects import make

from suture.errors import Refused
from suture.models.scripted import ScriptedModel


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("late_fee should raise ValueError for negative days", "guard late_fee"),
        ("shorten raises TypeError on None; return '' instead", "guard shorten"),
        ("Shorten should use a real ellipsis", "change shorten"),
        ("make shorten use first", "change shorten"),
        ("shorten should keep the first word", "change shorten"),
        ("describe in Shelf should end with a full stop", "change Shelf.describe"),
        ("Reader.describe: say 'a member'", "change Reader.describe"),
        ("`Shelf.add()` should return self", "change Shelf.add"),
        ("late_fee and shorten should accept None", "change late_fee, change shorten"),
        ("add a grace_days argument to late_fee", "change late_fee"),
        ("add max_fee to late_fee", "change late_fee"),
        ("remove the cap from late_fee", "change late_fee"),
        ("shorten should remove trailing spaces", "change shorten"),
        ("raise MAX_LOANS to 5", "change MAX_LOANS"),
        ("the message 'Nothing is overdue' needs a full stop", "change old_report"),
        ("remove `first` from `shorten`", "change shorten"),
        ("shorten should accept an empty document", "change shorten"),
        ("shorten should return the name of the book as text", "change shorten"),
        ("shorten should put late_fee before first", "change shorten"),
        ("Shelf.add should be called twice at most", "change Shelf.add"),
        ("shorten should be called cut_title", "rename shorten"),
        ("please document shorten", "document shorten"),
        ("delete old_report", "delete old_report"),
        ("remvoe the unused function old_report", "delete old_report"),
        ("nobody uses old_report, get rid of it", "delete old_report"),
        ("add a docstirng to shorten", "document shorten"),
        ("add type hints to shorten", "annotate shorten"),
        ("write a function is_late(days) after late_fee", "add is_late"),
        ("add an is_empty property to Shelf", "add is_empty"),
        ("add __len__ to Shelf", "add __len__"),
        ("rename shorten to abbreviate", "rename shorten"),
        ("move shorten above late_fee", "move shorten"),
        ("import json", "import import json"),
        ("where is late_fee?", "find late_fee"),
        ("delete old_report and add type hints to shorten", "delete old_report, annotate shorten"),
        ("make shorten strip the title and document it", "change shorten, document shorten"),
        ("the fee for a late book is capped too low, make it 30", "change late_fee"),
        ("I see 'A: 1 books', it should be 'A: 1 book'", "change Shelf.describe"),
        ("swap the parameters of shorten", "change shorten"),
        ("the result of first should be a copy", "change first"),
        ("use 0.5 as the default rate", "change late_fee"),
        ("write a helper that counts the loans, call it count_loans", "add count_loans"),
        ("create unshorten, which strips the dots", "add unshorten"),
        ("two Readers with one card should be equal", "add __eq__"),
        ("support multiplying a Shelf by a number", "add __mul__"),
        ("add type hints to all the methods of Reader", "annotate Reader.describe"),
        ("document the public methods of Shelf", "document Shelf.describe"),
        (
            "add docstrings to all public functions that lack one",
            "document shorten, document old_report, document first, document Shelf.describe, "
            "document Reader.describe",
        ),
        ("split the title into words in the shorten function", "change shorten"),
        ("delete the first function and the shorten function", "delete first, delete shorten"),
        ("import Fraction", "import from fractions import Fraction"),
        ("import os.path", "import import os.path"),
        ("import math.floor", "import from math import floor"),
        ("make shorten private", "rename shorten"),
        ("make Shelf a context manager", "add __enter__, add __exit__"),
        ("make Shelf iterable", "add __iter__"),
        ("Shelf should take an optional room", "change Shelf.__init__"),
        ("Shelf should refuse an empty label", "guard Shelf.__init__"),
        ("Shelf.__repr__ is missing", "add __repr__"),
        ("Shelf needs a way to remove a book: take_book", "add take_book"),
        ("late_fee is capped at 20; raise that to 30", "change late_fee"),
        ("late_fee seems to reject floats. Let it round them", "change late_fee"),
        ("return a copy from first", "change first"),
        ("make shorten strip its input, same for late_fee", "change shorten, change late_fee"),
        ("shorten should log and old_report too", "change shorten, change old_report"),
        ("make first call late_fee and old_report too", "change first"),
        ("neither shorten nor late_fee should print", "change shorten, change late_fee"),
        ("rename shorten to cut and late_fee to fine", "rename shorten, rename late_fee"),
        ("remove old_report, rename late_fee to fine", "delete old_report, rename late_fee"),
        ("add a docstring and type hints to shorten", "document shorten, annotate shorten"),
        ("late_fee rounds, but old_report should print 0", "change old_report"),
        ("like late_fee, old_report should round", "change old_report"),
        ("late_fee() should be called by old_report", "change old_report"),
        ("Don't change late_fee; make old_report print 0", "change old_report"),
        ("Shelf: add __len__ and __init_subclass__", "add __len__, add __init_subclass__"),
        ("add a room attribute to Shelf, None at first", "change Shelf.__init__"),
        ("shorten should throw away the spaces", "change shorten"),
        ("library.py:25 use two dots", "change shorten"),
        ("late_fee crashes on line 25, round it", "change late_fee"),
        ("make late_fee round the fee, and shorten too", "change late_fee"),
        ("make late_fee call print() and old_report() too", "change late_fee"),
        ("add a class Readers that holds many", "add Readers"),
        ("set the max loans to 5", "change MAX_LOANS"),
        ("add docstrings to shorten and to first", "document shorten, document first"),
        (
            "describe in Shelf and Reader: end with a dot",
            "change Shelf.describe, change Reader.describe",
        ),
        ("shorten has no docstring. Write one.", "document shorten"),
        ("shorten needs types (str and int in, str out)", "annotate shorten"),
        ("add return types to late_*", "annotate late_fee"),
        ("I'd like late_fee to round down", "change late_fee"),
        ("I want to write late_fee(3, cap=5) and get at most 5", "change late_fee"),
        ("shorten: add dots=True", "change shorten"),
        ("first([]) crashes, it should give None", "guard first"),
        ("myshelf.add(None) should be ignored", "change Shelf.add"),
        ("Shelf('') is accepted. An empty label should be a ValueError", "guard Shelf.__init__"),
        ("add late_fee to the output of old_report", "change old_report"),
        ("Shelf should support len()", "add __len__"),
        ("`book in shelf` should work for a Shelf", "add __contains__"),
        ("TypeError: unhashable type: 'Reader'. Make it hashable", "add __hash__"),
        ("Add __init__ to Reader", "add __init__"),
        ("Reader needs an add() that borrows a book", "add add"),
        ("Shelf is missing a newest() that gives the last book", "add newest"),
        ("we have first but no last. Write one.", "add last"),
        ("Shelf needs a full property, whether it holds ten books", "add full"),
        ("old_report was a mistake, take it out", "delete old_report"),
        ("old_report is a poor name, overdue_report would be better", "rename old_report"),
        ("s/old_report/overdue_report/", "rename old_report"),
        ("rename old_report to overdue and update the callers", "rename old_report"),
        (
            'File "library.py", line 9, in shorten\n    return first(title)\nIndexError: add it',
            "change shorten",
        ),
    ],
)
def test_code_plans_a_clear_request_with_no_model(project, request_text, expected):
    assert planned(project, request_text) == expected


@pytest.mark.parametrize(
    ("request_text", "reply", "expected"),
    [
        ("old_report is dead code", "delete", "delete old_report"),
        ("Shelf should support merging", "add", "add a method"),
        ("show the lines of late_fee", "find", "find late_fee"),
        ("a title wider than the width should end in a tilde", "shorten", "change shorten"),
    ],
)
def test_the_model_settles_what_code_cannot(project, request_text, reply, expected):
    assert planned(project, request_text, reply) == expected


@pytest.mark.parametrize(
    ("request_text", "says"),
    [
        ("late_fees should round to cents", "nothing named late_fees. Nearest: late_fee"),
        ("Make renew return the new date", "nothing named renew"),
        ("Shelf.take should return None when empty", "nothing named Shelf.take"),
        ("make early_fee use late_fee", "nothing named early_fee"),
        ("late_fee and early_fee should round", "nothing named early_fee"),
        ("delete new_report", "nothing named new_report"),
        ("add a function is_late after early_fee", "nothing named early_fee"),
        ("add a method size to Bookcase", "nothing named Bookcase"),
        ("add a function shorten that cuts titles", "already exists"),
        ("describe() should use capitals", r"can mean Shelf.describe \(library.py:\d+\), Reader"),
        ("sort the imports", "Nothing in the code matches"),
        ("the Redis cache should expire sooner", "nothing named Redis"),
        ("add tests for shorten", "only to a test file"),
        ("inline first", "doesn't split, merge, extract or inline"),
        ("extract the cap in late_fee into a helper", "doesn't split"),
        ("replace every use of MAX_LOANS with 3", "every use of MAX_LOANS"),
        ("add docstrings to all the methods of Bookcase", "Nothing in the code|nothing named"),
        ("import Sprocket", "where Sprocket is from"),
        ("make shorten public", "already public"),
        ("move late_fee to the top", "Say where late_fee goes"),
        ("who calls late_fee?", "only where something is defined"),
        ("improve shorten", "doesn't say what should be different"),
    ],
)
def test_a_missing_or_unclear_target_is_declined_and_never_swapped(project, request_text, says):
    with pytest.raises(Refused, match=says):
        planned(project, request_text)


@pytest.mark.parametrize("reply", ["none", "old_report"])
def test_the_model_can_veto_the_ranking_but_not_overrule_it(project, reply):
    model = ScriptedModel([reply])
    with pytest.raises(Refused, match=r"isn't clear what to change\. Nearest: shorten"):
        steps_for(project, "a title wider than the width should print a tilde", model)
    assert not model.replies


def test_one_word_in_common_is_not_put_to_the_model(project):
    with pytest.raises(Refused, match="isn't clear what to change"):
        planned(project, "the book covers are blurry")


def test_an_opening_verb_is_not_the_function_of_that_name(tmp_path):
    project = make(tmp_path, {"rows.py": "def delete(row): pass\ndef old_rows(): pass\n"})
    assert planned(project, "delete old_rows") == "delete old_rows"
    assert planned(project, "delete should log the row") == "change delete"


def test_an_operator_means_its_special_method(tmp_path):
    code = "class Size:\n    def __lt__(self, other): pass\n    def __le__(self, other): pass\n"
    project = make(tmp_path, {"size.py": code})
    assert planned(project, "Size(1) <= Size(1) comes out False") == "change Size.__le__"
    assert planned(project, "`a + b` should work for Size") == "add __add__"


def test_a_method_wins_over_its_alias(tmp_path):
    code = "class Codec:\n    def decode(self, text): pass\n\ndecode = _shared.decode\n"
    project = make(tmp_path, {"codec.py": code})
    assert planned(project, "decode should strip the text") == "change Codec.decode"


def test_arithmetic_in_words_adds_an_operator_only_on_request(project):
    model = FirstChoice()
    steps = steps_for(project, "Shelf miscounts its books when multiplying the label", model)
    assert "__mul__" not in steps[0].describe()


def test_a_constant_under_a_condition_is_not_the_place(tmp_path):
    code = "BANNER = 'hi'\n\ndef greet(quiet):\n    print(BANNER)\n"
    project = make(tmp_path, {"hello.py": code})
    (step,) = steps_for(project, "don't print BANNER when quiet", FirstChoice())
    assert step.describe() == "change greet"


def test_the_product_wins_over_its_tests_and_the_request_can_name_the_module(tmp_path):
    same = "def load_rows(): pass\n"
    project = make(tmp_path, {"tests/test_io.py": same, "csvio.py": same, "jsonio.py": same})
    (step,) = steps_for(project, "jsonio.load_rows should return []", ScriptedModel([]))
    assert step.path.name == "jsonio.py"
    with pytest.raises(Refused, match=r"csvio\.py:1\), load_rows \(jsonio\.py:1\)\. Name one"):
        planned(project, "load_rows should return []")


WORDS = """add remove rename move to in from after and the a method function property import
    late_fee Shelf Shelf.add describe new_name should raise docstring where is ' " ( ) ` , . # é
    x.py MAX_LOANS called hints it self.label""".split()


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=300)
@given(st.lists(st.sampled_from(WORDS), min_size=1, max_size=9), st.sampled_from([" ", ""]))
def test_any_request_gives_a_plan_or_a_refusal(project, words, space):
    try:
        assert steps_for(project, space.join(words), FirstChoice())
    except Refused as refusal:
        assert str(refusal)
