"""What is learnt about a server, and what becomes of its faults."""

import ssl
import subprocess
import time
from dataclasses import replace
from email.utils import formatdate

import pytest
from support.quirks import STAND_INS, THOUGHT, Quirks
from support.real import free_port
from support.servers import Answer, as_json, ollama_says, openai_says, serving

from suture.models import open_model, wire
from suture.models.base import Message, ModelError, Prompt, read_ahead
from suture.models.remote import PROBE

PLAIN = Prompt("test", (Message("user", "Say hello"),), max_tokens=60)
CODE = replace(PLAIN, prefill="```python\ndef halve(n):\n", stop=("\n```",))
BODY = "    return n // 2"


def ask(server, prompt=PLAIN, kind="openai", **options):
    return open_model(f"{kind}:m", url=server.url, **options).ask(prompt)


@pytest.mark.parametrize("name", STAND_INS)
def test_what_one_command_learnt_spares_the_next_every_extra_request(name):
    quirks = Quirks(**STAND_INS[name])
    with serving(respond=quirks, continues=False) as server:
        for _ in range(2):
            server.requests.clear()
            ask(server, CODE, quirks.kind)
            ask(server, replace(PLAIN, choices=("a", "b")), quirks.kind)
    assert len(server.requests) == 2


def test_only_a_prefill_needs_a_probe():
    with serving(respond=Quirks(), continues=False) as server:
        ask(server)
        ask(server, replace(CODE, choices=("a", "b")))
    assert PROBE.prefill not in str(server.requests)


def test_the_probe_comes_before_a_prefix_that_is_to_stay_cached():
    with serving(respond=Quirks(), continues=False) as server:
        for prompt in PLAIN, CODE:
            ask(server, replace(prompt, lead=PLAIN.messages))
    assert [PROBE.prefill in str(it.body) for it in server.requests] == [True, False, False]


def test_another_model_behind_the_same_name_is_probed_again():
    with serving(respond=(quirks := Quirks()), continues=False) as server:
        ask(server, CODE)
        quirks.name, quirks.prefill = "other", "restarts"
        assert ask(server, CODE).text == BODY


def test_a_new_turn_that_carries_on_counting_is_no_continuation():
    answers = openai_says("7, 8"), openai_says("Sure: def halve(n): pass")
    with serving(*answers, continues=False) as server:
        reply = ask(server, CODE)
    assert (reply.text, reply.cut_off) == ("", True)


def test_a_fence_closed_at_once_lets_no_prose_through():
    with serving(openai_says("```\n\nThis code halves.")) as server:
        assert ask(server, CODE).text == ""


def test_a_call_drafted_in_a_thought_is_not_made():
    draft = '<tool_call>{"name": "write", "arguments": {}}</tool_call>'
    asked = replace(PLAIN, tools=({"type": "function", "function": {"name": "write"}},))
    with serving(openai_says(draft, "No.</think>", "Hello")) as server:
        reply = ask(server, asked)
    assert (reply.text, reply.calls) == ("Hello", ())


def test_only_the_refused_field_is_dropped():
    with serving(respond=Quirks(refuses=("repeat_penalty",))) as server:
        ask(server)
    first, second = (it.body for it in server.requests)
    assert first.keys() - second.keys() == {"repeat_penalty"}


@pytest.mark.parametrize("thinks", ["reasoning", "tags"])
def test_thought_is_shown_apart_from_the_answer(thinks):
    thoughts, pieces = [], []
    with serving(respond=Quirks(thinks=thinks, prefill="restarts"), continues=False) as server:
        model = open_model("openai:m", url=server.url, on_thought=thoughts.append)
        model.ask(CODE, pieces.append)
    assert THOUGHT in "".join(thoughts)
    assert "PONDERED" not in "".join(pieces)


def test_a_thought_that_outruns_its_budget_is_named():
    named = pytest.raises(ModelError, match=r"thought for .* SUTURE_WINDOW")
    with serving(respond=Quirks(thinks="reasoning")) as server, named:
        ask(server, window=512)


def test_code_that_mentions_the_end_of_a_thought_is_kept_whole():
    with serving(openai_says('    return "</think>"')) as server:
        asked = replace(CODE, messages=(Message("user", "Return </think>"),))
        assert ask(server, asked).text == '    return "</think>"'


