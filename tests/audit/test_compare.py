import numpy as np
import pytest
from support.agent_logs import Claude, audit, pick, save

from suture.audit import intervals
from suture.confidence import student
from suture.errors import SutureError

DAY = 86_400


def conversations(folder, errors, time=0):
    for number, failing in enumerate(errors):
        calls = [Claude.shell("make", error=call < failing, time=time) for call in range(20)]
        save(folder / f"{number}.jsonl", *calls)
    return folder


def measure(found, name="tool_error_rate"):
    return next(entry for entry in found["comparison"]["measures"] if entry["name"] == name)


def test_two_folders_and_two_periods_show_the_same_fall(tmp_path):
    old = conversations(tmp_path / "old", [10, 9, 11, 10])
    new = conversations(tmp_path / "new", [2, 1, 3, 2], time=9 * DAY)
    found = audit(new, before=[old])
    assert (found["tool_calls"], found["comparison"]["unit"]) == (80, "conversation")
    assert (measure(found)["change"]["value"], measure(found)["verdict"]) == (-0.4, "down")
    assert measure(found, "edit_failure_rate")["verdict"] == "unknown"
    assert measure(found, "calls_per_turn")["verdict"] == "no change shown"
    assert measure(audit(tmp_path, split="2026-03-15")) == measure(found)


def test_one_bad_conversation_is_no_evidence_of_a_change(tmp_path):
    old, new = conversations(tmp_path / "a", [20, 0, 0, 0]), conversations(tmp_path / "b", [1] * 4)
    assert measure(audit(new, before=[old]))["verdict"] == "no change shown"


def test_single_files_are_compared_by_turn_and_the_report_says_so(tmp_path):
    old, new = conversations(tmp_path / "a", [18]), conversations(tmp_path / "b", [0])
    found = audit(new, before=[old])
    assert (found["comparison"]["unit"], measure(found)["verdict"]) == ("turn", "down")


def test_a_folder_does_not_differ_from_itself(tmp_path):
    folder = conversations(tmp_path, [1, 2, 3])
    assert pick(measure(audit(folder, before=[folder]))["change"], "value") == (0,)


def test_an_empty_side_is_refused(tmp_path):
    with pytest.raises(SutureError, match=r"nothing to compare on one side \(before 2020"):
        audit(conversations(tmp_path, [1]), split="2020-01-01")


def test_no_failures_in_twenty_gives_wilsons_interval():
    found = intervals.ratio(np.zeros(20), np.ones(20), trials=True)
    assert found.interval == pytest.approx((0, 0.1611), abs=1e-4)


@pytest.mark.parametrize(("degrees", "value"), [(1, 12.706), (5, 2.571), (10, 2.228), (60, 2.0)])
def test_students_t_matches_the_tables(degrees, value):
    assert student(degrees) == pytest.approx(value, abs=0.005)


def test_the_interval_of_a_change_covers_the_truth_when_conversations_differ():
    random = np.random.default_rng(0)

    def side():
        sizes = random.integers(10, 200, 12)
        return intervals.ratio(random.binomial(sizes, random.beta(2, 18, 12)), sizes, trials=True)

    changes = [intervals.difference(side(), side()).interval for _ in range(1000)]
    assert 0.93 <= np.mean([low <= 0 <= high for low, high in changes]) <= 0.99
