import json

import pytest
import zstandard
from support.agent_logs import LONG, Codex, at, audit, call_rows, pick, save

COUNTS = ("user_turns", "assistant_turns", "tool_calls", "output_tokens")


def exchange(name, requests_so_far, **context):
    return [
        Codex.context(**context),
        *Codex.user(f"Do {name}."),
        Codex.call(name),
        Codex.output(name),
        Codex.tokens(requests_so_far),
    ]


def test_a_repeated_token_count_is_not_spent_again(log):
    counts = [Codex.event("token_count", info=None), *map(Codex.tokens, (1, 1, 2, 2))]
    assert pick(log(Codex.meta(), counts), "format", "output_tokens") == ("codex", 20)


def test_cached_tokens_come_out_of_input_and_reasoning_is_not_added_to_output(log):
    found = log(Codex.meta(), Codex.tokens(1))
    keys = ("input_tokens", "cache_read_tokens", "output_tokens", "largest_context")
    assert pick(found, *keys, "cache_write_tokens") == (40, 60, 10, 100, None)


def test_cache_writes_are_known_where_they_are_recorded(log):
    count = Codex.tokens(1)
    count["payload"]["info"]["last_token_usage"]["cache_write_input_tokens"] = 30
    assert pick(log(Codex.meta(), count), "input_tokens", "cache_write_tokens") == (10, 30)


@pytest.mark.parametrize("place", range(6))
def test_a_turn_is_a_run_of_model_items_wherever_the_token_count_falls(log, place):
    items = [Codex.item("reasoning"), *map(Codex.call, "ab"), *map(Codex.output, "ab")]
    items.insert(place, Codex.tokens(1))
    found = log(Codex.meta(), items, Codex.message("assistant", "Done."))
    assert pick(found, "assistant_turns", "batched_turns", "output_tokens") == (2, 1, 10)


def test_injected_context_and_echoed_text_are_not_turns(log):
    found = log(
        Codex.meta(),
        Codex.message("user", "<environment_context>"),
        Codex.user(),
        Codex.context(),
        Codex.event("agent_message", message="Done."),
        Codex.message("assistant", "Done."),
        Codex.context(),
    )
    assert pick(found, "user_turns", "turns_per_model") == (1, {"gpt-5": 1})


@pytest.mark.parametrize(
    ("output", "errors"),
    [
        (json.dumps({"output": "", "metadata": {"exit_code": 2}}), 1),
        (json.dumps({"output": "Exit code: 1", "metadata": {"exit_code": 0}}), 0),
        ("Exit code: 1\nWall time: 0.1 seconds\nOutput:\n", 1),
        ("Chunk ID: 1\nProcess exited with code -9\nOutput:\n", 1),
        ("Exit code: 0\nOutput:\nExit code: 1\n", 0),
        ("Process running with session ID 4\nOutput:\nExit code: 1\n", 0),
        ("failed in sandbox: denied", 1),
        ("patch rejected by user", 1),
        ("exec command rejected by user", 1),
        ("The build once failed in sandbox", 0),
        ([{"type": "input_text", "text": "Exit code: 3\nOutput:\n"}], 1),
    ],
)
def test_an_error_is_read_from_each_encoding_of_the_output(log, output, errors):
    assert log(Codex.meta(), Codex.call("a"), Codex.output("a", output))["tool_errors"] == errors


def test_a_long_commands_failure_belongs_to_the_poll_that_reports_it(log):
    found = log(
        Codex.meta(),
        Codex.call("a", name="exec_command"),
        Codex.output("a", "Process running with session ID 4\nOutput:\n"),
        Codex.call("b", name="write_stdin"),
        Codex.output("b", "Process exited with code 1\nOutput:\n"),
    )
    assert found["errors_per_tool"] == {"write_stdin": 1}


@pytest.mark.parametrize(
    ("output", "gap", "seconds"),
    [
        (json.dumps({"metadata": {"exit_code": 0, "duration_seconds": 4.9}}), 0.001, 4.9),
        ("Exit code: 0\nWall time: 2.5 seconds\nOutput:\n", 60, 2.5),
        ("Plan updated", 0.001, None),
        ("Plan updated", 3, 3),
    ],
)
def test_a_recorded_duration_beats_the_gap_between_lines(log, output, gap, seconds):
    found = log(Codex.meta(), Codex.call("a"), Codex.output("a", output, time=gap))
    assert found["tools"][0]["p50_seconds"] == seconds


