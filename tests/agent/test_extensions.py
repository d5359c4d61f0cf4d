import asyncio
import datetime
import math
import time
from functools import partial
from importlib import metadata

import pytest
from langchain.agents import create_agent
from langchain_core.tools import tool
from support.chat import BOX, Script, ScriptedChat, call, ran, talking

from suture.agent import history
from suture.agent.extensions import loading
from suture.agent.extensions.base import Extension
from suture.agent.extensions.docs_gate import HOLDS, Doc
from suture.agent.judge import need_of
from suture.errors import SutureError
from suture.models.base import Reply, Token
from suture.models.scripted import ScriptedModel
from suture.rules import batch_nudge
from suture.transcripts import records
from suture.transcripts.writer import usual_folder

NAMES = sorted(metadata.entry_points(group=loading.GROUP).names)
LONG = "".join(f"line {n:04} {'.' * 40}\n" for n in range(300)).replace("0150 .....", "0150 Error")
DOC = "# Git\n## Rules\nNever force.\n```\n# Reference\n```\n## Reference\nAll the flags.\n"
GATE = {"docs": {"git": {"path": "git.md", "when": ["git"]}}}
FILES = {"box.py": BOX, "long.txt": LONG, "git.md": DOC}
READ = call("read", path="long.txt")
SIEVE = {"files": FILES, "window": 200_000, "judge": "model"}


def verdict(yes):
    rivals = {"yes": math.log(yes), " No": math.log(1 - yes)}
    return Reply("x", tokens=(Token("yes", rivals["yes"], rivals),))


def test_the_defaults_are_those_that_the_docs_state(tmp_path):
    modes = {name: it.mode for name, it in ran(tmp_path).session.extensions.items()}
    assert modes == dict.fromkeys(NAMES, "on") | {"read-sieve": "shadow", "batch-nudge": "off"}
    assert len(modes) == 10


def test_in_shadow_every_extension_logs_and_changes_nothing(tmp_path):
    def run(mode):
        steps = [READ, READ, call("edit", path="box.py", old="width+height", new="1")]
        steps += [
            call("shell", command="grep -c git git.md"),
            call("read", path="git.md", limit="1"),
        ]
        modes = dict.fromkeys(NAMES, mode)
        side = [verdict(0.01)] * 20
        talk = ran(
            tmp_path, *steps, extensions=modes, tools=["+compact"], side=side, **SIEVE, **GATE
        )
        return talk, [[m.content for m in it] for it in talk.script.requests], talk.script.tools

    (shadow, *sent), (off, *plain) = run("shadow"), run("off")
    assert sent == plain
    assert {name for name in NAMES if shadow.decisions(name)} == {*NAMES} - {"latency-metrics"}
    assert {it.mode for it in shadow.records(records.Decision)} == {"shadow"}
    assert off.records(records.Decision) == off.records(records.Latency) == []


def test_the_sieve_ships_logging_what_was_eligible(tmp_path):
    talk = ran(tmp_path, READ, call("read", path="box.py"), files=FILES, window=32_000)
    (eligible,) = talk.decisions("read-sieve")
    assert (eligible.mode, eligible.action, eligible.detail["tokens"]) == (
        "shadow",
        "eligible",
        3825,
    )
    assert talk.texts()[0] == LONG.rstrip()


def test_the_sieve_hides_only_unneeded_blocks_and_recall_brings_one_back(tmp_path):
    options = {**SIEVE, "extensions": {"read-sieve": "on"}}
    talk = ran(tmp_path, READ, side=[verdict(0.11), *[verdict(0.09)] * 9], **options)
    sieved = talk.texts()[0]
    assert all(f"line {n:04}" in sieved for n in (0, 40, 150))
    assert "line 0070" not in sieved and "[32 lines hidden. recall(block=2) shows them.]" in sieved
    later = ran(
        tmp_path, call("recall", block=2), resume=talk.session.history.transcript, **options
    )
    assert later.texts()[-1] == "".join(LONG.splitlines(keepends=True)[64:96])


