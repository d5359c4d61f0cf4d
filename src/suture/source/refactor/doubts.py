"""The places that a rename or move can't settle, and so leaves to a person."""

import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from suture.errors import Refused, SutureError
from suture.source.draft import Draft
from suture.source.model import Gate, Problem, Use
from suture.source.refactor.files import use_at

_LISTED = 10
_OTHER_TEXT = (".md", ".rst", ".txt", ".toml", ".cfg")


def word(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<!\w){re.escape(name)}(?!\w)")


def mentions(path: Path, text: str, name: str) -> list[Use]:
    return [use_at(path, text, found.start()) for found in word(name).finditer(text)]


def within_reach(draft: Draft, path: Path | str) -> Path:
    """Refuses a file that the search for uses passes over, and so would never be put right."""
    path = draft.root.confine(path)
    listed = set(draft.root.files(suffixes=[path.suffix.lower()]))
    # A new file is judged by its neighbours.
    known = [path] if path.is_file() else list(path.parent.glob(f"*{path.suffix}"))
    if path.suffix and known and listed.isdisjoint(known):
        raise Refused(
            f"{draft.root.show(path)} is ignored, hidden or part of an environment. "
            "Rename and move work on the project's own files."
        )
    return path


def holding(draft: Draft, home: Path, name: str) -> Iterator[Path]:
    """The Python files, documents with doctests and lists of entry points that hold a name."""
    pattern = word(name)
    yield from (path for path, file in draft.search(home, name) if pattern.search(file.text))
    for path in draft.root.files(suffixes=_OTHER_TEXT):
        try:
            text = draft.document(path).text
        except (SutureError, OSError):
            continue
        if (">>> " in text or path.suffix in (".toml", ".cfg")) and pattern.search(text):
            yield path


def problem(draft: Draft, name: str, uses: Iterable[Use]) -> list[Problem]:
    unique = sorted(set(uses), key=lambda use: (use.path, use.line))
    places = [f"  {draft.root.show(use.path)}:{use.line}: {use.text[:120]}" for use in unique]
    if len(places) > _LISTED:
        places[_LISTED:] = [f"  and {len(places) - _LISTED} more"]
    heading = f"These places may depend on {name}, but that isn't sure. Change them yourself:"
    return [Problem(Gate.USES, "\n".join([heading, *places]), name)] if places else []
