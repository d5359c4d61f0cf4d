import json
import threading
import time

import jsonschema
import pytest
from langchain_core.messages import AIMessage
from support.chat import BOX, as_constrained, call, ran, talking

from suture.agent import backends
from suture.agent.extensions.base import Extension
from suture.models.base import ModelError, Reply
from suture.rules import tokens
from suture.transcripts import records

READ = call("read", path="notes.txt")
MISS = call("edit", path="notes.txt", old="four", new="five")
ANSWER = as_constrained(call("answer", text="Done."))


def test_a_call_runs_and_its_result_goes_back_to_the_model(tmp_path):
    talk = ran(tmp_path, READ)
    assert talk.sent()[-1][:2] == ("tool", "one\ntwo\nthree")
    assert (talk.outcome.ok, talk.outcome.message, talk.outcome.turns) == (True, "Done.", 2)
    assert talk.shown.pieces == ["Done."]


@pytest.mark.parametrize(
    "text",
    [
        'Looking.\n<tool_call>\n{"name": "read", "arguments": {"path": "notes.txt"}}\n</tool_call>',
        '{"name": "read", "arguments": {"path": "notes.txt"}}',
        '```json\n{"name": "read", "parameters": {"path": "notes.txt"}}\n```',
    ],
)
def test_a_call_that_arrives_as_text_is_recovered(tmp_path, text):
    assert ran(tmp_path, text).texts() == ["one\ntwo\nthree"]


def test_a_call_quoted_in_prose_is_not_run(tmp_path):
    talk = ran(tmp_path, 'You could send {"name": "ls", "arguments": {}} to list it.')
    assert talk.results() == []


@pytest.mark.parametrize(
    ("reply", "advice"),
    [
        (call("reed", path="a"), "no tool named reed. Did you mean read? The tools are: shell,"),
        ('{"name": "reed", "arguments": {}}', "no tool named reed"),
        (call(""), "The call names no tool. The tools are:"),
        (call("read"), "'path' is a required property. Call it as read(path, offset?: integer,"),
        (call("read", path=3), "path: 3 is not of type 'string'"),
        (call("ls", folder="a"), "'folder' was unexpected"),
        ('<tool_call>{"name": "ls", "arguments": {"path": </tool_call>', "not JSON. Call ls("),
        (call("fetch", url="http://a.test"), "no tool named fetch"),
    ],
)
def test_a_wrong_call_gets_an_error_that_says_what_to_do(tmp_path, reply, advice):
    talk = ran(tmp_path, reply)
    assert talk.outcome.ok
    assert talk.results()[0].error
    assert advice in talk.texts()[0]


def test_an_empty_reply_is_answered_with_the_tools(tmp_path):
    talk = ran(tmp_path, "")
    assert "Your reply was empty. Answer, or call one of: shell," in talk.sent()[-1][1]


def test_a_reply_that_was_cut_off_is_never_applied(tmp_path):
    write = {**call("write", path="new.txt", content="half"), "id": "a"}
    cut = AIMessage("", tool_calls=[write], response_metadata={"finish_reason": "length"})
    talk = ran(tmp_path, cut, cut, cut)
    assert not (tmp_path / "new.txt").exists()
    assert talk.outcome.message == "Stopped: 3 replies in a row were empty or cut off."


def test_turns_are_bounded(tmp_path):
    talk = ran(tmp_path, *(call("find", pattern=str(n)) for n in range(9)), max_turns=4)
    assert not talk.outcome.ok
    assert len(talk.script.requests) == 4


def test_a_repeated_failing_call_is_warned_of_and_then_stops_the_run(tmp_path):
    talk = ran(tmp_path, MISS, READ, MISS, MISS, MISS)
    assert "same failing call to edit" in talk.outcome.message
    assert ["same call before" in text for text in talk.texts()] == [False, False, True, True]


