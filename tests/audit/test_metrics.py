import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.agent_logs import Claude, Codex, Pi, audit, fresh, pick, save

from suture.audit import steps


def turns(*sizes):
    """A reply with so many calls for each number, and a user's prompt for each None."""
    records = []
    for size in sizes:
        id = fresh("m")
        blocks = [Claude.use(fresh("t")) for _ in range(size or 0)] or [None]
        records += [Claude.user()] if size is None else [Claude.assistant(b, id) for b in blocks]
    return records


def test_calls_a_turn_and_batching_are_measured_over_turns_with_calls(log):
    found = log(turns(1, 1, 1, 5, 0))
    assert pick(found, "calls_per_turn", "batched_share", "single_call_turns") == (2, 0.25, 3)


@pytest.mark.parametrize(
    ("sizes", "in_runs", "nudges"),
    [
        ((1, 1, 0), 0, 0),
        ((1, 1, 1), 3, 0),
        ((1, 1, 1, 1, 0), 4, 2),
        ((1, 1, 2, 1, 1), 0, 0),
        ((1, 1, None, 1, 1), 0, 0),
        ((1, 1, 1, None, 1), 3, 0),
    ],
)
def test_a_run_is_three_single_calls_and_the_nudge_follows_it(log, sizes, in_runs, nudges):
    found = log(turns(*sizes))
    assert (found["turns_in_runs"], found["replay"]["batch_nudge"]["fired"]) == (in_runs, nudges)


@given(st.lists(st.sampled_from([None, 0, 1, 1, 1, 1, 2]), min_size=20, max_size=70))
def test_packing_old_steps_away_changes_no_figure(tmp_path_factory, sizes):
    path = save(tmp_path_factory.getbasetemp() / "long.jsonl", turns(*sizes))
    whole = audit(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(steps, "OPEN_STEPS", 4)
        assert audit(path) == whole


def test_a_context_is_everything_that_was_sent(log):
    usages = [(1_000, 50, 90_000, 9_000), (1, 50, 100_000, 0), (10, 50, 0, 0), (10, 50, 0, 0)]
    found = log([Claude.assistant(usage=usage) for usage in usages])
    assert pick(found, "largest_context", "requests_over_100k_share") == (100_001, 0.25)
    assert found["cache_hit_rate"] == pytest.approx(190_000 / 200_021, abs=1e-6)


def test_each_tool_has_its_share_errors_times_and_payload(log):
    calls = [Claude.shell("make", "x" * 40, takes=n, error=n > 8) for n in range(1, 11)]
    found = log(*calls, *(Claude.read(name, "") for name in "abcdefghij"))
    keys = ("name", "share", "error_rate", "p50_seconds", "p90_seconds", "payload_tokens")
    assert pick(found["tools"][0], *keys) == ("Bash", 0.5, 0.2, 5, 9, 100)
    assert found["payload_per_output_token"] == 1


def test_unused_tools_are_unknown_until_the_offer_is_given(log):
    assert log(Claude.read("a"))["unused_tools"] is None
    assert log(Claude.read("a"), offered=["read", "Grep"])["unused_tools"] == ["Grep"]


def test_a_mixed_total_says_how_many_requests_recorded_it(tmp_path):
    save(tmp_path / "a.jsonl", Claude.assistant())
    save(tmp_path / "b.jsonl", Codex.meta(), Codex.tokens(1))
    keys = ("format", "requests", "cache_write_tokens", "requests_with_cache_writes_recorded")
    assert pick(audit(tmp_path), *keys) == ("mixed", 2, 20, 1)


def test_a_conversation_with_no_usage_is_reported_and_kept_out_of_the_payload_ratio(tmp_path):
    save(tmp_path / "a.jsonl", Claude.shell("make", "x" * 40))
    save(tmp_path / "b.jsonl", Codex.meta(), Codex.call("a"), Codex.output("a", "x" * 4000))
    keys = ("turns_without_usage", "payload_tokens", "payload_per_output_token")
    assert pick(audit(tmp_path), *keys) == (1, 1010, 2)


def test_shell_commands_are_sorted_by_the_native_tool_that_could_serve(log):
    commands = ["grep -r a .", "rg b | head", "cat a.py", "pytest | grep FAIL"]
    found = log(*map(Claude.shell, commands))["shell"]
    assert found["native_share"] == 0.75
    assert pick(found["by_native_tool"], "grep", "read") == (2, 1)


@pytest.mark.parametrize(
    ("then", "expected"),
    [
        ([Claude.read("/work/shop/./a.py")], (1, 1, 1)),
        ([Claude.read("b.py")], (0, 0, 0)),
        ([Claude.read("a.py", offset=50)], (1, 0, 0)),
        ([Claude.edit("a.py"), Claude.read("a.py")], (1, 1, 0)),
        ([Claude.miss("a.py"), Claude.read("a.py")], (1, 1, 1)),
        ([Claude.edit("b.py"), Claude.read("a.py")], (1, 1, 1)),
        ([Claude.shell("black ."), Claude.read("a.py", "changed")], (1, 1, 0)),
    ],
)
def test_a_repeat_read_is_of_the_same_path_or_exact_or_cacheable(log, then, expected):
    found = log(Claude.read("a.py"), *then)
    assert pick(found["reads"], "same_path", "exact", "cacheable") == expected


@pytest.mark.parametrize(
    ("before", "cause"),
    [
        ([Claude.write("a")], "just_written"),
        ([Claude.read("a"), Claude.edit("a")], "just_written"),
        ([Claude.write("a"), Claude.read("a")], "had_read"),
        ([Claude.shell("cat a")], "had_read"),
        ([Claude.read("b")], "never_read"),
        ([Claude.turn("Read", {"file_path": "a"}, error=True)], "never_read"),
    ],
)
def test_a_failed_edit_is_put_down_to_the_last_thing_done_with_its_file(log, before, cause):
    causes = log(*before, Claude.miss("a"))["edits"]["by_cause"]
    assert {name: count for name, count in causes.items() if count} == {cause: 1}


def test_a_failed_edit_notes_a_command_or_a_compaction_since_the_file_was_seen(log):
    boundary = Claude.record("system", subtype="compact_boundary")
    found = log(
        *(Claude.read("a"), Claude.shell("ls"), Claude.miss("a")),
        *(Claude.shell("black ."), Claude.miss("a"), boundary, Claude.miss("a")),
    )
    assert pick(found["edits"], "after_a_shell_command", "file_had_left_the_context") == (2, 1)


@pytest.mark.parametrize(
    ("error", "kind"),
    [
        ("Could not find the exact text in a", "anchor_missing"),
        ("Found 3 occurrences of the text", "ambiguous"),
        ("Found 2 matches of the string to replace", "ambiguous"),
        ("The old text is in a more than once", "ambiguous"),
        ("File has been modified since read", "changed_since_read"),
        ("File has not been read yet", "not_read_yet"),
        ("No changes made to a", "no_change"),
        ("Disk full", "other"),
    ],
)
def test_each_agents_edit_errors_are_recognised(log, error, kind):
    edit = Pi.assistant("a", name="edit", arguments={"path": "a", "oldText": "x", "newText": "y"})
    assert log(Pi.header(), edit, Pi.result("a", error, True))["edits"]["by_error"][kind] == 1
