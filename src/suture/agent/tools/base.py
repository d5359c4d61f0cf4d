"""A tool is a function, a line of description and a small schema: each token is read every time."""

import inspect
import re
from collections.abc import Callable
from typing import Any, get_args

from langchain_core.tools import BaseTool

from suture.agent.notes import clip
from suture.agent.workspace import Workspace
from suture.source.model import Change

_TYPES: dict[type, dict[str, Any]] = {str: {"type": "string"}, int: {"type": "integer"}}


class Tool(BaseTool):
    function: Callable[[dict[str, Any]], str]

    def _to_args_and_kwargs(
        self, tool_input: str | dict[str, Any], tool_call_id: str | None
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        # As one value, so that no argument's name can clash with LangChain's own.
        return (tool_input,), {}

    def _run(self, arguments: dict[str, Any]) -> str:
        return self.function(arguments)


def tool(function: Callable[..., str], owner: object) -> Tool:
    """The model is told the function's name, its docstring, and its parameters after `owner`."""
    _, *parameters = inspect.signature(function).parameters.values()
    fields = {
        it.name: _TYPES.get(it.annotation) or {"enum": list(get_args(it.annotation))}
        for it in parameters
    }
    required = [it.name for it in parameters if it.default is it.empty]
    schema = {"type": "object", "properties": fields, "required": required}
    return Tool(
        name=function.__name__,
        description=function.__doc__ or "",
        args_schema=schema | {"additionalProperties": False},
        function=lambda arguments: function(owner, **arguments),
    )


def fitting(lines: list[str], characters: int) -> list[str]:
    """The first lines that fit, and always one."""
    for count, line in enumerate(lines):
        characters -= len(line) + 1
        if characters < 0:
            return lines[: max(count, 1)]
    return lines


def committed(space: Workspace, change: Change, label: str) -> str:
    """The model didn't write this change, so it is shown the lines, unless one is private."""
    done = space.commit(change, " ".join(label.split())[:100])
    if len(space.public(file.path for file in change.files)) < len(change.files):
        return done
    lines = [it for it in change.diff.split("\n") if re.match(r"(?!\+\+\+ |--- )[+-]", it)]
    return "\n".join([done, clip("\n".join(lines), 600)])
