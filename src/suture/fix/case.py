"""One failing test: where its fault may be, what a model is told of it, and who passes it."""

import re
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from suture.errors import Refused
from suture.fix import calls, coverage, examples
from suture.fix.examples import Example
from suture.fix.scene import Scene
from suture.fix.special_cases import is_special_case
from suture.fix.suite import Trial, contents
from suture.fix.suspects import Suspect
from suture.guided.write import Declined
from suture.running import output
from suture.running.reports import Run
from suture.source.draft import Draft
from suture.source.model import Op

_TRACE_ALL_UNDER = 10.0  # seconds; a slower suite is traced for the failing test alone
_CONFIRMING_SECONDS, _EXAMPLES = 2.0, 20
_ASSIGNED = re.compile(r"([\w$]+) = (?!.*\b(?:require|import)\b)")
_FLAKY = "{} is flaky: it both failed and passed on the same code. Nothing was changed."


@dataclass(frozen=True)
class Known:
    """The calls of a file's functions that the test and the docs spell out."""

    tested: Sequence[Example] = ()
    documented: Sequence[Example] = ()
    before: calls.Results = field(default_factory=calls.Results)

    @property
    def examples(self) -> list[Example]:
        return list(dict.fromkeys([*self.tested, *self.documented]))

    @property
    def failing(self) -> set[Example]:
        """The test's own calls that go wrong away from the test too."""
        unmet = self.unmet(self.before) & {*self.tested}
        made = any(self.before[it.call].kind != "unfit" for it in unmet)
        return unmet if made or self.before[calls.LOADING].kind in calls.BROKE else set()

    def unmet(self, results: calls.Results) -> set[Example]:
        return {it for it in self.examples if it.stated and not it.holds(results[it.call].text)}


