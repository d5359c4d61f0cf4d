"""95% intervals for rates and means whose observations come in clusters, such as conversations."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from suture.confidence import Z_95, student, wilson


@dataclass(frozen=True)
class Estimate:
    value: float
    interval: tuple[float, float] | None


def ratio(tops: NDArray[Any], bottoms: NDArray[Any], trials: bool = False) -> Estimate | None:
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
        size = min(total, value * (1 - value) * (Z_95 / margin) ** 2) if margin > 1e-12 else total
        return Estimate(value, wilson(value * size, size))
    return Estimate(value, (value - margin, value + margin))


def difference(before: Estimate, after: Estimate) -> Estimate:
    """After less before, its interval recovered from theirs (Newcombe's method)."""
    change = after.value - before.value
    if not (before.interval and after.interval):
        return Estimate(change, None)
    down = math.hypot(after.value - after.interval[0], before.interval[1] - before.value)
    up = math.hypot(after.interval[1] - after.value, before.value - before.interval[0])
    return Estimate(change, (change - down, change + up))
