"""Recognise an edit that missed its anchor, and find the text that it probably meant.

The likely place is only ever shown to the model. No edit is applied to a near match.
"""

import difflib
import heapq
import math
import re
from collections import Counter
from dataclasses import dataclass

from suture.source.names import unnumbered

CONTEXT_LINES = 3
MAX_LINES = 30
MAX_CHARACTERS = 1600

_MISSED = re.compile(
    r"old text is not in"  # suture
    r"|could not find (?:the exact text|edits\[)"  # pi
    r"|string to replace not found"  # Claude Code
    r"|failed to find (?:expected lines|context)"  # Codex
    r"|old_?(?:str(?:ing)?|text)\b.{0,80}?(?:not found|did not appear|must match)"
    r"|no match found for replacement",
    re.IGNORECASE,
)
_WORD = re.compile(r"\w+")
_DEFINITION = re.compile(r"\b(?:def|class|fn|func|function|struct|interface|type|enum)\s+(\w+)")
_ASSIGNMENT = re.compile(r"(\w+)\s*(?::[^=]*)?=")


@dataclass(frozen=True)
class Place:
    first: int
    last: int
    """Lines of the file, counted from 1; both are included."""
    text: str


def missed_anchor(error: str) -> bool:
    """Whether a failed edit's message, in any known agent's words, says its anchor is absent."""
    return _MISSED.search(error, 0, 2000) is not None


def matches_but_for_whitespace(text: str, anchor: str) -> bool:
    """Whether normalising whitespace would have turned a miss into exactly one match."""
    loose = " ".join(anchor.split())
    return bool(loose) and anchor not in text and " ".join(text.split()).count(loose) == 1


def likely_place(text: str, anchor: str) -> Place | None:
    """The lines that share the most, and the rarest, words with the anchor."""
    lines = _lines(text)
    wanted = set(_WORD.findall(anchor))
    span = min(anchor.strip().count("\n") + 1, MAX_LINES - 2 * CONTEXT_LINES)
    shared = [wanted.intersection(_WORD.findall(line)) for line in lines]
    frequency = Counter(word for words in shared for word in words)
    if not frequency:
        return None

    def weight(start: int) -> float:
        words = set().union(*shared[start : start + span])
        return math.fsum(1 / frequency[word] for word in words)

    def likeness(start: int) -> float:
        window = " ".join(" ".join(lines[start : start + span]).split())
        return difflib.SequenceMatcher(None, window[:400], " ".join(anchor.split())[:400]).ratio()

    starts = heapq.nlargest(8, (i for i, words in enumerate(shared) if words), key=weight)
    start = max(starts, key=likeness)
    return _place(lines, start - CONTEXT_LINES, start + span + CONTEXT_LINES)


def likely_definition(text: str, name: str) -> Place | None:
    """The start of the definition whose name is nearest to the last part of a dotted name."""
    lines = _lines(text)
    defined: dict[str, int] = {}
    for number, line in enumerate(lines):
        if found := _DEFINITION.search(line) or _ASSIGNMENT.match(line):
            defined.setdefault(found[1].lower(), number)
    wanted = unnumbered(name).rpartition(".")[2].lower()
    nearest = difflib.get_close_matches(wanted, defined, n=1, cutoff=0.5)
    return _place(lines, defined[nearest[0]], defined[nearest[0]] + 12) if nearest else None


def _lines(text: str) -> list[str]:
    return text.replace("\r\n", "\n").removesuffix("\n").split("\n")


def _place(lines: list[str], start: int, end: int) -> Place:
    start = max(start, 0)
    text = "\n".join(lines[start:end])[:MAX_CHARACTERS]
    return Place(start + 1, start + 1 + text.count("\n"), text)
