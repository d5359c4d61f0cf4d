import pytest
from support.plans import FirstChoice, planned, steps_for
from support.projects import make

from suture.errors import Refused
from suture.guided.pipeline import propose
from suture.models.scripted import ScriptedModel


@pytest.mark.parametrize(
    ("request_text", "says"),
    [
        ("rename shorten to clip and keep the old name as an alias", "keep the old name"),
        ("rename shorten to clip with a deprecation warning on the old one", "new name"),
        ("rename shorten to clip_to with a deprecation warning", "left undone"),
        ("rename shorten to clip, returning None for no title", "returning None"),
        ("rename shorten to clip only in old_report", "changes every use"),
        ("rename shorten to snake_case", "what the new name is"),
        ("rename shorten to match the others", "what the new name is"),
        ("rename shorten to something better", "what the new name is"),
        ("rename shorten to clip or cut", "what the new name is"),
        ("rename shorten and late_fee to clip and fine", "each name its new one"),
        ("move shorten to text.py and make it strip the title", "make it strip"),
        ("move shorten to text.py and rename it to clip", "one after the other"),
        ("move everything after shorten to text.py", "what to move"),
        ("put shorten into old_report", "doesn't merge"),
        ("remove shorten and replace it with a one-liner", "replace it"),
        ("remove shorten and use textwrap instead", "use textwrap"),
        ("remove old_report from the docs", "all of old_report"),
        ("remove late_fee if days is None", "all of late_fee"),
        ("remove late_fee when days is None", "all of late_fee"),
        ("remove late_fee if items is empty", "all of late_fee"),
        ("remove late_fee when days is None, late_fee fails on it", "all of late_fee"),
        ("remove the late_fee code if days is None", "all of late_fee"),
        ("remove describe on Shelf when label is empty", "all of describe"),
        ("drop shorten unless width is given", "all of shorten"),
    ],
)
def test_a_job_that_would_be_half_done_is_declined(project, request_text, says):
    with pytest.raises(Refused, match=says):
        steps_for(project, request_text, FirstChoice())


@pytest.mark.parametrize(
    ("request_text", "expected"),
    [
        ("rename shorten to clip and change all its callers", "rename shorten"),
        ("rename shorten to clip, no alias needed", "rename shorten"),
        ("rename shorten to wrapper", "rename shorten"),
        ("rename shorten to clip and make sure nothing breaks", "rename shorten"),
        ("shorten takes a title and returns less, so rename it to clip", "rename shorten"),
        ("in shorten, rename width to limit and keep the rest", "rename shorten"),
        ("make shorten strip the title and rename it to clip", "change shorten, rename shorten"),
        ("old_report is unused and untested, remove it", "delete old_report"),
        ("remove old_report and take it out of __all__", "delete old_report"),
        ("remove old_report if it is unused", "delete old_report"),
        ("remove old_report if nothing calls it", "delete old_report"),
        ("delete old_report and make shorten strip the title", "delete old_report, change shorten"),
        ("move late_fee to fees.py and delete shorten", "move late_fee, delete shorten"),
        ("take shorten and move it to text.py", "move shorten"),
        ("please grab the function late_fee and put it after old_report", "move late_fee"),
        ("in old_report, drop shorten when the title is short", "change old_report"),
        ("remove old_report from __all__", "change __all__"),
        ("add a TODO to remove old_report", "change old_report"),
        ("in old_report move shorten before late_fee", "change old_report"),
    ],
)
def test_reasons_and_further_jobs_are_told_from_lost_wishes(project, request_text, expected):
    assert planned(project, request_text) == expected


@pytest.mark.parametrize(
    ("place", "expected"),
    [
        ("after last", {"a.py": ["middle", "last", "one", "two"]}),
        ("above last", {"a.py": ["middle", "one", "two", "last"]}),
        ("to b.py", {"a.py": ["middle", "last"], "b.py": ["one", "two"]}),
    ],
)
def test_a_list_is_moved_whole_and_in_order(tmp_path, place, expected):
    source = "\n\n".join(f"def {name}():\n    pass\n" for name in ("one", "two", "middle", "last"))
    project = make(tmp_path, {"a.py": source})
    request = f"move one() and two() {place}"
    project.commit(propose(project, ScriptedModel([]), request, ["a.py"]).change, request)
    for name, functions in expected.items():
        assert [symbol.name for symbol in project.draft().symbols(name)] == functions
