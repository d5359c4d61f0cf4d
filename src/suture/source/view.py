"""A project's files as some edits in memory leave them. `Draft` adds the editing."""

import codecs
import tokenize
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source import languages, names
from suture.source.document import Document
from suture.source.language import Language
from suture.source.model import Symbol
from suture.source.root import Root


class View:
    """Each file is read once, when first needed."""

    def __init__(self, root: Root) -> None:
        self.root = root
        self._read: dict[Path, tuple[bytes | None, Document]] = {}
        self._edited: dict[Path, Document] = {}
        self._vouched: dict[str, View] = {}

    def document(self, path: Path | str) -> Document:
        path = self.root.resolve(path)
        if path not in self._read:
            data = self.root.read(path)
            self._read[path] = data, decode(path, self.root.show(path), data)
        return self._edited.get(path) or self._read[path][1]

    @property
    def edited(self) -> Collection[Path]:
        return self._edited.keys()

    def text(self, path: Path | str) -> str:
        """Any text file as this draft has it, with LF line ends."""
        return self.document(path).text

    def original(self, path: Path | str) -> Document:
        """A file as it was read, before any of this draft's edits."""
        self.document(path)
        return self._read[self.root.resolve(path)][1]

    def language(self, path: Path | str) -> Language:
        document = self.document(path)
        if language := languages.for_path(self.root.resolve(path)):
            return language
        raise Refused(
            f"suture can't find symbols in {document.name}: it knows "
            f"{', '.join(languages.SUFFIXES)} files. The agent (`suture chat`, `suture run`) "
            "can still read, search and edit it as plain text, with undo."
        )

    def symbols(self, path: Path | str) -> Sequence[Symbol]:
        return self.language(path).symbols(self.document(path))

    def symbol(self, path: Path | str, name: str) -> Symbol:
        return names.resolve(self.symbols(path), name, self.document(path).name)

    def show(self, path: Path | str, name: str) -> str:
        symbol = self.symbol(path, name)
        return self.document(path).text[symbol.start : symbol.end] + "\n"

    def head(self, path: Path, symbol: Symbol) -> str:
        """The doc comments and attributes that open a symbol's text. Python's has none."""
        if languages.family(path) == "python":
            return ""
        parsed = languages.read(path, self.text(path))
        at = parsed.table[symbol.label][1].head
        head = parsed.text[symbol.start : at]
        return head.rstrip(" \t") if parsed.starts_line(at) else head

    def vouched(self, word: str) -> "View | None":
        """This draft as it was when `word` was last vouched for."""
        return self._vouched.get(word)

    def in_memory(self) -> dict[Path, Document | bytes]:
        """The files whose content is not the disk's."""
        return {**self.root.unsaved, **self._edited}

    def search(self, like: Path, word: str) -> Iterator[tuple[Path, Document]]:
        """The files in the language of `like` that hold `word`, as this draft has them."""
        suffixes = languages.suffixes_like(like)
        edited = [path for path in self.in_memory() if path.suffix.lower() in suffixes]
        return self.holding([like, *edited, *self.root.files(suffixes=suffixes)], word)

    def holding(self, paths: Iterable[Path], word: str) -> Iterator[tuple[Path, Document]]:
        """Those of these files that can be read as text, and have `word` in them."""
        for path in dict.fromkeys(paths):
            try:
                is_unread = path not in self._read and word.isascii()
                if is_unread and word.encode() not in self.root.read(path):
                    continue
                document = self.document(path)
            except (SutureError, OSError):
                continue
            if word in document.text:
                yield path, document


def decode(path: Path, name: str, data: bytes) -> Document:
    encoding = "utf-8-sig" if data.startswith(codecs.BOM_UTF8) else "utf-8"
    if languages.family(path) == "python":
        try:
            encoding = tokenize.detect_encoding(iter(data.splitlines(keepends=True)).__next__)[0]
        except SyntaxError as error:
            raise Refused(f"{name} can't be read: {error.msg}. Save it as UTF-8.") from None
    return Document.decode(name, data, encoding)
