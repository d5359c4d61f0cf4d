import pytest
from support.agent_logs import LONG, Claude, Pi, pick


def many(make, count=20):
    return [record for number in range(count) for record in make(number)]


def batch(number):
    return [Claude.assistant(Claude.use(id), f"batch{number}") for id in "ab"]


CASES = [
    ("shell-for-native", "change", 20, many(lambda n: Claude.shell(f"grep {n} ."))),
    ("failing-tool", "change", 5, many(lambda n: Claude.turn("mcp__db", error=n < 5))),
    ("missed-anchors", "change", 1, [*Claude.edit("a"), *Claude.miss("a")]),
    ("missed-anchors", "not worth doing", 0, many(lambda n: Claude.edit("a"))),
    ("whitespace", "not worth doing", 1, [*Claude.write("a"), *Claude.miss("a", "x  = 1")]),
    ("read-cache", "not worth doing", 0, many(lambda n: Claude.read("a", offset=n + 2))),
    ("read-cache", "try", 19, many(lambda n: Claude.read("a"))),
    ("identical-results", "change", 19, many(lambda n: Claude.shell("make", LONG))),
    ("large-reads", "try", 1, Claude.read("a", LONG * 30)),
    ("large-context", "try", 1, [Claude.assistant(usage=(1, 1, 150_000, 0))]),
    ("cache-misses", "change", 20, many(lambda n: [Claude.assistant(usage=(900, 1, 100, 1))])),
    ("cache-writes", "try", 20, [Pi.header(), *many(lambda n: [Pi.assistant()])]),
    ("single-calls", "try", 20, many(lambda n: Claude.shell("make"))),
    ("single-calls", "not worth doing", 0, many(batch)),
    ("pre-running", "try", 28, many(lambda n: Claude.shell("make"), 30)),
    ("pre-running", "not worth doing", 0, many(lambda n: Claude.shell(f"make {n}"), 30)),
]


@pytest.mark.parametrize(("id", "verdict", "count", "records"), CASES)
def test_a_finding_has_a_verdict_a_count_and_a_real_line(log, id, verdict, count, records):
    finding = next(finding for finding in log(records)["findings"] if finding["id"] == id)
    assert pick(finding, "verdict", "count") == (verdict, count)
    assert not count or 1 <= finding["example"]["line"] <= len(records)


def test_changes_come_first_by_reach_and_declines_last(log):
    searches = many(lambda n: Claude.shell(f"grep {n} ."), 25)
    found = log(Claude.miss("a"), searches)["findings"]
    assert [finding["id"] for finding in found[:3]] == [
        *("shell-for-native", "missed-anchors", "single-calls")
    ]
    assert found[-1]["verdict"] == "not worth doing"
    assert found[1]["example"]["line"] == 1


def test_idle_tools_and_instructions_are_findings(log, tmp_path):
    prompt = tmp_path / "AGENTS.md"
    prompt.write_text("- Run `make`.\n- Run `docker ps`.\n")
    found = log(many(lambda n: Claude.shell("make")), prompt=prompt, offered=["Grep"])["findings"]
    by_id = {finding["id"]: finding for finding in found}
    assert by_id["idle-instructions"]["example"] == {"file": str(prompt), "line": 2}
    assert "Grep" in by_id["unused-tools"]["title"]


def test_a_handful_of_calls_supports_no_advice(log):
    assert log(Claude.read("a"), Claude.edit("a"))["findings"] == []