def test_test_edit_and_the_same_test_is_no_repeat(tmp_path):
    fails = call("shell", command="exit 1")
    edits = [call("write", path=f"{n}.txt", content="x") for n in range(3)]
    talk = ran(tmp_path, fails, edits[0], fails, edits[1], fails, edits[2], fails)
    assert talk.outcome.ok
    assert not any("same call before" in text for text in talk.texts())


def test_calls_in_a_batch_do_not_wait_for_each_others_hooks(tmp_path):
    together = threading.Barrier(8, timeout=5)

    class Meet(Extension):
        label = "meet"

        def on_call(self, request):
            together.wait()

    batch = [call("write", path=f"{n}.txt", content="x") for n in range(4)]
    batch += [call("read", path="notes.txt", offset=n) for n in range(4)]
    with talking(tmp_path, batch, "Done.") as talk:
        talk.session.extensions["meet"] = Meet(transcript=talk.session.history.transcript)
        talk.ask()
    assert not together.broken
    assert [result.error for result in talk.results()] == [False] * 8


def test_writes_to_one_file_keep_their_order_and_later_calls_see_them(tmp_path):
    class SlowFirst(Extension):
        label = "slow"

        def on_call(self, request):
            time.sleep(0.15 * (request.tool_call["args"].get("old") == "one"))

    batch = [
        call("edit", path="notes.txt", old="one", new="1st"),
        call("edit", path="./notes.txt", old="1st", new="first"),
        call("shell", command="head -1 notes.txt"),
    ]
    with talking(tmp_path, batch, "Done.") as talk:
        talk.session.extensions["slow"] = SlowFirst(transcript=talk.session.history.transcript)
        talk.ask()
    assert talk.texts()[2] == "first"


def test_each_request_starts_with_the_one_before(tmp_path):
    calls = [READ, call("show", path="box.py", name="area"), call("ls"), MISS]
    with talking(tmp_path, *calls, "Done.", READ, "Done.", tools=["+compact"]) as talk:
        talk.ask("First.")
        talk.ask("Second.")
    for index in range(6):
        assert talk.sent(index + 1)[: len(talk.sent(index))] == talk.sent(index)
        assert talk.script.tools[index + 1] == talk.script.tools[0]


def test_the_model_is_told_the_top_of_the_tree_and_the_test_command(tmp_path):
    files = {"lib/a.py": "", "go.mod": "", "out/a": "", ".gitignore": "out/", "site.pem": ""}
    system = ran(tmp_path, files=files).sent()[0][1]
    assert "The root holds: lib/ go.mod\nThe test command is: go test ./..." in system


def test_the_default_tools_and_the_system_prompt_stay_under_a_thousand_tokens(tmp_path):
    talk = ran(tmp_path)
    assert tokens.estimate(json.dumps(talk.script.tools[0]) + talk.sent()[0][1]) < 1000


@pytest.mark.parametrize("saved", [b"Use tabs.\n", b"\xef\xbb\xbfUse tabs.\r\n"])
@pytest.mark.parametrize("name", ["AGENTS.md", "agents.md"])
def test_agents_md_is_in_the_system_prompt(tmp_path, name, saved):
    assert "AGENTS.md:\nUse tabs.\n\nToday is" in ran(tmp_path, files={name: saved}).sent()[0][1]


def test_an_agents_md_that_links_out_of_the_project_is_not_read(tmp_path, home):
    (home / "secret").write_text("hunter2")
    (tmp_path / "AGENTS.md").symlink_to(home / "secret")
    talk = ran(tmp_path)
    assert "hunter2" not in talk.sent()[0][1]
    assert "outside the project" in talk.shown.notes[0]


