"""The gate on data files: TOML, JSON and YAML that parsed before an edit still parse."""

import json
import re
import tomllib
from collections import Counter
from collections.abc import Callable
from pathlib import Path

from suture.source.document import Document
from suture.source.model import Gate, Problem

_STRING = r'("(?:\\.|[^"\\])*")'
_ALLOWS_COMMENTS = re.compile(
    r"(?:\.jsonc|/(?:[jt]sconfig[^/]*|\.vscode/[^/]*|\.?devcontainer|\.eslintrc|deno)\.json)$"
)
_TEMPLATE = re.compile(r"(?<!\$)\{\{[- ]|\{%")


def _repeated(keys: list[str]) -> Counter[str]:
    return Counter(keys) - Counter(set(keys))


def _toml(text: str) -> Counter[str]:
    tomllib.loads(text)  # a repeated key is a syntax error here
    return Counter()


def _json(text: str) -> Counter[str]:
    found: Counter[str] = Counter()
    json.loads(text, object_pairs_hook=lambda pairs: found.update(_repeated([k for k, _ in pairs])))
    return found


def _json_with_comments(text: str) -> Counter[str]:
    """Comments and trailing commas become spaces, so that an error keeps its line and column."""
    for extra in (r"//.*|/\*(?s:.*?)\*/", r",(?=\s*[\]}])"):
        text = re.sub(f"{_STRING}|{extra}", lambda it: it[1] or re.sub(".", " ", it[0]), text)
    return _json(text)


def _yaml(text: str) -> Counter[str]:
    import yaml

    try:
        # Composing builds no objects, so any tag is fine and none runs anything.
        waiting = list(yaml.compose_all(text, yaml.SafeLoader))
    except yaml.YAMLError as error:
        raise ValueError(
            " ".join(str(error).replace('in "<unicode string>", ', "").split())
        ) from None
    found: Counter[str] = Counter()
    seen = set()
    while waiting:
        node = waiting.pop()
        if id(node) in seen or not isinstance(node, yaml.CollectionNode):
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            keys = [key.value for key, _ in node.value if isinstance(key, yaml.ScalarNode)]
            found += _repeated([key for key in keys if key != "<<"])
            waiting += [value for _, value in node.value]
        else:
            waiting += node.value
    return found


_READERS: dict[str, Callable[[str], Counter[str]]] = {
    ".toml": _toml,
    ".json": _json,
    ".jsonc": _json_with_comments,
    ".ipynb": _json,
    ".yaml": _yaml,
    ".yml": _yaml,
}
"""Each raises ValueError, or returns the keys that a mapping repeats."""


def _parsed(read: Callable[[str], Counter[str]], text: str) -> Counter[str] | None:
    try:
        return read(text)
    except (ValueError, RecursionError):
        return None


def problems(path: Path, old: Document, new: Document) -> list[Problem]:
    if not (read := _READERS.get(path.suffix.lower())):
        return []
    may_be_template = not old.text.strip() or "templates/" in new.name
    if may_be_template and _TEMPLATE.search(new.text):
        return []  # only what it renders has to parse
    if read is _json and (
        _ALLOWS_COMMENTS.search(path.as_posix()) or (old.text and _parsed(read, old.text) is None)
    ):
        read = _json_with_comments
    if (before := _parsed(read, old.text) if old.text.strip() else Counter[str]()) is None:
        return []  # a template, or another dialect
    try:
        after = read(new.text)
    except (ValueError, RecursionError) as error:
        # A new file may be meant as a template or a dialect, so a person can insist.
        gate = None if old.text.strip() else Gate.SHAPE
        return [Problem(gate, f"{new.name} would not parse: {str(error)[:300]}. Fix that.")]
    return [
        Problem(Gate.DUPLICATE, f"{new.name} would have the key {key} twice. Keep one.", key)
        for key in after - before
    ]
