import pytest
from support.agent_logs import Claude, audit, audited, pick

from suture.audit.summary import summary
from suture.transcripts import records
from suture.transcripts.writer import Transcript


@pytest.fixture
def conversation(tmp_path):
    def write(*added):
        transcript = Transcript.start("run", tmp_path)
        for record in (records.User(text="Go."), *added):
            transcript.add(record)
        return transcript.path.parent

    return write


def decided(extension, action, mode="shadow", **detail):
    return records.Decision(extension=extension, mode=mode, action=action, detail=detail)


def timed(*seconds, nudged=(), mode="on"):
    for turn, taken in enumerate(seconds, 1):
        if turn in nudged:
            yield decided("batch-nudge", "nudge", mode, turn=turn)
        yield records.Latency(kind="request", turn=turn, seconds=999)
        yield records.Latency(kind="turn", turn=turn, seconds=taken)


def test_a_shadow_log_is_summed_by_action(conversation):
    notes = [decided("read-sieve", "loaded"), decided("read-sieve", "eligible", tokens=4000)]
    conversation(*notes)
    (entry,) = audit(conversation(*notes))["extensions"]
    assert pick(entry, "mode", "conversations", "silent") == ("shadow", 2, False)
    assert entry["decisions"] == {"eligible": {"count": 2, "tokens": 8000}}


def test_an_extension_that_had_work_and_recorded_nothing_tops_the_findings(conversation):
    read = records.ToolCall("a", "read", {"path": "a"})
    found = audit(
        conversation(
            decided("read-sieve", "loaded"),
            records.ModelCall(
                model="m", purpose="agent", stop="done", text="", seconds=1, tool_calls=[read]
            ),
            records.ToolResult(call_id="a", name="read", text="x" * 13_000, error=False, seconds=0),
        )
    )
    assert pick(found["extensions"][0], "silent", "replay_fired") == (True, 1)
    assert pick(found["findings"][0], "id", "verdict") == ("extension-silent", "change")
    assert found["findings"][0]["example"]["line"] == 3


def test_an_extension_with_nothing_to_do_is_listed_but_not_blamed(conversation):
    path = conversation(decided("read-sieve", "loaded"))
    found = audit(path)
    assert "ran and recorded nothing" in summary(audited(path), 100, str)
    assert found["findings"] == []


def test_latency_rows_are_what_latency_metrics_records(conversation):
    found = audit(conversation(decided("latency-metrics", "loaded", "on"), *timed(1)))
    assert found["extensions"][0]["decisions"]["latency"]["count"] == 2


def test_a_crash_is_a_finding(conversation):
    found = audit(conversation(decided("x", "loaded"), decided("x", "crashed")))
    assert pick(found["findings"][0], "id", "count") == ("extension-crashed", 1)


def test_nudges_are_compared_within_each_conversation_and_never_across(conversation):
    conversation(*timed(10, 10, 8, nudged=[3]))
    conversation(*timed(100, 96, 96, nudged=[2, 3]), decided("batch-nudge", "nudge", "on", turn=4))
    conversation(*timed(5, 50, nudged=[2], mode="shadow"))
    found = audit(path := conversation(*timed(1000, 1000)))
    keys = ("nudges", "joined", "conversations", "change_seconds")
    assert pick(found["nudges"], *keys) == (4, 3, 2, -3)
    assert found["nudges"]["interval"] == pytest.approx([-15.706, 9.706])
    assert "-3.00 s" in summary(audited(path), 1000, str)


def test_a_nudge_without_latency_rows_has_an_unknown_effect(conversation):
    found = audit(conversation(decided("batch-nudge", "nudge", "on", turn=1)))
    assert pick(found["nudges"], "joined", "change_seconds") == (0, None)


def test_other_agents_extensions_are_unknown(log):
    assert pick(log(Claude.user()), "extensions", "nudges") == (None, None)