def test_constrained_calls_fit_a_schema_and_only_extend_the_prompt(tmp_path):
    batch = as_constrained(READ, call("show", path="box.py", name="area"))
    talk = ran(tmp_path, side=[batch, ANSWER], calls="constrained")
    first, second = talk.model.prompts
    jsonschema.validate(json.loads(batch), first.schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate(json.loads(as_constrained(call("read"))), first.schema)
    assert talk.texts() == ["one\ntwo\nthree", BOX.partition("\n\n")[0]]
    assert second.messages[:-1] == first.messages[:-1]
    assert second.messages[-1].content.startswith(first.messages[-1].content)
    assert (talk.outcome.message, talk.shown.pieces) == ("Done.", ["Done."])


def test_a_constrained_answer_streams_whatever_the_pieces(tmp_path):
    text = 'A "b"\n\\ \U0001f600 é'
    reply = as_constrained(call("answer", text=text))

    def letter_by_letter(prompt, on_text):
        for letter in reply:
            on_text(letter)
        return Reply(reply)

    with talking(tmp_path, calls="constrained") as talk:
        talk.model.ask = letter_by_letter
        assert talk.ask().message == text
    assert talk.shown.pieces == list(text)


def test_a_constrained_model_cannot_choose_the_tool_that_it_just_repeated(tmp_path):
    talk = ran(tmp_path, side=[as_constrained(READ)] * 2 + [ANSWER], calls="constrained")
    assert ['"read"' in json.dumps(it.schema) for it in talk.model.prompts] == [True, True, False]


@pytest.mark.parametrize("native", [[ModelError("smol does not support tools")], ["", ""]])
def test_calls_become_constrained_when_native_ones_do_not_work(tmp_path, native):
    talk = ran(tmp_path, *native, side=[ANSWER])
    assert talk.outcome.ok
    assert talk.session.context.backend.calls == "constrained"


def test_a_model_error_is_recorded_and_raised(tmp_path):
    with talking(tmp_path, ModelError("down")) as talk, pytest.raises(ModelError):
        talk.ask()
    assert [(it.stop, it.error) for it in talk.records(records.ModelCall)] == [("error", "down")]
    assert not talk.records(records.Outcome)[0].ok


@pytest.mark.parametrize(
    ("name", "calls"),
    [
        ("hf:ggml-org/SmolLM3-3B-GGUF", "constrained"),
        ("big-70b.gguf", "constrained"),
        ("ollama:smollm3", "constrained"),
        ("ollama:qwen2.5-coder:1.5b", "constrained"),
        ("ollama:qwen3-coder:30b-a3b", "native"),
        ("openai:anything", "native"),
    ],
)
def test_small_and_embedded_models_get_constrained_calls(name, calls):
    assert backends.usual_calls(name) == calls


def test_no_wording_of_the_request_changes_what_a_small_model_may_call(tmp_path):
    options = {"files": {"go.mod": ""}, "side": [ANSWER], "calls": "constrained", "small": True}
    first, second = (
        ran(tmp_path, request=asked, **options).model.prompts
        for asked in ("Hello.", "Fix the failing test of box_area")
    )
    assert [it.schema for it in first] == [it.schema for it in second]
    assert '"test": {"enum": ["go test ./..."]}' in json.dumps(first[0].schema)


MISS = call("edit", path="box.py", old="width+height", new="1")
HIT = call("edit", path="box.py", old="width + height", new="1")


def test_a_small_model_is_sent_back_once_to_a_write_that_failed(tmp_path):
    side = [as_constrained(MISS), as_constrained(call("read", path="box.py")), ANSWER]
    side += [as_constrained(HIT), ANSWER]
    talk = ran(tmp_path, side=side, calls="constrained", small=True)
    assert "no file was changed" in talk.model.prompts[3].messages[-1].content
    assert '"answer"' not in json.dumps(talk.model.prompts[3].schema)
    assert talk.outcome.ok


def test_a_small_model_cannot_answer_straight_after_its_first_call_failed(tmp_path):
    side = [as_constrained(call("read", path=name)) for name in "ab"] + [ANSWER]
    talk = ran(tmp_path, side=side, calls="constrained", small=True)
    assert ['"answer"' in json.dumps(it.schema) for it in talk.model.prompts] == [True, False, True]
