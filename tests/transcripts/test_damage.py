import copy
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.agent_logs import Claude, Codex, Pi, audit, audited, call_rows, pick, save

from suture.audit.page import page
from suture.audit.summary import summary
from suture.errors import SutureError
from suture.transcripts.readers import lines

OWN_CALL = {"id": "a", "name": "edit", "arguments": {"path": "a", "old": "x", "new": "y"}}
OWN_NOTE = {"extension": "batch-nudge", "mode": "on", "action": "nudge", "detail": {"turn": 1}}
SAMPLES = {
    "claude": [Claude.user(), *Claude.read("a"), *Claude.miss("a"), *Claude.shell("cat a")],
    "pi": [
        Pi.header(),
        Pi.user(link=("a", None)),
        Pi.assistant("a", name="edit", arguments={"path": "a", "edits": [{"oldText": "x"}]}),
        Pi.result("a", "Could not find the exact text", error=True, usage=Pi.usage(1, 1, 1, 1)),
        Pi.assistant("b"),
        Pi.result("b", nestedCalls={"calls": [{**OWN_CALL, "status": "error", "error": "no"}]}),
        {"type": "context_edit", "id": "e", "parentId": "a", "targetId": "a"},
        {"type": "compaction", "id": "c", "parentId": "a", "firstKeptEntryId": "a"},
    ],
    "codex": [
        Codex.meta(forked_from_id="p"),
        *Codex.user(),
        Codex.call("a", "cat a", name="exec"),
        Codex.event("item_completed", item={"type": "CommandExecution", "duration": {"secs": 1}}),
        Codex.event("patch_apply_end", success=False, changes={"a": {"unified_diff": "-x"}}),
        Codex.event("thread_rolled_back", num_turns=1),
        Codex.tokens(1),
        Codex.output("a", {"output": "x", "metadata": {"exit_code": 0, "duration_seconds": 1}}),
    ],
    "suture": [
        {"type": "suture", "format": 1, "version": "1", "id": "i", "command": "run", "project": ""},
        {"type": "model", "model": "m", "purpose": "agent", "stop": "done", "text": "", "time": 2e9}
        | {"seconds": 1, "tool_calls": [OWN_CALL], "tokens_in": 5, "tokens_cached": 2},
        {"type": "tool_result", "call_id": "a", "name": "e", "text": "", "error": True}
        | {"seconds": 1},
        {"type": "decision", **OWN_NOTE},
        {"type": "latency", "kind": "turn", "turn": 1, "seconds": 2},
        {"type": "compaction", "summary": "", "kept": 1},
        {"type": "outcome", "ok": True, "message": "", "cause": "c", "test_seconds": 1, "time": 5},
        {"type": "undo", "written": 4},
    ],
}


@pytest.fixture(params=SAMPLES)
def path(request, tmp_path):
    return save(tmp_path / "any-name.txt", SAMPLES[request.param])


@pytest.mark.parametrize(
    "resave",
    [
        lambda data: data.replace(b"\n", b"\r\n"),
        lambda data: b"\xef\xbb\xbf" + data,
        lambda data: data.rstrip(),
        lambda data: data + b"\n \r\n\n",
    ],
)
def test_a_file_as_people_save_it_gives_the_same_report(path, resave):
    clean = audit(path)
    path.write_bytes(resave(path.read_bytes()))
    assert audit(path) == clean


@pytest.mark.parametrize(
    "junk", [b'{"type":"us', b"\0\0\0", b"[1]", b"\xff\xfe\xfd", b"[" * 99_999]
)
def test_a_bad_line_is_counted_and_located_and_reading_goes_on(path, junk):
    clean = audit(path)
    first, rest = path.read_bytes().split(b"\n", 1)
    path.write_bytes(b"\n".join([first, junk, rest]) + junk)
    found = audit(path)
    assert pick(found, "events", "tool_calls") == pick(clean, "events", "tool_calls")
    assert (found["bad_lines"], found["skipped_lines"][0]["first_line"]) == (2, 2)


def test_an_unknown_record_is_an_event_and_is_reported(path):
    clean = audit(path)
    path.write_bytes(b'{"type":"from-the-future"}\n' + path.read_bytes())
    found = audit(path)
    assert pick(found, "events", "unknown_records", "bad_lines") == (clean["events"] + 1, 1, 0)


