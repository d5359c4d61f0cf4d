"""Search for a change that makes one failing test pass, the cheapest candidates first."""

import contextlib
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice, takewhile, zip_longest

from suture.errors import Refused
from suture.fix import examples, mutations
from suture.fix.case import Case
from suture.fix.mending import Piece
from suture.fix.mutations import Mutant
from suture.fix.suite import Run
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker, Rejected
from suture.models.base import ModelError
from suture.source.draft import Draft

_BLIND_SECONDS = 10.0
"""How long mechanical changes are put to the test itself before the model is asked."""
_RIVALS = 5
_NEARBY = 40
_SAMPLES = 6


class Technique(StrEnum):
    MECHANICAL = "mechanical"
    MEND = "mend"
    AFRESH = "afresh"
    LINE = "line"
    SAMPLED = "sampled"


@dataclass(frozen=True)
class Found:
    """A candidate that mends the test and breaks no other."""

    draft: Draft
    run: Run
    suspect: Suspect
    technique: Technique
    doubts: tuple[str, ...]
    """Evidence against it, which is too weak to reject it."""
    drift: int
    """How many calls in the docs it gives a result that nothing asked for."""

    @property
    def text(self) -> str:
        return self.draft.document(self.suspect.path).text


class Search:
    def __init__(
        self,
        case: Case,
        suspects: Sequence[Suspect],
        asker: Asker,
        request: str,
        deadline: float,
        tried: Counter[Technique],
    ) -> None:
        self._case, self._suspects, self._asker = case, suspects, asker
        self._deadline, self._tried = deadline, tried
        self._asked = [f"The user says: {request[:600]}"] if request else []
        self._seen = {(it.path, _gist(case.source(it))) for it in suspects}
        self._doubted: list[Found] = []
        self._untested: list[tuple[Suspect, Mutant]] = []

    def run(self) -> Found | None:
        """The first candidate beyond doubt or, after the model's first tries, the least doubted."""
        try:
            found = self._beyond_doubt(self._mechanical(), self._first_tries(), self._lines())
        except ModelError:
            if not self._doubted:
                raise
            found = None
        if not found and not self._doubted:
            found = self._beyond_doubt(islice(chain(self._blind(30, 1), self._samples()), 2))
        return found or min(reversed(self._doubted), key=lambda it: len(it.doubts), default=None)

    def _beyond_doubt(self, *stages: Iterator[Found]) -> Found | None:
        for found in chain(*stages):
            if not found.doubts:
                return found
            self._doubted.append(found)
        return None

    @property
    def _has_time(self) -> bool:
        return time.monotonic() < self._deadline

    def _mechanical(self) -> Iterator[Found]:
        """Where the test spells out calls, all changes are tried on those in one process."""
        self._asker.progress.stage("Trying small mechanical changes")
        if text := self._case.with_missing_import(self._suspects[0]):
            yield from filter(None, [self._try(self._suspects[0], text, Technique.MECHANICAL)])
        blind: list[list[tuple[Suspect, Mutant]]] = []
        unlikely: list[tuple[Suspect, Mutant]] = []
        rivals: list[Found] = []
        for suspect in self._suspects[:3]:
            source = self._case.source(suspect)
            mutants = mutations.of(suspect, source, self._case.scene.test_source)
            if not mutants or not self._case.known(suspect).failing:
                blind.append([(suspect, it) for it in mutants])
                continue
            likely, partial = self._screened(suspect, mutants)
            unlikely += [(suspect, it) for it in partial]
            passing = (
                self._try(suspect, it.apply(source), Technique.MECHANICAL, it) for it in likely
            )
            rivals += islice(filter(None, passing), _RIVALS)
        # The first suspect gets two turns for each of the others' one.
        turns = [blind[0][::2], blind[0][1::2], *blind[1:]] if blind else []
        self._untested = [*filter(None, chain(*zip_longest(*turns))), *unlikely]
        # A change that adds code may only make up for a fault elsewhere, as `LIMIT + 1` does.
        if blind and all(map(self._growth, rivals)):
            yield from self._blind(_BLIND_SECONDS, len(rivals) + _RIVALS, rivals)
        elif rivals:
            yield self._best(rivals)

    def _screened(
        self, suspect: Suspect, mutants: list[Mutant]
    ) -> tuple[list[Mutant], list[Mutant]]:
        """Those that put all of the test's failing calls right, and those that put some right."""
        source, known = self._case.source(suspect), self._case.known(suspect)
        failing, before = known.failing, known.unmet(known.before)
        results = self._case.call(suspect, [it.apply(source) for it in mutants], known.made, 0.05)
        unmet = dict(zip(mutants, map(known.unmet, results), strict=True))
        ranked = sorted(mutants, key=lambda it: len(unmet[it]))
        likely = [it for it in ranked if unmet[it] <= before - failing][: 2 * _RIVALS]
        partial = [it for it in ranked if not failing <= unmet[it] and it not in likely]
        self._tried[Technique.MECHANICAL] += len(mutants) - len(likely) - len(partial)
        return likely, partial[: 4 * _RIVALS]

    def _blind(self, seconds: float, most: int, known: Sequence[Found] = ()) -> Iterator[Found]:
        end = min(time.monotonic() + seconds, self._deadline)
        rivals = [*known]
        if self._untested and most == 1:
            self._asker.progress.stage("Trying more mechanical changes")
        while self._untested and time.monotonic() < end and len(rivals) < most:
            suspect, mutant = self._untested.pop(0)
            text = mutant.apply(self._case.source(suspect))
            if found := self._try(suspect, text, Technique.MECHANICAL, mutant):
                rivals.append(found)
        if rivals:
            yield self._best(rivals)

    def _best(self, rivals: list[Found]) -> Found:
        """One of several changes that pass. If they act differently, the test is too weak."""
        best = min(rivals, key=lambda it: (len(it.doubts), it.drift, self._growth(it)))
        suspect, known = best.suspect, self._case.known(best.suspect)
        rivals = [it for it in rivals if len(it.doubts) == len(best.doubts)]
        if len(rivals) == 1:
            return best
        near = examples.nearby(known.examples, suspect.path.suffix == ".py", _NEARBY)
        if near and all(it.suspect.path == suspect.path for it in rivals):
            results = self._case.call(suspect, [it.text for it in rivals], near, 0.05)
            if all(len({it.of(call).brief for it in results}) == 1 for call in near):
                return best
        doubt = "Other small changes pass the tests too, so the tests don't settle which is right."
        return replace(best, doubts=(*best.doubts, doubt))

    def _growth(self, found: Found) -> int:
        return max(_words(found.text) - _words(self._case.source(found.suspect)), 0)

    def _first_tries(self) -> Iterator[Found]:
        # Where a mechanical change passes, the fault is likely to be near it.
        near = [it.suspect for it in self._doubted]
        first, *others = sorted(self._suspects, key=lambda it: it not in near)
        yield from self._ask(first, Technique.MEND, 0)
        for suspect in [] if near else others[:1]:
            yield from self._ask(suspect, Technique.MEND, 0)
        yield from self._ask(first, Technique.AFRESH, 0)

    def _lines(self) -> Iterator[Found]:
        suspect = self._doubted[0].suspect if self._doubted else self._suspects[0]
        piece = Piece(suspect, self._case.source(suspect))
        self._asker.progress.stage(f"Writing {suspect.name} again, one line at a time")
        for row, opening in takewhile(lambda _: self._has_time, piece.openings()):
            with contextlib.suppress(Rejected):
                text = piece.one_line(self._asker, self._asked, row, opening)
                yield from filter(None, [self._try(suspect, text, Technique.LINE)])

    def _samples(self) -> Iterator[Found]:
        for suspect in self._suspects[2:4]:
            yield from self._ask(suspect, Technique.MEND, 0)
        for attempt in range(2, 2 + _SAMPLES):
            yield from self._ask(self._suspects[0], Technique.MEND, attempt)
            yield from self._ask(self._suspects[0], Technique.AFRESH, attempt)
            for suspect in self._suspects[1:][attempt % 3 :][:1]:
                yield from self._ask(suspect, Technique.MEND, attempt)
        yield from self._blind(self._deadline - time.monotonic(), 1)

    def _ask(self, suspect: Suspect, way: Technique, attempt: int) -> Iterator[Found]:
        piece = Piece(suspect, self._case.source(suspect))
        if not self._has_time or (way is Technique.AFRESH and not piece.can_be_rewritten):
            return
        doing = "Mending {}" if way is Technique.MEND else "Writing {} afresh"
        self._asker.progress.stage(doing.format(suspect.name) + " again" * bool(attempt))
        technique = Technique.SAMPLED if attempt else way
        try:
            if way is Technique.MEND:
                text = piece.mend(self._asker, [*self._case.told(suspect), *self._asked], attempt)
            else:
                text = piece.afresh(self._asker, self._asked, attempt)
        except Rejected:
            self._tried[technique] += 1
            return
        if found := self._try(suspect, text, technique):
            yield found

    def _try(
        self, suspect: Suspect, text: str, technique: Technique, mutant: Mutant | None = None
    ) -> Found | None:
        if (key := (suspect.path, _gist(text))) in self._seen:
            # The model and a mechanical change arrived at the same code, each on its own.
            same = (it for it in self._doubted if not mutant and _gist(it.text) == key[1])
            return next((replace(it, doubts=()) for it in same), None)
        self._seen.add(key)
        self._tried[technique] += 1
        try:
            draft = self._case.drafted(suspect, text)
        except Refused:
            return None
        if not (run := self._case.run(suspect, draft)):
            return None
        try:
            doubts, drift = self._against_the_docs(suspect, draft.document(suspect.path).text)
            draft.check()
        except Refused:
            return None
        if mutant and mutant.kind == "unusual":
            doubts.append("It is no common slip, so it may pass the tests by chance.")
        return Found(draft, run, suspect, technique, tuple(doubts), drift)

    def _against_the_docs(self, suspect: Suspect, text: str) -> tuple[list[str], int]:
        known = self._case.known(suspect)
        if not known.documented:
            return [], 0
        (after,) = self._case.call(suspect, [text], known.made, 1)
        made = [it for it in known.documented if after.of(it.call).kind != "unfit"]
        if known.unmet(after).intersection(made) - known.unmet(known.before):
            raise Refused("It breaks an example in the docs.")
        doubts = [
            f"{it.call} gives {after.of(it.call).brief[:80]}, and the docs say {it.stated}."
            for it in made
            if it in known.unmet(after)
        ]
        unasked = [it.call for it in made if not it.stated]
        return doubts, sum(after.of(it).brief != known.before.of(it).brief for it in unasked)


def _words(text: str) -> int:
    return len(re.findall(r"\w+", text))


def _gist(text: str) -> int:
    """The same for two texts that differ only in blank lines and spaces at the ends of lines."""
    return hash(tuple(filter(None, map(str.rstrip, text.split("\n")))))
