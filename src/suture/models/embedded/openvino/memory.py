"""Which pages of the model's memory hold which text. Texts that start alike share pages."""

import math
from dataclasses import dataclass
from itertools import takewhile
from pathlib import Path

import numpy as np

PAGE = 32
"""How many tokens a page holds. OpenVINO fixes it."""
MAX_TEXTS = 64


@dataclass(eq=False)
class Text:
    tokens: list[int]
    pages: list[int]
    read: int
    """How many of the tokens the pages hold."""
    is_open: bool = True

    def shares(self, tokens: list[int]) -> int:
        """How many of these tokens, from the first, it has read."""
        same = (a == b for a, b in zip(self.tokens[: self.read], tokens, strict=False))
        return sum(takewhile(bool, same))


class Memory:
    def __init__(self, arrays: list[np.ndarray]) -> None:
        """Each array is indexed by page, head, token and dimension."""
        self._arrays = arrays
        self._texts: list[Text] = []  # the oldest first

    def open(self, tokens: list[int], room: int, reuse: int) -> Text | None:
        """A text that may grow to `room` tokens, of which up to `reuse` come from earlier texts.
        `None` if the open ones leave too few pages."""
        starts = ((min(it.shares(tokens), reuse), it) for it in self._texts)
        start, source = max(starts, key=lambda it: it[0], default=(0, Text([], [], 0)))
        shared = source.pages[: start // PAGE]
        needed = math.ceil(room / PAGE) - len(shared)
        if len(self._free(shared, [it for it in self._texts if it.is_open])) < needed:
            return None
        while len(free := self._free(shared, self._texts)) < needed or len(self._texts) > MAX_TEXTS:
            self._texts.remove(next(it for it in self._texts if not it.is_open))
        for array in self._arrays if start % PAGE else ():  # the page where the two part
            array[free[0]] = array[source.pages[len(shared)]]
        self._texts.append(Text(list(tokens), shared + free[:needed], start))
        return self._texts[-1]

    def close(self, text: Text) -> None:
        """What was read stays until its pages are needed."""
        del text.tokens[text.read :], text.pages[math.ceil(text.read / PAGE) :]
        text.is_open = False
        others = (it for it in self._texts if it is not text)
        kept = (it for it in others if it.is_open or it.tokens != text.tokens[: it.read])
        self._texts = [*kept, text]

    def save(self, text: Text, count: int, path: Path) -> None:
        """Write the first `count` tokens. A full disk costs only time."""
        pages = np.stack([array[text.pages[: math.ceil(count / PAGE)]] for array in self._arrays])
        pages[:, -1, :, (count - 1) % PAGE + 1 :] = 0  # what follows is the user's code
        draft = path.with_name("draft.recent")
        try:
            with draft.open("wb") as file:
                np.save(file, pages)
            draft.replace(path)
        except OSError:
            draft.unlink(missing_ok=True)

    def restore(self, text: Text, count: int, path: Path) -> None:
        first, end = text.read // PAGE, math.ceil(count / PAGE)
        try:
            for array, pages in zip(self._arrays, np.load(path, mmap_mode="r"), strict=True):
                array[text.pages[first:end]] = pages[first:end]
        except (OSError, ValueError, EOFError):
            path.unlink(missing_ok=True)
        else:
            text.read = count

    def _free(self, taken: list[int], texts: list[Text]) -> list[int]:
        """The lowest first: the system provides no memory for a page that was never used."""
        return sorted(set(range(len(self._arrays[0]))).difference(taken, *(t.pages for t in texts)))
