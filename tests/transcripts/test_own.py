import pytest
from support.agent_logs import LONG, audit, pick, save
from support.projects import make, suture

from suture.errors import SutureError
from suture.transcripts import records
from suture.transcripts.writer import Transcript


@pytest.fixture
def written(tmp_path):
    def write(*added):
        transcript = Transcript.start("run", tmp_path)
        for record in added:
            transcript.add(record)
        return audit(transcript.path)

    return write


def model(*calls, purpose="agent", **fields):
    made = [records.ToolCall(id, "shell", {"command": "make"}) for id in calls]
    return records.ModelCall(
        model="m", purpose=purpose, stop="done", text="t", seconds=1, tool_calls=made, **fields
    )


def result(id, text=LONG, error=False):
    return records.ToolResult(call_id=id, name="shell", text=text, error=error, seconds=2.5)


def test_what_the_writer_writes_is_read_back(written):
    found = written(
        records.Tools(names=["shell", "grep"]),
        records.User(text="Fix it \ud83d"),
        model("a", tokens_in=100, tokens_cached=75, tokens_out=9),
        result("a", "Not approved: make.", error=True),
        records.Outcome(ok=True, message="Done."),
    )
    assert pick(found, "format", "events", "user_turns", "refused_calls") == ("suture", 6, 1, 1)
    assert pick(found, "input_tokens", "cache_hit_rate", "cache_write_tokens") == (25, 0.75, None)
    assert (found["unused_tools"], found["tools"][0]["p90_seconds"]) == (["grep"], 2.5)


def test_what_a_back_end_does_not_report_is_unknown(written):
    found = written(model())
    keys = ("input_tokens", "output_tokens", "cache_hit_rate", "largest_context")
    assert pick(found, *keys, "requests_over_100k", "unused_tools") == (None,) * 6


def test_a_side_question_is_a_turn_only_where_there_is_no_loop(written):
    side = model(purpose="summary", tokens_out=4)
    beside_a_loop = written(records.Tools(names=[]), model(tokens_out=1), side)
    assert pick(beside_a_loop, "assistant_turns", "output_tokens") == (1, 5)
    assert written(side)["assistant_turns"] == 1


@pytest.mark.parametrize(("kept", "fired"), [(0, 0), (1, 0), (2, 1)])
def test_the_messages_that_a_compaction_keeps_stay_in_context(written, kept, fired):
    compaction = [records.Notice(text="n"), records.Compaction(summary="s", kept=kept)]
    found = written(model("a"), result("a"), *compaction, model("b"), result("b"))
    assert found["replay"]["context_economy"]["fired"] == fired


def test_a_newer_format_asks_for_an_upgrade(tmp_path):
    with pytest.raises(SutureError, match="Upgrade suture"):
        audit(save(tmp_path / "a.jsonl", {"type": "suture", "format": records.FORMAT + 1}))


def ended(time=0, ok=False, message="", **fields):
    return [records.User(text="?"), records.Outcome(time=time, ok=ok, message=message, **fields)]


def test_requests_are_counted_by_outcome_and_cause_with_their_time(written):
    found = written(
        model(read_seconds=0.25, write_seconds=0.5),
        *ended(10, ok=True, status="accepted", test_seconds=4),
        *ended(20, ok=True, status="accepted"),
        *ended(30, status="rejected"),
        *ended(40, status="declined", cause="test", test_seconds=2),
        *[records.Undo(written=time) for time in (15, 16)],
        records.User(text="Killed."),
        model(read_seconds=0.5),
    )["outcomes"]
    keys = ("requests", "accepted", "undone", "rejected", "interrupted", "declined_by_cause")
    assert pick(found, *keys) == (5, 2, 1, 1, 1, {"test": 1})
    times = ("model_seconds", "read_seconds", "write_seconds", "test_seconds")
    assert pick(found, *times) == (2, 0.75, 0.5, 6)


def test_an_outcome_with_no_status_is_told_from_its_other_fields(written):
    found = written(
        *ended(ok=True, diff="+x"),
        *ended(ok=True),
        *ended(message="Rejected. Nothing was written."),
        *ended(message="x is still used."),
    )["outcomes"]
    keys = ("accepted", "answered", "rejected", "declined_by_cause", "test_seconds")
    assert pick(found, *keys) == (1, 1, 1, {"unknown": 1}, None)


def test_an_edit_that_is_undone_from_the_command_line_shows_in_the_audit(tmp_path):
    make(tmp_path, {"a.py": "def area(): pass\n"})
    suture(tmp_path, "edit", "rename area to size", "a.py", "--yes")
    suture(tmp_path, "undo")
    assert pick(audit()["outcomes"], "accepted", "undone") == (1, 1)
