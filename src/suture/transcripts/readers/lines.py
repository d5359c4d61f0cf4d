"""JSON Lines as agents really leave them: whatever can't be used is counted, and reading goes on."""

import json
import math
from collections import Counter
from collections.abc import Iterator
from datetime import datetime
from typing import IO, Annotated, Any, TypeVar

import msgspec
import zstandard

LONGEST_LINE = 64 * 2**20
_PEEK_LINES = 200

Count = Annotated[int, msgspec.Meta(ge=0, lt=2**31)]
T = TypeVar("T")


class Lines:
    def __init__(self, stream: IO[bytes]) -> None:
        self.number = 0
        """The line being read, from 1."""
        self.skipped: Counter[str] = Counter()
        self.first_skipped: dict[str, int] = {}
        self._not_events = 0
        self._raw = _split(stream)
        self._peeked: list[bytes] = []

    @property
    def events(self) -> int:
        """How many lines so far are JSON objects."""
        return self.number - self._not_events

    def peek(self) -> Iterator[dict[str, Any]]:
        """The objects among the first lines, which `records` then reads again."""
        size = 0
        for raw in self._raw:
            self._peeked.append(raw)
            if (value := _object(raw)) is not None:
                yield value
            size += len(raw)
            if len(self._peeked) >= _PEEK_LINES or size > LONGEST_LINE:
                return

    def records(self, shape: type[T]) -> Iterator[T]:
        decode = msgspec.json.Decoder(shape).decode
        for source in (self._peeked, self._raw):
            for raw in source:
                self.number += 1
                try:
                    record = decode(raw)
                except (ValueError, RecursionError):
                    if (again := self._salvage(raw, shape)) is None:
                        continue
                    record = again
                yield record

    def skip(self, reason: str) -> None:
        self.skipped[reason] += 1
        self.first_skipped.setdefault(reason, self.number)

    def _salvage(self, raw: bytes, shape: type[T]) -> T | None:
        value = _object(raw)
        if value is None:
            self._not_events += 1
            if raw.decode("utf-8-sig", "replace").strip():
                self.skip("bad_lines")
            return None
        try:
            # msgspec refuses lone surrogates. Each becomes one "?", so sizes stay as they were.
            clean = json.dumps(value, ensure_ascii=False).encode(errors="replace")
            return msgspec.json.decode(clean, type=shape)
        except (ValueError, RecursionError):
            self.skip("unknown_records")
            return None


def _split(stream: IO[bytes]) -> Iterator[bytes]:
    """Lines end at a line feed and nowhere else. An unreadable one stands as a bad line."""
    try:
        while raw := stream.readline(LONGEST_LINE):
            if len(raw) == LONGEST_LINE and not raw.endswith(b"\n"):
                while raw and not raw.endswith(b"\n"):
                    raw = stream.readline(2**20)
                raw = b"too long"
            yield raw
    except zstandard.ZstdError:
        yield b"damaged"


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
