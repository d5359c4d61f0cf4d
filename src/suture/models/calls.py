"""Find the tool calls that a model wrote as text, and keep them out of what is shown."""

import json
import re
from collections.abc import Collection

from suture.models.base import Call

OPEN, CLOSE = "<tool_call>", "</tool_call>"

_BARE_STARTS = ("{", "```json")
_DECODER = json.JSONDecoder(strict=False)  # models put real line ends inside strings


def written(name: str, arguments: object) -> str:
    call = json.dumps({"name": name, "arguments": arguments}, ensure_ascii=False)
    return f"{OPEN}\n{call}\n{CLOSE}"


class Splitter:
    """Takes a reply piece by piece, and holds back what may turn out to be a call."""

    def __init__(self, tools: Collection[str]) -> None:
        self._tools = tools
        self._held = ""
        self._shown = ""

    def take(self, piece: str) -> str:
        """The text that can be shown now."""
        if not self._tools:
            return piece
        self._held += piece
        start = self._held.lstrip()
        if not self._shown.strip() and any(it.startswith(start[: len(it)]) for it in _BARE_STARTS):
            return ""
        at = self._held.find(OPEN)
        if at < 0:
            begun = (size for size in range(len(OPEN), 0, -1) if self._held.endswith(OPEN[:size]))
            at = len(self._held) - next(begun, 0)
        shown, self._held = self._held[:at], self._held[at:]
        self._shown += shown
        return shown

    def finish(self, *, cut_off: bool) -> tuple[str, list[Call]]:
        """The rest of the text, and the calls."""
        held, self._held = self._held, ""
        if cut_off:
            return held, []
        bare = re.sub(r"\A```json|```\Z", "", held.strip()).strip()
        call, end = _read(bare, 0)
        if call.arguments is not None and call.name in self._tools and end == len(bare):
            return "", [call]
        text, calls, at = "", [], 0
        while (start := held.find(OPEN, at)) >= 0:
            text += held[at:start]
            call, end = _read(held, start + len(OPEN))
            # Looked for only after the JSON, whose strings may hold the tag themselves.
            close = held.find(CLOSE, end)
            close = len(held) if close < 0 else close
            if held[end:close].strip():
                call = Call(call.name, None)
            calls.append(Call(call.name, call.arguments, held[start:close]))
            at = close + len(CLOSE)
        text += held[at:]
        return text.strip() if calls else text, calls


def _read(text: str, start: int) -> tuple[Call, int]:
    body = text[start:].lstrip()
    try:
        value, size = _DECODER.raw_decode(body)
        arguments = value.get("arguments", value.get("parameters", {}))
        if isinstance(arguments, str):
            arguments = _DECODER.decode(arguments)
        if isinstance(arguments, dict) and isinstance(value["name"], str):
            return Call(value["name"], arguments), len(text) - len(body) + size
    except (ValueError, RecursionError, AttributeError, KeyError):
        pass
    named = re.search(r'"name"\s*:\s*"([\w.-]+)"', body)
    return Call(named[1] if named else "unreadable", None), start
