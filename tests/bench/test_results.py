import json
from pathlib import Path

import msgspec
import pytest
from support.bench import made_up

from suture.bench.results import Runs
from suture.errors import SutureError

FIRST, SECOND = made_up(task="T2", model="é"), made_up(task="T3")


@pytest.fixture
def runs(tmp_path):
    runs = Runs(tmp_path)
    runs.rewrite([FIRST, SECOND])
    return runs


def test_a_kill_at_any_byte_loses_no_whole_record_and_doubles_none(runs):
    whole = runs.results.read_bytes()
    ends = [index for index, byte in enumerate(whole) if byte == ord("\n")]
    for size in {*range(0, len(whole), 37), *ends, *(n + d for n in ends for d in (-1, 1, 2))}:
        runs.results.write_bytes(whole[:size])
        with runs.writing():
            kept = runs.records()
            assert len(kept) == sum(end <= size for end in ends)
            for record in (FIRST, SECOND):
                if record.key not in kept:
                    runs.add(record)
        assert runs.results.read_bytes() == whole


def test_results_saved_by_an_editor_read_the_same(runs):
    runs.results.write_bytes(
        b"\xef\xbb\xbf" + runs.results.read_bytes().replace(b"\n", b"\r\n\r\n")
    )
    assert list(runs.records().values()) == [FIRST, SECOND]


@pytest.mark.parametrize(
    ("line", "message"),
    [(b"<<<<<<<\n", "line 1, is not a result"), (b'{"format": 3}\n', "Upgrade suture")],
)
def test_a_bad_line_is_named_and_never_dropped(runs, line, message):
    damaged = line + runs.results.read_bytes()
    runs.results.write_bytes(damaged)
    with pytest.raises(SutureError, match=message), runs.writing():
        pass
    assert runs.results.read_bytes() == damaged


def test_a_second_runner_is_turned_away(runs):
    with runs.writing(), pytest.raises(SutureError, match="Another"), runs.writing():
        pass


def test_results_of_format_1_read_whole_whichever_runner_wrote_them(tmp_path):
    """The fixture holds a sweep's record, a torn line and one of the agent's pairs."""
    runs = Runs(tmp_path)
    runs.results.write_bytes(Path(__file__).with_name("format-1.jsonl").read_bytes())
    with runs.writing():
        runs.add(FIRST)
    swept, off, on, added = runs.records().values()
    stored = json.loads(runs.results.read_bytes().splitlines()[0])
    assert msgspec.to_builtins(swept) == stored | {"format": 2}
    assert (off.scenario_id, off.task) == ("21aacf95e5c8d3ee-off-r1", "strutils-defaults")
    assert (on.correct, on.reason, on.seconds) == (False, "the check failed", 95.23)
    assert (on.model_calls, on.tool_errors, on.fired, on.extension) == (8, 3, 5, "batch-nudge")
    assert on.transcript == "transcripts/21aacf95e5c8d3ee-0-on.jsonl"
    assert added == FIRST
