import json
from dataclasses import replace

import pytest
from support.real import free_port
from support.servers import Answer, as_json, ollama_says, openai_says, serving

from suture.models import ollama, open_model
from suture.models.base import Call, Message, ModelError, Overflow, Prompt, Timeout, ask_several
from suture.transcripts.writer import Transcript

QUESTION = Prompt("test", (Message("user", "Say hello"),), max_tokens=20)
SAYS = {"ollama": ollama_says, "openai": openai_says}


@pytest.fixture(params=SAYS)
def kind(request):
    return request.param


def ask(kind, *answers, prompt=QUESTION, on_text=None, **options):
    with serving(*answers) as server:
        reply = open_model(f"{kind}:m", url=server.url, **options).ask(prompt, on_text)
    return reply, [request.body for request in server.requests]


def test_a_reply_is_streamed_and_counted(kind):
    pieces = []
    reply, _ = ask(kind, SAYS[kind]("Hel", "lo"), on_text=pieces.append)
    assert (reply.text, reply.cut_off, reply.tokens_in, reply.tokens_out) == ("Hello", False, 50, 7)
    assert pieces == ["Hel", "lo"]


@pytest.mark.parametrize("reason", ["length", None])
def test_a_reply_that_hit_its_limit_or_broke_off_is_marked(kind, reason):
    assert ask(kind, SAYS[kind]("def f(", reason=reason))[0].cut_off


def test_ollama_is_told_not_to_cut_think_or_punish_repeats():
    _, [body] = ask("ollama", ollama_says("x"), window=4000)
    assert (body["truncate"], body["shift"], body["think"]) == (False, False, False)
    assert {"num_ctx": 4000, "num_predict": 20, "repeat_penalty": 1}.items() <= body[
        "options"
    ].items()


@pytest.mark.parametrize(
    ("window", "about", "is_led"),
    [
        (4000, as_json({}), True),
        (1000, as_json({}), False),
        (4000, as_json({"remote_host": "elsewhere"}), False),
        (4000, as_json({"error": "no such page"}, 404), False),
    ],
)
def test_a_lead_is_sent_only_where_it_fits_and_costs_nothing(window, about, is_led):
    lead = Message("system", "Plan. " * 600), Message("user", "a"), Message("assistant", "b")
    messages = Message("system", "Greet."), *QUESTION.messages
    with serving(respond=lambda it: ollama_says("x") if "chat" in it.path else about) as server:
        model = open_model("ollama:m", url=server.url, window=window)
        model.ask(replace(QUESTION, messages=messages, lead=lead))
    sent = [it["content"] for it in server.requests[-1].body["messages"]]
    assert sent[1:] == (["a", "b", "Greet.\n\nSay hello"] if is_led else ["Say hello"])


def test_no_penalty_is_left_to_the_models_own_default(kind):
    _, [body] = ask(kind, SAYS[kind]("x"))
    sent = body.get("options", body)
    assert (sent["presence_penalty"], sent["frequency_penalty"]) == (0, 0)
    assert sent["repeat_penalty" if kind == "ollama" else "repetition_penalty"] == 1


def test_ollama_is_told_which_call_a_result_answers():
    made = Message("assistant", "", (Call("read", {}, id="a"), Call("grep", {}, id="b")))
    prompt = replace(QUESTION, messages=(made, Message("tool", "found", call_id="b")))
    _, [body] = ask("ollama", ollama_says("x"), prompt=prompt)
    assert [call["id"] for call in body["messages"][0]["tool_calls"]] == ["a", "b"]
    assert body["messages"][1]["tool_name"] == "grep"


def test_what_came_with_a_call_goes_back_with_it_under_a_new_id():
    said = openai_says(calls=[("read", {"path": "a"}), ("read", {"path": "b"})])
    signed = said.body.replace(b'"id": "c0"', b'"id": "c0", "extra_content": {"signed": "x"}')
    with serving(replace(said, body=signed), openai_says("ok")) as server:
        model = open_model("openai:m", url=server.url)
        calls = tuple(replace(it, id="new") for it in model.ask(QUESTION).calls)
        model.ask(replace(QUESTION, messages=(Message("assistant", "", calls),)))
    sent = server.requests[1].body["messages"][0]["tool_calls"]
    assert [it.get("extra_content") for it in sent] == [{"signed": "x"}, None]


@pytest.mark.parametrize(
    ("said", "meant"),
    [(("\n", "    ", "pass"), "pass"), (("pass",), "pass"), (("    ", "pass"), "    pass")],
    ids=["trimmed-and-written-again", "continued", "indented-further"],
)
def test_the_white_space_that_ends_a_prefill_comes_once(kind, said, meant):
    pieces, prompt = [], replace(QUESTION, prefill="def f():\n    ")
    reply, _ = ask(kind, SAYS[kind](*said), prompt=prompt, on_text=pieces.append)
    assert reply.text == "".join(pieces) == meant


