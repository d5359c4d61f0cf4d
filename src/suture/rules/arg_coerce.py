"""Turn `"false"` into `false`, and the like, only where a JSON schema leaves no doubt."""

import json
import math
from collections.abc import Mapping
from typing import Any

_MAX_DEPTH = 16
_TYPES = {bool: "boolean", int: "integer", float: "number", list: "array", dict: "object"}


def coerce(arguments: Mapping[str, Any], schema: Mapping[str, Any]) -> dict[str, Any]:
    """The arguments, with each string that the schema forbids replaced by the value it spells."""
    coerced: dict[str, Any] = _coerce(dict(arguments), schema, schema, 0)
    return coerced


def _coerce(value: Any, schema: Any, root: Mapping[str, Any], depth: int) -> Any:
    options = _options(schema, root, depth)
    if not options or not all("type" in option for option in options):
        return value
    if isinstance(value, str):
        value = _spelled(value, {kind for option in options for kind in _kinds(option)})
    fitting = [option for option in options if _TYPES.get(type(value)) in _kinds(option)]
    if len(fitting) != 1:
        return value
    if isinstance(value, list):
        return [_coerce(item, fitting[0].get("items"), root, depth + 1) for item in value]
    if isinstance(value, dict):
        named, rest = fitting[0].get("properties", {}), fitting[0].get("additionalProperties")
        return {k: _coerce(v, named.get(k, rest), root, depth + 1) for k, v in value.items()}
    return value


def _kinds(schema: Mapping[str, Any]) -> list[str]:
    kinds = schema["type"]
    return kinds if isinstance(kinds, list) else [kinds]


def _options(schema: Any, root: Mapping[str, Any], depth: int) -> list[Mapping[str, Any]]:
    """The alternatives that a schema allows. One that isn't understood allows anything."""
    if not isinstance(schema, Mapping) or depth > _MAX_DEPTH:
        return [{}]
    if isinstance(reference := schema.get("$ref"), str):
        target: Any = root if reference.startswith("#") else None
        for part in reference.split("/")[1:]:
            target = target.get(part) if isinstance(target, Mapping) else None
        return _options(target, root, depth + 4)
    if "type" not in schema and (branches := schema.get("anyOf") or schema.get("oneOf")):
        return [option for branch in branches for option in _options(branch, root, depth + 1)]
    return [schema]


def _spelled(text: str, kinds: set[str]) -> Any:
    if "string" in kinds:
        return text
    word = text.strip().lower()
    if word in ("null", "none"):
        return None if "null" in kinds else text
    try:
        value = json.loads(word if word in ("true", "false") else text)
    except (ValueError, RecursionError):
        return text
    if isinstance(value, float) and not math.isfinite(value):
        return text
    kind = _TYPES.get(type(value))
    return value if kind in kinds or (kind == "integer" and "number" in kinds) else text
