"""Pause the first use of a technology, and reply with the Rules part of the user's doc on it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from langchain_core.messages import ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension
from suture.agent.notes import failure
from suture.rules import tokens

HOLDS = 8
LOOKING = ("read", "grep", "find", "ls", "outline", "show", "recall", "reference")

_FENCE_OR_REFERENCE = re.compile(
    r"^(```|~~~).*?^\1|^(?P<heading>#+[ \t]*reference\b[^\n]*)", re.I | re.M | re.S
)


@dataclass(frozen=True)
class Doc:
    name: str
    when: tuple[str, ...]
    """Words that mark a use of the technology, in a call's name or arguments."""
    rules: str
    reference: str = ""

    @classmethod
    def parse(cls, name: str, when: Sequence[str], markdown: str) -> "Doc":
        """Everything before a `Reference` heading is the Rules part."""
        split = next((m for m in _FENCE_OR_REFERENCE.finditer(markdown) if m["heading"]), None)
        start, end = split.span() if split else (len(markdown), len(markdown))
        return cls(name, tuple(when), markdown[:start].strip(), markdown[end:].strip())

    def used_in(self, text: str) -> bool:
        edge = r"(?<![a-z0-9])", r"(?![a-z0-9])"
        return any(re.search(re.escape(word).join(edge), text, re.I) for word in self.when)


class DocsGate(Extension):
    label = "docs-gate"

    def __init__(self, docs: Sequence[Doc] = (), **common: Any) -> None:
        super().__init__(**common)
        self._docs = {doc.name: doc for doc in docs}

    @property
    def tools(self) -> Sequence[BaseTool]:  # type: ignore[override]
        if self.mode != "on" or not any(doc.reference for doc in self._docs.values()):
            return []
        return [StructuredTool.from_function(self._reference, name="reference")]

    def on_call(self, request: ToolCallRequest) -> ToolMessage | None:
        call = request.tool_call
        if call["name"] in LOOKING:
            return None
        text = " ".join([call["name"], *map(str, call["args"].values())])
        # Asking the context, not a flag, sends the rules again once compaction has dropped them.
        seen = [m.text for m in request.state["messages"] if isinstance(m, ToolMessage)]
        parts = [
            _rules(doc)
            for doc in self._docs.values()
            if doc.used_in(text)
            and not any(_rules(doc) in result for result in seen)
            and self._hold(doc, call["id"])
        ]
        if not parts:
            return None
        return failure(call, "\n".join(["Not run yet. Follow these rules and call again.", *parts]))

    def _hold(self, doc: Doc, call_id: str | None) -> bool:
        if self.mode == "shadow" and not self.first_time(doc.name):
            return False
        if not self.spend(doc.name, HOLDS, f"it has paused {HOLDS} calls for {doc.name}"):
            return False
        self.decide("hold", call_id=call_id, doc=doc.name, tokens=tokens.estimate(doc.rules))
        return True

    def _reference(self, name: str) -> str:
        """Get the Reference part of a technology's doc."""
        doc = self._docs.get(name)
        if doc is None:
            return f"There is no doc named {name}. The docs are: {', '.join(self._docs)}."
        self.decide("reference", doc=name, tokens=tokens.estimate(doc.reference))
        return doc.reference or f"{name} has only rules."


def _rules(doc: Doc) -> str:
    more = f'\nFor details: reference(name="{doc.name}")' if doc.reference else ""
    return f"Rules for {doc.name}:\n{doc.rules}{more}"
