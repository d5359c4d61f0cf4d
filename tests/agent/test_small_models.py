"""The help that only a small model gets."""

import json

import pytest
from support.chat import FILES, TEST_BOX, as_constrained, call, ran, talking

from suture.agent.approvals import Answer, Approvals
from suture.agent.constrained import examples
from suture.models.base import Reply, Token

SMALL = {"calls": "constrained", "small": True}
ANSWER = as_constrained(call("answer", text="Done."))
READ = as_constrained(call("read", path="notes.txt"))
CHANGE = as_constrained(call("change", path="box.py", name="area", request="its own words"))
PRODUCT = "def area(width, height):\n    return width * height"


def offered(prompt):
    calls = prompt.schema["properties"]["calls"]["items"]["anyOf"]
    return {it["properties"]["name"]["const"] for it in calls}


def test_it_is_told_where_named_code_is_and_may_search_only_afterwards(tmp_path):
    talk = ran(tmp_path, request="What does area() do?", side=[READ, ANSWER], **SMALL)
    first, second = talk.model.prompts
    assert first.messages[-1].content.endswith('{"path": "box.py", "name": "area"}')
    assert ("grep" in offered(first), "grep" in offered(second)) == (False, True)


def test_it_is_not_told_of_private_code(tmp_path):
    files = FILES | {".gitignore": "box.py\n"}
    talk = ran(tmp_path, request="What does area() do?", files=files, side=[ANSWER], **SMALL)
    assert '"box.py"' not in talk.model.prompts[0].messages[-1].content


def test_it_cannot_take_turns_between_two_calls_that_it_has_made(tmp_path):
    listing = as_constrained(call("ls"))
    talk = ran(tmp_path, side=[READ, listing, READ, listing, ANSWER], **SMALL)
    assert offered(talk.model.prompts[-1]).isdisjoint({"read", "ls"})


def test_the_writer_gets_the_users_words_unless_they_follow_on(tmp_path):
    side = [CHANGE, PRODUCT, ANSWER, CHANGE, PRODUCT + " * 2", ANSWER]
    with talking(tmp_path, side=side, **SMALL) as talk:
        talk.ask("area should multiply")
        talk.ask("now twice that")
    first, second = (it.messages[-1].content for it in talk.model.prompts if it.purpose == "change")
    assert first.endswith("area should multiply") and second.endswith("its own words")


@pytest.mark.parametrize(
    ("rules", "turns"), [(["write", "shell"], 3), (["shell"], 1), (["write"], 1)]
)
def test_it_is_sent_back_once_to_a_named_test_that_it_may_run_and_mend(tmp_path, rules, turns):
    files, side = FILES | {"test_box.py": TEST_BOX}, [ANSWER, READ, ANSWER]
    options = {"files": files, "side": side, "approvals": Approvals(rules)}
    talk = ran(tmp_path, request="See to test_box.py", **options, **SMALL)
    assert (talk.outcome.ok, talk.outcome.turns) == (True, turns)


def test_an_example_calls_no_tool_that_is_off():
    shown = list(examples(["grep", "edit"]))
    called = {json.loads(it.content)["calls"][0]["name"] for it in shown[1::2]}
    assert called == {"grep", "edit", "answer"}
    assert not any("You called shell" in it.content for it in shown)


def test_of_several_changes_in_one_reply_only_the_first_is_made(tmp_path):
    calls = (call("change", path="box.py", name=it, request="x") for it in ("area", "name"))
    talk = ran(tmp_path, side=[as_constrained(*calls), PRODUCT, ANSWER], **SMALL)
    assert len(talk.results()) == 1 and talk.outcome.ok


@pytest.mark.parametrize("is_reviewed", [True, False])
def test_code_that_the_model_is_unsure_of_is_written_only_after_review(tmp_path, is_reviewed):
    unsure = Reply(PRODUCT, tokens=(Token(" *", -9.0, ()),))
    approvals = Approvals(ask=lambda _: Answer(True)) if is_reviewed else Approvals(["write"])
    ran(tmp_path, side=[CHANGE, unsure, ANSWER, READ, ANSWER], approvals=approvals, **SMALL)
    assert ("width * height" in (tmp_path / "box.py").read_text()) == is_reviewed
