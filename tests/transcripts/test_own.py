import pytest
from support.agent_logs import LONG, audit, pick, save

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
