"""A tool's JSON schema, its short signature, and what is wrong with a call to it."""

import difflib
from collections.abc import Collection, Mapping
from typing import Any

import jsonschema
import referencing
from langchain_core.tools import BaseTool
from langchain_core.utils.function_calling import convert_to_openai_tool
from referencing.exceptions import Unresolvable


def schema_of(tool: BaseTool) -> dict[str, Any]:
    if isinstance(tool.args_schema, dict):
        return tool.args_schema
    schema: dict[str, Any] = convert_to_openai_tool(tool)["function"]["parameters"]
    return schema


def signature(tool: BaseTool) -> str:
    """For example `read(path, offset?: integer)`. An argument with no type is a string."""
    schema = schema_of(tool)
    parts = []
    for name, field in schema.get("properties", {}).items():
        field = field if isinstance(field, dict) else {}
        kind = "|".join(map(str, field.get("enum", []))) or field.get("type", "string")
        optional = "" if name in schema.get("required", []) else "?"
        parts.append(f"{name}{optional}" + ("" if kind == "string" else f": {kind}"))
    return f"{tool.name}({', '.join(parts)})"


def wrong_name(name: str, offered: Collection[str]) -> str:
    problem = f"There is no tool named {name[:60]}." if name else "The call names no tool."
    guess = "".join(f" Did you mean {it}?" for it in difflib.get_close_matches(name, offered, n=1))
    return f"{problem}{guess} The tools are: {', '.join(offered)}."


def wrong_arguments(tool: BaseTool, arguments: Mapping[str, Any]) -> str | None:
    schema = schema_of(tool)
    # An empty registry, so that a `$ref` to a URL is never downloaded.
    validator = jsonschema.validators.validator_for(schema)(schema, registry=referencing.Registry())
    try:
        error = jsonschema.exceptions.best_match(validator.iter_errors(dict(arguments)))
    except Unresolvable:
        return None  # the tool's own server will judge
    if error is None:
        return None
    where = f"{'.'.join(map(str, error.absolute_path))}: " if error.absolute_path else ""
    return f"{where}{error.message[:200]}. Call it as {signature(tool)}."
