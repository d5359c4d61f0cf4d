"""Which reads are large enough to sieve, and which of their blocks may be hidden."""

import re
from dataclasses import dataclass
from typing import Literal

from suture.rules import tokens

GATE_TOKENS = 3000
HIDE_BELOW = 0.1
JUDGE_CALLS = 20
BLOCK_CHARACTERS = 1600

_ALARM = re.compile(r"error|warning|\bwarn\b|exception|traceback|\bfail|fatal|panic", re.IGNORECASE)


@dataclass(frozen=True)
class Block:
    first: int
    last: int
    """Lines of the result, counted from 1; both are included."""
    text: str
    kept: Literal["top", "alarm"] | None
    """Why the block stays whatever a judge says. None: the judge decides."""


def eligible(text: str) -> bool:
    return tokens.estimate(text) > GATE_TOKENS


def blocks(text: str) -> list[Block]:
    """Runs of whole lines which, joined, are the text again."""
    found: list[Block] = []
    start, first = 0, 1
    while start < len(text):
        end = text.find("\n", start + BLOCK_CHARACTERS) + 1 or len(text)
        piece = text[start:end]
        last = first + piece.count("\n", 0, -1)
        kept: Literal["top", "alarm"] | None = None
        if not found:
            kept = "top"
        elif _ALARM.search(piece):
            kept = "alarm"
        found.append(Block(first, last, piece, kept))
        start, first = end, last + 1
    return found


def hidden(needed: float | None) -> bool:
    """Whether to hide a block, given the judge's P(needed). With no verdict, it stays."""
    return needed is not None and 0 <= needed < HIDE_BELOW
