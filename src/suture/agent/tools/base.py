"""A tool is a function, a line of description and a small schema: each token is read every time."""

from collections.abc import Callable, Mapping
from typing import Any

from langchain_core.tools import BaseTool

TEXT = {"type": "string"}
NUMBER = {"type": "integer"}


class Tool(BaseTool):
    function: Callable[[dict[str, Any]], str]

    def _to_args_and_kwargs(
        self, tool_input: str | dict[str, Any], tool_call_id: str | None
    ) -> tuple[tuple[Any, ...], dict[str, Any]]:
        # As one value, so that no argument's name can clash with LangChain's own.
        return (tool_input,), {}

    def _run(self, arguments: dict[str, Any]) -> str:
        return self.function(arguments)


def tool(function: Callable[..., str], description: str, **fields: Mapping[str, Any]) -> Tool:
    """The function's name is the tool's. An argument with a default is optional."""
    required = list(fields)[: len(fields) - len(function.__defaults__ or ())]
    schema = {"type": "object", "properties": fields, "required": required}
    return Tool(
        name=function.__name__,
        description=description,
        args_schema=schema | {"additionalProperties": False},
        function=lambda arguments: function(**arguments),
    )


def fitting(lines: list[str], characters: int) -> list[str]:
    """The first lines that fit, and always one."""
    for count, line in enumerate(lines):
        characters -= len(line) + 1
        if characters < 0:
            return lines[: max(count, 1)]
    return lines