def test_the_sieve_gives_way_after_twenty_judge_calls_in_a_conversation(tmp_path):
    options = {**SIEVE, "extensions": {"read-sieve": "on"}, "side": [verdict(0.01)] * 40}
    talk = ran(tmp_path, READ, READ, READ, **options)
    assert len(talk.model.prompts) == 20
    assert talk.shown.notes == ["read-sieve gives way: its 20 judge calls are spent."]
    resumed = ran(tmp_path, READ, resume=talk.session.history.transcript, **options)
    assert (resumed.model.prompts, resumed.texts()[-1]) == ([], LONG.rstrip())


def test_the_judge_gives_no_verdict_without_a_yes_or_no():
    other = Reply("The", tokens=(Token("The", -0.01, {"no": -6.0}),))
    judge = partial(need_of, ScriptedModel([verdict(0.25), other, Reply("no")]))
    assert [judge("task", "block") for _ in range(3)] == [pytest.approx(0.25), None, None]


def test_a_repeated_result_is_a_pointer_only_while_the_first_is_in_context(tmp_path):
    options = {"files": FILES, "window": 200_000, "tools": ["+compact"], "side": ["Read it."]}
    talk = ran(tmp_path, READ, READ, [call("compact"), READ], **options)
    assert talk.sent(2)[-1][1].startswith('[The same, byte for byte, as the result of read {"path"')
    assert talk.sent(3)[-1][1] == LONG.rstrip()
    assert len(talk.decisions("context-economy")) == 1


def test_every_repeat_points_to_the_first_result(tmp_path):
    talk = ran(tmp_path, READ, READ, READ, files=FILES, window=200_000)
    firsts = [it.detail["first"] for it in talk.decisions("context-economy")]
    assert firsts == [talk.results()[0].call_id] * 2


@pytest.mark.parametrize(
    "miss",
    [
        call("edit", path="box.py", old="return width+height", new="1"),
        call("apply", path="box.py", op="delete", name="aera"),
    ],
)
def test_a_miss_comes_back_with_the_current_text_and_is_not_applied(tmp_path, miss):
    (result,) = ran(tmp_path, miss).results()
    assert result.error
    assert "of box.py are now:\ndef area(width, height):\n    return width + height" in result.text
    assert (tmp_path / "box.py").read_text() == BOX


def test_the_first_use_of_a_technology_is_paused_with_its_rules(tmp_path):
    use, other = call("shell", command="echo Git >> used"), call("shell", command="echo digit")
    talk = ran(tmp_path, other, [use, use], use, call("reference", name="git"), files=FILES, **GATE)
    _, held, held_too, _, reference = talk.texts()
    assert "Never force." in held and "Never force." in held_too and "All the flags" not in held
    assert (tmp_path / "used").read_text() == "Git\n"
    assert reference == "All the flags."


def test_the_rules_come_again_once_they_have_left_the_context_but_not_for_ever(tmp_path):
    rounds = [(call("shell", command=f"echo git {n}"), "Done.") for n in range(HOLDS + 1)]
    with talking(tmp_path, *sum(rounds, ()), files=FILES, **GATE) as talk:
        for _ in rounds:
            talk.ask()
            talk.session.context.start_afresh()
    assert [result.error for result in talk.results()] == [True] * HOLDS + [False]
    assert "docs-gate gives way" in talk.shown.notes[0]


def test_a_doc_with_no_reference_part_is_all_rules():
    assert Doc.parse("a", ["a"], "Be kind.\n") == Doc("a", ("a",), "Be kind.", "")


def test_a_shell_search_is_redirected_three_times_and_then_let_through(tmp_path):
    talk = ran(tmp_path, *(call("shell", command=f"grep -m{n} one notes.txt") for n in range(1, 5)))
    assert talk.texts() == ["Not run. To search in files, call the grep tool."] * 3 + ["one"]
    assert [it.action for it in talk.decisions("tool-choice")] == ["redirect"] * 3 + ["bound"]
    assert "tool-choice gives way" in talk.shown.notes[0]


def test_a_shell_search_runs_when_there_is_no_proper_tool(tmp_path):
    talk = ran(tmp_path, call("shell", command="grep one notes.txt"), tools=["shell"])
    assert talk.texts() == ["one"]


