"""The `checker` gate: refuse the errors that a change brings in, and say what went unchecked."""

import contextlib
import json
import os
import re
import shutil
import time
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import astuple, replace
from functools import cache
from pathlib import Path

from filelock import FileLock

from suture import folders
from suture.source import diffs, history_folder, names
from suture.source.checkers import copying, dependents
from suture.source.checkers.base import NEVER, Checker, Diagnostic, Tree, Unavailable
from suture.source.checkers.running import Report, run
from suture.source.journal import digest
from suture.source.model import FileChange, Gate, Problem
from suture.source.root import Root
from suture.version import __version__

_LISTED = 8
_MEMOS = 16
_KEPT_SECONDS = 7 * 24 * 3600
Verdict = tuple[list[Problem], list[str]]


def judge(
    checker: Checker,
    root: Root,
    files: Sequence[FileChange],
    trusted: Callable[[], bool],
    renamed: Sequence[str],
) -> Verdict:
    """Problems and warnings. The old version is checked only if the new one has errors."""
    own = [file for file in files if file.path.suffix.lower() in checker.suffixes]
    words, users = renamed or {word for file in own for word in dependents.reshaped(file)}, []
    try:
        with _versions(checker, root, files, trusted) as (old, new):
            unchanged = set(new.with_suffix(*checker.suffixes)) - new.changed.keys()
            users = new.mentioning(words, sorted(unchanged), *checker.used)
            after = run(checker, replace(new, dependents=users, renamed=renamed))
            before = Report()
            if after.diagnostics:
                old = replace(old, dependents=users, renamed=renamed)
                old = _with_faulty(old, after) if any(f.before is None for f in own) else old
                before = _remembered(checker, old, after)
            if not after.failure:  # it is the old version of the next edit
                _remember(checker, new, after)
    except (Unavailable, OSError) as error:
        after = before = Report(failure=str(error))
    if before.failure and before.failure != after.failure:
        after = Report(failure=before.failure)  # with nothing to compare, no error is known as new
    edits = {root.show(file.path): _Edit(file) for file in own}
    problems, warnings = _compare(checker, before, after, edits)
    why = after.failure or f"{checker.name} does not build it here"
    others = (path.relative_to(new.root).as_posix() for path in users)
    if unchecked := [name for name in edits if name not in after.covered]:
        warnings.append(f"Only the syntax of {names.some(unchecked)} was checked: {why}.")
    elif unchecked := [name for name in others if name not in after.covered]:
        warnings.append(
            f"{names.some(unchecked)} may use what changed, and was not checked: {why}."
        )
    elif after.failure:
        warnings.append(f"The change was only partly checked: {after.failure}.")
    return problems, warnings


def _with_faulty(old: Tree, after: Report) -> Tree:
    """A new file has no old version to lead the checker to the files that have errors."""
    paths = {old.root / each.file for each in after.diagnostics} & old.files.keys()
    same = {path: (old.files[path], old.files[path]) for path in sorted(paths)}
    return replace(old, changed={**same, **old.changed})


def probe(
    checker: Checker, root: Root, files: Sequence[FileChange], trusted: Callable[[], bool]
) -> list[Diagnostic]:
    """All that the checker says of these files' new content, or nothing if it can't run."""
    with (
        contextlib.suppress(Unavailable, OSError),
        _versions(checker, root, files, trusted) as (_, new),
    ):
        found = run(checker, replace(new, probing=True)).diagnostics
        return [each for each in found if not re.search(checker.unused, each.message)]
    return []