@pytest.mark.parametrize("turn_ids", [False, True])
def test_a_restamped_replay_counts_once_and_the_forks_own_work_stays(tmp_path, turn_ids):
    def work(name, requests):
        return exchange(name, requests, **({"turn_id": name} if turn_ids else {}))

    parent = [Codex.meta("parent"), *work("a", 1)]
    save(tmp_path / "parent.jsonl", parent, work("b", 2))
    replayed = [record | {"timestamp": at(500)} for record in parent]
    for name in "cd":
        meta = Codex.meta(name, forked_from_id="parent")
        save(tmp_path / f"{name}.jsonl", meta, replayed, work(name, 2))
    assert pick(audit(tmp_path), *COUNTS) == (4, 4, 4, 40)
    assert pick(audit(tmp_path / "c.jsonl"), *COUNTS) == (2, 2, 2, 20)


def test_unrelated_conversations_that_say_the_same_both_count(tmp_path):
    for name in "ab":
        save(tmp_path / f"{name}.jsonl", Codex.meta(name), exchange("same", 1, turn_id="1"))
    assert pick(audit(tmp_path), *COUNTS) == (2, 2, 2, 20)


def test_a_subagents_inherited_history_is_skipped_by_ordinal(log):
    meta = Codex.meta(subagent_history_start_ordinal=7, source={"subagent": "review"})
    lines = [meta, *exchange("a", 1), Codex.tokens(1), *exchange("b", 2)]
    found = log([record | {"ordinal": ordinal} for ordinal, record in enumerate(lines)])
    assert pick(found, *COUNTS, "subagents") == (1, 1, 1, 10, 1)


@pytest.mark.parametrize("with_token_count", [False, True])
def test_a_paginated_file_counts_each_thing_once(log, with_token_count):
    command = {
        "type": "CommandExecution",
        "command": ["/bin/zsh", "-lc", "rg price"],
        "exit_code": 2,
        "duration": {"secs": 1, "nanos": 500_000_000},
    }
    kinds = {"internal_chat_message_metadata_passthrough": {"content_item_kinds": ["user.text"]}}
    found = log(
        Codex.meta(),
        Codex.record("world_state"),
        Codex.message("user", "# AGENTS.md", content_item_kinds=["agents_md.instructions"]),
        Codex.message("user", "Fix it.", **kinds),
        Codex.event("item_completed", item={"type": "UserMessage", "content": []}),
        Codex.item("custom_tool_call", name="exec", call_id="a", input="await tools.run()"),
        Codex.record("token_usage_record", response_id="r", usage=Codex.usage()),
        Codex.event("item_completed", item=command),
        Codex.item("custom_tool_call_output", call_id="a", output="Script completed"),
        [Codex.tokens(1)] * with_token_count,
    )
    assert pick(found, *COUNTS, "unknown_records") == (1, 1, 1, 10, 0)
    assert pick(found["tools"][0], "name", "errors", "p50_seconds") == ("exec", 1, 1.5)
    assert found["shell"]["by_native_tool"]["grep"] == 1


def test_reads_and_patches_are_found_inside_shell_commands(tmp_path):
    read = ["bash", "-lc", "sed -n '1,50p' a.py"]
    patch = "*** Begin Patch\n*** Update File: a.py\n@@\n-x  = 1\n+x = 2\n*** End Patch"
    path = save(
        tmp_path / "a.jsonl",
        Codex.meta(),
        *(
            [Codex.call(id, read), Codex.output(id, "Exit code: 0\nOutput:\nx = 1\n")]
            for id in "ab"
        ),
        Codex.call("c", ["apply_patch", patch]),
        Codex.output("c", "apply_patch verification failed: Failed to find expected lines in a.py"),
    )
    assert pick(audit(path)["reads"], "calls", "exact", "cacheable") == (2, 1, 1)
    edit = call_rows(path)[-1]
    assert pick(edit, "kind", "edit_cause", "whitespace") == ("edit", "had_read", "rescued")


def test_every_kind_of_call_counts_and_none_inside_a_compaction(log):
    found = log(
        Codex.meta(),
        Codex.item("web_search_call", action={"query": "q"}),
        Codex.item("tool_search_call", call_id="a"),
        Codex.item("local_shell_call", call_id="b", action={"command": ["ls"]}),
        Codex.record("compacted", replacement_history=[Codex.call("c")["payload"]]),
    )
    assert found["calls_per_tool"] == {"local_shell": 1, "tool_search": 1, "web_search": 1}


