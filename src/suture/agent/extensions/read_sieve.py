"""Hide the blocks of a long read that a judge is sure the task doesn't need."""

import time
from collections.abc import Callable, Sequence
from typing import Any

from langchain_core.messages import HumanMessage, ToolMessage
from langchain_core.tools import BaseTool, StructuredTool
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension
from suture.agent.notes import reworded
from suture.rules import read_sieve, tokens
from suture.transcripts.records import Decision

Judge = Callable[[str, str], float | None]
"""Given the task and a block, P(the task needs the block), or None for no verdict."""


class ReadSieve(Extension):
    label = "read-sieve"
    default_mode = "shadow"

    def __init__(self, judge: Judge | None = None, **common: Any) -> None:
        super().__init__(**common)
        self._judge = judge
        self._hidden: dict[int, str] = {}

    @property
    def tools(self) -> Sequence[BaseTool]:  # type: ignore[override]
        if not self._hidden and (self.mode != "on" or self._judge is None):
            return []
        return [StructuredTool.from_function(self._recall, name="recall")]

    def resume(self, decisions: Sequence[Decision]) -> None:
        self.spent["judge"] = sum(decision.action in ("hide", "keep") for decision in decisions)
        self._hidden = {
            d.detail["block"]: d.detail["text"] for d in decisions if "text" in d.detail
        }

    def on_result(self, request: ToolCallRequest, result: ToolMessage) -> ToolMessage | None:
        text = result.content
        if request.tool_call["name"] != "read" or result.status == "error":
            return None
        if not isinstance(text, str) or not read_sieve.eligible(text):
            return None
        blocks = read_sieve.blocks(text)
        self.decide(
            "eligible",
            call_id=result.tool_call_id,
            tokens=tokens.estimate(text),
            blocks=len(blocks),
            candidates=sum(block.kept is None for block in blocks),
        )
        said = [m.text for m in request.state["messages"] if isinstance(m, HumanMessage)]
        task = "\n".join(said[-3:])
        return reworded(result, "".join(self._sieve(b, task, result.tool_call_id) for b in blocks))

    def _sieve(self, block: read_sieve.Block, task: str, call_id: str) -> str:
        if block.kept or self._judge is None:
            return block.text
        most = read_sieve.JUDGE_CALLS
        if not (number := self.spend("judge", most, f"its {most} judge calls are spent")):
            return block.text
        started = time.monotonic()
        needed = self._judge(task, block.text)
        detail = {
            "call_id": call_id,
            "block": number,
            "tokens": tokens.estimate(block.text),
            "needed": needed,
            "seconds": time.monotonic() - started,
        }
        hide = read_sieve.hidden(needed)
        if hide and self.mode == "on":
            detail["text"] = self._hidden[number] = block.text
        self.decide("hide" if hide else "keep", **detail)
        lines = block.last - block.first + 1
        return (
            f"[{lines} lines hidden. recall(block={number}) shows them.]\n" if hide else block.text
        )

    def _recall(self, block: int) -> str:
        """Show a hidden block of a read."""
        self.decide("recall", block=block)
        return self._hidden.get(block, f"No block {block} is hidden. Hidden: {list(self._hidden)}.")
