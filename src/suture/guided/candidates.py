"""The different edits that a model has written for one request, for a reviewer to step through."""

from collections.abc import Callable
from contextlib import suppress
from itertools import count, islice
from typing import Generic, TypeVar

from suture.errors import Refused

SAMPLES = 3
"""How often the model is asked for another before the user hears that it has none."""
NO_OTHER = "The model found no other edit. Try again with a hint."
T = TypeVar("T")


class Candidates(Generic[T]):
    def __init__(self, sampled: Callable[[int], T], key: Callable[[T], object]) -> None:
        """`sampled` writes a candidate under `Asker.sampling`. Equal keys mean the same edit."""
        self._sampled, self._key, self._samples = sampled, key, count(1)
        self.all: list[T] = []
        self.at = 0

    def add(self, new: T) -> bool:
        """Bring it into view, unless it was seen before."""
        if is_new := self._key(new) not in map(self._key, self.all):
            self.at, self.all = len(self.all), [*self.all, new]
        return is_new

    def step(self, by: int) -> bool:
        """Past the last one, the model is asked. False if it has nothing new that is sound."""
        if self.at + by < len(self.all):
            self.at = max(self.at + by, 0)
            return True
        for sample in islice(self._samples, SAMPLES):
            with suppress(Refused):
                if self.add(self._sampled(sample)):
                    return True
        return False
