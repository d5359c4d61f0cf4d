"""The published tools as a model sees them: a description and typed arguments for each."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError

from suture.bench import tools

EDITING = ("apply_edit", "replace_lines")


class _ListFunctions(BaseModel):
    """List every function in the file, with its signature and its first and last line."""


class _GetFunction(BaseModel):
    """Return the exact source of the named function."""

    name: str


class _ApplyEdit(BaseModel):
    """Replace the named function with body, insert body after it, or delete it. body is the
    complete source of one function, and is left out for delete. The syntax is checked first."""

    op: Literal["replace", "insert_after", "delete"]
    name: str
    body: str = ""


class _FindText(BaseModel):
    """Return the number and text of every line that contains pattern, which is plain text."""

    pattern: str


class _ReadLines(BaseModel):
    """Return the lines from start to end, inclusive and counted from 1, with their numbers."""

    start: int
    end: int


class _ReplaceLines(BaseModel):
    """Replace the lines from start to end, inclusive and counted from 1, with text."""

    start: int
    end: int
    text: str


_ARGUMENTS: dict[str, type[BaseModel]] = {
    "list_functions": _ListFunctions,
    "get_function": _GetFunction,
    "apply_edit": _ApplyEdit,
    "find_text": _FindText,
    "read_lines": _ReadLines,
    "replace_lines": _ReplaceLines,
}


class BadCall(Exception):
    """The arguments don't fit the tool. The message is for the model."""


def schema(name: str) -> dict[str, Any]:
    described = _ARGUMENTS[name].model_json_schema()
    properties = {
        argument: {key: about[key] for key in ("type", "enum") if key in about}
        for argument, about in described["properties"].items()
    }
    required = described.get("required", [])
    return {
        "type": "function",
        "function": {
            "name": name,
            "description": " ".join(described["description"].split()),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }


def checked(name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        return _ARGUMENTS[name].model_validate(given).model_dump()
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise BadCall("; ".join(faults)) from None


def call(name: str, file: Path, arguments: Mapping[str, Any]) -> str:
    result: str = getattr(tools, name)(file, **arguments)
    return result
