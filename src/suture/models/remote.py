"""What the two kinds of server share: keeping a prompt's meaning, whatever the server can do."""

import json
import re
from abc import abstractmethod
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any

from suture.models import abilities
from suture.models.backend import Stream, Streaming, drain, together
from suture.models.base import RIVALS, Message, ModelError, Prompt, Reply, Token
from suture.models.names import Options
from suture.models.wire import Deadline, Rejected, Server, parsed

WRAPPING_TOKENS = 48
"""Room for the JSON around a choice, or the words before a fence."""
INVALID = (400, 422, 500)
"""The statuses with which servers refuse a part of a request."""

PROBE = Prompt(
    "probe",
    (Message("user", "Count from 1 to 20. Start every new message at 1."),),
    max_tokens=4,
    prefill="Here goes: 1, 2, 3, 4, 5, 6,",
)
PROBE_GOES_ON = " 7"
"""A new message doesn't start with a space, and a server that drops one would drop indents."""

Part = Callable[[str, bool], str | None]
"""Picks what is wanted from an answer, knowing whether that is unfinished. An unfinished one that
doesn't start as it should may be a thought, with a draft in it."""

_THOUGHT = re.compile(r"\A\s*<think>.*?(?:</think>(?:\s*\n| *)|\Z)", re.S)
_OPENED_THOUGHT = re.compile(r"\A.*?</think>(?:\s*\n| *)", re.S)


@dataclass
class Heard:
    """One response, filled in as it comes."""

    text: str = ""
    thought: str = ""
    thinks: bool = False
    tokens: tuple[Token, ...] = ()
    model: str = ""
    end: Reply = Reply("", cut_off=True)  # noqa: RUF009


