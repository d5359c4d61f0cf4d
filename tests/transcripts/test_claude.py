import pytest
from support.agent_logs import LONG, Claude, audit, call_rows, pick, save

from suture.audit.corpus import Filters

TOKENS = ("input_tokens", "output_tokens", "cache_read_tokens", "cache_write_tokens")


def test_the_lines_of_one_message_are_one_turn_with_one_usage(log):
    lines = [Claude.assistant(Claude.use(call), "m") for call in "abc"]
    found = log(lines)
    assert pick(found, "format", "assistant_turns", "batched_turns") == ("claude", 1, 1)
    assert pick(found, *TOKENS, "largest_context") == (10, 5, 100, 20, 130)


def test_the_line_with_the_most_output_gives_the_usage_and_the_last_wins_a_tie(log):
    usages = [(1, 2, 0, 0), (2, 900, 0, 0), (3, 900, 0, 0), (4, 7, 0, 0)]
    found = log([Claude.assistant(id="m", usage=usage) for usage in usages])
    assert pick(found, "input_tokens", "output_tokens") == (3, 900)


def test_results_between_a_messages_lines_do_not_split_it(log):
    found = log(
        Claude.assistant(Claude.use("a"), "m"),
        Claude.result("a"),
        Claude.assistant(Claude.use("b"), "m"),
        Claude.result("b"),
    )
    assert pick(found, "assistant_turns", "batched_turns", "tool_calls") == (1, 1, 2)


def test_a_line_written_twice_counts_once(log):
    lines = [Claude.user(), *Claude.shell("make", error=True)]
    found = log(lines, lines)
    assert pick(found, "user_turns", "tool_calls", "tool_errors", "events") == (1, 1, 1, 6)


@pytest.mark.parametrize(
    "record",
    [
        Claude.user(isMeta=True),
        Claude.user(isCompactSummary=True),
        Claude.user(isSidechain=True),
        Claude.result("a"),
        Claude.user([{"type": "text", "text": "[Request interrupted by user]"}]),
        Claude.user("<local-command-stdout></local-command-stdout>"),
        Claude.user("<task-notification>done</task-notification>"),
        Claude.user("<command-name>/clear</command-name>"),
        Claude.user("<command-message>init</command-message>"),
        Claude.user("<bash-input>ls</bash-input>"),
        Claude.user("<ide_opened_file>a.py</ide_opened_file>"),
    ],
)
def test_most_user_records_are_not_people(log, record):
    assert log(Claude.user(), record)["user_turns"] == 1


def test_a_prompt_glued_to_an_editors_note_is_a_user_turn(log):
    assert log(Claude.user("<ide_selection>x = 1</ide_selection>\nWhy?"))["user_turns"] == 1


def test_a_prompt_typed_mid_turn_is_counted_apart(log):
    queued = Claude.record("attachment", attachment={"type": "queued_command", "prompt": "Also"})
    assert pick(log(Claude.user(), queued), "user_turns", "mid_turn_prompts") == (1, 1)


def test_progress_records_are_events_but_their_usage_is_not_ours(log):
    progress = Claude.record("progress", data={"message": Claude.assistant()})
    assert pick(log(progress, Claude.assistant()), "events", "output_tokens") == (2, 5)


def test_a_subagent_is_added_by_its_file_and_never_by_its_parents_summary(tmp_path):
    task = Claude.assistant(Claude.use("t", "Task"))
    done = Claude.result("t", toolUseResult={"usage": {"output_tokens": 938}})
    parent = save(tmp_path / "s.jsonl", task, done)
    child = Claude.assistant(usage=(1, 7, 0, 0), isSidechain=True)
    save(tmp_path / "s/subagents/workflows/agent-1.jsonl", child)
    keys = ("conversations", "subagents", "output_tokens")
    assert pick(audit(parent), *keys) == (1, 0, 5)
    assert pick(audit(tmp_path), *keys) == (2, 1, 12)


def test_an_inline_subagent_has_a_context_of_its_own(log):
    side = [record | {"isSidechain": True} for record in Claude.read("/a", LONG)]
    found = log(Claude.read("/a", LONG), side, Claude.read("/a", LONG))
    assert (found["reads"]["exact"], found["replay"]["context_economy"]["fired"]) == (1, 1)


