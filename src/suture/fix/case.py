"""One failing test: where its fault may be, what a model is told of it, and who passes it."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from suture.errors import Refused
from suture.fix import calls, coverage, examples
from suture.fix.examples import Example
from suture.fix.special_cases import is_special_case
from suture.fix.suite import Trial, contents
from suture.fix.suspects import Scene, Suspect
from suture.guided.write import Declined
from suture.running import output
from suture.running.reports import Run
from suture.source.draft import Draft
from suture.source.model import Op

_TRACE_ALL_UNDER = 10.0
"""A suite that takes longer than this many seconds is traced for the failing test alone."""
_CONFIRMING_SECONDS = 2.0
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
    def failing(self) -> set[Example]:
        """The test's own calls that go wrong away from the test too."""
        unmet = self.unmet(self.before) & {*self.tested}
        made = any(self.before.of(it.call).kind != "unfit" for it in unmet)
        return unmet if made or self.before.loading.broke else set()

    def unmet(self, results: calls.Results) -> set[Example]:
        return {it for it in self.examples if it.stated and not it.holds(results.of(it.call).text)}


class Case:
    def __init__(self, trial: Trial, draft: Draft, before: Run, test: str) -> None:
        """`draft` holds the fixes for earlier tests, and `before` is a run with those."""
        self.trial, self.draft, self.before, self.test = trial, draft, before, test
        self._known: dict[tuple[Path, int], Known] = {}
        self._builds: dict[Path, float] = {}
        self._files, self._only, self._alone = _files(draft), test, before
        if not before.done.limit:
            self._alone = trial.run(self._files, test)
            if test and test not in self._alone.failed:
                self._only, self._alone = "", trial.run(self._files)
            if self._alone.ok or test in self._alone.passed:
                raise self._flaky()
        self.ran = coverage.measure(trial, self._files, self._only, self._alone, test)
        if self._only and before.done.normal_seconds < _TRACE_ALL_UNDER:
            if any(path.suffix == ".py" for path in self.ran):
                self.ran = coverage.measure(trial, self._files, "", before, test)
        self.scene = Scene(draft, trial.suite, test, self._alone.about(test))

    def source(self, suspect: Suspect) -> str:
        return self.draft.text(suspect.path)

    def known(self, suspect: Suspect) -> Known:
        path, scene = suspect.path, self.scene
        if (key := (path, suspect.first)) not in self._known and calls.can_call(path):
            own = [it for it in scene.symbols(path) if it.kind == "function" and not it.parent]
            names = [it.name for it in own if not scene.is_test(path, it)]
            tested = examples.find(f"{scene.statement}\n{scene.test_source}", names)[:_EXAMPLES]
            asked = {it.call.partition("(")[0] for it in tested} | {suspect.name}
            docs = "\n".join(
                examples.docs(scene.source(path, it)) for it in own if it.name in asked
            )
            known = Known(tested, examples.find(docs, names)[:_EXAMPLES])
            (before,) = self.call(suspect, [self.source(suspect)], known.examples, 0.5)
            self._known[key] = replace(known, before=before)
        return self._known.get(key, Known())

    def call(
        self, suspect: Suspect, versions: Sequence[str], made: Sequence[Example], seconds: float
    ) -> list[calls.Results]:
        texts, check = list(dict.fromkeys(it.call for it in made)), self.trial.suite.check
        job = (self._files, suspect.path, versions, texts, seconds, 10 * bool(made), check)
        return calls.make(self.trial.copy, *job)

    def told(self, suspect: Suspect) -> list[str]:
        """The failure as a person would put it: the call, what is due, and what it gives."""
        known, scene = self.known(suspect), self.scene
        lines = [
            f"{it.call} should return {it.stated}, but it {known.before.of(it.call).symptom}."
            for it in known.examples
            if it in known.unmet(known.before) and known.before.of(it.call).kind != "unfit"
        ]
        if lines and lines[0].partition(" should return ")[0] in scene.statement:
            return lines[:2]
        test = ["This test fails:", *scene.setup, scene.statement] if scene.statement else []
        said = ["It never ends."] if self._alone.done.limit else output.gist(scene.printed)
        inside = (n for path, n in scene.frames if path == suspect.path and n in suspect.span)
        at = [f"At: {scene.lines(suspect.path)[n - 1].strip()}" for n in inside]
        return [*test, *said, *at[:1], *lines[:1]]

    def drafted(self, suspect: Suspect, text: str) -> Draft:
        """With any standard module that it lacks. Raises `Refused` if it fails the quick gates."""
        draft, old, new = self.draft.fork(), self.source(suspect).split("\n"), text.split("\n")
        draft.write(suspect.path, text)
        own = "\n".join(new[suspect.first - 1 : suspect.last + len(new) - len(old)])
        for name in sorted({*re.findall(r"(?<![\w.])(\w+)\.\w", own)} & sys.stdlib_module_names):
            if suspect.path.suffix == ".py" and not re.search(rf"\b{name}\b(?!\.\w)", text):
                if not re.search(rf"import .*\b{name}\b", text):
                    draft.edit(suspect.path, Op.ADD_IMPORT, code=f"import {name}")
        draft.check(quick=True)
        was = "\n".join(old[suspect.first - 1 : suspect.last])
        if is_special_case(suspect.path, was, own, self.scene.test_source):
            raise Refused("It answers the test's own input with a constant.")
        return draft

    def run(self, suspect: Suspect, draft: Draft) -> Run | None:
        """The whole suite's run, if the draft mends the test. That test goes first, alone."""
        files, before, path = _files(draft), self.before, suspect.path
        # The first run may have found everything compiled, which no candidate will.
        if path not in self._builds and not calls.can_call(path) and not before.done.limit:
            same = {**self._files, path: self.draft.document(path).encode() + b"\n"}
            self._builds[path] = self.trial.run(same, self._only).done.seconds
        if len(self._alone.outcomes) < len(before.outcomes) and not self._passes(files):
            return None
        run = self.trial.run(files, usual=self._usual(before))
        if run.done.limit and before.done.limit and len(run.outcomes) > len(before.outcomes):
            run = self.trial.run(files)  # a suite that was stuck never showed how long it takes
        return run if run.mends(self.test, before) and not run.harm(before) else None

    def confirm(self, draft: Draft) -> None:
        """The test must fail without the fix and pass with it, turn about, while that is cheap."""
        end = time.monotonic() + _CONFIRMING_SECONDS
        for turn in range(5):
            if not turn or time.monotonic() < end:
                if self._passes(self._files) or not self._passes(_files(draft)):
                    raise self._flaky()

    def _passes(self, files: dict[Path, bytes]) -> bool:
        run = self.trial.run(files, self._only, self._usual(self._alone))
        return run.mends(self.test, self._alone)

    def _usual(self, like: Run) -> float:
        return like.done.normal_seconds + max(self._builds.values(), default=0)

    def _flaky(self) -> Refused:
        return Declined(
            f"{self.test or 'The test'} is flaky: it both failed and passed on the same code, so "
            "it can't show whether a fix works. Nothing was changed.",
            "test",
        )


def _files(draft: Draft) -> dict[Path, bytes]:
    return contents(draft.check(quick=True))