def test_a_user_can_turn_thinking_on():
    with serving(respond=Quirks("ollama", thinks="thinking"), continues=False) as server:
        assert ask(server, CODE, "ollama", think=True).text == BODY
    assert [it.body["think"] for it in server.requests] == [True]


@pytest.mark.parametrize("when", [lambda: "30", lambda: formatdate(time.time() + 31, usegmt=True)])
def test_a_busy_server_is_left_alone_for_as_long_as_it_asks(when, monkeypatch):
    monkeypatch.setattr("suture.models.wire.time.sleep", (waits := []).append)
    with serving(Answer(status=503, headers={"Retry-After": when()}), openai_says("ok")) as server:
        assert ask(server).text == "ok"
    assert waits == [pytest.approx(30, abs=5)]


@pytest.mark.parametrize(
    "answer",
    [
        Answer(b"too many tokens", 429, {"Retry-After": "9999"}),
        as_json({"error": {"message": "Pay up", "code": "insufficient_quota"}}, 429),
    ],
)
def test_a_limit_that_waiting_cannot_cure_is_reported_at_once(answer):
    with serving(answer) as server, pytest.raises(ModelError, match=r"429.*account's limits"):
        ask(server)


def test_each_kind_of_server_gets_only_its_own_key(monkeypatch):
    monkeypatch.setenv("OLLAMA_API_KEY", "one")
    monkeypatch.setenv("OPENAI_API_KEY", "two")
    with serving(ollama_says("a"), openai_says("a")) as server:
        ask(server, kind="ollama")
        ask(server)
    assert [it.headers["Authorization"] for it in server.requests] == ["Bearer one", "Bearer two"]


def test_a_proxy_is_used_only_when_chosen(monkeypatch):
    monkeypatch.setattr("suture.models.wire.is_loopback", lambda _: False)
    with serving(openai_says("direct")) as server, serving(openai_says("proxied")) as proxy:
        for name in ("HTTP_PROXY", "ALL_PROXY", "OPENAI_PROXY"):
            monkeypatch.setenv(name, proxy.url)
        assert ask(server).text == "direct"
        monkeypatch.setenv("SUTURE_PROXY", proxy.url)
        assert ask(server).text == "proxied"


def test_an_unknown_authority_is_named_and_can_be_trusted(tmp_path, monkeypatch):
    pem = tmp_path / "own.pem"
    made = (
        "openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=x -addext subjectAltName=IP:127.0.0.1"
    )
    subprocess.run([*made.split(), "-keyout", pem, "-out", pem], check=True, capture_output=True)
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(pem)
    with serving(openai_says("ok"), tls=tls) as server:
        with pytest.raises(ModelError, match=r"certificate.*SSL_CERT_FILE"):
            ask(server)
        monkeypatch.setenv("SSL_CERT_FILE", str(pem))
        wire._client.cache_clear()
        assert ask(server).text == "ok"
    wire._client.cache_clear()


def test_a_line_separator_inside_a_reply_is_text():
    line = '{"message": {"content": "a\x85b\u2028c"}, "done": true, "done_reason": "stop"}\n'
    with serving(Answer(line.encode())) as server:
        assert ask(server, kind="ollama").text == "a\x85b\u2028c"


@pytest.mark.parametrize(
    ("name", "about", "read"),
    [
        ("ollama:m", {}, True),
        ("ollama:m", {"remote_host": "elsewhere"}, False),
        ("ollama:m:cloud", {}, False),
        ("openai:m", {}, False),
    ],
)
def test_a_prompt_is_read_ahead_only_where_that_is_free(name, about, read):
    with serving(as_json(about), ollama_says("a")) as server:
        read_ahead(open_model(name, url=server.url), PLAIN)
    assert any("chat" in it.path for it in server.requests) == read


def test_reading_ahead_hides_faults_and_downloads_nothing(home):
    read_ahead(open_model("ollama:m", url=f"http://127.0.0.1:{free_port()}"), PLAIN)
    read_ahead(open_model("hf:a/b"), PLAIN)
    assert not list(home.rglob("*.*"))
