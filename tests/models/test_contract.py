"""What every back end must do, whatever its server's quirks."""

import json
from dataclasses import replace

import pytest
from support.quirks import CODE, STAND_INS, Quirks
from support.servers import serving

from suture.models import open_model
from suture.models.base import Message, Prompt

HALVE = Prompt(
    "test",
    (Message("user", f"Repeat this code.\n```python\n{CODE}\n```"),),
    max_tokens=60,
    prefill="```python\ndef halve(n):\n",
    stop=("\n```",),
)
SCHEMA = {
    "type": "object",
    "properties": {"ok": {"type": "boolean"}},
    "required": ["ok"],
    "additionalProperties": False,
}


@pytest.fixture(params=STAND_INS)
def where(request):
    quirks = Quirks(**STAND_INS[request.param])
    with serving(respond=quirks, continues=False) as server:
        yield {"name": f"{quirks.kind}:m", "url": server.url}


def test_a_reply_is_what_follows_the_prefill_and_nothing_else(where):
    pieces = []
    reply = open_model(**where).ask(HALVE, pieces.append)
    assert (reply.text, reply.cut_off) == ("    return n // 2", False)
    assert "return n // 2" in "".join(pieces)
    assert min(reply.tokens_in, reply.tokens_out) > 1


@pytest.mark.parametrize("choices", [("edit a", "edit ab", "done"), ('is "é"', "is", "is\\\n")])
def test_a_choice_is_one_of_those_offered(where, choices):
    reply = open_model(**where).ask(Prompt("test", HALVE.messages, 1, choices=choices))
    assert (reply.text in choices, reply.cut_off) == (True, False)


def test_json_fits_its_schema(where):
    reply = open_model(**where).ask(replace(HALVE, prefill="", schema=SCHEMA))
    assert json.loads(reply.text).keys() == {"ok"}
