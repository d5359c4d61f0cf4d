import pytest
from support.agent_logs import LONG, Pi, at, audit, call_rows, pick, save

from suture.errors import SutureError


def test_an_empty_reply_with_no_usage_is_no_turn(log):
    aborted = Pi.assistant(content=[], usage=(0, 0, 0, 0))
    paid_for = Pi.assistant(content=[], usage=(7, 0, 0, 0))
    found = log(Pi.header(), Pi.user(), aborted, paid_for, Pi.assistant())
    assert pick(found, "format", "assistant_turns", "input_tokens") == ("pi", 2, 17)


def test_a_call_that_never_ran_is_a_call_and_not_an_error(log):
    found = log(Pi.header(), Pi.assistant("a", stopReason="aborted"))
    assert pick(found, "tool_calls", "tool_errors", "calls_without_result") == (1, 0, 1)
    assert pick(found["tools"][0], "p50_seconds", "payload_tokens") == (None, None)


def test_a_call_is_timed_from_when_its_entry_was_written(log):
    found = log(Pi.header(), Pi.assistant("a", time=10), Pi.result("a", time=12))
    assert found["tools"][0]["p50_seconds"] == 2


def test_a_later_call_in_a_batch_does_not_inherit_its_siblings_time(tmp_path):
    results = [Pi.result("slow", time=30), Pi.result("fast", time=30)]
    path = save(tmp_path / "a.jsonl", Pi.header(), Pi.assistant("slow", "fast"), results)
    assert [row["seconds"] for row in call_rows(path)] == [30, None]


def ran(name, parent):
    return [
        Pi.assistant(name, link=(f"{name}?", parent)),
        Pi.result(name, LONG, link=(name, f"{name}?")),
    ]


def duplicates(tmp_path, *entries):
    path = save(tmp_path / "a.jsonl", Pi.header(version=3), Pi.user(link=("root", None)), *entries)
    return [row["identical_result"] for row in call_rows(path)]


def test_every_branch_is_counted_but_only_its_own_path_is_in_context(tmp_path):
    entries = [ran("a", "root"), ran("b", "root"), ran("c", "b")]
    assert duplicates(tmp_path, *entries) == [False, False, True]


@pytest.mark.parametrize(("kept", "in_context"), [("a?", True), ("u", False)])
def test_a_compaction_keeps_the_entries_that_it_says_it_keeps(tmp_path, kept, in_context):
    compaction = {"type": "compaction", "id": "c", "parentId": "u", "firstKeptEntryId": kept}
    entries = [ran("a", "root"), Pi.user(link=("u", "a")), compaction, ran("b", "c")]
    assert duplicates(tmp_path, *entries) == [False, in_context]


@pytest.mark.parametrize("pointer", ["parentSession", "branchedFrom"])
def test_a_fork_counts_once_even_without_entry_ids(tmp_path, pointer):
    history = [Pi.user(), Pi.assistant("a"), Pi.result("a")]
    save(tmp_path / "parent.jsonl", Pi.header(), history)
    save(tmp_path / "fork.jsonl", Pi.header(**{pointer: "parent"}), history, Pi.assistant())
    assert pick(audit(tmp_path), "user_turns", "assistant_turns", "tool_calls") == (1, 2, 1)
    assert call_rows(tmp_path)[0]["file"].endswith("parent.jsonl")


