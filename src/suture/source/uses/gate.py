"""The gates that look at other files: what still uses a removed name, and what an import does."""

from pathlib import Path

from suture.source import languages
from suture.source.document import Document
from suture.source.model import Problem
from suture.source.view import View


def problems(draft: View, path: Path, old: Document, new: Document) -> list[Problem]:
    """The searches are slow to import, and most edits remove and import nothing."""
    if languages.family(path) != "python":
        from suture.source.uses import removal_by_syntax

        before, after = (languages.read(path, each.text) for each in (old, new))
        return list(removal_by_syntax.problems(draft, path, before, after))
    from suture.source.languages import python_fallback
    from suture.source.python import imports, uses

    was, now = map(python_fallback.module, (old, new))
    found: list[Problem] = []
    added = imports.entries(now).keys() - imports.entries(was).keys()
    if added or path.stem == "__init__":
        from suture.source.uses import imports as loading

        found += loading.problems(draft, path, was, added) if added else ()
        found += loading.missing_exports(draft, path, was, now) if path.stem == "__init__" else ()
    if lost := list(uses.lost(was, now)):
        from suture.source.uses import removal

        found += removal.problems(draft, path, now, lost)
    return found
