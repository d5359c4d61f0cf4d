"""Rates with their uncertainty."""

import math
from dataclasses import dataclass

Z_95 = 1.96


def wilson(successes: int, n: int, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval of a proportion. With no trials it is all of 0 to 1."""
    if not 0 <= successes <= n:
        raise ValueError(f"{successes} successes in {n} trials is impossible")
    if n == 0:
        return 0.0, 1.0
    centre = (successes + z * z / 2) / (n + z * z)
    half = z * math.sqrt(successes * (n - successes) / n + z * z / 4) / (n + z * z)
    # Rounding would otherwise leave an end a hair inside the observed 0% or 100%.
    return (0.0 if successes == 0 else centre - half, 1.0 if successes == n else centre + half)


@dataclass(frozen=True)
class Rate:
    successes: int
    n: int

    @property
    def value(self) -> float:
        return self.successes / self.n

    @property
    def interval(self) -> tuple[float, float]:
        return wilson(self.successes, self.n)

    def __str__(self) -> str:
        """For example `75% (9/12; 46.8-91.1)`."""
        if not self.n:
            return "n=0"
        low, high = self.interval
        return f"{self.value:.0%} ({self.successes}/{self.n}; {low * 100:.1f}-{high * 100:.1f})"
