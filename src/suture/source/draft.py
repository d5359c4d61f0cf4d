"""Edits gathered in memory, and judged together before any of them is written."""

import time
from collections.abc import Callable, Collection, Sequence
from pathlib import Path

from suture.errors import Refused
from suture.source import atomic, checkers, diffs, formats, languages, stale
from suture.source.checkers.base import Diagnostic
from suture.source.document import Document, check_size, with_lf
from suture.source.language import Language
from suture.source.model import Change, FileChange, Gate, GateRefused, Op, Problem
from suture.source.root import Root
from suture.source.uses import gate
from suture.source.view import View, decode

_NEEDS_NO_NAME = (Op.ADD_IMPORT, Op.ADD_MEMBER)
# Whoever overrides one of these has accepted that the code may not compile yet.
_COMPILER_AGREES = (Gate.USES, Gate.UNDEFINED, Gate.DUPLICATE, Gate.CHECKER)


class Draft(View):
    def __init__(
        self, root: Root, allow: Collection[Gate] = (), trusted: Callable[[], bool] = lambda: False
    ) -> None:
        super().__init__(root)
        self._trusted = trusted
        self._verdicts: dict[tuple[FileChange, ...], tuple[list[Problem], list[str]]] = {}
        self.allow = frozenset(allow)
        self._allowed: list[Problem] = []
        self._started = time.time()
        self.moved: dict[Path, Path] = {}
        """The names that edited files take once they are written. Here they go by the old."""
        self.renamed: tuple[str, ...] = ()
        """The old name and the new, while one rename in Python is all that the draft holds."""

    def fork(self, allow: Collection[Gate] = ()) -> "Draft":
        """A draft that starts where this one is, for edits that may be thrown away."""
        fork = Draft(self.root, {*self.allow, *allow}, self._trusted)
        fork._verdicts = self._verdicts
        fork._read, fork._edited = self._read, dict(self._edited)
        fork._allowed, fork._vouched = list(self._allowed), dict(self._vouched)
        fork._started, fork.moved, fork.renamed = self._started, dict(self.moved), self.renamed
        return fork

    def edit(self, path: Path | str, op: Op, name: str = "", code: str = "") -> None:
        """One edit by name. With no name, `add_member` adds to the module."""
        if not name and op not in _NEEDS_NO_NAME:
            raise Refused(f"{op} needs the name of a symbol.")
        if op is not Op.DELETE and not code.strip():
            raise Refused(f"{op} needs code, and got none. To remove a symbol, use delete.")
        check_size(len(code), "The new code")
        target = self.symbol(path, name) if name and op is not Op.ADD_IMPORT else None
        code = with_lf(code.removeprefix("\ufeff"))
        self.write(
            path, self.language(path).edit(self.document(path), op, target, code, self.allow)
        )

    def write(self, path: Path | str, text: str) -> None:
        """Give a file, which may be new, its whole text. Encoding and line ends are kept.

        A new or empty file has no line ends to keep, and takes those of `text`.
        """
        path = self.root.resolve(path)
        if path not in self._read and path not in self.root.unsaved and not path.exists():
            self._read[path] = None, Document(self.root.show(path), "")
        document = self.document(path)
        if "\0" in text:
            raise Refused("The new text holds a NUL character. Write it as an escape.")
        check_size(len(text), f"The new {document.name}")
        edited = document.with_text(with_lf(text.removeprefix("\ufeff")))
        self._edited[path] = edited if document.text else edited.with_ends_of(text)
        self.renamed = ()

    def report(self, problems: Sequence[Problem]) -> None:
        """What an operation found itself: refused now or, if allowed, a warning of `check`."""
        if blocking := [problem for problem in problems if problem.gate not in self.allow]:
            raise GateRefused(*blocking)
        self._allowed += problems

    def vouch(self, word: str) -> None:
        """A rename or move has accounted for every mention of `word` that there is now."""
        self._vouched[word] = self.fork()

    def check(self, quick: bool = False) -> Change:
        """Run the gates on the combined result. Raises `GateRefused` with all that they find.

        The language's own checker comes last, and takes seconds. `quick` leaves it out, for work
        in progress: such a change is not to be written.
        """
        files, patches, warnings = [], [], []
        problems: list[Problem] = []
        for path, new in self._edited.items():
            before, old = self._read[path]
            if not (to := self.moved.get(path)) and before is not None and new.text == old.text:
                continue
            if language := languages.for_path(path):
                tidied = language.tidied(old, new)
                new = new if tidied == new.text else new.with_text(tidied)
            files.append(FileChange(path, before, self._encode(path, before, old, new), to))
            old_lines = None if before is None else old.lines()
            patches.append(
                diffs.unified(new.name, old_lines, new.lines(), self.root.show(to) if to else "")
            )
            warnings += atomic.link_warnings(path, new.name)
            if language:
                found, noted = self._judge(language, path, old, new)
                problems += found
                warnings += noted
            else:
                problems += formats.problems(path, old, new)
        if blocking := [problem for problem in problems if problem.gate not in self.allow]:
            raise GateRefused(*blocking)
        allowed = [*self._allowed, *problems]
        errors, noted = ([], []) if quick else self._ask_checkers(tuple(files))
        overridden = {Gate.CHECKER, *(error.gate for error in errors)} & self.allow
        overridden |= {problem.gate for problem in allowed}
        if errors and overridden.isdisjoint(_COMPILER_AGREES):
            raise GateRefused(*errors)
        warnings += [*noted, *(f"Allowed: {problem.message}" for problem in (*allowed, *errors))]
        return Change(tuple(files), "".join(patches), tuple(warnings), self.fork()._recheck)

    def complaints(self) -> list[Diagnostic]:
        """All that the language's checker says of the draft, old errors included."""
        edited = self._edited.items()
        files = [
            FileChange(p, self._read[p][0], it.encode(), self.moved.get(p)) for p, it in edited
        ]
        return checkers.probe(self.root, files, self._trusted)

    def _recheck(self) -> None:
        fresh = self.fork()
        fresh._read = {path: self._read[path] for path in self._edited}
        fresh._verdicts = {}
        stale.recheck(self.root, self._started, self._edited, self._vouched, fresh.check)

    def _ask_checkers(self, files: tuple[FileChange, ...]) -> tuple[list[Problem], list[str]]:
        if files not in self._verdicts:
            verdict = checkers.judge(self.root, files, self._trusted, self.renamed)
            self._verdicts.clear()
            self._verdicts[files] = verdict
        return self._verdicts[files]

    def _judge(
        self, language: Language, path: Path, old: Document, new: Document
    ) -> tuple[list[Problem], list[str]]:
        if self.renamed and language.name == "Python":
            was, now = self.renamed
            if new.text.replace(f".{now}", f".{was}") == old.text:
                return [], []  # it binds and reads what it did; attributes are for the checker
        problems, warnings = language.problems(old, new)
        if any(problem.gate is None for problem in problems):
            return problems, warnings
        broken = gate.problems(self, path, old, new)
        # A deleted name that is still used is one problem, and overriding it takes one flag.
        gone = {problem.name.rpartition(".")[2] for problem in broken if problem.gate is Gate.USES}
        problems = [p for p in problems if p.gate is not Gate.UNDEFINED or p.name not in gone]
        return [*problems, *broken], warnings

    def _encode(self, path: Path, before: bytes | None, old: Document, new: Document) -> bytes:
        # Some codecs have two spellings of a character, and an edit can change a file's
        # declaration of its codec. Either would change text that nobody edited.
        after = new.encode()
        faithful = before is None or old.encode() == before
        if not faithful or decode(path, new.name, after).text != new.text:
            raise Refused(
                f"{new.name} would not read back the same as {new.encoding}. Save it as UTF-8, "
                "with no other encoding declared."
            )
        return after
