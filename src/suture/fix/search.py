"""Search for a change that makes one failing test pass, the cheapest candidates first."""

import contextlib
import math
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import chain, islice, zip_longest

from suture.errors import Refused
from suture.fix import examples, mutations
from suture.fix.case import Case
from suture.fix.mending import SAMPLES, Piece
from suture.fix.mutations import Mutant
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker
from suture.models.base import ModelError
from suture.running.reports import Run
from suture.source.draft import Draft

_BLIND_SECONDS = 10.0
"""How long mechanical changes are put to the test itself before the model is asked."""
_RIVALS = 5
_NEARBY = 40
_ASSERTION = re.compile(r"\bassert\w*[ .(!]|\bexpect\(|\.should\b|\bt\.(?:Fatal|Error|equal|is)")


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
    text: str
    technique: Technique
    doubts: tuple[str, ...]
    """Evidence against it, which is too weak to reject it."""
    mutant: Mutant | None = None


@dataclass
class Search:
    case: Case
    suspects: Sequence[Suspect]
    asker: Asker
    request: str
    deadline: float
    tried: Counter[Technique]

    def __post_init__(self) -> None:
        self._asked = [f"The user says: {self.request[:600]}"] if self.request else []
        self._seen: dict[tuple[Suspect, int], Found | None] = {}
        self._untested: list[tuple[Suspect, Mutant]] = []
        self._drafts: dict[tuple[Suspect, Technique], Iterator[str]] = {}
        self._sound = 0
        """How many candidates were at least valid code."""

    def run(self) -> Found | None:
        """The first candidate beyond doubt or, failing that, the least doubted."""
        doubted: list[Found] = []
        if "NameError" in self.case.scene.printed:  # the code as it is, with its missing import
            first = self.suspects[0]
            if found := self._try(first, self.case.source(first), Technique.MECHANICAL):
                return found
        try:
            for found in self._candidates(doubted):
                if not found.doubts:
                    return found
                doubted.append(found)
        except ModelError:
            if not doubted:
                raise
        return min(doubted, key=lambda it: (bool(it.mutant), len(it.doubts)), default=None)

    def _candidates(self, doubted: list[Found]) -> Iterator[Found]:
        yield from self._seconded(self._mechanical())
        # Where a mechanical change passes, the fault is likely to be near it.
        first, *others = dict.fromkeys([*(it.suspect for it in doubted), *self.suspects])
        others = [] if doubted else others[:3]
        turns = [(it, Technique.MEND) for it in (first, *others)]
        turns.insert(2, (first, Technique.AFRESH))
        yield from filter(None, (self._ask(*it) for it in turns[bool(doubted) : 3]))
        piece = Piece(first, self.case.source(first))
        yield from filter(None, (self._line(first, piece, *it) for it in piece.openings()))
        yield from self._seconded(self._blind(0 if doubted else 30, 1))
        yield from filter(None, (self._ask(*it) for it in [*turns[3:], *turns * SAMPLES]))
        yield from self._seconded(self._blind(0 if doubted else math.inf, 1))

    def _mechanical(self) -> list[Found]:
        """Where the test spells out calls, all changes are tried on those in one process."""
        self.asker.progress.stage("Trying small mechanical changes")
        blind: list[list[tuple[Suspect, Mutant]]] = []
        rivals: list[Found] = []
        for suspect in self.suspects[:3] if self.case.trial.copy.confined else ():
            source, known = self.case.source(suspect), self.case.known(suspect)
            mutants = mutations.of(suspect, source, self.case.scene.test_source)
            if not mutants or not known.failing:
                blind.append([(suspect, it) for it in mutants])
                continue
            texts = [it.apply(source) for it in mutants]
            results = self.case.call(suspect, texts, known.examples, 0.05)
            unmet = dict(zip(mutants, map(known.unmet, results), strict=True))
            excused = known.unmet(known.before) - known.failing
            likely = [it for it in mutants if unmet[it] <= excused]
            likely = sorted(likely, key=lambda it: len(unmet[it]))[: 2 * _RIVALS]
            self.tried[Technique.MECHANICAL] += len(mutants) - len(likely)
            rivals += islice(filter(None, (self._mutated(suspect, it) for it in likely)), _RIVALS)
        # The first suspect gets two turns for each of the others' one.
        turns = [blind[0][::2], blind[0][1::2], *blind[1:]] if blind else []
        self._untested = [*filter(None, chain(*zip_longest(*turns)))]
        # A change that adds code may only make up for a fault elsewhere, as `LIMIT + 1` does.
        return rivals + self._blind(_BLIND_SECONDS * all(map(self._growth, rivals)), _RIVALS)

    def _blind(self, seconds: float, most: int) -> list[Found]:
        end, rivals = min(time.monotonic() + seconds, self.deadline), list[Found]()
        while self._untested and time.monotonic() < end and len(rivals) < most:
            rivals += filter(None, [self._mutated(*self._untested.pop(0))])
        return rivals

    def _seconded(self, rivals: list[Found]) -> Iterator[Found]:
        """The best of these mechanical changes, once the model has had its say on that place.

        It is first asked for the one line, which is quick. What it writes wins if that passes
        too and is not seen to act alike."""
        if not rivals:
            return
        best = min(rivals, key=lambda it: (len(it.doubts), self._growth(it)))
        suspect, sound = best.suspect, self._sound
        if not self._alike([best, *(it for it in rivals if len(it.doubts) == len(best.doubts))]):
            doubt = "Other small changes pass the tests too, so the tests don't settle it."
            best = replace(best, doubts=(*best.doubts, doubt))
        piece, own = Piece(suspect, self.case.source(suspect)), None
        with contextlib.suppress(ModelError):
            if opening := piece.opening_before(best.text):
                own = self._line(suspect, piece, *opening, late=True)
            if not own and (best.doubts or self._sound == sound):
                own = self._ask(suspect, Technique.MEND, late=True)
        yield replace(best, doubts=own.doubts) if own and self._alike([best, own]) else own or best

    def _alike(self, found: list[Found]) -> bool:
        """Whether they are the same code, or give the same results on calls near the test's."""
        suspect, texts = found[0].suspect, list({_gist(it.text): it.text for it in found}.values())
        python = suspect.path.suffix == ".py"
        near = examples.nearby(self.case.known(suspect).examples, python, _NEARBY)
        if len(texts) == 1 or not near or any(it.suspect.path != suspect.path for it in found):
            return len(texts) == 1
        results = self.case.call(suspect, texts, near, 0.05)
        made = any(results[0].of(it.call).kind == "value" for it in near)
        return made and all(len({it.of(each.call).brief for it in results}) == 1 for each in near)

    def _growth(self, found: Found) -> int:
        old, new = (re.findall(r"\w+", it) for it in (self.case.source(found.suspect), found.text))
        return max(len(new) - len(old), 0)

    def _ask(self, suspect: Suspect, way: Technique, late: bool = False) -> Found | None:
        """Try the next of a batch of drafts. With `late`, even if the time is up."""
        if not late and time.monotonic() >= self.deadline:
            return None
        if not (again := (suspect, way) in self._drafts):
            piece, mend = Piece(suspect, self.case.source(suspect)), way is Technique.MEND
            facts = [*(self.case.told(suspect) if mend else ()), *self._asked]
            self._drafts[suspect, way] = (piece.mend if mend else piece.afresh)(self.asker, facts)
        doing = "Mending {}" if way is Technique.MEND else "Writing {} afresh"
        self.asker.progress.stage(doing.format(suspect.name) + " again" * again)
        text = next(self._drafts[suspect, way], None)
        return self._try(suspect, text, Technique.SAMPLED if again else way) if text else None

    def _line(
        self, suspect: Suspect, piece: Piece, row: int, opening: str, late: bool = False
    ) -> Found | None:
        if not late and time.monotonic() >= self.deadline:
            return None
        self.asker.progress.stage(f"Writing a line of {suspect.name} again")
        text = piece.one_line(self.asker, self._asked, row, opening)
        return self._try(suspect, text, Technique.LINE)

    def _mutated(self, suspect: Suspect, mutant: Mutant) -> Found | None:
        text = mutant.apply(self.case.source(suspect))
        if not (found := self._try(suspect, text, Technique.MECHANICAL)):
            return None
        doubts = ["It is no common slip, so it may pass by chance."] * (mutant.kind == "unusual")
        if self._is_thin(found, mutant):
            doubts.append("It rests on one assertion, which a wrong change can meet by chance.")
        return replace(found, doubts=(*found.doubts, *doubts), mutant=mutant)

    def _is_thin(self, found: Found, mutant: Mutant) -> bool:
        """One assertion is enough only for an operator that hits a value too rare for chance."""
        case, known = self.case, self.case.known(found.suspect)
        stated = [it.stated for it in known.examples if it.stated]
        mended = found.run.passed - case.before.passed
        others = len(mended) > 1 or 0 < case.ran.get(found.suspect.path, {}).get(mutant.line, 0) < 1
        rare = any(re.search(r"\d\d", it) for it in stated) and mutant.kind == "operator"
        return not (others or rare or stated[1:] or _ASSERTION.findall(case.scene.test_source)[1:])

    def _try(self, suspect: Suspect, text: str, technique: Technique) -> Found | None:
        """No text is tested twice, but a second way of arriving at it still counts."""
        if (key := (suspect, _gist(text))) not in self._seen:
            self._seen[key] = None
            self.tried[technique] += 1
            with contextlib.suppress(Refused):
                draft = self.case.drafted(suspect, text)
                self._sound += 1
                if draft.text(suspect.path) != self.case.source(suspect):
                    if run := self.case.run(suspect, draft):
                        doubts = self._against_the_docs(suspect, draft.text(suspect.path))
                        draft.check()
                        self._seen[key] = Found(draft, run, suspect, text, technique, doubts)
        return self._seen[key]

    def _against_the_docs(self, suspect: Suspect, text: str) -> tuple[str, ...]:
        known = self.case.known(suspect)
        (after,) = self.case.call(suspect, [text], known.documented, 1)
        made = [it for it in known.documented if after.of(it.call).kind != "unfit"]
        unmet = [it for it in made if it in known.unmet(after)]
        if not known.unmet(known.before).issuperset(unmet):
            raise Refused("It breaks an example in the docs.")
        said = "{} {}, and the docs say {}."
        return tuple(said.format(it.call, after.of(it.call).symptom, it.stated) for it in unmet)


def _gist(text: str) -> int:
    """The same for two texts that differ only in blank lines and spaces at the ends of lines."""
    return hash(tuple(filter(None, map(str.rstrip, text.split("\n")))))