def test_arguments_are_coerced_before_they_are_checked(tmp_path):
    talk = ran(tmp_path, call("read", path="7", offset="2"), files={"7": "a\nb"})
    assert talk.texts()[0].startswith("b\n")
    assert talk.decisions("mcp-arg-coerce")[0].detail["arguments"] == ["offset"]


def test_the_nudge_is_last_in_one_request_and_joins_its_latency_row(tmp_path):
    singles = [call("find", pattern=letter) for letter in "abc"]
    talk = ran(tmp_path, *singles, singles, extensions={"batch-nudge": "on"})
    assert [n for n in range(5) if batch_nudge.TEXT in str(talk.sent(n))] == [3]
    assert talk.sent(3)[-1][1] == batch_nudge.TEXT
    assert [it.detail for it in talk.decisions("batch-nudge")] == [{"turn": 4}]
    assert [it.turn for it in talk.records(records.Latency) if it.kind == "turn"] == [1, 2, 3, 4, 5]


def test_latency_keeps_first_byte_first_token_streaming_and_tools_apart(tmp_path):
    def slowly():
        time.sleep(0.05)
        return call("shell", command="sleep 0.05")

    request, tool_call, turn, *_ = ran(tmp_path, slowly).records(records.Latency)
    assert request.first_token - request.first_byte >= 0.05
    assert request.first_token + request.streaming == pytest.approx(request.seconds)
    assert (tool_call.kind, tool_call.name, tool_call.seconds >= 0.05) == ("tool", "shell", True)
    assert turn.seconds >= request.seconds + tool_call.seconds


def test_the_brief_covers_only_the_actions_that_are_on(tmp_path):
    assert "Conversation actions" not in ran(tmp_path).sent()[0][1]
    system = ran(tmp_path, tools=["compact"]).sent()[0][1]
    assert "compact replaces" in system and "start_afresh" not in system


def test_todays_date_ends_the_system_prompt(tmp_path):
    talk = ran(tmp_path, files={"AGENTS.md": "Today is 2001-01-01."}, tools=["compact"])
    assert talk.sent()[0][1].rpartition("\n")[2].startswith(f"Today is {datetime.date.today()}")


class Faulty(Extension):
    label = "faulty"

    def on_result(self, request, result):
        result.content = "spoilt"
        raise KeyError("oops")


def test_an_outside_extension_that_crashes_gives_way_and_says_so(tmp_path, monkeypatch):
    class Point:
        def __init__(self, name, load):
            self.name, self.load = name, load

    points = [Point("faulty", lambda: Faulty), Point("broken", lambda: 1 / 0)]
    monkeypatch.setattr(loading, "entry_points", lambda group: points)
    talk = ran(tmp_path, call("find", pattern="box"), call("find", pattern="notes"))
    assert talk.texts() == ["box.py", "notes.txt"]
    assert [it.action for it in talk.decisions("faulty")] == ["crashed"]
    assert talk.shown.notes[0].startswith("broken could not start and is left out")
    assert talk.shown.notes[1:] == ["faulty crashed and is now off (KeyError: 'oops')."]


def test_an_unknown_extension_is_named(tmp_path):
    with pytest.raises(SutureError, match="no extension batch-nuge"):
        ran(tmp_path, extensions={"batch-nuge": "on"})


@pytest.mark.parametrize("asynchronous", [False, True])
def test_the_extensions_work_in_someone_elses_agent(asynchronous):
    @tool
    def echo(times: int | None) -> str:
        """Make noise."""
        return "noise" * (times or 100)

    script = Script([call("echo", times="null"), call("echo", times=100), "Done."])
    every = [point.load()(mode="on") for point in metadata.entry_points(group=loading.GROUP)]
    agent = create_agent(ScriptedChat(script=script), [echo], middleware=every)
    start = {"messages": [("user", "Go.")]}
    asyncio.run(agent.ainvoke(start)) if asynchronous else agent.invoke(start)
    assert script.requests[-1][-1].content.startswith("[The same, byte for byte")
    (log,) = [list(history.read(path)) for path in usual_folder().iterdir()]
    actions = {it.action for it in log if isinstance(it, records.Decision)}
    assert actions == {"loaded", "coerce", "pointer", "date"}
    assert sum(isinstance(it, records.Latency) for it in log) == 8