class Remote(Streaming):
    OPTIONAL: tuple[str, ...] = ()
    """Fields that a request can do without."""

    def __init__(self, model: str, options: Options, server: Server) -> None:
        self.model, self.options = model, options
        self.server = replace(server, on_wait=options.on_thought)
        self._file = abilities.path_for(server.url, model)
        self.known = abilities.load(self._file)

    @abstractmethod
    def fields(self, prompt: Prompt) -> dict[str, Any]:
        """Those of one request, with the prefill as a last message. `None` leaves one out."""

    @abstractmethod
    def listen(self, body: dict[str, Any], heard: Heard, deadline: Deadline) -> Iterator[None]:
        """Send it, and yield whenever `heard` has grown."""

    @abstractmethod
    def choice_schema(self, choices: tuple[str, ...]) -> Mapping[str, Any]: ...

    def body(self, prompt: Prompt) -> dict[str, Any]:
        """One request, without what the server has refused."""
        fields = self.fields(prompt)
        if prompt.logprobs and "logprobs" not in self.known.refused:
            fields |= {"logprobs": True, "top_logprobs": RIVALS}
        return {k: v for k, v in fields.items() if v is not None and k not in self.known.refused}

    def refused_field(self, detail: str, body: Mapping[str, Any]) -> str | None:
        """The first that the error names: it may go on to list those that the server takes."""
        named = re.findall(r"\w+", detail)
        return next((it for it in named if it in self.OPTIONAL and it in body), None)

    def write(self, prompt: Prompt) -> Stream:
        deadline = Deadline(self.options.timeout)
        if prompt.lead and self._needs_probe():
            self._probe(deadline)  # later, it would push the lead out of the server's cache
        if prompt.choices or prompt.schema is not None:
            reply = self._constrained(prompt, deadline)
            yield reply.text
        elif prompt.prefill:
            reply = yield from self._prefilled(prompt, deadline)
        else:
            reply = yield from self._ask(prompt, Heard(), deadline)
        abilities.save(self._file, self.known)
        return reply

    def _constrained(self, prompt: Prompt, deadline: Deadline) -> Reply:
        asked = replace(prompt, stop=(), prefill="")
        if prompt.choices:
            room = max(len(json.dumps(choice)) for choice in prompt.choices) + WRAPPING_TOKENS
            asked = replace(asked, schema=self.choice_schema(prompt.choices), max_tokens=room)
        told = self.known.ignores_schema
        if told:
            form = json.dumps(asked.schema, ensure_ascii=False)
            asked = _adding(asked, f"Reply with nothing but JSON of this schema:\n{form}")
        reply = drain(self._ask(asked, heard := Heard(), deadline, _json))
        # LM Studio puts the constrained answer of a thinking model in the thought's place.
        text = (reply.text if reply.text or reply.cut_off else heard.thought).strip()
        text = re.sub(r"\A```\w*\n(.*?)\s*```\Z", r"\1", text, flags=re.S)
        said = _choice(text, prompt.choices) if prompt.choices else text
        if prompt.choices and said in prompt.choices and (said != text or not reply.cut_off):
            tokens = _tokens_from(reply.tokens, reply.text.rfind(said))
            return replace(reply, text=said, cut_off=False, tokens=tokens)
        too_long = reply.cut_off and bool(text) and not prompt.choices
        if told or too_long or (prompt.allows(said) and not reply.cut_off):
            return replace(reply, text=said)
        self.known.ignores_schema = True
        return together(reply, self._constrained(prompt, deadline))

    def _prefilled(self, prompt: Prompt, deadline: Deadline) -> Stream:
        if fresh := self._needs_probe():
            self._probe(deadline)
        wasted = Reply("")
        if self.known.prefill != "no" and not self.options.think:
            echo = prompt.prefill if self.known.prefill == "echoes" else ""
            try:
                part = _continuing(prompt.prefill, echo)
                wasted = yield from self._ask(prompt, heard := Heard(), deadline, part)
            except Rejected as error:
                if error.status not in INVALID[:2]:
                    raise
            else:
                if heard.model != self.known.probed and heard.model and not fresh:
                    self.known = abilities.Abilities()
                    return together(wasted, (yield from self._prefilled(prompt, deadline)))
                if not heard.thinks and (heard.text.startswith(echo) or heard.end.cut_off):
                    return wasted
            self.known.prefill = "no"
        asked = _adding(prompt, f"Begin your reply with exactly this text:\n{prompt.prefill}")
        room = prompt.max_tokens + len(prompt.prefill) + WRAPPING_TOKENS
        asked = replace(asked, prefill="", max_tokens=room)
        reply = yield from self._ask(
            asked, Heard(), deadline, _after(prompt.prefill), send_stops=False
        )
        return together(wasted, reply)

    def _needs_probe(self) -> bool:
        return self.known.prefill is None and not self.options.think

    def _probe(self, deadline: Deadline) -> None:
        heard = Heard()
        try:
            for _ in self._send(PROBE, heard, deadline):
                pass
        except Rejected as error:
            if error.status not in INVALID:
                raise
        self.known.probed, self.known.prefill = heard.model, "no"
        if heard.thinks or heard.thought.strip() or _THOUGHT.match(heard.text):
            self.known.thinks = True
        elif heard.text.startswith(PROBE_GOES_ON):
            self.known.prefill = "continues"
        elif heard.text.startswith(PROBE.prefill + PROBE_GOES_ON):
            self.known.prefill = "echoes"

    def _ask(
        self,
        prompt: Prompt,
        heard: Heard,
        deadline: Deadline,
        part: Part = lambda text, _: text,
        *,
        send_stops: bool = True,
    ) -> Stream:
        """The reply less its thought, as far as the first stop. If `part` finds nothing in it, it
        is marked as cut off."""
        roomy = self.known.thinks or self.options.think
        # A server would find a stop sequence in the thought too.
        sent = prompt if send_stops and not roomy else replace(prompt, stop=())
        if roomy:
            sent = replace(sent, max_tokens=sent.max_tokens + self.options.thought_tokens)
        # Some templates open the thought, so that the reply holds only its end.
        quoted = any("</think>" in message.content for message in prompt.with_prefill())
        shown, told = "", 0
        for _ in self._send(sent, heard, deadline):
            thought, answer = _split(heard, quoted=quoted)
            if len(thought) > told:
                self.options.on_thought(thought[told:])
                told = len(thought)
            text = _before(prompt.stop, part(answer, True) or "")
            unsure = "<think>".startswith(answer.strip()) or (self.known.thinks and not thought)
            if text.startswith(shown) and not unsure:
                yield text[len(shown) :]
                shown = text
        thought, answer = _split(heard, quoted=quoted)
        end, wanted = heard.end, part(answer, heard.end.cut_off)
        heard.thinks |= bool(thought.replace("<think>", "").replace("</think>", "").strip())
        silent = end.cut_off and not answer.strip() and end.tokens_out >= sent.max_tokens
        # Thought that is hidden, or whose start is, shows only as tokens spent on nothing.
        lost = (silent or (end.cut_off and wanted is None)) and end.tokens_out > WRAPPING_TOKENS
        if not roomy and (heard.thinks or (lost and not prompt.tools)):
            self.known.thinks = True
            if (end.cut_off or sent.stop) and not prompt.prefill:
                yield "\n" if shown else ""
                vars(heard).update(vars(Heard()))
                return together(end, (yield from self._ask(prompt, heard, deadline, part)))
        if roomy and silent and heard.thinks:
            raise ModelError(
                f"{self.model} thought for {end.tokens_out:,} tokens and gave no answer. It may "
                "think for half of the window: raise SUTURE_WINDOW, or choose another model."
            )
        text = _before(prompt.stop, wanted or "")
        yield text[len(shown) :] if text.startswith(shown) else f"\n{text}"
        cut_off = wanted is None or (end.cut_off and text == wanted)
        tokens = _tokens_from(heard.tokens, len(heard.text) - len(answer))
        return replace(end, text=text, cut_off=cut_off, tokens=tokens)

    def _send(self, prompt: Prompt, heard: Heard, deadline: Deadline) -> Iterator[None]:
        while True:
            body = self.body(prompt)
            try:
                yield from self.listen(body, heard, deadline)
                return
            except Rejected as error:
                name = error.status in INVALID and self.refused_field(error.detail, body)
                if not name or heard != Heard():
                    raise
                self.known.refused.append(name)