class Case:
    def __init__(self, trial: Trial, draft: Draft, before: Run, test: str) -> None:
        """`draft` holds the fixes for earlier tests, and `before` is a run with those."""
        self.trial, self.draft, self.before, self.test = trial, draft, before, test
        self._known: dict[Suspect, Known] = {}
        self._builds: dict[Path, float] = {}
        self._files, self._only, self._alone = contents(draft.check(quick=True)), test, before
        if not before.done.limit:
            self._alone = trial.run(self._files, test)
            if test and test not in self._alone.failed:
                self._only, self._alone = "", trial.run(self._files)
            if self._alone.ok or test in self._alone.passed:
                raise Declined(_FLAKY.format(self.test or "The test"), "test")
        is_quick = before.done.normal_seconds < _TRACE_ALL_UNDER
        only, like = ("", before) if is_quick else (self._only, self._alone)
        self.ran, self._by_test = coverage.measure(trial, self._files, only, like, test)
        self.scene = Scene(draft, trial.suite, test, self._alone.about(test))

    def source(self, suspect: Suspect) -> str:
        return self.draft.text(suspect.path)

    def known(self, suspect: Suspect) -> Known:
        path, scene = suspect.path, self.scene
        if suspect not in self._known and calls.can_call(path):
            own = [it for it in scene.symbols(path) if it.kind == "function" and not it.parent]
            hidden = _ASSIGNED.findall(scene.test_source)  # then the test calls its own variable
            names = [it.name for it in own if not scene.is_test(path, it) and it.name not in hidden]
            tested = examples.find(f"{scene.statement}\n{scene.test_source}", names)[:_EXAMPLES]
            asked = {it.call.partition("(")[0] for it in tested} | {suspect.symbol.name}
            docs = examples.docs("\n".join(scene.source(path, i) for i in own if i.name in asked))
            known = Known(tested, examples.find(docs, names)[:_EXAMPLES])
            (before,) = self.call(suspect, [self.source(suspect)], known.examples, 0.5)
            self._known[suspect] = replace(known, before=before)
        return self._known.get(suspect, Known())

    def call(
        self, suspect: Suspect, texts: Sequence[str], made: Sequence[Example], seconds: float = 0.05
    ) -> list[calls.Results]:
        job = (self._files, suspect.path, texts, [it.call for it in made], seconds, 10)
        check = self.trial.suite.check
        return calls.make(self.trial.copy, *job, check) if made else [calls.Results()] * len(texts)

    def told(self, suspect: Suspect) -> list[str]:
        """The failure as a person would put it: the call, what is due, and what it gives."""
        known, scene = self.known(suspect), self.scene
        lines = [
            f"{it.call} should return {it.stated}, but it {known.before[it.call].symptom}."
            for it in known.examples
            if it in known.unmet(known.before) and known.before[it.call].kind != "unfit"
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
        own = "\n".join(new[suspect.span[0] - 1 : suspect.span[-1] + len(new) - len(old)])
        used = {*re.findall(r"(?<![\w.])(\w+)\.\w", own)} if suspect.path.suffix == ".py" else set()
        for name in sorted(used & sys.stdlib_module_names):
            if not re.search(rf"\b{name}\b(?!\.\w)|import {name}\b", text):
                draft.edit(suspect.path, Op.ADD_IMPORT, code=f"import {name}")
        draft.check(quick=True)
        was = "\n".join(old[suspect.span[0] - 1 : suspect.span[-1]])
        if is_special_case(suspect.path, was, own, self.scene.test_source):
            raise Refused("It answers the test's own input with a constant.")
        return draft

    def run(self, suspect: Suspect, draft: Draft) -> Run:
        """The whole suite's run. Raises `Refused` unless it mends the test, which goes first."""
        files, before, path = contents(draft.check(quick=True)), self.before, suspect.path
        # The first run may have found everything compiled, which no candidate will.
        if path not in self._builds and not calls.can_call(path) and not before.done.limit:
            same = {**self._files, path: self.draft.document(path).encode() + b"\n"}
            self._builds[path] = self.trial.run(same, self._only).done.seconds
        if len(self._alone.outcomes) < len(before.outcomes) and not self._passes(files):
            raise Refused("The test still fails.")
        run = self.trial.run(files, usual=self._usual(before))
        if run.done.limit and before.done.limit and len(run.outcomes) > len(before.outcomes):
            run = self.trial.run(files)  # a suite that was stuck never showed how long it takes
        if run.harm(before) or not run.mends(self.test, before):
            raise Refused("A test fails.")
        return run

    def is_partial(self, suspect: Suspect, run: Run) -> bool:
        """Whether a test that runs the changed code still fails, as when a symptom is cut out."""
        lines = {(suspect.path, number) for number in suspect.span}
        return any(not lines.isdisjoint(self._by_test.get(it, ())) for it in run.failed)

    def against_the_docs(self, suspect: Suspect, draft: Draft) -> tuple[str, ...]:
        """The examples in the docs that stay unmet. Raises `Refused` if one that held breaks."""
        known, said = self.known(suspect), "{} {}, and the docs say {}."
        (after,) = self.call(suspect, [draft.text(suspect.path)], known.documented, 1)
        unmet = [it for it in known.unmet(after) if after[it.call].kind != "unfit"]
        if not known.unmet(known.before).issuperset(unmet):
            raise Refused("It breaks an example in the docs.")
        return tuple(sorted(said.format(i.call, after[i.call].symptom, i.stated) for i in unmet))

    def confirm(self, draft: Draft) -> None:
        """The test must fail without the fix and pass with it, turn about, while that is cheap."""
        end = time.monotonic() + _CONFIRMING_SECONDS
        for turn in range(5):
            if not turn or time.monotonic() < end:
                if self._passes(self._files) or not self._passes(contents(draft.check(quick=True))):
                    raise Declined(_FLAKY.format(self.test or "The test"), "test")

    def _passes(self, files: dict[Path, bytes]) -> bool:
        run = self.trial.run(files, self._only, self._usual(self._alone))
        return run.mends(self.test, self._alone)

    def _usual(self, like: Run) -> float:
        return like.done.normal_seconds + max(self._builds.values(), default=0)
