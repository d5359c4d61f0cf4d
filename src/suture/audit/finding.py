"""One piece of advice, with its evidence."""

from typing import Literal

from msgspec import Struct

from suture.audit.corpus import Example

ENOUGH = 20
"""Among fewer cases than this, rarity shows nothing."""

Verdict = Literal["change", "try", "not worth doing"]


class QuotedExample(Example, frozen=True):
    text: str | None


class Finding(Struct, frozen=True):
    id: str
    verdict: Verdict
    reach: float
    """The share of calls, turns or tokens that it touches, which ranks it among its verdict."""
    count: int
    example: Example | None
    title: str
    change: str