def chat_message(message: Message, **more: object) -> dict[str, Any]:
    given = {k: v for k, v in (more | {"tool_call_id": message.call_id}).items() if v}
    return {"role": message.role, "content": message.content, **given}


def _adding(prompt: Prompt, text: str) -> Prompt:
    *earlier, last = prompt.messages
    return replace(prompt, messages=(*earlier, replace(last, content=f"{last.content}\n\n{text}")))


def _split(heard: Heard, *, quoted: bool) -> tuple[str, str]:
    """The thought, and the answer."""
    found = _THOUGHT.match(heard.text) or (None if quoted else _OPENED_THOUGHT.match(heard.text))
    at = found.end() if found else 0
    return heard.thought + heard.text[:at], heard.text[at:]


def _continuing(prefill: str, echo: str) -> Part:
    """Some templates trim the prefill's closing white space, which the model then writes again."""
    space = prefill[len(prefill.rstrip()) :]

    def part(text: str, unfinished: bool) -> str | None:
        rest = text[len(echo) :]
        if not text.startswith(echo):
            return None
        return "" if unfinished and space.startswith(rest) else rest.removeprefix(space)

    return part


def _after(prefill: str) -> Part:
    """What follows the prefill, where a line starts with it. A fence may have any label."""
    fence, rest = re.findall(r"([`~]{3}.*\n)?((?s:.*))", prefill)[0]
    start = re.compile((r"^[`~]{3}.*\n" if fence else "^") + re.escape(rest), re.M)

    def part(text: str, unfinished: bool) -> str | None:
        found = start.search(text)
        trusted = found and not (unfinished and text[: found.start()].strip())
        return text[found.end() :] if found and trusted else None

    return part


def _json(text: str, unfinished: bool) -> str | None:
    return None if unfinished and not text.lstrip().startswith((*'{["', "```")) else text


def _before(stops: tuple[str, ...], text: str) -> str:
    return text[: min((at for stop in stops if (at := text.find(stop)) >= 0), default=len(text))]


def _choice(text: str, choices: tuple[str, ...]) -> str:
    value = parsed(text)
    value = value.get("choice") if isinstance(value, dict) else value
    if value in choices or text in choices:
        return str(value if value in choices else text)
    alike = [it for it in choices if it.lower() == text.strip("`'\". ").lower()]
    return alike[0] if len(alike) == 1 else text


def _tokens_from(tokens: tuple[Token, ...], offset: int) -> tuple[Token, ...]:
    for index, token in enumerate(tokens):
        offset -= len(token.text)
        if offset < 0:
            return tokens[index:]
    return ()
