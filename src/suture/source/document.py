"""A file as text with LF line ends, and the way back to exactly its bytes."""

import re
import stat
from collections import Counter
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source import diffs

MAX_BYTES = 16 * 2**20
_LINE_END = re.compile(r"\r\n|\r|\n")


def with_lf(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path, name: str) -> bytes:
    """The content of a text file of a size that suture handles."""
    try:
        status = path.stat()
    except FileNotFoundError:
        raise SutureError(f"{name} does not exist. Check the path.") from None
    if not stat.S_ISREG(status.st_mode):
        what = "a folder" if stat.S_ISDIR(status.st_mode) else "not a regular file"
        raise SutureError(f"{name} is {what}. Name a source file.")
    check_size(status.st_size, name)
    data = path.read_bytes()
    if data.startswith((b"\xff\xfe", b"\xfe\xff")):
        raise Refused(f"{name} is saved as UTF-16 or UTF-32. Save it as UTF-8.")
    if b"\0" in data:
        raise Refused(f"{name} is a binary file (it holds NUL bytes). Name a text file.")
    return data


def check_size(size: int, name: str) -> None:
    if size > MAX_BYTES:
        raise Refused(f"{name} is larger than the limit of {MAX_BYTES >> 20} MiB. Split it.")


@dataclass(frozen=True)
class Document:
    name: str
    """The path as messages show it."""
    text: str
    encoding: str = "utf-8"
    ends: tuple[str, ...] = ()
    """The real end of each line, since a file may mix them."""

    @classmethod
    def decode(cls, name: str, data: bytes, encoding: str) -> "Document":
        try:
            raw = data.decode(encoding)
        except UnicodeDecodeError as error:
            line = data.count(b"\n", 0, error.start) + 1
            raise Refused(
                f"{name} is not valid {encoding} (line {line}). Save it as UTF-8."
            ) from None
        return cls(name, with_lf(raw), encoding, tuple(_LINE_END.findall(raw)))

    def with_text(self, text: str) -> "Document":
        """Lines that stay, move or are reworded keep their ends; new ones take the usual end."""
        counts = Counter(self.ends)
        ends = [counts.most_common(1)[0][0] if counts else "\n"] * text.count("\n")
        if len(counts) > 1:
            old, new = self.text.split("\n")[:-1], text.split("\n")[:-1]
            for was, now in diffs.counterparts(old, new):
                ends[now] = self.ends[was]
        return replace(self, text=text, ends=tuple(ends))

    def with_ends_of(self, raw: str) -> "Document":
        """`raw` is this text before its line ends were made LF."""
        return replace(self, ends=tuple(_LINE_END.findall(raw)))

    def lines(self) -> list[str]:
        """Each line with its real end."""
        *ended, last = self.text.split("\n")
        lines = [line + end for line, end in zip(ended, self.ends, strict=True)]
        return [*lines, last] if last else lines

    def encode(self) -> bytes:
        try:
            plain = self.ends.count("\n") == len(self.ends)
            return (self.text if plain else "".join(self.lines())).encode(self.encoding)
        except UnicodeEncodeError as error:
            character = ascii(error.object[error.start])
            raise Refused(
                f"{self.name} is saved as {self.encoding}, which has no {character}. "
                "Write that character as an escape, or leave it out."
            ) from None
