import pytest
from langchain_core.messages import AIMessage
from support.chat import BOX, call, ran, talking

from suture.agent import compaction, history
from suture.agent.approvals import Approvals
from suture.errors import SutureError
from suture.models.base import ModelError, Overflow
from suture.transcripts import records
from suture.transcripts.writer import Transcript, usual_folder

READ = call("read", path="notes.txt")
RULE = "Never touch vendor/."
ACTIONS = ["+compact", "+start_afresh", "+switch_model", "+delegate"]


def test_a_resumed_conversation_sends_what_an_unbroken_one_would(tmp_path):
    with talking(tmp_path, [READ, call("ls")], "One.", "Two.") as first:
        first.ask("First.")
        copy = tmp_path.with_suffix(".jsonl")
        copy.write_bytes(first.session.history.transcript.path.read_bytes() + b'{"type": "us')
        first.ask("Second.")
    resumed = ran(tmp_path, request="Second.", resume=Transcript(copy))
    assert resumed.sent() == first.sent()
    assert resumed.session.history.turns == 3


def test_a_call_is_on_disk_before_it_runs(tmp_path):
    talk = ran(tmp_path, call("shell", command=f"cd {usual_folder()}; grep -c tool_calls *; true"))
    assert talk.texts() == ["1"]


def test_conversations_are_found_by_project_and_id(tmp_path):
    older, newer, _ = (ran(tmp_path / name).session.history for name in "aab")
    assert history.find(tmp_path / "a", "last") == newer.transcript.path
    assert history.find(tmp_path / "a", older.id[-8:]) == older.transcript.path
    with pytest.raises(SutureError, match="could be"):
        history.find(tmp_path / "a", "-")
    with pytest.raises(SutureError, match="no conversation"):
        history.find(tmp_path / "c", "last")


def test_compaction_comes_before_the_window_fills_and_keeps_the_request(tmp_path):
    files = {f"{n}.txt": f"line {n}\n" * 300 for n in range(8)}
    reads = [call("read", path=name) for name in files]
    talk = ran(
        tmp_path, *reads, request="Count.", files=files, window=4096, side=["Read some."] * 8
    )
    assert max(map(compaction.size, talk.script.requests)) < 4096 * compaction.FULL
    summary = talk.sent()[1][1]
    assert "Read some." in summary and summary.endswith("word for word:\nCount.")
    assert talk.sent()[-1][1].startswith("line 7")
    reopened = history.History(talk.session.history.transcript)
    assert reopened.messages() == talk.session.history.messages()


def test_the_servers_own_count_brings_compaction_forward(tmp_path):
    usage = {"input_tokens": 7000, "output_tokens": 9, "total_tokens": 7009}
    reply = AIMessage("", tool_calls=[{**READ, "id": "a"}], usage_metadata=usage)
    assert len(ran(tmp_path, reply, side=["Short."]).records(records.Compaction)) == 1


def test_an_overflow_is_met_by_compacting_even_if_no_summary_can_be_had(tmp_path):
    talk = ran(tmp_path, READ, call("ls"), Overflow("full"), side=[ModelError("no")])
    assert talk.outcome.ok
    assert "notes.txt" in talk.sent()[1][1]


def test_a_request_too_long_for_the_window_is_refused(tmp_path):
    with pytest.raises(SutureError, match="Put the long part in a file"):
        ran(tmp_path, request="word " * 9000)


def test_pinned_rules_change_nothing_until_compaction(tmp_path):
    def wire(talk):
        return [[m.model_dump_json(include={"content"}) for m in r] for r in talk.script.requests]

    pinned, plain = ran(tmp_path, READ, pinned=[RULE]), ran(tmp_path, READ)
    assert (wire(pinned), pinned.script.tools) == (wire(plain), plain.script.tools)


def test_pinned_rules_outlive_a_summary_that_drops_them(tmp_path):
    options = {"pinned": [RULE], "tools": ACTIONS}
    talk = ran(tmp_path, READ, call("compact"), call("ls"), side=["No rules here."], **options)
    assert RULE in talk.model.prompts[0].messages[-1].content
    assert [RULE in talk.sent(n)[-1][1] for n in range(4)] == [False, False, True, True]
    assert sum(RULE in text for _, text, _ in talk.sent()) == 1
    resumed = ran(tmp_path, resume=talk.session.history.transcript, **options)
    assert RULE in resumed.sent()[-1][1]


def test_starting_afresh_leaves_only_the_new_task(tmp_path):
    talk = ran(tmp_path, READ, call("start_afresh", task="Now this."), tools=ACTIONS)
    assert talk.sent()[1:] == [("human", "Now this.", [])]


def test_the_agent_can_switch_to_an_allowed_model(tmp_path):
    switch = call("switch_model", model="second")
    talk = ran(tmp_path, switch, tools=ACTIONS, allowed_models=["first", "second"])
    assert [it.model for it in talk.records(records.ModelCall)] == ["first", "second"]


@pytest.mark.parametrize("allowed", [{"allowed_models": ["first"]}, {}])
@pytest.mark.parametrize(
    "choice", [call("switch_model", model="paid"), call("delegate", task="Go.", model="paid")]
)
def test_a_model_that_is_not_allowed_is_never_opened(tmp_path, choice, allowed):
    talk = ran(tmp_path, choice, tools=ACTIONS, **allowed)
    assert talk.texts() == ["paid is not an allowed model. Use one of: first."]
    assert talk.opened == ["first"]


def test_the_first_model_must_be_allowed_too(tmp_path):
    with pytest.raises(SutureError, match="first is not an allowed model"):
        ran(tmp_path, allowed_models=["second"])


def test_a_nested_run_has_its_own_context_and_the_same_limits(tmp_path):
    inner = [[call("switch_model", model="paid"), call("delegate", task="Deeper.")], "Inner."]
    talk = ran(tmp_path, call("delegate", task="Look."), *inner, tools=ACTIONS, pinned=[RULE])
    assert talk.texts() == ["Inner."]
    assert talk.sent(1)[1][1] == "Look." and RULE in talk.sent(1)[-1][1]
    refusals = [text for kind, text, _ in talk.sent(2) if kind == "tool"]
    assert "not an allowed model" in refusals[0] and "no tool named delegate" in refusals[1]
    assert talk.shown.pieces == ["Done."]
    parents = {next(history.read(path)).parent for path in usual_folder().iterdir()}
    assert parents == {None, talk.session.history.id}


def test_a_nested_runs_writes_need_approval_and_count_as_the_requests(tmp_path):
    steps = call("delegate", task="Edit."), call("edit", path="box.py", old="+", new="*"), "Inner."
    assert "--yes" in ran(tmp_path, *steps, tools=ACTIONS, approvals=Approvals()).outcome.message
    assert (tmp_path / "box.py").read_text() == BOX
    assert (
        "+    return width * height"
        in ran(tmp_path, *steps, tools=ACTIONS).session.space.writes.diff
    )
