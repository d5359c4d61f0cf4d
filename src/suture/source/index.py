"""A project's symbols and their words, cached in SQLite and brought up to date on each use."""

import os
import re
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from suture import folders
from suture.errors import SutureError
from suture.source import history_folder, languages, names
from suture.source.model import Symbol
from suture.source.root import Root
from suture.source.view import View
from suture.version import __version__

FORMAT = 2
_FIELDS = 'name, label, kind, signature, start_line, end_line, start, "end", role'
_SCHEMA = f"""
create table if not exists files(path primary key, stamp);
create table if not exists symbols(id integer primary key, path, short, {_FIELDS});
create index if not exists by_short on symbols(short);
create index if not exists by_path on symbols(path);
create virtual table if not exists words using fts5(title, body, tokenize = 'porter');
create temp table wanted(path primary key);
"""
_SELECT = f"select path, {_FIELDS} from symbols cross join wanted using (path)"
_HUMP = re.compile(r"(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])")
_FILES_A_TRANSACTION = 200


@dataclass(frozen=True)
class Found:
    path: Path
    symbol: Symbol


def split_words(text: str) -> list[str]:
    """The words of prose or code, in lower case: `maxLineLength` and `max_line_length` agree."""
    return re.findall(r"[^\W_]+", _HUMP.sub(" ", text).lower())


