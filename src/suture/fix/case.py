"""One failing test: where its fault may be, what a model is told of it, and who passes it."""

import contextlib
import re
import sys
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused
from suture.fix import calls, coverage, examples, output, suspects, trying
from suture.fix.examples import Example
from suture.fix.special_cases import is_special_case
from suture.fix.suite import Run, Suite
from suture.fix.suspects import Scene, Suspect
from suture.source.draft import Draft
from suture.source.model import Gate, GateRefused, Op
from suture.source.project import Project

_TRACE_ALL_UNDER = 10.0
"""A suite that takes longer than this many seconds is traced for the failing test alone."""
_UNKNOWN_BUILD = 5.0
_EXAMPLES = 20


@dataclass(frozen=True)
class Known:
    """The calls of a file's functions that the test and the docs spell out."""

    tested: Sequence[Example] = ()
    documented: Sequence[Example] = ()
    before: calls.Results = calls.Results(calls.NOT_MADE, {})  # noqa: RUF009

    @property
    def examples(self) -> list[Example]:
        return list(dict.fromkeys([*self.tested, *self.documented]))

    @property
    def made(self) -> list[str]:
        return list(dict.fromkeys(it.call for it in self.examples))

    @property
    def failing(self) -> set[Example]:
        """The test's own calls that go wrong away from the test too."""
        unmet = self.unmet(self.before) & {*self.tested}
        made = any(self.before.of(it.call).kind != "unfit" for it in unmet)
        return unmet if made or self.before.loading.broke else set()

    def unmet(self, results: calls.Results) -> set[Example]:
        return {it for it in self.examples if it.stated and not it.holds(results.of(it.call).text)}