def test_unrelated_entries_that_share_a_short_id_both_count(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.jsonl", Pi.header(), Pi.assistant(link=("0000aaaa", None)))
    assert audit(tmp_path)["assistant_turns"] == 2


@pytest.mark.parametrize("kind", ["compaction", "branch_summary"])
def test_a_summarys_usage_is_spent_but_is_no_turn(log, kind):
    summary = {"type": kind, "timestamp": at(), "summary": "s", "usage": Pi.usage(50, 9, 0, 0)}
    found = log(Pi.header(), Pi.assistant(), summary)
    assert pick(found, "assistant_turns", "input_tokens", "output_tokens") == (1, 60, 14)


def test_nested_subagent_files_are_found(tmp_path):
    save(tmp_path / "stem.jsonl", Pi.header(), Pi.assistant())
    save(tmp_path / "stem/abc/run-0/session.jsonl", Pi.header(), Pi.assistant())
    assert pick(audit(tmp_path), "conversations", "subagents") == (2, 1)


def test_the_json_event_stream_is_told_from_a_session(log):
    with pytest.raises(SutureError, match="event stream of `pi --mode json`"):
        log(Pi.header(version=3), {"type": "agent_start"})


def test_the_users_own_shell_command_is_neither_a_turn_nor_a_call(log):
    found = log(Pi.header(), Pi.user(), Pi.entry("bashExecution", command="ls", output="a"))
    assert pick(found, "user_turns", "tool_calls", "unknown_records") == (1, 0, 0)


def test_call_ids_that_start_again_in_each_reply_are_paired_in_order(log):
    turns = [Pi.assistant("0"), Pi.assistant("0"), Pi.result("0", error=True)]
    found = log(Pi.header(), turns)
    assert pick(found, "tool_calls", "tool_errors", "calls_without_result") == (2, 1, 1)


def test_usage_entries_and_a_tools_own_usage_count_once_and_are_no_context(tmp_path):
    warm = {"type": "usage", "kind": "cache_warm", "timestamp": "2026-03-10T12:00:00Z"}
    history = [
        Pi.assistant("a"),
        Pi.result("a", usage=Pi.usage(1, 2, 7000, 0)),
        warm | {"usage": Pi.usage(0, 0, 50_000, 0)},
    ]
    save(tmp_path / "a.jsonl", Pi.header(), history)
    save(tmp_path / "fork.jsonl", Pi.header(parentSession="a"), history)
    keys = ("cache_read_tokens", "output_tokens", "assistant_turns", "largest_context")
    assert pick(audit(tmp_path), *keys, "unknown_records") == (57_100, 7, 1, 110, 0)


@pytest.mark.parametrize(("continues_from", "repeats"), [("edit", 0), ("result", 1)])
def test_a_context_edit_removes_a_result_on_its_own_branch_only(log, continues_from, repeats):
    found = log(
        Pi.header(),
        Pi.assistant("a", link=("call", None)),
        Pi.result("a", LONG, link=("result", "call")),
        {"type": "context_edit", "id": "edit", "parentId": "result", "targetId": "result"},
        Pi.assistant("b", link=("again", continues_from)),
        Pi.result("b", LONG, link=("last", "again")),
    )
    assert (found["unknown_records"], found["replay"]["context_economy"]["fired"]) == (0, repeats)


def test_nested_calls_count_as_edits_and_commands_but_not_as_the_models_calls(log):
    edit = {"name": "edit", "arguments": {"path": "a", "oldText": "x", "newText": "y"}}
    calls = [
        edit | {"status": "ok"},
        edit | {"status": "error", "error": "Could not find the exact text"},
        {"name": "bash", "arguments": {"command": "ls"}, "status": "ok"},
    ]
    script = Pi.assistant("a", name="codemode")
    found = log(Pi.header(), script, Pi.result("a", nestedCalls={"calls": calls}))
    assert pick(found, "tool_calls", "tool_errors", "nested_calls") == (1, 0, 3)
    assert (found["edits"]["calls"], found["shell"]["native"]) == (2, 1)
    assert found["edits"]["missed_anchors_by_cause"]["just_written"] == 1


def test_a_system_message_gives_the_tools_on_offer(log):
    offer = Pi.entry("system", content="", toolsAdded=[{"name": "bash"}, {"name": "find"}])
    assert log(Pi.header(), offer, Pi.assistant("a"))["unused_tools"] == ["find"]


def test_sessions_are_found_where_the_environment_moved_them(tmp_path, monkeypatch):
    save(tmp_path / "a.jsonl", Pi.header(), Pi.user())
    monkeypatch.setenv("PI_CODING_AGENT_SESSION_DIR", str(tmp_path))
    assert audit()["user_turns"] == 1