class Index:
    """A snapshot of the files under `scope`, taken at the first question. Make a new one later."""

    def __init__(
        self, root: Root, scope: Sequence[Path] = (), progress: Callable[[str], None] | None = None
    ) -> None:
        self._root = root
        self._scope = [root.resolve(path) for path in scope] or [root.path]
        self._progress = progress or (lambda _: None)
        # A few named files are quicker to read than to store.
        self._stored = any(path.is_dir() for path in self._scope)
        self._has_words = self._stored

    @cached_property
    def files(self) -> list[Path]:
        found = (
            self._root.files(path, languages.SUFFIXES) if path.is_dir() else [path]
            for path in self._scope
        )
        return list(dict.fromkeys(file for files in found for file in files))

    def named(self, short_name: str) -> list[Found]:
        """The symbols whose last part is this name, in any letter case."""
        order = "order by path, start"
        return self._found(f"{_SELECT} where short = ? {order}", short_name.lower())

    def nearest(self, name: str) -> list[str]:
        """The known names most like one that isn't."""
        short = name.rpartition(".")[2].lower()
        rows = self._db.execute(
            "select distinct name from symbols cross join wanted using (path) "
            "where abs(length(short) - ?) <= ?",
            (len(short), max(len(short) // 2, 3)),
        )
        return names.nearest(name, (known for (known,) in rows))

    def search(self, words: Iterable[str], limit: int = 10) -> list[Found]:
        """The symbols that best match any of the words, by BM25, the best first."""
        query = " OR ".join(f'"{word}"' for word in dict.fromkeys(split_words(" ".join(words))))
        if not query:
            return []
        if not self._has_words:
            self._has_words = True
            for path in self.files:
                self._add(self._db, path)
        return self._found(
            f"select path, {_FIELDS} from words cross join symbols on id = words.rowid "
            "cross join wanted using (path) where words match ? "
            "order by bm25(words, 4.0, 1.0), path, start limit ?",
            query,
            limit,
        )

    def containing(self, text: str, limit: int = 50) -> list[Found]:
        """The innermost symbols whose source holds exactly this text."""
        found: dict[Found, None] = {}
        for path, document in View(self._root).holding(self.files, text):
            own = self._found(f"{_SELECT} where path = ?", os.fsencode(path))
            line, counted = 1, 0
            for match in re.finditer(re.escape(text), document.text):
                line += document.text.count("\n", counted, match.start())
                counted = match.start()
                if symbol := names.innermost((each.symbol for each in own), line):
                    found[Found(path, symbol)] = None
                if len(found) >= limit:
                    return list(found)
        return list(found)

    def close(self) -> None:
        if "_db" in vars(self):
            self._db.close()

    def _found(self, query: str, *values: object) -> list[Found]:
        rows = self._db.execute(query, values)
        return [Found(Path(os.fsdecode(path)), Symbol(*fields)) for path, *fields in rows]

    @cached_property
    def _db(self) -> sqlite3.Connection:
        if not self._stored:
            return self._open(":memory:")
        key = history_folder.key(self._root.path)
        file = folders.cache() / "index" / f"{key}-{FORMAT}-{__version__}.sqlite"
        file.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        for other in file.parent.glob(f"{key}-*.sqlite"):
            if other != file:  # another version's, which nothing would ever bring up to date
                other.unlink(missing_ok=True)
        try:
            return self._open(str(file))
        except sqlite3.OperationalError as error:
            raise SutureError(f"The symbol index {file} can't be used: {error}.") from None
        except sqlite3.DatabaseError:  # damaged, and only a cache
            file.unlink()
            return self._open(str(file))

    def _open(self, file: str) -> sqlite3.Connection:
        db = sqlite3.connect(file, timeout=120, check_same_thread=False)
        db.executescript(f"pragma synchronous = off; pragma secure_delete = on; {_SCHEMA}")
        known = dict(db.execute("select path, stamp from files"))
        stamps = {os.fsencode(path): self._root.stamp(path) for path in self.files}
        db.executemany("insert into wanted values (?)", ((key,) for key in stamps))
        outdated = [key for key, stamp in known.items() if stamp != self._stamp_now(key, stamps)]
        for key in outdated:
            _forget(db, key)
        if outdated:  # FTS5 keeps a deleted row's words until its segments are merged
            db.execute("insert into words(words) values ('optimize')")
        stale = [key for key, stamp in stamps.items() if known.get(key) != stamp]
        for done, key in enumerate(stale):
            if done % _FILES_A_TRANSACTION == 0 and len(stale) > _FILES_A_TRANSACTION // 4:
                db.commit()
                self._progress(f"Indexing the project: {done} of {len(stale)} files")
            self._add(db, Path(os.fsdecode(key)))
            db.execute("insert or replace into files values (?, ?)", (key, stamps[key]))
        db.commit()
        return db

    def _stamp_now(self, key: bytes, in_scope: dict[bytes, str]) -> str | None:
        if key in in_scope or self._scope == [self._root.path]:
            return in_scope.get(key)
        return self._root.stamp(Path(os.fsdecode(key)))

    def _add(self, db: sqlite3.Connection, path: Path) -> None:
        key = os.fsencode(path)
        _forget(db, key)
        view = View(self._root)
        try:
            symbols, text = view.symbols(path), view.text(path)
        except (SutureError, OSError):
            return  # one unreadable file must not stop a search of the rest
        for symbol, body in _own_texts(symbols, text):
            row = db.execute(
                f"insert into symbols(path, short, {_FIELDS}) values ({', '.join('?' * 11)})",
                (key, symbol.short_name.lower(), *vars(symbol).values()),
            ).lastrowid
            if self._has_words:
                words = _HUMP.sub(" ", symbol.name), _HUMP.sub(" ", body)
                db.execute("insert into words(rowid, title, body) values (?, ?, ?)", (row, *words))


def _forget(db: sqlite3.Connection, key: bytes) -> None:
    db.execute("delete from words where rowid in (select id from symbols where path = ?)", (key,))
    db.execute("delete from symbols where path = ?", (key,))
    db.execute("delete from files where path = ?", (key,))


def _own_texts(symbols: Sequence[Symbol], text: str) -> Iterator[tuple[Symbol, str]]:
    """A class is known by what precedes its first member; the members speak for themselves."""
    for i, symbol in enumerate(symbols):
        end = symbol.end
        if symbol.kind not in ("function", "method") and i + 1 < len(symbols):
            inner = symbols[i + 1].start
            end = inner if symbol.start < inner < end else end
        yield symbol, text[symbol.start : end]
