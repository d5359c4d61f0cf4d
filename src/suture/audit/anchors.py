"""Would a missed anchor have matched but for whitespace? Judged on what a transcript shows."""

import re
from collections import deque
from dataclasses import dataclass

from suture.audit.tables import NOT_RESCUED, RESCUED, UNDECIDED, CallRow
from suture.rules import anchor_recovery
from suture.transcripts.events import Change, Value

_MOST_CHARACTERS = 8_000_000
_MOST_STEPS = 200
_NUMBERED = re.compile(r"^ *\d+(?:→|\t)(.*)", re.MULTILINE)
_CUT_SHORT = re.compile(
    r"\[(?:Showing l|L)ines \d|more lines|(?:lines|tokens|chars|characters) (?:truncated|omitted)"
    r"|\[\.\.\. omitted|offset=\d"
)
_READ_LIMIT = 2000


class Shown(Value, frozen=True):
    """A read's result."""

    text: str
    whole: bool


@dataclass(slots=True)
class _Miss:
    row: CallRow
    anchors: list[str]


class Anchors:
    """Reads and changes are only noted as they pass. The file is put together when an edit misses.

    The view from before the miss may be stale, as when a formatter has run. So the next sight of
    the file, if it comes before the next change, overrules it.
    """

    def __init__(self) -> None:
        self._past: dict[str, list[Shown | Change]] = {}
        self._characters = 0
        self._waiting: dict[str, deque[_Miss]] = {}

    def waits_for(self, path: str) -> bool:
        return path in self._waiting

    def missed(self, row: CallRow, path: str, anchors: list[str]) -> None:
        miss = _Miss(row, anchors)
        row.rescue = UNDECIDED
        _judge(miss, *_put_together(self._past.get(path, [])))
        self._waiting.setdefault(path, deque(maxlen=_MOST_STEPS)).append(miss)

    def shown(self, path: str, shown: Shown) -> None:
        if path in self._waiting:
            pieces, whole = _put_together([shown])
            for miss in self._waiting[path]:
                _judge(miss, pieces, whole)
            if whole:
                del self._waiting[path]
        self._note(path, shown, shown.whole)

    def changed(self, path: str, change: Change, original: str | None) -> None:
        for miss in self._waiting.pop(path, ()):
            if original is not None:
                _judge(miss, [original], whole=True)
        self._note(path, change, change.old is None)

    def _note(self, path: str, item: Shown | Change, afresh: bool) -> None:
        past = self._past.pop(path, [])
        if afresh or len(past) >= _MOST_STEPS:
            self._characters -= sum(map(_size, past))
            past = []
        past.append(item)
        self._past[path] = past
        self._characters += _size(item)
        while self._characters > _MOST_CHARACTERS:
            self._characters -= sum(map(_size, self._past.pop(next(iter(self._past)))))


def _size(item: Shown | Change) -> int:
    if isinstance(item, Shown):
        return 200 + len(item.text)
    return 200 + len(item.old or "") + len(item.new or "")


def _put_together(past: list[Shown | Change]) -> tuple[list[str], bool]:
    """The known stretches of a file, and whether the first is all of it."""
    pieces: list[str] = []
    whole = False
    for item in past:
        if isinstance(item, Shown):
            numbered = _NUMBERED.match(item.text)
            text = "\n".join(_NUMBERED.findall(item.text)) + "\n" if numbered else item.text
            pieces.append(text)
            if item.whole:
                whole = text.count("\n") < _READ_LIMIT and not _cut_short(item.text)
        elif item.old is None:
            pieces, whole = [item.new or ""], item.new is not None
        else:
            whole = whole and item.old in pieces[0]
            pieces = [piece.replace(item.old, item.new or "", 1) for piece in pieces]
    return pieces, whole


def _cut_short(text: str) -> bool:
    """Agents put their notice at the end, at the start, or where they cut out the middle."""
    middle = len(text) // 2
    places = (text[:300], text[max(middle - 500, 0) : middle + 500], text[-300:])
    return any(map(_CUT_SHORT.search, places))


def _judge(miss: _Miss, pieces: list[str], whole: bool) -> None:
    absent = [anchor for anchor in miss.anchors if not any(anchor in piece for piece in pieces)]
    if not absent or not pieces:
        return  # a view that holds every anchor isn't the file that the edit met
    loose = anchor_recovery.matches_but_for_whitespace
    if all(any(loose(piece, anchor) for piece in pieces) for anchor in absent):
        miss.row.rescue = RESCUED
    elif whole:
        miss.row.rescue = NOT_RESCUED
