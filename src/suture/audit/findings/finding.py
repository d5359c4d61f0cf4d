"""One piece of advice, with its evidence."""

from dataclasses import dataclass
from typing import Literal

from suture.audit.metrics import Figures

Verdict = Literal["change", "try", "not worth doing"]
VERDICTS: tuple[Verdict, ...] = ("change", "try", "not worth doing")
ENOUGH = 20
"""Among fewer cases than this, rarity shows nothing."""


@dataclass(frozen=True)
class Finding:
    id: str
    verdict: Verdict
    reach: float
    """The share of calls, turns or tokens that it touches, which ranks it among its verdict."""
    count: int
    example: Figures | None
    title: str
    change: str
