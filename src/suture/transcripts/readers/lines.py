"""JSON Lines as agents really leave them: what can't be used is counted, and reading goes on."""

import contextlib
import json
import math
import re
from collections.abc import Iterator
from datetime import datetime
from functools import partial
from itertools import chain
from typing import IO, Annotated, Any, TypeVar

import msgspec
import zstandard

LONGEST_LINE = 64 * 2**20
_PEEK_LINES = 200
_TOKEN_COUNT = re.compile(
    rb'(?:tokens\w{0,30}|token_?count|cache_?(?:read|write))"\s*:\s*"?[1-9]'
    rb'|(?:usage|tokens)"\s*:\s*\{[^{}]{0,300}:\s*"?[1-9]',
    re.IGNORECASE,
)

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
T = TypeVar("T")


class Lines:
    def __init__(self, stream: IO[bytes]) -> None:
        self.number = 0
        """The line being read, from 1."""
        self.skipped: dict[str, tuple[int, int]] = {}
        """For each reason, how many lines, and the first."""
        self._not_events = 0
        self._stream = stream
        self._current = b""
        # Lines end at a line feed and nowhere else.
        self._raw = iter(partial(stream.readline, LONGEST_LINE), b"")
        self._peeked: list[bytes] = []

    @property
    def events(self) -> int:
        """How many lines so far are JSON objects."""
        return self.number - self._not_events

    def peek(self) -> Iterator[dict[str, Any]]:
        """The objects among the first lines, which `records` then reads again."""
        size = 0
        with contextlib.suppress(zstandard.ZstdError):
            for raw in self._raw:
                self._peeked.append(self._bounded(raw))
                if (value := _object(self._peeked[-1])) is not None:
                    yield value
                size += len(raw)
                if len(self._peeked) >= _PEEK_LINES or size > 2 * LONGEST_LINE:
                    return

    def records(self, shape: type[T]) -> Iterator[T]:
        decode = msgspec.json.Decoder(shape).decode
        try:
            for raw in chain(self._peeked, self._raw):
                self.number += 1
                self._current = raw
                try:
                    yield decode(raw)
                except (ValueError, RecursionError):
                    if (record := self._salvage(self._bounded(raw), shape)) is not None:
                        yield record
        except zstandard.ZstdError:
            self.number += 1
            self._salvage(b"the damaged rest of the file", shape)

    def _bounded(self, raw: bytes) -> bytes:
        """A line that was cut at the limit is passed over, and stands as one bad line."""
        if len(raw) < LONGEST_LINE or raw.endswith(b"\n"):
            return raw
        while raw and not raw.endswith(b"\n"):
            raw = self._stream.readline(2**20)
        return b"too long"

    def unknown(self) -> None:
        """Pass over the current record. If it counts tokens, the totals are now incomplete."""
        self._skip("unknown_records")
        if _TOKEN_COUNT.search(self._current):
            self._skip("unknown_records_with_tokens")

    def _skip(self, reason: str) -> None:
        count, first = self.skipped.get(reason, (0, self.number))
        self.skipped[reason] = count + 1, first

    def _salvage(self, raw: bytes, shape: type[T]) -> T | None:
        value = _object(raw)
        if value is None:
            self._not_events += 1
            if raw.decode("utf-8-sig", "replace").strip():
                self._skip("bad_lines")
            return None
        try:
            # msgspec refuses lone surrogates. Each becomes one "?", so sizes stay as they were.
            clean = json.dumps(value, ensure_ascii=False).encode(errors="replace")
            return msgspec.json.decode(clean, type=shape, strict=False)
        except (ValueError, RecursionError):
            self.unknown()
            return None


def _object(raw: bytes) -> dict[str, Any] | None:
    try:
        value = json.loads(raw.decode("utf-8-sig", "replace"), parse_constant=lambda _: None)
    except (ValueError, RecursionError):
        return None
    return value if isinstance(value, dict) else None


def moment(timestamp: object) -> float:
    try:
        return datetime.fromisoformat(timestamp).timestamp()  # type: ignore[arg-type]
    except (TypeError, ValueError, OverflowError, OSError):
        return math.nan


def text_of(content: object) -> str:
    """The text of a string or a list of content blocks. Images add nothing."""
    if isinstance(content, str):
        return content
    if not isinstance(content, list):
        return ""
    texts = (block.get("text") if isinstance(block, dict) else block for block in content)
    return "\n".join(text for text in texts if isinstance(text, str))