@contextlib.contextmanager
def _versions(
    checker: Checker, root: Root, files: Sequence[FileChange], trusted: Callable[[], bool]
) -> Iterator[tuple[Tree, Tree]]:
    """The project before a change and after it, for as long as the place of its copy is ours."""
    inside = [file for file in files if file.path.is_relative_to(root.path)]
    # The copy has a fixed place, because compilers key their caches on it.
    home = folders.cache().resolve() / "checkers" / history_folder.key(root.path)
    copy, now = home / "copy", copying.sources(root, checker)
    _prepare(home)

    @cache
    def copied(path: Path) -> Path:
        return copy / path.relative_to(root.path)

    def tree(files: Sequence[FileChange], texts: Mapping[Path, bytes]) -> Tree:
        own = (f for f in files if f.path in texts and f.path.suffix.lower() in checker.suffixes)
        changed = {copied(file.path): (file.before or b"", file.after) for file in own}
        sources = {copied(path): data for path, data in texts.items()}
        former = {copied(file.to): copied(file.path) for file in inside if file.to}
        edited = [copied(it) for it in (*root.unsaved, *(f.path for f in files)) if it in texts]
        kept = home / "scratch", home / "built"
        return Tree(copy, *kept, sources, changed, root.path, trusted, former, edited)

    old = tree(inside, now | {f.path: f.before for f in inside if f.before is not None})
    named = [replace(file, path=file.to or file.path) for file in inside]
    # Left out, a file with its old name would be copied from the disk.
    new = tree(named, now | {f.path: b"" for f in inside} | {f.path: f.after for f in named})
    with FileLock(home / "lock"):
        yield old, new


def _prepare(home: Path) -> None:
    """Make a project's folder in the cache, and clear out those that have not been used of late."""
    home.mkdir(parents=True, exist_ok=True, mode=0o700)
    os.utime(home)
    for other in home.parent.iterdir():
        with contextlib.suppress(OSError):
            if time.time() - other.stat().st_mtime > _KEPT_SECONDS:
                shutil.rmtree(other)


def _remembered(checker: Checker, tree: Tree, after: Report) -> Report:
    """The report on the old version, from the cache if that explains every error of the new.

    The checker or a dependency may have changed since, so a refusal never rests on the cache.
    """
    with contextlib.suppress(OSError, ValueError, KeyError, TypeError):
        known = [Diagnostic(*each) for each in json.loads(_memo(checker, tree).read_bytes())]
        if Counter(map(_text, known)) >= Counter(map(_text, after.diagnostics)):
            return Report(known)
    report = run(checker, tree)
    _remember(checker, tree, report)
    return report


def _memo(checker: Checker, tree: Tree) -> Path:
    content = sorted((str(path), digest(data)) for path, data in tree.files.items())
    key = digest(repr((__version__, content)).encode(errors="replace"))
    return tree.root.with_name(f"{checker.name}-{key[:32]}.json")


def _remember(checker: Checker, tree: Tree, report: Report) -> None:
    if report.diagnostics:
        _memo(checker, tree).write_text(json.dumps([astuple(each) for each in report.diagnostics]))
        for old in sorted(tree.root.parent.glob("*.json"), key=os.path.getmtime)[:-_MEMOS]:
            old.unlink()


def _text(diagnostic: Diagnostic) -> tuple[str, str]:
    return diagnostic.file, diagnostic.message


class _Edit:
    """One changed file: where its lines went, and which words it lost."""

    def __init__(self, file: FileChange) -> None:
        old, new = (
            (data or b"").decode("utf-8-sig", "replace") for data in (file.before, file.after)
        )
        self.old, self.new = re.split(r"\r\n?|\n", old), re.split(r"\r\n?|\n", new)
        self._runs = diffs.matches(self.old, self.new)
        removed, self.added = diffs.changed_lines(self.old, self.new)
        self.lost = set(_words(self.old, removed) - _words(self.new, self.added))

    def moved(self, line: int) -> int:
        run = next((run for run in reversed(self._runs) if run.a < line), None)
        return line + run.b - run.a if run else line


def _words(lines: list[str], numbers: set[int]) -> Counter[str]:
    return Counter(word for n in numbers for word in re.findall(r"\w+", lines[n - 1]))


