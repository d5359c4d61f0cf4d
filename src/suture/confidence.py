"""The arithmetic of 95% intervals, for the audit and the bench."""

import math

Z_95 = 1.96
_FEW_DEGREES = (12.706, 4.303, 3.182, 2.776)


def wilson(successes: float, n: float, z: float = Z_95) -> tuple[float, float]:
    """The Wilson score interval of a proportion. With no trials it is all of 0 to 1."""
    if not 0 <= successes <= n:
        raise ValueError(f"{successes} successes in {n} trials is impossible")
    if n == 0:
        return 0.0, 1.0
    centre = (successes + z * z / 2) / (n + z * z)
    half = z * math.sqrt(successes * (n - successes) / n + z * z / 4) / (n + z * z)
    # Rounding would otherwise leave an end a hair inside the observed 0% or 100%.
    return (0.0 if successes == 0 else centre - half, 1.0 if successes == n else centre + half)


def student(degrees: int) -> float:
    """The 97.5th percentile of Student's t, by its expansion around the normal's."""
    if degrees <= len(_FEW_DEGREES):
        return _FEW_DEGREES[degrees - 1]
    return Z_95 + 2.3723 / degrees + 2.8225 / degrees**2 + 2.5558 / degrees**3
