"""A stand-in for a model that knows one answer, behind a server with the quirks of a real one."""

import json
import re
from dataclasses import dataclass

from support.servers import Answer, Request, as_json, ollama_says, openai_says

from suture.models.remote import PROBE

CODE = "def halve(n):\n    return n // 2"
THOUGHT = "Perhaps\n```python\ndef halve(n):\n    return PONDERED\n```\n" + "Hmm, no. " * 400
COUNT = f"{PROBE.prefill} 7, 8, 9"


@dataclass
class Quirks:
    kind: str = "openai"
    prefill: str = "continues"
    """Or: echoes, restarts, refuses."""
    thinks: str = ""
    """Where thought goes: a field's name, tags, closing-tag or hidden."""
    schema: str = "honours"
    """Or: ignores, in-thought."""
    refuses: tuple[str, ...] = ()
    must_reason: bool = False
    busy: int = 0
    """The status of its first answer."""
    name: str = "m"

    def __call__(self, request: Request) -> Answer:
        body = request.body | request.body.get("options", {})
        if refusal := self._refusal(body):
            return refusal
        text, calls = self._answer(body)
        thought = THOUGHT if self.thinks else ""
        if self.schema == "in-thought" and "response_format" in body:
            thought, text = text, ""
        if self.thinks in ("tags", "closing-tag"):
            thought, text = "", f"{'<think>' * (self.thinks == 'tags')}{thought}</think>\n\n{text}"
        # Stops and the limit apply to thought and answer alike. A token is four characters.
        whole, echo = thought + text, ""
        for stop in body.get("stop", ()):
            whole = whole.partition(stop)[0]
        names = ("max_tokens", "max_completion_tokens", "num_predict")
        limit = 4 * next(body[it] for it in names if it in body)
        reason, whole = "length" if len(whole) > limit else "stop", whole[:limit]
        if self.prefill == "echoes" and body["messages"][-1]["role"] == "assistant":
            echo = body["messages"][-1]["content"]
        pieces = re.findall(r"(?s).{1,16}", echo + whole[len(thought) :])
        says = ollama_says if self.kind == "ollama" else openai_says
        tokens = len(json.dumps(body)) // 4, -(-len(whole) // 4)
        answer = says(*pieces, reason=reason, calls=calls, tokens=tokens)
        delta = {self.thinks: whole[: len(thought)]} if self.thinks != "hidden" else {}
        first = json.dumps({"model": self.name, "message": delta, "choices": [{"delta": delta}]})
        first = f"{first}\n" if self.kind == "ollama" else f"data: {first}\n\n"
        return Answer(first.encode() + answer.body, headers=answer.headers)

    def _refusal(self, body) -> Answer | None:
        if status := self.busy:
            self.busy = 0
            return Answer(b'{"error": "Too many tokens a minute"}', status, {"Retry-After": "0"})
        said = [f"Unsupported parameter: '{it}'." for it in self.refuses if it in body]
        if said and "max_tokens" in said[0]:
            said[0] += " Use 'max_completion_tokens' instead."
        if self.must_reason and body.get("reasoning_effort") == "none":
            said.append("Reasoning is mandatory for this endpoint and cannot be disabled.")
        if self.prefill == "refuses" and body["messages"][-1]["role"] == "assistant":
            said.append("The conversation must end with a user message.")
        return as_json({"error": {"message": said[0]}}, 400) if said else None

    def _answer(self, body) -> tuple[str, list]:
        last = body["messages"][-1]
        if body.get("tools"):
            done = last["role"] == "tool"
            return (last["content"], []) if done else ("", [("read", {"path": "notes.txt"})])
        schema = body.get("format") or body.get("response_format", {}).get("json_schema", {}).get(
            "schema"
        )
        if told := re.search(r"JSON of this schema:\n(.*)\Z", last["content"]):
            return f"```json\n{json.dumps(_example(json.loads(told[1])))}\n```", []
        if schema:
            return (
                "Well, it depends." if self.schema == "ignores" else json.dumps(_example(schema))
            ), []
        if "edit NAME" in body["messages"][0]["content"]:
            return "edit halve", []
        if last["content"] == PROBE.prefill:
            whole = COUNT
        else:
            whole = f"```python\n{CODE}\n```\nThis PROSE explains it."
        if last["role"] == "assistant" and self.prefill != "restarts":
            return whole.removeprefix(last["content"]), []
        return f"Here is some PROSE first:\n\n{whole}".replace("```python", "```py"), []


def _example(schema):
    if "enum" in schema:
        return schema["enum"][0]
    if schema["type"] == "object":
        return {name: _example(it) for name, it in schema["properties"].items()}
    return True


STAND_INS = {
    "plain": {},
    "echoes-the-prefill": {"prefill": "echoes"},
    "starts-a-new-turn": {"prefill": "restarts"},
    "ollama-starts-a-new-turn": {"kind": "ollama", "prefill": "restarts"},
    "refuses-a-prefill": {"prefill": "refuses"},
    "ollama-must-think": {"kind": "ollama", "thinks": "thinking", "prefill": "restarts"},
    "thinks-in-tags": {"thinks": "tags", "prefill": "restarts"},
    "template-opens-the-thought": {"thinks": "closing-tag", "prefill": "refuses"},
    "answers-in-the-thought": {"thinks": "reasoning_content", "schema": "in-thought"},
    "must-reason": {"thinks": "reasoning", "must_reason": True, "prefill": "refuses"},
    "strict-and-thinks-unseen": {
        "thinks": "hidden",
        "prefill": "restarts",
        "refuses": ("temperature", "stop", "max_tokens", "repeat_penalty", "chat_template_kwargs"),
    },
    "ollama-ignores-a-schema": {"kind": "ollama", "schema": "ignores"},
    "refuses-a-schema": {"refuses": ("response_format",)},
    "rate-limited": {"busy": 429},
    "ollama-loading": {"kind": "ollama", "busy": 503},
}
