import asyncio
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st
from langchain_core.tools import tool
from support.real import free_port
from support.servers import as_json, ollama_says, openai_says, serving

from suture.models import calls
from suture.models.base import ModelError, Overflow, Timeout
from suture.models.chat import chat_model

SAYS = {"ollama": ollama_says, "openai": openai_says}
JSON_FILE = {"text": '{"a": [1]}'}


@tool
def write(text: str, line: int | None = None) -> str:
    """Write text."""
    return text


@pytest.fixture(params=SAYS)
def kind(request):
    return request.param


def invoke(kind, *answers, **options):
    with serving(*answers) as server:
        message = (
            chat_model(f"{kind}:m", url=server.url, **options).bind_tools([write]).invoke("Go")
        )
    return message, server.requests[-1].body


def test_a_call_keeps_a_string_that_looks_like_json(kind):
    message, _ = invoke(kind, SAYS[kind]("On it", calls=[("write", JSON_FILE)]))
    assert (message.text, [call["args"] for call in message.tool_calls]) == ("On it", [JSON_FILE])
    assert message.response_metadata["finish_reason"] == "tool_calls"
    assert message.usage_metadata["input_tokens"] == 50


@pytest.mark.parametrize("reason", ["length", None])
def test_a_reply_that_was_cut_off_makes_no_call(kind, reason):
    message, _ = invoke(kind, SAYS[kind](calls=[("write", JSON_FILE)], reason=reason))
    assert (message.tool_calls, message.response_metadata["finish_reason"]) == ([], "length")


def test_half_written_arguments_are_not_completed():
    message, _ = invoke("openai", openai_says(calls=[("write", '{"text": "def f(')]))
    assert (message.tool_calls, len(message.invalid_tool_calls)) == ([], 1)


def test_ollama_gets_the_guards_and_whole_parameter_types():
    _, body = invoke("ollama", ollama_says("ok"), window=4000, max_tokens=9)
    assert (body["truncate"], body["shift"], body["think"]) == (False, False, False)
    assert [body["options"][it] for it in ("num_ctx", "num_predict", "repeat_penalty")] == [
        4000,
        9,
        1,
    ]
    assert body["tools"][0]["function"]["parameters"]["properties"]["line"]["type"] == "integer"


def test_a_call_that_ollama_left_in_the_text_is_found():
    message, _ = invoke("ollama", ollama_says('{"name": "write", ', '"arguments": {"text": "a"}}'))
    assert (message.text, message.tool_calls[0]["args"]) == ("", {"text": "a"})


def test_a_reply_stopped_by_the_window_is_an_overflow():
    with pytest.raises(Overflow):
        invoke("ollama", ollama_says("a", reason="length", tokens=(500, 12)), window=512)


def test_failures_are_sutures_own_errors(kind):
    with pytest.raises(Overflow):
        invoke(kind, as_json({"error": {"message": "exceeds the available context size"}}, 400))
    with pytest.raises(Timeout):
        invoke(kind, replace(SAYS[kind]("a", reason=None), stall=True), timeout=0.3)
    with pytest.raises(ModelError, match="Start it"):
        chat_model(f"{kind}:m", url=f"http://127.0.0.1:{free_port()}").invoke("Go")


def test_streaming_and_async_calls_take_the_checked_path(kind):
    with serving(SAYS[kind]("a", "b"), SAYS[kind]("c", reason=None)) as server:
        model = chat_model(f"{kind}:m", url=server.url)
        assert [chunk.text for chunk in model.stream("Go") if chunk.text] == ["a", "b"]
        assert asyncio.run(model.ainvoke("Go")).response_metadata["finish_reason"] == "length"


def split(text, size):
    splitter = calls.Splitter(["write"])
    shown = "".join(splitter.take(text[at : at + size]) for at in range(0, len(text), size))
    rest, found = splitter.finish(cut_off=False)
    return shown + rest, found


TRICKY = st.lists(st.sampled_from([calls.OPEN, calls.CLOSE, "{", '"', "\n", "é"])).map("".join)


@given(st.lists(TRICKY, min_size=1, max_size=3), st.integers(1, 30))
def test_written_calls_are_read_back_however_the_stream_is_divided(texts, size):
    reply = "First <this>." + "\n".join(calls.written("write", {"text": it}) for it in texts)
    shown, found = split(reply, size)
    assert (shown, [call.arguments["text"] for call in found]) == ("First <this>.", texts)


@given(st.text("{}`json<tool_ \n"), st.integers(1, 9))
def test_text_without_a_call_is_shown_unchanged(text, size):
    assert split(text, size) == (text, [])


def test_a_broken_call_is_unreadable_not_mended():
    _, [call] = split('<tool_call>{"name": "write", "arguments": {"text": "a"</tool_call>', 5)
    assert (call.name, call.arguments) == ("write", None)
