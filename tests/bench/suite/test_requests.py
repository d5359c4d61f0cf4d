import re
from collections import Counter
from typing import get_args

import pytest

from suture.bench.suite import packages
from suture.bench.suite.requests import HALVES, Kind, Style, load, parse
from suture.errors import SutureError

TASK = '[[task]]\nid = "a"\nkind = "bug"\npackage = "a==1"\nfile = "a.py"\nrequest = "fix"\n'
ONE = "version = 1\n" + TASK


def test_the_file_is_given_to_the_editor_unless_the_request_names_none():
    assert parse(ONE, "x")[0].paths == ("a.py",)
    assert parse(ONE + 'styles = ["no-file"]', "x")[0].paths == ()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (ONE.replace("= 1", "= 2"), "version 2"),
        (ONE + TASK, "2 requests called a"),
        (ONE + "may_chnage = []", "may_chnage"),
        (ONE.replace("bug", "wish"), "wish"),
        ("[[task", "not a list of requests"),
    ],
)
def test_a_faulty_list_of_requests_is_refused_with_the_cause(text, message):
    with pytest.raises(SutureError, match=message):
        parse(text, "x")


def test_an_unknown_half_is_refused_with_the_choices():
    with pytest.raises(SutureError, match="tune, report, languages"):
        load("test")


def test_the_halves_have_every_kind_and_style_in_the_same_numbers():
    tune, report = (
        Counter(tag for request in load(half) for tag in (request.kind, *request.styles))
        for half in ("tune", "report")
    )
    assert tune == report
    assert tune.keys() == {*get_args(Kind), *get_args(Style)}


def test_the_halves_share_no_package():
    tune, report = ({r.package.split("==")[0] for r in load(half)} for half in ("tune", "report"))
    assert min(len(tune), len(report)) >= 5
    assert not tune & report


def test_the_halves_of_pull_requests_have_the_same_kinds_on_other_packages():
    tune, report = load("pr-tune"), load("pr-report")
    assert Counter(r.kind for r in tune) == Counter(r.kind for r in report)
    assert not {r.package for r in tune} & {r.package for r in report}


def test_a_request_starts_where_the_one_that_it_follows_ended():
    step = 'reference = [{ op = "delete", name = "f" }]\n'
    second = TASK.replace('"a"', '"b"').replace("a.py", "b.py") + 'follows = "a"\n'
    assert [it.name for it in parse(ONE + step + second, "x")[1].setup] == ["a.py::f"]


def test_javascript_and_c_each_have_six_requests_that_are_run():
    suffixes = Counter(r.file.rpartition(".")[2] for r in load("languages") if r.check)
    assert min(suffixes["js"], suffixes["c"]) >= 6


def test_every_request_is_pinned_complete_and_true_to_its_styles():
    requests = [request for half in HALVES for request in load(half)]
    assert len({request.id for request in requests}) == len(requests)
    for request in requests:
        packages.location(request.package)
        parts = {
            bool(request.check),
            bool(request.reference),
            bool(request.may_change or request.may_add),
        }
        names = {name.rpartition(".")[2] for name in request.may_change}
        # The message names only the id, to keep the reporting half out of test logs.
        if parts != {request.kind != "decline"}:
            pytest.fail(f"{request.id} is incomplete", pytrace=False)
        unquoted = re.findall(r"\w+", re.sub(r'".*?"', "", request.text))
        if "no-function" in request.styles and names.intersection(unquoted):
            pytest.fail(f"{request.id} names its function", pytrace=False)
