"""95% intervals for rates and means whose observations come in clusters, such as conversations."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

_Z = 1.959964
_FEW_DEGREES = (12.706, 4.303, 3.182, 2.776)


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None


def student(degrees: int) -> float:
    """The 97.5th percentile of Student's t, by its expansion around the normal's."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    return _Z + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3


def ratio(
    tops: NDArray[Any], bottoms: NDArray[Any], share: bool = False, trials: bool = False
) -> Estimate | None:
    """Sum over sum, from a pair for each cluster. With `trials`, bottoms count yes/no events."""
    used = (bottoms > 0) | (tops != 0)
    tops, bottoms = tops[used], bottoms[used]
    total, clusters = float(bottoms.sum()), len(bottoms)
    if not total:
        return None
    value = float(tops.sum()) / total
    if clusters < 2:
        return Estimate(value, None)
    spread = float(np.square(tops - value * bottoms).sum()) * clusters / (clusters - 1)
    margin = student(clusters - 1) * math.sqrt(spread) / total
    if trials:
        # Wilson's interval at the effective sample size, so that no failures isn't certainty.
        size = min(total, value * (1 - value) * (_Z / margin) ** 2) if margin > 1e-12 else total
        return Estimate(value, _wilson(value, size))
    low, high = value - margin, value + margin
    return Estimate(value, (max(low, 0), min(high, 1)) if share else (low, high))


def _wilson(share: float, size: float) -> tuple[float, float]:
    centre = share + _Z**2 / (2 * size)
    margin = _Z * math.sqrt(share * (1 - share) / size + (_Z / (2 * size)) ** 2)
    scale = 1 + _Z**2 / size
    return max((centre - margin) / scale, 0), min((centre + margin) / scale, 1)


def difference(before: Estimate, after: Estimate) -> Estimate:
    """After less before, its interval recovered from theirs (Newcombe's method)."""
    change = after.value - before.value
    if not (before.interval and after.interval):
        return Estimate(change, None)
    down = math.hypot(after.value - after.interval[0], before.interval[1] - before.value)
    up = math.hypot(after.interval[1] - after.value, before.value - before.interval[0])
    return Estimate(change, (change - down, change + up))
