"""Show a change and ask: accept all or part of it, reject it, edit it, or try for another."""

import os
import re
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Collection, Mapping
from pathlib import Path

from suture.cli import terminal
from suture.cli.status import Status
from suture.errors import Refused, SutureError
from suture.fix import remembered
from suture.fix.edit_tests import CannotRun, EditTests, FailedTest
from suture.fix.rounds import Retry
from suture.fix.suite import Suite
from suture.running import confinement
from suture.source import diffs, hunks
from suture.source.model import Change, Gate
from suture.source.project import Project
from suture.source.view import decode


class Rejection(Refused):
    """The user said no."""

    def __init__(self, message: str = "Rejected. Nothing was written.") -> None:
        super().__init__(message)


class TestOffer:
    """Runs the project's tests on a change under review, once the user agrees to the command."""

    def __init__(self, project: Project, status: Status, timeout: float) -> None:
        self._project, self._status, self._timeout = project, status, timeout
        self._tests: EditTests | None = None

    def test(self, change: Change) -> str:
        """Tell the user how they went. Returns what a model should know if they failed."""
        if not self._tests:
            folder, usual = remembered.nearest_command(self._project.root)
            if not (command := agree_on_tests(usual, folder)):
                return ""
            if warning := confinement.warning():
                terminal.note(warning)
            self._tests = EditTests(self._project, Suite(command, folder, self._timeout))
        self._status.stage(f"Testing: {self._tests.suite.command}")
        lesson = ""
        try:
            said = self._tests.preview(change)
        except FailedTest as failure:
            said, lesson = str(failure), failure.feedback
        except CannotRun as error:
            said, self._tests = str(error), None
        finally:
            self._status.clear()
        terminal.note(said)
        return lesson


def show(change: Change, warnings: Collection[str], as_json: bool) -> None:
    if not as_json:
        terminal.say_diff(change.diff)
    else:  # stdout is the JSON object's alone
        terminal.note(change.diff)
    for warning in warnings:
        terminal.note(f"Note: {warning}")


def review(
    project: Project,
    change: Change,
    allow: Collection[Gate],
    as_json: bool,
    offer: TestOffer | None = None,
    can_go_back: bool = False,
) -> Change | Retry:
    """The change to write, which the user may have edited. Raises `Refused` if they reject it."""
    choices = "[y]es, [n]o, [p]art, [e]dit, " + "[t]est, " * bool(offer) + "[a]nother, "
    choices += "[b]ack, " * can_go_back + "[r]etry with a hint"
    lesson = ""
    while True:
        match _choose(f"Apply? {choices}: "):
            case "t" if offer:
                lesson = offer.test(change)
            case "y":
                return change
            case "n" | "q":
                raise Rejection()
            case "r":
                return Retry(_ask("Hint: "), lesson)
            case "a" | "b" as key:
                return Retry("", lesson, 1 if key == "a" else -1)
            case "p" if part := _part(project, change, allow, as_json):
                return part
            case "e":
                change = _edited(project, change, allow)
                show(change, change.warnings, as_json)


def confirm(question: str) -> bool:
    return _choose(question) == "y"


def agree_on_tests(command: str | None, folder: Path) -> str | None:
    """The test command that the user agrees to run, which is remembered."""
    choices = "[y]es, [n]o, or [e]nter another command"
    answer = _choose(f"Run `{terminal.plain(command)}`? {choices}: ") if command else "e"
    if answer == "e":
        command = _ask("Test command: ")
    if not command or answer in "nq":
        return None
    remembered.remember(folder, command)
    return command


def _choose(question: str) -> str:
    """The letter of one of the question's choices, which are written as `[y]es`, or `q`."""
    offered = re.findall(r"\[(\w)\](\w+)", question.rpartition("?")[2])
    known = {"q", *(typed for first, rest in offered for typed in (first, first + rest))}
    while (answer := _ask(question).lower()) not in known:
        pass
    return answer[0]


def _ask(question: str) -> str:
    terminal.put(question, sys.stderr)
    answer = sys.stdin.readline()
    if not answer:
        raise Refused("\nNo answer, so nothing was written. Add --yes to write without asking.")
    return answer.strip()


def _part(
    project: Project, change: Change, allow: Collection[Gate], as_json: bool
) -> Change | None:
    """The hunks that the user picks. None if they don't pass the gates without the others."""
    old = {it.path: _lines(project, it.path, it.before or b"") for it in change.files}
    found = [
        (it.path, hunk)
        for it in change.files
        for hunk in hunks.between(old[it.path], _lines(project, it.path, it.after))
    ]
    taken: dict[Path, list[hunks.Hunk]] = {}
    answer = ""
    for number, (path, hunk) in enumerate(found, 1):
        if answer not in ("a", "d"):
            alone = hunks.applied(old[path], [hunk])
            diff = diffs.unified(project.paths.show(path), old[path], alone)
            show(Change((), diff), (), as_json)
            choices = "[y]es, [n]o, [a]ll the rest, [d]rop the rest"
            if (answer := _choose(f"({number}/{len(found)}) Take this? {choices}: ")) == "q":
                raise Rejection()
        if answer in ("y", "a"):
            taken.setdefault(path, []).append(hunk)
    if not taken:
        raise Rejection()
    if sum(map(len, taken.values())) == len(found):
        return change
    texts = {path: "".join(hunks.applied(old[path], some)) for path, some in taken.items()}
    try:
        part = _checked(project, change, texts, allow)
    except Refused as refusal:
        terminal.note(f"That part can't stand alone. {refusal}")
        return None
    for warning in part.warnings:
        if warning not in change.warnings:
            terminal.note(f"Note: {warning}")
    return part


def _lines(project: Project, path: Path, data: bytes) -> list[str]:
    return decode(path, project.paths.show(path), data).lines()


def _edited(project: Project, change: Change, allow: Collection[Gate]) -> Change:
    """The user's version, once it passes the same gates. Their work is kept until it does."""
    with tempfile.TemporaryDirectory() as folder:
        copies = [Path(folder, str(i), file.path.name) for i, file in enumerate(change.files)]
        for copy, file in zip(copies, change.files, strict=True):
            copy.parent.mkdir()
            copy.write_bytes(file.after)
        while True:
            try:
                _run_editor(copies)
                texts = {
                    file.path: "".join(_lines(project, file.path, copy.read_bytes()))
                    for copy, file in zip(copies, change.files, strict=True)
                }
                return _checked(project, change, texts, allow)
            except SutureError as refusal:
                terminal.note(str(refusal))
            if not confirm("Edit again? [y]es, or [n]o to drop your edits: "):
                return change


def _run_editor(files: list[Path]) -> None:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    editor = editor or ("notepad" if os.name == "nt" else "vi")
    try:
        # On Windows a backslash is part of a path, not an escape.
        words = shlex.split(editor.replace("\\", "\\\\") if os.name == "nt" else editor)
        subprocess.run([*words, *files], check=True)
    except (OSError, ValueError, subprocess.CalledProcessError):
        raise SutureError(f"The editor `{editor}` failed. Set EDITOR to one that works.") from None


def _checked(
    project: Project, change: Change, texts: Mapping[Path, str], allow: Collection[Gate]
) -> Change:
    draft = project.draft(allow)
    for file in (it for it in change.files if it.path in texts):
        name = project.paths.show(file.path)
        if file.before is not None and file.path.read_bytes() != file.before:
            raise Refused(f"{name} changed since it was read, so this change no longer fits it.")
        draft.write(file.path, texts[file.path])
    edited = draft.check()
    if not edited.files:
        raise Refused("Your version is the same as the file.")
    return edited
