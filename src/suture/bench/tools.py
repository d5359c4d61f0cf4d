"""The six published tools. Each reads the file afresh, and answers with text for a model.

They write without suture's engine on purpose: what they let through is what is measured. A
tool's docstring and parameters are what the model is told of it.
"""

import inspect
import json
from collections.abc import Mapping
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pydantic import BaseModel, ValidationError, create_model

from suture.bench import functions

EDITING = ("apply_edit", "replace_lines")


class BadCall(Exception):
    """The arguments don't fit the tool. The message is for the model."""


def read(file: Path) -> str:
    return file.read_text(encoding="utf-8-sig", errors="replace")


def write(file: Path, text: str) -> None:
    file.write_text(text, encoding="utf-8", errors="replace", newline="\n")


def _joined(lines: list[str]) -> str:
    return "".join(f"{line}\n" for line in lines)


def failure(error: str) -> str:
    return json.dumps({"ok": False, "error": error})


def failed(result: str) -> bool:
    return result.startswith('{"ok": false')


def _find(source: str, name: str) -> functions.Function | None:
    return next((f for f in reversed(functions.listed(source)) if f.name == name), None)


def list_functions(file: Path) -> str:
    """List every function in the file, with its signature and its first and last line."""
    source = read(file)
    found = functions.listed(source)
    shape = f"{file.name}: {len(functions.split_lines(source))} lines, {len(found)} functions"
    return f"{shape}\n{json.dumps([asdict(function) for function in found])}"


def get_function(file: Path, name: str) -> str:
    """Return the exact source of the named function."""
    source = read(file)
    if not (found := _find(source, name)):
        return failure(f"no function named {name!r}")
    return _joined(functions.split_lines(source)[found.start_line - 1 : found.end_line])


def apply_edit(
    file: Path, op: Literal["replace", "insert_after", "delete"], name: str, body: str = ""
) -> str:
    """Replace the named function with body, insert body after it, or delete it. body is the
    complete source of one function, and is left out for delete. The syntax is checked first."""

    def answer(error: str | None, start: int | None = None, end: int | None = None) -> str:
        return json.dumps(
            {"ok": not error, "error": error, "new_start_line": start, "new_end_line": end}
        )

    source = read(file)
    if not (found := _find(source, name)):
        return answer(f"no function named {name!r}")
    lines = functions.split_lines(source)
    start, end = found.start_line - 1, found.end_line
    new = [] if op == "delete" else functions.split_lines(body.strip("\r\n"))
    if op == "delete":
        while end < len(lines) and not lines[end].strip():
            end += 1
    elif fault := _fault_in_body(_joined(new)):
        return answer(fault)
    gap = ["", ""] if op == "insert_after" else []
    start = end if gap else start
    edited = _joined([*lines[:start], *gap, *new, *lines[end:]])
    try:
        functions.parse(edited)
    except SyntaxError as error:
        return answer(f"the file would not parse: {error}")
    write(file, edited)
    start += len(gap)
    return answer(None, start + 1, start + len(new)) if new else answer(None)


def _fault_in_body(body: str) -> str | None:
    try:
        tree = functions.parse(body)
    except SyntaxError as error:
        return f"body does not parse: {error}"
    if len(tree.body) != 1 or not functions.nodes(tree):
        return "body must be exactly one function definition"
    return None


def find_text(file: Path, pattern: str) -> str:
    """Return the number and text of every line that contains pattern, which is plain text."""
    lines = enumerate(functions.split_lines(read(file)), 1)
    return "\n".join(f"{n}: {line}" for n, line in lines if pattern in line) or "no matches"


def read_lines(file: Path, start: int, end: int) -> str:
    """Return the lines from start to end, inclusive and counted from 1, with their numbers."""
    lines = functions.split_lines(read(file))
    if not 1 <= start <= min(end, len(lines)):
        return _bad_range(start, end, lines)
    return "\n".join(f"{n}: {line}" for n, line in enumerate(lines[start - 1 : end], start))


def replace_lines(file: Path, start: int, end: int, text: str) -> str:
    """Replace the lines from start to end, inclusive and counted from 1, with text."""
    lines = functions.split_lines(read(file))
    if not 1 <= start <= end <= len(lines):
        return _bad_range(start, end, lines)
    write(file, _joined([*lines[: start - 1], *functions.split_lines(text), *lines[end:]]))
    return json.dumps({"ok": True, "error": None})


def _bad_range(start: int, end: int, lines: list[str]) -> str:
    return failure(f"lines {start} to {end} are not a range in a file of {len(lines)} lines")


_ALL = (list_functions, get_function, apply_edit, find_text, read_lines, replace_lines)
BY_NAME: dict[str, Any] = {tool.__name__: tool for tool in _ALL}


@cache
def _arguments(name: str) -> type[BaseModel]:
    _file, *given = inspect.signature(BY_NAME[name]).parameters.values()
    fields: dict[str, Any] = {
        it.name: (it.annotation, ... if it.default is it.empty else it.default) for it in given
    }
    return create_model(name, **fields)


def schema(name: str) -> dict[str, Any]:
    described = _arguments(name).model_json_schema()
    properties = {
        argument: {key: about[key] for key in ("type", "enum") if key in about}
        for argument, about in described["properties"].items()
    }
    required = described.get("required", [])
    return {
        "type": "function",
        "function": {
            "name": name,
            "description": " ".join(BY_NAME[name].__doc__.split()),
            "parameters": {"type": "object", "properties": properties, "required": required},
        },
    }


def checked(name: str, arguments: Mapping[str, Any]) -> dict[str, Any]:
    given = {key: value for key, value in arguments.items() if value is not None}
    try:
        return _arguments(name).model_validate(given).model_dump()
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise BadCall("; ".join(faults)) from None
