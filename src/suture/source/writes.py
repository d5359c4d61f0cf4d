"""The several undo steps of one request, and taking them back whole or not at all."""

import contextlib
import io
import os
import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from suture.errors import SutureError
from suture.source import atomic, diffs
from suture.source.journal import Step
from suture.source.model import Change
from suture.source.names import some
from suture.source.project import Project
from suture.source.unfinished import Mark


class Writes:
    def __init__(self, project: Project, transcript: Path, all_or_nothing: bool = False) -> None:
        self._project, self._transcript = project, transcript
        self._all_or_nothing = all_or_nothing
        self._mark = Mark(project.root, transcript.stem)
        self.made: list[tuple[Change, Step]] = []
        """Each with its entry in the undo history."""
        self.by_commands: set[str] = set()
        """The files that a command or an MCP tool changed or removed, which no undo restores."""

    def commit(self, change: Change, label: str) -> None:
        with self._project.history.locked():
            before = {name: old for name, (old, _) in self._versions([change]).items()}
            self._mark.set(before, len(self.made) + 1)
            self._project.history.transcript = self._transcript
            with atomic.uninterrupted():  # or Ctrl-C could leave a write that isn't listed here
                self._project.commit(change, label)
                if step := self._project.history.last():
                    self.made.append((change, step))

    @contextlib.contextmanager
    def watching(self) -> Iterator[None]:
        """Note which files change while another program runs."""
        root = self._project.paths
        stamps = {it: root.stamp(it) for it in root.all_files()} if self._all_or_nothing else {}
        try:
            yield
        finally:
            self.by_commands.update(root.show(it) for it in stamps if root.stamp(it) != stamps[it])

    @property
    def files(self) -> list[str]:
        return list(self._versions())

    @property
    def diff(self) -> str:
        """All of it, for reading."""
        versions = self._versions().items()
        return "".join(
            diffs.readable(name, old, new) for name, (old, new) in versions if old != new
        )

    def end(self, finished: bool) -> str:
        """Take an unfinished request back if that was asked for, and say what became of it."""
        said = self._take_back() if self._all_or_nothing and not finished else ""
        self._mark.clear()
        return said

    def _take_back(self) -> str:
        """Half a change is worse than all or none of it, so anything in the way keeps it all."""
        if self.by_commands:
            touched = f"A command changed {some(sorted(self.by_commands))}, which can't be undone"
            return self._stays(f"{touched}.") if self.made else f"{touched}."
        if not self.made:
            return ""
        try:
            saved = self._save()
        except OSError as error:
            return self._stays(f"Its diff could not be saved: {error}.")
        try:
            self._project.history.undo_all([step for _, step in self.made])
        except (SutureError, OSError) as error:
            saved.unlink()
            return self._stays(str(error).partition(" Take it back first")[0])
        self.made = []
        return f"The run's writes were taken back; --keep keeps them. They are in {saved}."

    def _stays(self, reason: str) -> str:
        return (
            f"Nothing was taken back: the run's writes to {some(self.files)} all stay. {reason} "
            "See `suture undo --list`."
        )

    def _save(self) -> Path:
        """Beside the transcript, under a name that no earlier run of the conversation has used."""
        names = (f".{number}.diff" if number > 1 else ".diff" for number in count(1))
        path = next(it for it in map(self._transcript.with_suffix, names) if not it.exists())
        path.touch(0o600, exist_ok=False)
        path.write_bytes(b"".join(_patch(name, *both) for name, both in self._versions().items()))
        return path

    def _versions(self, more: Sequence[Change] = ()) -> dict[str, tuple[bytes | None, bytes]]:
        """Each file's first and last content."""
        versions: dict[str, tuple[bytes | None, bytes]] = {}
        for change in (*(change for change, _ in self.made), *more):
            for file in change.files:
                name = self._project.paths.show(file.path)
                versions[name] = versions.get(name, (file.before,))[0], file.after
        return versions


def _patch(name: str, old: bytes | None, new: bytes) -> bytes:
    """In git's form, which can hold any name and an empty file, and in the file's own bytes."""
    if old == new:
        return b""
    if re.fullmatch(r"[\w./+@-]+", name, re.ASCII):
        a, b = f"a/{name}", f"b/{name}"
    else:
        octal = re.sub(rb'[^ -~]|["\\]', lambda it: b"\\%03o" % ord(it[0]), os.fsencode(name))
        a, b = f'"a/{octal.decode()}"', f'"b/{octal.decode()}"'
    head = f"diff --git {a} {b}\n" + "new file mode 100644\n" * (old is None)
    # Latin-1 gives each byte a character. A CR goes as U+0100, since it ends no line in a patch.
    sides = (
        [it.decode("latin-1").replace("\r", "\u0100") for it in io.BytesIO(side)]
        for side in (old or b"", new)
    )
    hunks = diffs.unified("", next(sides), next(sides)).split("\n", 2)[2].replace("\u0100", "\r")
    if hunks:
        head += f"--- {'/dev/null' if old is None else a}\n+++ {b}\n"
    return (head + hunks).encode("latin-1")