def test_history_copied_by_a_resume_counts_once_and_whole_in_a_file_named_alone(tmp_path):
    history = [Claude.user(), *Claude.shell("make")]
    save(tmp_path / "z-first.jsonl", history)
    copied = [record | {"sessionId": "other"} for record in history]
    resumed = save(tmp_path / "a-later.jsonl", copied, Claude.user(), Claude.shell("ls", time=99))
    keys = ("conversations", "events", "user_turns", "tool_calls", "output_tokens", "copied_turns")
    assert pick(audit(tmp_path), *keys) == (2, 6, 2, 2, 10, 2)
    assert pick(audit(resumed), *keys) == (1, 6, 2, 2, 10, 0)
    assert [row["line"] for row in call_rows(tmp_path) if "first" in row["file"][-13:]] == [2]


def test_of_two_copies_the_one_with_the_result_is_kept(tmp_path):
    call, result = Claude.shell("make", error=True)
    save(tmp_path / "a.jsonl", call)
    save(tmp_path / "b.jsonl", call, result)
    assert pick(audit(tmp_path), "tool_calls", "tool_errors") == (1, 1)


def test_a_compaction_empties_the_context_and_not_the_totals(log):
    boundary = Claude.record("system", subtype="compact_boundary", parentUuid=None)
    found = log(Claude.shell("a", LONG), boundary, Claude.shell("a", LONG), Claude.shell("a", LONG))
    assert (found["tool_calls"], found["replay"]["context_economy"]["fired"]) == (3, 1)


def test_a_rewind_takes_the_abandoned_turns_out_of_the_context(log):
    first, again = Claude.user(parentUuid="p"), Claude.user(parentUuid="p")
    found = log(first, Claude.shell("a", LONG), again, Claude.shell("a", LONG))
    assert found["replay"]["context_economy"]["fired"] == 0


def test_locally_made_messages_are_no_turns(log):
    made = [Claude.assistant(model="<synthetic>"), Claude.assistant(isApiErrorMessage=True)]
    assert log(made, Claude.assistant())["assistant_turns"] == 1


def test_payload_is_the_text_that_the_model_saw(log):
    blocks = [{"type": "text", "text": "12345678"}, {"type": "image", "source": {"data": "x" * 99}}]
    result = Claude.result("a", blocks, toolUseResult={"stdout": "y" * 500})
    found = log(Claude.assistant(Claude.use("a")), result)
    assert pick(found, "payload_characters", "payload_tokens") == (8, 2)


def test_a_refusal_is_an_error_that_is_told_apart(log):
    texts = ["The user doesn't want to proceed", "Sibling tool call errored", "Exit code 1"]
    found = log(*(Claude.shell("make", text, error=True) for text in texts))
    assert pick(found, "tool_errors", "refused_calls") == (3, 2)


def test_a_read_answered_with_the_unchanged_stub_is_a_cacheable_repeat(log):
    found = log(Claude.read("/a", LONG), Claude.read("/a", "File unchanged since last read."))
    assert pick(found["reads"], "exact", "cacheable") == (1, 1)


def in_passes(total, *passes):
    def counts(input, output, cached):
        return {"input_tokens": input, "output_tokens": output, "cache_read_input_tokens": cached}

    reply = Claude.assistant(id="m")
    listed = [counts(*numbers) | {"type": kind, "model": kind} for kind, *numbers in passes]
    reply["message"]["usage"] = counts(*total) | {"iterations": listed}
    return reply


def test_an_advisors_tokens_count_once_for_its_own_model_and_are_no_context(log):
    passes = (
        ("message", 1, 4, 60_000),
        ("advisor_message", 150_000, 900, 0),
        ("message", 1, 6, 61_000),
    )
    lines = in_passes((2, 1, 121_000)), *[in_passes((2, 10, 121_000), *passes)] * 2
    found = log(*lines)
    assert pick(found, "input_tokens", "output_tokens") == (150_002, 910)
    assert pick(found, "largest_context", "requests_over_100k", "requests") == (61_001, 0, 1)
    assert log(*lines, filters=Filters(model="advisor"))["output_tokens"] == 900


def test_a_compaction_pass_is_paid_for_and_read_the_whole_context(log):
    found = log(in_passes((23, 10, 0), ("compaction", 180, 35, 0), ("message", 23, 10, 0)))
    assert pick(found, "input_tokens", "output_tokens", "largest_context") == (203, 45, 180)


def test_bookkeeping_records_are_known_and_add_no_tokens(log):
    kinds = ("file-history-delta", "worktree-state", "relocated", "atis-latch", "cost-state")
    found = log(Claude.assistant(), [{"type": k, "modelUsage": {"inputTokens": 9}} for k in kinds])
    assert pick(found, "unknown_records", "incomplete", "input_tokens") == (0, False, 10)
