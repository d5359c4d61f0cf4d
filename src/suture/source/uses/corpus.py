"""Find a word in the bytes of every file that git tracks or would track."""

import codecs
import mmap
import re
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from suture.errors import Refused, SutureError
from suture.source import languages
from suture.source.document import MAX_BYTES, with_lf
from suture.source.view import View

if TYPE_CHECKING:
    from suture.source.treesitter.parsed import Parsed

_WIDE = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE, codecs.BOM_UTF32_BE)
_PICKLE = re.compile(rb"\x80[\x02-\x05]")
_HEAD = 8192


class Corpus:
    """The project as a draft has it. The list of files is made once."""

    def __init__(self, draft: View) -> None:
        self.draft = draft
        self.parsed = cache(self._parse)
        self._found: dict[tuple[str, str], list[tuple[Path, str]]] = {}

    @cached_property
    def paths(self) -> list[Path]:
        return list(dict.fromkeys([*self.draft.in_memory(), *self.draft.root.all_files()]))

    def holding(self, word: str, like: Path | None = None) -> list[tuple[Path, str]]:
        """Each file with the word in it, and its text. `like` keeps to one file's language."""
        return self.matching(re.escape(word), like)

    def matching(self, pattern: str, like: Path | None = None) -> list[tuple[Path, str]]:
        key = (pattern, like.suffix if like else "")
        if key not in self._found:
            self._found[key] = list(self._search(pattern, like))
        return self._found[key]

    def parsing(self, word: str, like: Path) -> Iterator[tuple[Path, "Parsed"]]:
        """Like `holding`, for the files that aren't Python and can be parsed."""
        return ((path, it) for path, _ in self.holding(word, like) if (it := self.parsed(path)))

    def _search(self, pattern: str, like: Path | None) -> Iterator[tuple[Path, str]]:
        suffixes = languages.suffixes_like(like) if like else None
        wanted, in_memory = re.compile(pattern), self.draft.in_memory()
        # A letter outside ASCII has other bytes in each encoding, so such files are decoded first.
        in_bytes = re.compile(pattern.encode() if pattern.isascii() else rb"[\x80-\xff]")
        for path in self.paths:
            if suffixes and path.suffix.lower() not in suffixes:
                continue
            try:
                data = b"" if path in in_memory else _content(path, in_bytes)
            except OSError:
                continue  # what the user can't read, their program can't either
            if data is not None:
                text = self.readable(path) or "" if path in in_memory else self._text(path, data)
                if wanted.search(text):
                    yield path, text

    def _text(self, path: Path, data: bytes) -> str:
        try:
            return with_lf(data.decode("utf-8-sig"))
        except UnicodeDecodeError:
            return self.readable(path) or with_lf(data.decode("latin-1"))

    def readable(self, path: Path) -> str | None:
        """The text of a file that suture can edit."""
        try:
            return self.draft.document(path).text
        except (SutureError, OSError):
            return None

    def _parse(self, path: Path) -> "Parsed | None":
        """A file that isn't Python, unless it can't be read or is nested too deeply."""
        with suppress(SutureError, OSError):
            self.draft.symbols(path)
            return languages.read(path, self.draft.text(path))
        return None

    def require(self, path: Path | str) -> Path:
        """Refuses a file that the search passes over, and so would never be put right."""
        path = self.draft.root.confine(path)
        # A new file is judged by its neighbours.
        known = [path] if path.is_file() else list(path.parent.glob(f"*{path.suffix}"))
        if path.suffix and known and set(self.paths).isdisjoint(known):
            raise Refused(
                f"{self.draft.root.show(path)} is ignored or part of an environment. "
                "Rename and move work on the project's own files."
            )
        return path


def _content(path: Path, pattern: re.Pattern[bytes]) -> bytes | None:
    """None if it doesn't match, or is a binary file that names no code."""
    with path.open("rb") as file:
        head = file.read(_HEAD)
        if _PICKLE.match(head):  # a length stands before each name
            data = re.sub(rb"[^\w.]+", b":", head + file.read(MAX_BYTES))
        elif b"\0" in head:
            if not head.startswith(_WIDE) and path.suffix.lower() not in languages.SUFFIXES:
                return None
            data = (head + file.read(MAX_BYTES)).replace(b"\0", b"").lstrip(b"\xfe\xff")
        elif path.stat().st_size > MAX_BYTES:
            with mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as whole:
                found = pattern.search(whole)
                start = max(found.start() - _HEAD, 0) if found else 0
                return whole[start : start + MAX_BYTES] if found else None
        else:
            data = head + file.read()
    return data if pattern.search(data) else None
