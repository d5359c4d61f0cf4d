"""Choose the parts of a long function that a request is about."""

import re
from collections.abc import Collection, Sequence

from suture.source.layout import indent_of
from suture.source.search import ranking
from suture.source.search.request import Request

_CONTINUES = re.compile(r"\s*(?:[)\]}]|(?:else|elif|except|finally|catch)\b)")
_SMALL_BLOCK = 10
_NEARLY_AS_GOOD = 0.6


class Outline:
    """The statements of some lines, told by indentation so that it serves every language."""

    def __init__(self, lines: Sequence[str], code: Sequence[int]) -> None:
        """`code` holds the numbers of the lines that count; positions below index into it."""
        self.lines = [lines[number] for number in code]
        self._depths = [len(indent_of(line).expandtabs(4)) for line in self.lines]

    def extent(self, at: int) -> range:
        """A line with what is indented under it, and the brackets that close it."""
        while at and re.match(r"\s*[)\]}]", self.lines[at]):
            at = self._previous(at, self._depths[at])
        end = at + 1
        while end < len(self.lines) and (
            self._depths[end] > self._depths[at]
            or (self._depths[end] == self._depths[at] and re.match(r"\s*[)\]}]", self.lines[end]))
        ):
            end += 1
        return range(at, end)

    def parent(self, at: int) -> int:
        return self._previous(at, self._depths[at] - 1)

    def context(self, at: int) -> set[int]:
        """The lines that open and close the blocks around a line."""
        found = set()
        while at:
            continues = _CONTINUES.match(self.lines[at])
            at = self._previous(at, self._depths[at]) if continues else self.parent(at)
            last = self.extent(at)[-1]
            is_bracket = re.match(r"\s*[)\]}]", self.lines[last])
            found |= {at, last} if is_bracket and self._depths[last] == self._depths[at] else {at}
        return found

    def around(self, at: int) -> range:
        """The largest small block that holds a line, or else the line and its neighbours."""
        block = self.extent(at)
        if len(block) > 2 * _SMALL_BLOCK:
            return range(at, at + 1)
        while block.start and len(wider := self.extent(self.parent(block.start))) <= _SMALL_BLOCK:
            block = wider
        depth = self._depths[block.start]
        if len(block) < 4 and block.stop < len(self.lines) and self._depths[block.stop] == depth:
            if len(below := self.extent(block.stop)) <= 4:
                block = range(block.start, below.stop)
        above = self.extent(self._previous(block.start, depth))
        if len(block) < 6 and len(above) <= 4 and above.stop == block.start:
            block = range(above.start, block.stop)
        return block

    def _previous(self, at: int, depth: int) -> int:
        return next((i for i in range(at - 1, 0, -1) if self._depths[i] <= depth), 0)


def relevant(
    lines: Sequence[str], hidden: Collection[int], header: int, request: Request, budget: int
) -> set[int]:
    """The numbers of about `budget` lines to show, or none if the request gives no clue.

    The first `header` lines are always among them.
    """
    code = [number for number in range(len(lines)) if number not in hidden]
    outline = Outline(lines, code)
    head = sum(number < header for number in code)
    # A comment speaks for the line below it.
    texts = [" ".join(lines[a + 1 : b + 1]) for a, b in zip([-1, *code], code, strict=False)]
    own = [0.0] * head + ranking.passages(request, texts[head:])
    regions = {at: outline.around(at) for at, score in enumerate(own) if score}
    blocks = [" ".join(texts[at] for at in region if at >= head) for region in regions.values()]
    around = ranking.passages(request, blocks, rarity_from=texts[head:])
    scores = {at: own[at] + score for at, score in zip(regions, around, strict=True)}
    shown: set[int] = set()
    for at in sorted(scores, key=lambda at: -scores[at]):
        wider = shown | set(regions[at]) | outline.context(regions[at].start)
        close = scores[at] >= _NEARLY_AS_GOOD * max(scores.values())
        if shown and (len(wider) > budget or not (close or len(wider) <= budget // 2)):
            continue
        shown = wider
    return {code[at] for at in {*shown, *range(head)}} if shown else set()
