import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.agent_logs import LONG, Claude, audit, call_rows, pick, save

from suture.audit.context import Context
from suture.rules import anchor_recovery, batch_nudge, context_economy, read_sieve

NUMBERED = "     1→def f():\n     2→\treturn  1\n"


def test_only_a_read_over_the_gate_is_sieved(log):
    found = log(
        Claude.read("a", "x" * 12_000), Claude.read("b", "x" * 12_004), Claude.shell("c", LONG * 99)
    )
    assert pick(found["replay"]["read_sieve"], "fired", "of", "tokens") == (1, 2, 3001)


def test_showing_a_symbol_is_a_read_that_is_never_sieved(log):
    found = log(Claude.turn("show", {"path": "a", "name": "f"}, LONG * 99))
    assert pick(found["replay"]["read_sieve"], "fired", "of") == (0, 1)


def test_only_a_long_identical_result_becomes_a_pointer(log):
    outputs = [LONG, LONG, LONG + " ", "ok", "ok"]
    found = log(*(Claude.shell("make", output) for output in outputs))
    assert pick(found["replay"]["context_economy"], "fired", "tokens") == (1, len(LONG) // 4)


def test_anchor_recovery_is_weighed_by_the_read_that_followed_the_miss(log):
    found = log(Claude.miss("a"), Claude.read("b"), *(Claude.read("a", "x" * 400) for _ in "12"))
    assert pick(found["replay"]["anchor_recovery"], "fired", "rereads", "tokens") == (1, 1, 100)


@pytest.mark.parametrize(
    ("rule", "name", "changed", "key"),
    [
        (read_sieve, "GATE_TOKENS", 0, "read_sieve"),
        (context_economy, "MIN_CHARACTERS", 1, "context_economy"),
        (anchor_recovery, "missed_anchor", bool, "anchor_recovery"),
        (batch_nudge, "RUN", 1, "batch_nudge"),
    ],
)
def test_replay_follows_the_extensions_own_rule(log, monkeypatch, rule, name, changed, key):
    records = [Claude.read("a"), Claude.read("a"), Claude.edit("a", error="Odd.")]
    assert log(*records)["replay"][key]["fired"] == 0
    monkeypatch.setattr(rule, name, changed)
    assert log(*records)["replay"][key]["fired"] > 0


def edited_from(original):
    call, result = Claude.edit("a")
    return [call, result | {"toolUseResult": {"originalFile": original}}]


@pytest.mark.parametrize(
    ("before", "after", "verdict"),
    [
        ([Claude.read("a", NUMBERED)], [], "rescued"),
        ([], [Claude.read("a", NUMBERED, offset=5)], "rescued"),
        ([], [edited_from("def f():\n  return 1\n")], "rescued"),
        ([Claude.write("a", "def f():\n x\n"), Claude.edit("a", "x", "return 1")], [], "rescued"),
        ([Claude.read("a", NUMBERED)], [Claude.read("a", "rewritten")], "not_rescued"),
        ([Claude.write("a", "def f():\n return 1\n" * 2)], [], "not_rescued"),
        ([Claude.read("a", "other", limit=1)], [], "unknown"),
        ([Claude.read("a", "other\n[Showing lines 1-1 of 90]")], [], "unknown"),
        ([Claude.write("a", "def f():\n    return 1\n")], [], "unknown"),
        ([], [Claude.write("a"), Claude.read("a", NUMBERED)], "unknown"),
    ],
)
def test_whitespace_is_judged_on_the_best_view_of_the_file(tmp_path, before, after, verdict):
    path = save(tmp_path / "a.jsonl", *before, Claude.miss("a", "def f():\n    return 1"), *after)
    assert [row["whitespace"] for row in call_rows(path) if row["error"]] == [verdict]
    assert audit(path)["replay"]["whitespace"][verdict] == 1


def test_sequences_count_what_follows_and_whether_its_arguments_were_foreseeable(log):
    cycles = [[*Claude.edit("a"), *Claude.shell(name, takes=7)] for name in ("t", "t", "t", "u")]
    found = log(*cycles, Claude.user(), Claude.read("a"))["sequences"]
    assert found["pairs"] == [
        {"tools": ["Edit", "Bash"], "count": 4, "chance": 1, "predicted": 2},
        {"tools": ["Bash", "Edit"], "count": 3, "chance": 1, "predicted": 0},
    ]
    assert [entry["count"] for entry in found["triples"]] == [3, 3]
    assert pick(found["pre_running"], "guesses", "hits", "seconds") == (3, 2, 14)


@given(st.lists(st.tuples(st.sampled_from("..bc"), st.integers(0, 30)), max_size=30))
def test_the_context_is_the_path_to_the_last_line_since_its_last_compaction(moves):
    context, paths, floors = Context(), [[]], [0]
    for line, (move, choice) in enumerate(moves, 1):
        parent = choice % line if move == "b" else line - 1
        paths.append([*paths[parent], line])
        floors.append(choice % line if move == "c" else floors[parent])
        if move == "b":
            context.branch(line, parent)
        elif move == "c":
            context.compact(line, floors[-1])
    held = [line for line in range(1, len(moves) + 1) if context.holds(line)]
    assert held == [line for line in paths[-1] if line >= floors[-1]]
