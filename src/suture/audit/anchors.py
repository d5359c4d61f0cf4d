"""Replay the anchor rules on a failed edit, with the file as far as the transcript shows it."""

import re
from dataclasses import dataclass

from suture.audit.tables import NOT_RESCUED, RESCUED, UNDECIDED, CallRow
from suture.rules import anchor_recovery, tokens
from suture.transcripts.events import Change

_MOST_CHARACTERS = 8_000_000
_MOST_STEPS = 200
_NUMBERED = re.compile(r"^ *\d+(?:→|\t)(.*)", re.MULTILINE)
_CUT_SHORT = re.compile(
    r"\[Showing lines|more lines|(?:lines|tokens|chars|characters) (?:truncated|omitted)"
    r"|\[\.\.\. omitted|offset=\d"
)
_READ_LIMIT = 2000


@dataclass(frozen=True, slots=True)
class Shown:
    """A read's result."""

    text: str
    whole: bool


@dataclass(slots=True)
class _Miss:
    row: CallRow
    anchors: list[str]
    pieces: list[str]
    """The best view of the file so far."""


class Anchors:
    """Reads and changes are only noted as they pass. The file is put together when an edit misses.

    The view from before the miss may be stale, as when a formatter has run. So the next sight of
    the file, if it comes before the next change, overrules it.
    """

    def __init__(self) -> None:
        self._past: dict[str, list[Shown | Change]] = {}
        self._characters = 0
        self._waiting: dict[str, list[_Miss]] = {}

    def waits_for(self, path: str) -> bool:
        return path in self._waiting

    def missed(self, row: CallRow, path: str, anchors: list[str]) -> None:
        miss = _Miss(row, anchors, [])
        row.rescue = UNDECIDED
        _judge(miss, *_put_together(self._past.get(path, [])))
        waiting = self._waiting.setdefault(path, [])
        waiting.append(miss)
        if len(waiting) > _MOST_STEPS:
            _attach(waiting.pop(0))

    def shown(self, path: str, shown: Shown) -> None:
        if path in self._waiting:
            pieces, whole = _put_together([shown])
            for miss in self._waiting[path]:
                _judge(miss, pieces, whole)
            if whole:
                self._settle(path)
        self._note(path, shown, shown.whole)

    def changed(self, path: str, change: Change, original: str | None) -> None:
        if original is not None:
            for miss in self._waiting.get(path, ()):
                _judge(miss, [original], whole=True)
        self._settle(path)
        self._note(path, change, change.old is None)

    def finish(self) -> None:
        for path in list(self._waiting):
            self._settle(path)

    def _settle(self, path: str) -> None:
        for miss in self._waiting.pop(path, ()):
            _attach(miss)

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
    return 200 + len(item.text if isinstance(item, Shown) else f"{item.old}{item.new}")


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
                whole = text.count("\n") < _READ_LIMIT and not _CUT_SHORT.search(item.text)
        elif item.old is None:
            pieces, whole = [item.new or ""], item.new is not None
        else:
            whole = whole and item.old in pieces[0]
            pieces = [piece.replace(item.old, item.new or "", 1) for piece in pieces]
    return pieces, whole


def _judge(miss: _Miss, pieces: list[str], whole: bool) -> None:
    absent = [anchor for anchor in miss.anchors if not any(anchor in piece for piece in pieces)]
    if not absent or not pieces:
        return  # a view that holds every anchor isn't the file that the edit met
    loose = anchor_recovery.matches_but_for_whitespace
    if all(any(loose(piece, anchor) for piece in pieces) for anchor in absent):
        miss.row.rescue = RESCUED
    elif whole:
        miss.row.rescue = NOT_RESCUED
    miss.pieces = pieces[:1] if whole else pieces


def _attach(miss: _Miss) -> None:
    text = "\n".join(miss.pieces)
    anchor = next((anchor for anchor in miss.anchors if anchor not in text), None)
    if text and anchor:
        place = anchor_recovery.likely_place(text, anchor)
        miss.row.attached = tokens.estimate(place.text) if place else 0