class Case:
    def __init__(
        self, project: Project, draft: Draft, suite: Suite, before: Run, test: str
    ) -> None:
        """`draft` holds the fixes for earlier tests, and `before` is a run with those."""
        self.project, self.draft, self.test = project, draft, test
        self.suite, self.before = suite, before
        self._known: dict[tuple[Path, int], Known] = {}
        self._builds: dict[Path, float] = {}
        self._focus = suite.only(test)
        with trying.applied(project, draft.check(quick=True)):
            self._alone = before if before.done.limit else self._focus.run(before)
            if self._focus is not suite and (self._alone.ok or test not in self._alone.failed):
                self._focus, self._alone = suite, suite.run(before)
            if self._alone.ok:
                raise Refused(
                    "The tests failed, then passed with no change, so they can't show whether a "
                    "fix works. Nothing was changed."
                )
            whole = before.normal_seconds < _TRACE_ALL_UNDER
            traced, like = (suite, before) if whole else (self._focus, self._alone)
            self._ran = coverage.measure(traced, project.root, like, test)
        self.scene = Scene(draft, suite, test, self._alone.text)

    def suspects(self, request: str, within: Sequence[Path]) -> list[Suspect]:
        return suspects.rank(self.scene, self._ran, request, within)

    def source(self, suspect: Suspect) -> str:
        return self.draft.document(suspect.path).text

    def known(self, suspect: Suspect) -> Known:
        if (key := (suspect.path, suspect.first)) not in self._known:
            self._known[key] = self._examples(suspect) if calls.can_call(suspect.path) else Known()
        return self._known[key]

    def _examples(self, suspect: Suspect) -> Known:
        path, scene = suspect.path, self.scene
        own = [it for it in scene.symbols(path) if it.kind == "function" and not it.parent]
        names = [it.name for it in own if not scene.is_test(path, it)]
        tested = examples.find(f"{scene.statement}\n{scene.test_source}", names)[:_EXAMPLES]
        asked = {it.call.partition("(")[0] for it in tested} | {suspect.name}
        docs = examples.docs("\n".join(scene.source(path, it) for it in own if it.name in asked))
        known = Known(tested, examples.find(docs, names)[:_EXAMPLES])
        if not known.made:
            return known
        (before,) = self.call(suspect, [self.source(suspect)], known.made, 0.5)
        return replace(known, before=before)

    def call(
        self, suspect: Suspect, versions: Sequence[str], made: Sequence[str], seconds: float
    ) -> list[calls.Results]:
        others = {
            it.path: self.draft.document(it.path).text for it in self.draft.check(quick=True).files
        }
        return calls.make(
            self.project.root,
            suspect.path,
            versions,
            made,
            others=others,
            seconds=seconds,
            total=10,
            check=self.suite.check,
        )

    def told(self, suspect: Suspect) -> list[str]:
        """The failure as a person would put it: the call, what is due, and what it gives."""
        known, scene = self.known(suspect), self.scene
        lines = []
        for example in known.examples:
            got = known.before.of(example.call)
            if example in known.unmet(known.before) and got.kind != "unfit":
                does = {"value": f"returns {got.text[:160]}", "hang": "never ends"}
                happens = does.get(got.kind, f"raises {got.text} at `{got.line}`")
                lines.append(f"{example.call} should return {example.stated}, but it {happens}.")
        if lines and lines[0].partition(" should return ")[0] in scene.statement:
            return lines[:2]
        test = ["This test fails:", *scene.setup, scene.statement] if scene.statement else []
        stuck = ["It never ends."] if self._alone.done.limit else []
        inside = [n for path, n in scene.frames if path == suspect.path]
        at = [
            scene.lines(suspect.path)[n - 1].strip()
            for n in inside
            if suspect.first <= n <= suspect.last
        ]
        return [
            *test,
            *(stuck or output.gist(scene.printed)),
            *(f"At: {it}" for it in at[:1]),
            *lines[:1],
        ]

    def with_missing_import(self, suspect: Suspect) -> str:
        """The file's text, if the failure is the name of a standard module that isn't imported."""
        missing = re.search(r"NameError: name '(\w+)'", self.scene.printed)
        if not missing or missing[1] not in sys.stdlib_module_names or suspect.path.suffix != ".py":
            return ""
        draft = self.draft.fork()
        with contextlib.suppress(Refused):
            draft.edit(suspect.path, Op.ADD_IMPORT, code=f"import {missing[1]}")
        return draft.document(suspect.path).text

    def drafted(self, suspect: Suspect, text: str) -> Draft:
        """Raises `Refused` if the text doesn't pass the quick gates, or only feeds the test."""
        draft = self.draft.fork()
        draft.write(suspect.path, text)
        try:
            draft.check(quick=True)
        except GateRefused as refusal:
            if not (missing := _standard_modules(refusal, suspect.path, text)):
                raise
            draft.edit(
                suspect.path, Op.ADD_IMPORT, code="\n".join(f"import {it}" for it in missing)
            )
            draft.check(quick=True)
        old, new = self.source(suspect).split("\n"), text.split("\n")
        last = suspect.last + len(new) - len(old)
        pieces = (
            "\n".join(old[suspect.first - 1 : suspect.last]),
            "\n".join(new[suspect.first - 1 : last]),
        )
        if is_special_case(suspect.path, *pieces, self.scene.test_source):
            raise Refused("It answers the test's own input with a constant.")
        return draft

    def run(self, suspect: Suspect, draft: Draft) -> Run | None:
        """The whole suite's run, if the draft mends the test. That test goes first, alone."""
        build = self._build_seconds(suspect)
        with trying.applied(self.project, draft.check(quick=True)):
            if self._focus is not self.suite and not self._focus.run(self._alone, build=build).ok:
                return None
            # A suite that was stuck never showed how long all of it takes.
            run = self.suite.run(self.before, build=build)
            if run.done.limit and self.before.done.limit and len(run.text) > len(self.before.text):
                run = self.suite.run()
        return run if run.mends(self.before, [self.test]) else None

    def _build_seconds(self, suspect: Suspect) -> float:
        """The first run may have found everything compiled, which no candidate will."""
        if calls.can_call(suspect.path) or self.before.done.limit:
            return 0 if calls.can_call(suspect.path) else _UNKNOWN_BUILD
        if suspect.path not in self._builds:
            draft = self.draft.fork()
            draft.write(suspect.path, self.source(suspect) + "\n")
            with trying.applied(self.project, draft.check(quick=True)):
                self._builds[suspect.path] = self._focus.run().done.seconds
        return self._builds[suspect.path]


def _standard_modules(refusal: GateRefused, path: Path, text: str) -> list[str]:
    undefined = {it.name for it in refusal.problems if it.gate is Gate.UNDEFINED}
    found = sorted(it for it in undefined & sys.stdlib_module_names if f"{it}." in text)
    return found if path.suffix == ".py" else []