def _fresh(
    checker: Checker, before: Report, after: Report, edits: Mapping[str, _Edit]
) -> Iterator[Diagnostic]:
    """The errors that are new. One that a rename only respelled is not."""
    lost = {word for edit in edits.values() for word in edit.lost}
    old = [
        replace(each, line=edits[each.file].moved(each.line)) if each.file in edits else each
        for each in before.diagnostics
    ]
    stayed = set(old) & set(after.diagnostics)
    gone = [each for each in old if each not in stayed]
    known, left = set(map(_text, old)), Counter(map(_text, gone))
    respelled = Counter(
        (each.file, each.line, _form(each.message))
        for each in gone
        if not lost.isdisjoint(re.findall(r"\w+", each.message))
    )
    for each in (each for each in after.diagnostics if each not in stayed):
        said, place = _text(each), (each.file, each.line, _form(each.message))
        if left[said] > 0:
            left[said] -= 1
        elif respelled[place] > 0:
            respelled[place] -= 1
        elif said not in known or not re.search(checker.missing, each.message):
            yield each  # and not one more use of a dependency that the checker can't find


def _form(message: str) -> str:
    return re.sub(r"\w+", "_", message)


def _compare(
    checker: Checker, before: Report, after: Report, edits: Mapping[str, _Edit]
) -> Verdict:
    lost = {word for edit in edits.values() for word in edit.lost}
    blind = after.blind or any(re.search(checker.missing, d.message) for d in before.diagnostics)
    gaps = {d.file for d in after.diagnostics if blind and re.search(checker.missing, d.message)}
    gaps |= {d.file for d in before.diagnostics if blind and re.search(checker.follows, d.message)}
    # A checker may stop at an error. Once that is mended, it reports old ones that lay beyond.
    mended = bool(_stoppers(checker, before) - _stoppers(checker, after))
    errors, unsure, unused = [], [], []
    for each in _fresh(checker, before, after, edits):
        edit = edits.get(each.file)
        written = bool(edit and each.line in edit.added)
        named = not lost.isdisjoint(_subjects(each.message))
        gap = re.search(f"{checker.missing}|{checker.follows}", each.message) and each.file in gaps
        if written and re.search(checker.unused, each.message):
            unused.append(each)
        elif not named and ((gap and written) or (mended and not written)):
            unsure.append(each)
        else:
            errors.append(each)
    if errors:
        heading = f"{errors[0].tool} finds errors that the change brings in. Fix them:"
        undefined = all(re.search(checker.undefined, each.message) for each in errors)
        gate = Gate.UNDEFINED if undefined else Gate.CHECKER
        return [Problem(gate, _listing(heading, errors, edits))], []
    notes = {
        "rejects this until it is used:": unused,
        "reports this, which may not be the change's doing:": unsure,
    }
    warnings = [_listing(f"{ds[0].tool} {says}", ds, edits) for says, ds in notes.items() if ds]
    old = [each for each in after.diagnostics if each not in unused and each not in unsure]
    if old and checker.stops != NEVER:
        warnings.append(
            f"The change was only partly checked: {old[0].tool} reported errors before it, which "
            f"can hide new ones. The first is {old[0].file}:{old[0].line}: {old[0].message[:120]}"
        )
    return [], warnings


def _stoppers(checker: Checker, report: Report) -> set[tuple[str, str]]:
    found = (each for each in report.diagnostics if re.search(checker.stops, each.message))
    return {(each.file, _form(each.message)) for each in found}


def _subjects(message: str) -> list[str]:
    """The names that a message is about: those in quotes, or the one after `symbol: kind`."""
    parts = re.findall(r"[`'\"\u2018]([^`'\"\u2019]+)[`'\"\u2019]|symbol: \w+ (\w+)", message)
    return re.findall(r"\w+", " ".join(map("".join, parts[:1])))


def _listing(heading: str, found: Sequence[Diagnostic], edits: Mapping[str, _Edit]) -> str:
    """A changed file's line is quoted, since its number is not yet true of the user's file."""
    lines, found = [heading], list(dict.fromkeys(found))
    for each in found[:_LISTED]:
        text = edits[each.file].new[each.line - 1 : each.line] if each.file in edits else []
        quoted = f" In `{text[0].strip()[:120]}`" if text and text[0].strip() else ""
        lines.append(f"  {each.file}:{each.line}: {each.message.rstrip('.;')}.{quoted}")
    if len(found) > _LISTED:
        lines.append(f"  and {len(found) - _LISTED} more")
    return "\n".join(lines)
