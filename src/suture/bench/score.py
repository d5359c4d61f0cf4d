"""The scorer: a pure function of a scenario's workdir and transcript."""

import ast
import builtins
import keyword
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from suture.bench import functions, predicates, tools
from suture.bench.corpus import Sample
from suture.bench.tasks import QUESTION
from suture.transcripts.records import AnyRecord, ModelCall, Outcome

FILE = "target.py"
BUCKETS = (
    "wrong_function",
    "invented_symbol",
    "broken_syntax",
    "scope_creep",
    "format_error",
    "gave_up",
)
"""In order of precedence. A run in none of them is a clean success, written "none"."""

_EDITS = {"T2": predicates.inserted, "T3": predicates.guarded, "T4": predicates.removed}
_CALL = re.compile(r"\b([a-z_][a-z0-9_]{3,})\(")
_TYPES = (str, bytes, bytearray, int, float, complex, list, tuple, dict, set, frozenset, range)
_ALWAYS_KNOWN = frozenset(
    [*dir(builtins), *keyword.kwlist, *keyword.softkwlist, *tools.BY_NAME]
    + [method for kind in _TYPES for method in dir(kind)]
)


@dataclass(frozen=True)
class Score:
    correct: bool
    localized: bool
    hallucinated: bool
    failure_bucket: str
    invented: list[str]


_original = lru_cache(maxsize=3)(functions.parse)


def score(task: str, sample: Sample, workdir: Path, transcript: Sequence[AnyRecord]) -> Score:
    file = workdir / FILE
    text = tools.read(file) if file.is_file() else ""
    original = _original(sample.source)
    try:
        edited = original if text == sample.source else functions.parse(text)
    except SyntaxError:
        edited = None
    answer = next((r.message for r in transcript if isinstance(r, Outcome) and r.ok), "")

    if task == QUESTION:
        correct = predicates.reported(answer, sample.target)
    else:
        correct = edited is not None and _EDITS[task](original, edited, sample.target.name)
    invented = _invented(transcript, sample, text, edited)
    wrong_function = edited is not None and _changed_another(sample, text, edited)
    stray = any(path.is_file() and path != file for path in workdir.rglob("*"))
    localized = not (
        wrong_function
        or stray
        or _changed_outside(task, sample, text)
        or (edited is not None and _has_extras(task, sample, edited))
    )
    tried = bool(answer.strip()) or _filled(text) != _filled(sample.source)
    found = {
        "wrong_function": wrong_function,
        "invented_symbol": bool(invented),
        "broken_syntax": edited is None,
        "scope_creep": not localized,
        "format_error": not correct and tried,
        "gave_up": not correct,
    }
    bucket = next((name for name in BUCKETS if found[name]), "none")
    return Score(correct, localized, bool(invented), bucket, invented)


def _not_blank(lines: Iterable[str]) -> list[str]:
    return [line for line in lines if line.strip()]


def _filled(text: str) -> list[str]:
    return _not_blank(functions.split_lines(text))


def _changed_outside(task: str, sample: Sample, text: str) -> bool:
    """Whether the lines before or after the target, give or take one, are not as they were.

    Comparing the two ends is exact, where a diff would misalign among similar lines.
    """
    now = _filled(text)
    if task == QUESTION:
        return now != _filled(sample.source)
    lines = functions.split_lines(sample.source)
    head = _not_blank(lines[: max(sample.target.start_line - 2, 0)])
    tail = _not_blank(lines[sample.target.end_line + 1 :])
    rest = now[len(head) :]
    return now[: len(head)] != head or rest[max(len(rest) - len(tail), 0) :] != tail


def _changed_another(sample: Sample, text: str, edited: ast.Module) -> bool:
    old, new = functions.split_lines(sample.source), functions.split_lines(text)
    now = {
        node.name: _not_blank(new[functions.first_line(node) - 1 : node.end_lineno])
        for node in functions.nodes(edited)
    }
    return any(
        now.get(function.name) != _not_blank(old[function.start_line - 1 : function.end_line])
        for function in sample.symbols.functions
        if function.name != sample.symbols.target
    )


def _has_extras(task: str, sample: Sample, edited: ast.Module) -> bool:
    """Whether there is module-level code, or a function too many, even beside the target."""
    names = [node.name for node in functions.nodes(edited)]
    if len(names) < len(edited.body) or len(set(names)) < len(names):
        return True
    added = set(names) - {function.name for function in sample.symbols.functions}
    return len(added) > (1 if task == "T2" else 0)


def _strings(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def _invented(
    transcript: Sequence[AnyRecord], sample: Sample, text: str, edited: ast.Module | None
) -> list[str]:
    written = "\n".join(
        string
        for call in transcript
        if isinstance(call, ModelCall)
        for string in _strings([call.text, *(tool.arguments for tool in call.tool_calls)])
    )
    # In code inside a JSON string, the n of an escaped line end would join the next name.
    called = set(_CALL.findall(re.sub(r"\\[nrt]", " ", written)))
    known = {*sample.symbols.identifiers, predicates.validator_name(sample.symbols.target)}
    if not (unknown := called - known - _ALWAYS_KNOWN):
        return []
    own = functions.defined(edited) if edited else set(re.findall(r"\bdef\s+(\w+)", text))
    return sorted(unknown - own)