def test_a_compressed_file_is_read_as_far_as_it_is_sound(tmp_path):
    plain = save(tmp_path / "plain", Codex.meta(), exchange("a", 1))
    packed = tmp_path / "rollout.jsonl.zst"
    packed.write_bytes(b"".join(map(zstandard.compress, plain.read_bytes().splitlines(True))))
    assert pick(audit(tmp_path), *COUNTS, "bad_lines") == (1, 1, 1, 10, 0)
    packed.write_bytes(packed.read_bytes() + b"damage")
    assert pick(audit(tmp_path), *COUNTS, "bad_lines") == (1, 1, 1, 10, 1)


@pytest.mark.parametrize(
    "mail",
    [
        [Codex.record("inter_agent_communication_metadata"), Codex.item("agent_message")],
        [Codex.record("inter_agent_communication", content="more")],
    ],
)
def test_a_message_from_another_agent_starts_a_model_turn_and_no_user_turn(log, mail):
    done = Codex.message("assistant", "Done.")
    found = log(Codex.meta(), Codex.user(), done, mail, done)
    assert pick(found, "assistant_turns", "user_turns", "unknown_records") == (2, 1, 0)


PATCH = "*** Begin Patch\n*** Update File: a.py\n@@\n-x = 1\n+x = 2\n*** End Patch"
CHANGES = {"a.py": {"type": "update", "unified_diff": "@@ -1 +1 @@\n-x = 1\n+x = 2\n"}}
PATCHED = Codex.event("item_completed", item={"type": "FileChange", "changes": CHANGES})
FAILED_TEST = {"type": "CommandExecution", "command": "pytest", "exit_code": 1}
MISSED = "apply_patch verification failed: Failed to find expected lines in a.py"


def script(*done, error=None):
    source = f"await tools.apply_patch({json.dumps(PATCH)})"
    head = f"Script {'failed' if error else 'completed'}\nWall time 0.1 seconds\nOutput:\n"
    output = [{"text": head}, {"text": f"Script error:\n{error}" if error else "{}"}]
    return [
        Codex.item("custom_tool_call", name="exec", call_id="a", input=source),
        *done,
        Codex.item("custom_tool_call_output", call_id="a", output=output),
    ]


@pytest.mark.parametrize(
    ("records", "errors", "edits", "failed"),
    [
        (script(PATCHED), 0, 1, 0),
        (script(Codex.event("patch_apply_end", success=True, changes=CHANGES)), 0, 1, 0),
        (script(Codex.event("patch_apply_end", success=False, changes=CHANGES)), 1, 1, 1),
        (script(error=MISSED), 1, 1, 1),
        (script(error="ReferenceError: nope"), 1, 0, 0),
        (script(PATCHED, error="ReferenceError: nope"), 1, 1, 0),
        (script(PATCHED, Codex.event("item_completed", item=FAILED_TEST)), 1, 1, 0),
    ],
)
def test_a_scripts_patch_is_an_edit_that_fails_only_by_itself(log, records, errors, edits, failed):
    found = log(Codex.meta(), records)
    assert pick(found, "tool_calls", "tool_errors") == (1, errors)
    assert pick(found["edits"], "calls", "failed") == (edits, failed)


def test_a_patch_that_misses_inside_a_script_is_traced_to_its_file(log):
    found = log(Codex.meta(), script(PATCHED), script(error=MISSED))
    assert found["edits"]["missed_anchors_by_cause"]["just_written"] == 1


@pytest.mark.parametrize(("turns", "repeats"), [(0, 1), (1, 1), (2, 0), (9, 0)])
def test_turns_that_were_rolled_back_leave_the_context(log, turns, repeats):
    def turn(id, text):
        return [*Codex.user(id), Codex.call(id), Codex.output(id, text)]

    rewind = Codex.event("thread_rolled_back", num_turns=turns)
    found = log(Codex.meta(), turn("a", LONG), turn("b", "ok"), rewind, turn("c", LONG))
    assert (found["user_turns"], found["replay"]["context_economy"]["fired"]) == (3, repeats)


def test_image_generation_is_a_call_and_context_compaction_is_known(log):
    found = log(Codex.meta(), Codex.item("image_generation_call"), Codex.item("context_compaction"))
    assert pick(found, "calls_per_tool", "unknown_records") == ({"image_generation": 1}, 0)
