"""Answer a missed anchor or an unknown name with the file's current text at the likely place."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Any

from langchain_core.messages import ToolMessage
from langgraph.prebuilt.tool_node import ToolCallRequest

from suture.agent.extensions.base import Extension
from suture.agent.notes import reworded
from suture.errors import SutureError
from suture.rules import anchor_recovery, tokens
from suture.source import private
from suture.source.draft import Draft
from suture.source.root import Root

UNKNOWN_NAME = "has no symbol named"


class EditAnchorRecovery(Extension):
    label = "edit-anchor-recovery"

    def __init__(self, root: Path | None = None, **common: Any) -> None:
        """Only files under `root`, the current folder by default, are shown, and no private one."""
        super().__init__(**common)
        self._root = Root((root or Path.cwd()).resolve())

    def on_result(self, request: ToolCallRequest, result: ToolMessage) -> ToolMessage | None:
        arguments = request.tool_call["args"]
        path = _first(arguments, "path", "file_path")
        anchor = _first(arguments, "old", "old_string", "old_str", "old_text", "oldText")
        name = _first(arguments, "name")
        if result.status != "error" or not path:
            return None
        find: Callable[[str, str], anchor_recovery.Place | None]
        if anchor and anchor_recovery.missed_anchor(result.text):
            find, wanted = anchor_recovery.likely_place, anchor
        elif name and UNKNOWN_NAME in result.text:
            find, wanted = anchor_recovery.likely_definition, name
        else:
            return None
        if private.is_private(self._root.path, Path(path.replace("\0", ""))):
            return None
        try:
            place = find(Draft(self._root).document(self._root.confine(path)).text, wanted)
        except (SutureError, OSError):
            place = None
        if place is None:
            self.decide("no_place", call_id=result.tool_call_id, path=path)
            return None
        self.decide(
            "attach",
            call_id=result.tool_call_id,
            path=path,
            first=place.first,
            last=place.last,
            tokens=tokens.estimate(place.text),
        )
        heading = f"Lines {place.first}-{place.last} of {path} are now:"
        return reworded(result, f"{result.text}\n{heading}\n{place.text}")


def _first(arguments: Mapping[str, Any], *keys: str) -> str:
    return next((arguments[key] for key in keys if isinstance(arguments.get(key), str)), "")