@pytest.mark.parametrize("odd", [rb"\ud83d", "\u2028".encode(), b"\xff"])
def test_an_odd_character_costs_nothing_but_its_place(tmp_path, odd):
    path = save(tmp_path / "a.jsonl", Claude.shell("make", "abc@def"))
    path.write_bytes(path.read_bytes().replace(b"@", odd))
    assert pick(audit(path), "events", "bad_lines", "payload_characters") == (2, 0, 7)


def test_counts_that_another_tool_rewrote_as_decimals_or_text_are_read(log):
    found = log(Claude.assistant(usage=(10.0, "5", 0, 0)))
    assert pick(found, "input_tokens", "output_tokens", "unknown_records") == (10, 5, 0)


@pytest.mark.parametrize("place", [0, 2])
def test_a_line_over_the_limit_is_one_bad_line(tmp_path, monkeypatch, place):
    monkeypatch.setattr(lines, "LONGEST_LINE", 1000)
    records = Claude.shell("make")
    records.insert(place, Claude.user("x" * 5000))
    found = audit(save(tmp_path / "a.jsonl", records, Claude.user()))
    assert pick(found, "events", "bad_lines", "user_turns") == (3, 1, 1)


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "empty"),
        (b"# Notes\n", "not a transcript"),
        (b'{"type": "user", "name": "a row of some other log"}\n', "not a transcript"),
        (b'{"type": []}\n', "not a transcript"),
        (bytes(range(256)), "not a transcript"),
        (json.dumps(Pi.header()).encode("utf-16"), "UTF-16"),
    ],
)
def test_a_file_that_is_no_transcript_is_told_so(tmp_path, content, words):
    (tmp_path / "a.jsonl").write_bytes(content)
    with pytest.raises(SutureError, match=f"a.jsonl is .*{words}"):
        audit(tmp_path / "a.jsonl")


def places(value):
    keys = value if isinstance(value, dict) else range(len(value))
    for key in keys:
        yield value, key
        if isinstance(value[key], dict | list):
            yield from places(value[key])


ODD_VALUES = [None, True, -1, 2**70, 1e308, float("nan"), "", "\ud800", "0001-01-01", [], [[]], {}]


@settings(max_examples=120)
@given(st.sampled_from(list(SAMPLES)), st.data())
def test_no_value_in_any_field_stops_an_audit(tmp_path_factory, name, data):
    records = copy.deepcopy(SAMPLES[name])
    everywhere = [place for record in records for place in places(record)]
    for index in data.draw(st.lists(st.integers(0, len(everywhere) - 1), min_size=1, max_size=4)):
        holder, key = everywhere[index]
        holder[key] = data.draw(st.sampled_from(ODD_VALUES))
    path = save(tmp_path_factory.getbasetemp() / "odd.jsonl", SAMPLES[name][0], records[1:])
    found = audit(path)
    assert found["events"] == len(records)
    assert len(call_rows(path, text=True)) == found["tool_calls"]
    json.dumps(found, allow_nan=False)
    assert "Findings" in summary(audited(path), 80, str)


@pytest.mark.parametrize("name", SAMPLES)
def test_a_file_with_only_its_first_line_gives_every_report(tmp_path, name):
    found = audited(save(tmp_path / "a.jsonl", SAMPLES[name][0]))
    assert pick(found.as_json(), "format", "events", "tool_calls") == (name, 1, 0)
    assert "unknown" in summary(found, 80, str)
    assert "unknown" in page(found)


@pytest.mark.parametrize(
    ("fields", "incomplete"),
    [
        ({"usage": {"input": 0, "cacheRead": 500}}, True),
        ({"payload": {"spent": {"outputTokens": 7}}}, True),
        ({"usage": {"input": 0}, "text": '{"input_tokens": 5}'}, False),
    ],
)
def test_an_unknown_record_with_token_counts_makes_the_totals_incomplete(path, fields, incomplete):
    with path.open("a") as file:
        file.write(json.dumps({"type": "novel", **fields}) + "\n")
    found = audited(path)
    assert pick(found.as_json(), "unknown_records", "incomplete") == (1, incomplete)
    assert ("totals are incomplete" in summary(found, 100, str).split("\n")[1]) == incomplete
    assert ("totals are incomplete" in page(found)) == incomplete
