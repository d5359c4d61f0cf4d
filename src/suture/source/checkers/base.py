"""What a language says about its checker: which commands to run, and how to read them."""

import os
import re
import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

NEVER = "(?!)"


class Unavailable(Exception):
    """Why a checker can't run, as the end of a sentence."""


@dataclass(frozen=True)
class Diagnostic:
    file: str
    """Counted from the project's root."""
    line: int
    message: str
    tool: str = field(compare=False)
    column: int = field(default=0, compare=False)
    """Counted from 1, if it is known."""


@dataclass(frozen=True)
class Job:
    """One command. It may write to `Tree.scratch`, and nowhere in the copy."""

    command: list[str]
    folder: Path
    covers: Iterable[Path] = ()
    """The files that it checks, unless it lists them itself (see `Checker.listed`)."""
    env: Mapping[str, str] = field(default_factory=dict)
    stdin: bytes = b""
    blind: bool = False
    """The project has dependencies, or settings, that this command can't see."""
    counts: Callable[[Diagnostic], object] = lambda _: True
    """Whether an error means that the program is broken."""
    is_sibling: bool = False
    """It is for another package, and checks nothing unless it reads a changed file."""
    fallback: bool = False
    """It runs only if the last job that is no fallback could not."""

    @property
    def tool(self) -> str:
        return Path(self.command[0]).stem


@dataclass(frozen=True)
class Tree:
    """The copy of a project, as it is before a change or after it."""

    root: Path
    scratch: Path
    """An empty folder outside the copy."""
    kept: Path
    """A folder that outlasts the copy, for what a checker builds."""
    files: Mapping[Path, bytes]
    """The sources and settings in the copy."""
    changed: Mapping[Path, tuple[bytes, bytes]]
    """Each changed file of the language, with its content before and after."""
    project: Path
    trusted: Callable[[], bool]
    former: Mapping[Path, Path]
    """For a file that gets a new name, the old one, by which its errors go."""
    edited: Collection[Path]
    """The files that may not be as they are on the disk."""
    dependents: Sequence[Path] = ()
    """The other files that mention a symbol whose declaration changes."""
    renamed: Sequence[str] = ()
    """If the change is one rename in Python: the old name and the new."""
    probing: bool = False
    """A rename is trying out spellings, so a complaint about any name is of interest."""

    def program(self, name: str, *own: Path) -> str:
        """A program on PATH. One in the project, such as those in `own`, needs trust."""
        folders = [*map(str, own), *filter(os.path.isabs, os.get_exec_path())]
        found = [path for folder in folders if (path := shutil.which(name, path=folder))]
        for path in found:
            if not is_inside(path, self.project) or self.trusted():
                return path
        if found:
            raise Unavailable(
                f"{name} is part of the project, which is not trusted (see `suture trust`)"
            )
        raise Unavailable(f"{name} is not installed")

    def folders_above(self, path: Path) -> list[Path]:
        return [folder for folder in path.parents if folder.is_relative_to(self.root)]

    def nearest(self, path: Path, *names: str) -> Path | None:
        """The closest file above `path` with one of these names."""
        found = (folder / name for folder in self.folders_above(path) for name in names)
        return next((each for each in found if each in self.files), None)

    def with_suffix(self, *suffixes: str) -> list[Path]:
        return [path for path in self.files if path.suffix.lower() in suffixes]

    def mentioning(self, words: Collection[str], among: Iterable[Path], *ways: str) -> list[Path]:
        # With the name first, a search can skip ahead to it.
        forms = [re.sub(r"^\\bNAME", r"NAME(?<!\\wNAME)", it) for it in ways or [r"\bNAME\b"]]

        def holds(text: bytes, word: str) -> bool:
            uses = (os.fsencode(form.replace("NAME", re.escape(word))) for form in forms)
            return os.fsencode(word) in text and any(re.search(use, text) for use in uses)

        return [path for path in among if any(holds(self.files[path], it) for it in words)]


def is_inside(path: str, project: Path) -> bool:
    return any(Path(each).is_relative_to(project) for each in (path, os.path.realpath(path)))


@dataclass(frozen=True)
class Checker:
    name: str
    suffixes: tuple[str, ...]
    jobs: Callable[[Tree], Iterator[Job]]
    """Each job runs before the next is asked for. Raises `Unavailable`."""
    error: str
    """A pattern for one error in the output. Its groups: `file`, `line`, `column`, `message`."""
    copied: str = NEVER
    """A pattern for the names of the other files that it needs as real files."""
    follows_links: bool = False
    """It needs real files only for those that it is asked to check."""
    embeds: bytes = b""
    """A source with this text needs everything in its folder as real files."""
    used: tuple[str, ...] = ()
    """Patterns for how another file uses a declaration, with NAME for its name."""
    listed: str = NEVER
    """A pattern for a line of output that names, in its first group, a file that was checked."""
    missing: str = NEVER
    """A pattern for a message about a dependency that the checker can't find."""
    follows: str = NEVER
    """A pattern for the messages that such a gap can cause in sound code."""
    stops: str = ""
    """A pattern for the errors past which it doesn't look. By default, any may be one."""
    unused: str = NEVER
    """A pattern for a message about something unused, which the next edit may well use."""
    undefined: str = NEVER
    """A pattern for the messages that belong to the `undefined` gate."""
    unready: str = NEVER
    """A pattern for output which shows that it stopped at its settings."""
