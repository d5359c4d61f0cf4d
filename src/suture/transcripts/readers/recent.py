"""A memory that doesn't grow with the file."""

from itertools import islice
from typing import TypeVar

REMEMBERED = 20_000
K = TypeVar("K")
V = TypeVar("V")


def remember(recent: dict[K, V], key: K, value: V) -> V:
    """Set a key. The oldest go in time, but far more stay than any model's context holds."""
    if len(recent) >= 2 * REMEMBERED:
        for old in list(islice(recent, REMEMBERED)):
            del recent[old]
    recent[key] = value
    return value
