import pytest
from support.plans import FirstChoice, planned, steps_for


@pytest.mark.parametrize(
    "request_text",
    [
        "delete old_report no longer needed",
        "remove old_report isn't used",
        "remove the old_report wrapper",
        "remove the deprecated old_report stub for good",
        "delete old_report at the bottom of the file",
        "remove old_report while keeping shorten",
        "delete old_report cause nobody calls it",
    ],
)
def test_words_about_the_whole_function_leave_it_a_deletion(project, request_text):
    assert planned(project, request_text) == "delete old_report"


@pytest.mark.parametrize("request_text", ["remove describe on Shelf", "drop describe of Shelf"])
def test_a_method_may_be_named_by_its_class(project, request_text):
    assert planned(project, request_text) == "delete Shelf.describe"


@pytest.mark.parametrize(
    "part",
    [
        "on Sundays",
        "for members",
        "daily cap",
        "unused parameter",
        "helper call",
        "code fences",
        "dead code",
        "is None check",
        "anomaly",
    ],
)
def test_words_about_a_part_of_it_make_a_change(project, part):
    assert planned(project, f"remove late_fee {part}") == "change late_fee"


def test_a_closing_verb_is_no_second_job(project):
    (step,) = steps_for(project, "old_report is unused. delete", FirstChoice())
    assert step.describe() == "delete old_report"
