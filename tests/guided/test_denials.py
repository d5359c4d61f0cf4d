from itertools import product

import pytest
from support.plans import FirstChoice, planned, steps_for

from suture.errors import Refused

DENIALS = ["don't", "Do not", "never", "no need to", "rather than", "please don't ever"]
JOBS = [
    "delete old_report",
    "remove the function old_report",
    "rename old_report to new_report",
    "move old_report above late_fee",
    "add a docstring to old_report",
    "add type hints to old_report",
]


@pytest.mark.parametrize(("denial", "job"), list(product(DENIALS, JOBS)))
def test_a_job_that_is_ruled_out_is_never_planned(project, denial, job):
    request = f"{denial} {job}, just make it print to stdout"
    assert planned(project, request) == "change old_report"


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("don't delete shorten or late_fee, only remove old_report", "delete old_report"),
        ("remove old_report. Don't remove shorten.", "delete old_report"),
        ("don't rename shorten, rename late_fee to fine", "rename late_fee"),
        ("don't rename shorten to cut, rename it to clip", "rename shorten"),
        ("don't move shorten, move old_report above late_fee", "move old_report"),
        ("old_report is unused but don't delete it, add a docstring", "document old_report"),
        ("document shorten but don't add type hints", "document shorten"),
        ("make shorten strip the title, without touching the docstring", "change shorten"),
        ("make shorten strip the title and keep the type hints", "change shorten"),
        ("make shorten strip the title, no docstring changes", "change shorten"),
        ("late_fee should round to cents, as documented", "change late_fee"),
        ("don't add a new function, make shorten take a suffix argument", "change shorten"),
        ("late_fee must never reject a float", "change late_fee"),
        ("in shorten, don't remove the last word", "change shorten"),
        ("I don't need old_report anymore", "delete old_report"),
        ("shorten is not documented", "document shorten"),
        ("keep the docstring of late_fee to one line", "document late_fee"),
    ],
)
def test_the_rest_of_a_request_still_counts(project, request_text, expected):
    assert planned(project, request_text) == expected


def test_a_group_leaves_out_its_exceptions(project):
    request = "document all methods of Shelf except __init__"
    assert planned(project, request) == "document Shelf.describe"


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("remove late_fee rounding", "change late_fee"),
        ("delete late_fee second parameter", "change late_fee"),
        ("drop old_report() stderr output", "change old_report"),
        ("drop late_fee usage in old_report", "change old_report"),
        ("delete old_report (unused)", "delete old_report"),
        ("delete old_report since nothing calls it", "delete old_report"),
        ("remove the old_report helper function", "delete old_report"),
    ],
)
def test_a_symbol_is_deleted_only_if_it_is_the_whole_object(project, request_text, expected):
    assert planned(project, request_text) == expected


@pytest.mark.parametrize(
    ("request_text", "says"),
    [
        ("delete everything except old_report", "what to delete|what to change"),
        ("delete the function after old_report", "what to delete"),
        ("remove the function that calls late_fee", "what to delete"),
        ("remove old_report or late_fee", "what to delete"),
        ("should I delete old_report?", "answers only"),
        ("is it safe to remove old_report", "answers only"),
        ("don't delete old_report", "only what not to do"),
        ("revert old_report", "suture undo"),
        ("copy old_report to summary", "what the new name is"),
        ("swap old_report and late_fee", "doesn't swap"),
        ("document all functions except the short ones", "which functions to leave out"),
    ],
)
def test_these_are_declined_even_if_the_model_would_go_ahead(project, request_text, says):
    with pytest.raises(Refused, match=says):
        steps_for(project, request_text, FirstChoice())