@pytest.mark.parametrize(
    ("name", "about", "agreed", "count"),
    [
        ("ollama:m", {"details": {}}, "", 3),
        ("ollama:m", {"remote_host": "https://example.com"}, "", 1),
        ("ollama:m-cloud", {}, "", 1),
        ("openai:m", {}, "", 1),
        ("openai:m", {}, "1", 3),
    ],
)
def test_extra_replies_come_one_by_one_and_never_at_a_cost_that_was_not_agreed(
    name, about, agreed, count, monkeypatch
):
    def respond(request):
        return as_json(about) if request.path == "/api/show" else SAYS[name[:6]]("x")

    def asked():
        bodies = (it.body | it.body.get("options", {}) for it in server.requests)
        return [(it["temperature"], it["seed"]) for it in bodies if "messages" in it]

    monkeypatch.setenv("SUTURE_EXTRA_REPLIES", agreed)
    with serving(respond=respond) as server:
        replies = ask_several(open_model(name, url=server.url), QUESTION, 2)
        assert (next(replies).text, asked()) == ("x", [(0, 0)])
        assert (1 + len(list(replies)), asked()) == (count, [(0, 0), (0.8, 1), (0.8, 2)][:count])


@pytest.mark.parametrize(
    ("answer", "error", "message"),
    [
        (
            as_json({"error": "the input length exceeds the context length"}, 400),
            Overflow,
            "window",
        ),
        (
            as_json({"error": "tokens to keep is greater than the context length"}, 400),
            Overflow,
            "window",
        ),
        (as_json({"error": {"message": "no model m"}}, 404), ModelError, "ollama pull m|name"),
        (as_json({"error": "bad key"}, 401), ModelError, "Set {KIND}_API_KEY"),
        (Answer(b"<html>hello</html>\n"), ModelError, "Check the URL"),
        (Answer(status=307, headers={"Location": "/elsewhere"}), ModelError, "no redirects"),
        (Answer(b'{"error": "out of memory"}\n'), ModelError, "out of memory"),
    ],
)
def test_a_refusal_says_what_to_do(kind, answer, error, message):
    with pytest.raises(error, match=message.format(KIND=kind.upper())):
        ask(kind, answer)


def test_a_server_that_stalls_times_out(kind):
    with pytest.raises(Timeout, match="SUTURE_TIMEOUT"):
        ask(kind, replace(SAYS[kind]("a", reason=None), stall=True), timeout=0.2)


def test_a_server_that_is_down_is_named(kind):
    url = f"http://127.0.0.1:{free_port()}"
    with pytest.raises(ModelError, match=f"{url}.*Start it"):
        open_model(f"{kind}:m", url=url).ask(QUESTION)


def test_a_prompt_that_the_server_cut_silently_is_an_overflow():
    long = replace(QUESTION, messages=(Message("user", "word " * 1000),))
    with pytest.raises(Overflow, match="only 50 tokens"):
        ask("openai", openai_says("ok"), prompt=long)


@pytest.mark.parametrize("said", ['"no"', '{"choice": "no"}', "No."])
def test_a_choice_is_returned_exactly(kind, said):
    prompt = replace(QUESTION, choices=("yes", "no"))
    assert ask(kind, SAYS[kind](said), prompt=prompt)[0].text == "no"


@pytest.mark.parametrize("constraint", [{"choices": ("a", "b")}, {"schema": {"type": "integer"}}])
def test_a_constraint_that_the_server_ignored_is_an_error(kind, constraint):
    with pytest.raises(ModelError, match="constrained"):
        ask(kind, *[SAYS[kind]('"c"')] * 2, prompt=replace(QUESTION, **constraint))


def test_every_call_is_in_the_transcript_however_it_ended(tmp_path):
    def interrupt(_):
        raise KeyboardInterrupt

    transcript = Transcript(tmp_path / "t.jsonl")
    answers = ollama_says("a"), ollama_says("b", reason="length"), Answer(status=500)
    with serving(*answers, ollama_says("d", "e")) as server:
        model = open_model("ollama:m", url=server.url, transcript=transcript)
        model.ask(QUESTION)
        model.ask(QUESTION)
        with pytest.raises(ModelError):
            model.ask(QUESTION)
        with pytest.raises(KeyboardInterrupt):
            model.ask(QUESTION, interrupt)
    records = [json.loads(line) for line in transcript.path.read_text().splitlines()]
    endings = [(record["stop"], record["text"]) for record in records]
    assert endings == [("done", "a"), ("cut_off", "b"), ("error", ""), ("interrupted", "d")]
    assert (records[0]["tokens_in"], records[0]["read_seconds"]) == (50, 2)
    assert records[0]["prompt"] == [{"role": "user", "content": "Say hello"}]


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        (":99", "http://127.0.0.1:99"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        ("box:99/", "http://box:99"),
        ("::1", "http://[::1]:11434"),
        ("[::1]:99", "http://[::1]:99"),
        ("ollama.com", "https://ollama.com"),
        ("https://box/v1", "https://box"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(monkeypatch, host, url):
    monkeypatch.setenv("OLLAMA_HOST", host)
    assert ollama.address(None) == url


@pytest.mark.parametrize("name", ["llama3", "ollama:", "hf:../x", "hf:a/b:../c.gguf", "openai:m"])
def test_a_name_that_is_not_enough_says_what_is(name):
    with pytest.raises(ModelError, match="--url"):
        open_model(name)
