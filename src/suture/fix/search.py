"""Search for a change that makes one failing test pass, the cheapest candidates first."""

import contextlib
import math
import re
import time
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from itertools import islice

from suture.errors import Refused
from suture.fix import examples, mutations
from suture.fix.case import Case
from suture.fix.mending import SAMPLES, Piece
from suture.fix.mutations import WORDING, Mutant
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker
from suture.models.base import ModelError
from suture.running.output import gist
from suture.running.reports import Run
from suture.source.draft import Draft

_BLIND_SECONDS = 10.0
"""How long mechanical changes are put to the test itself before the model is asked."""
_SEARCHED, _RIVALS, _NEARBY, _LINES = 4, 5, 40, 20
_ASSERTION = re.compile(r"\bassert\w*[ .(!]|\bexpect\(|\.should\b|\bt\.\w+\(")
_EQUALITY = re.compile(r"(?<!!)==|(?<!not)(?<!Not)[eE]qual|(?<!not)\.toBe\(")
Technique = StrEnum("Technique", "MECHANICAL MEND AFRESH LINE SAMPLED")
MECHANICAL, MEND, AFRESH, LINE, SAMPLED = Technique


@dataclass(frozen=True)
class Found:
    """A candidate that mends the test and breaks no other."""

    draft: Draft
    run: Run
    suspect: Suspect
    text: str
    technique: Technique
    doubts: tuple[str, ...]  # evidence against it, which is too weak to reject it


@dataclass
class Search:
    case: Case
    suspects: Sequence[Suspect]
    asker: Asker
    request: str
    deadline: float
    tried: Counter[Technique]

    def __post_init__(self) -> None:
        self._seen: dict[tuple[Suspect, int], Found | None] = {}
        self._untested: list[tuple[Suspect, Mutant]] = []
        self._drafts: dict[tuple[Suspect, Technique, str], Iterator[str]] = {}
        self._valid = 0

    def run(self) -> Found | None:
        """The first candidate beyond doubt or, failing that, the least doubted."""
        doubted, partial = list[Found](), list[Found]()
        try:
            for found in filter(None, self._candidates(doubted)):
                if not self.case.is_partial(found.suspect, found.run):
                    if not found.doubts:
                        return found
                    doubted.append(found)
                    continue
                if not partial:  # a second fault may lie behind it, which will need time too
                    self.deadline -= max(self.deadline - time.monotonic(), 0) * 2 / 3
                partial.append(found)
        except ModelError:
            if not doubted and not partial:
                raise
        doubted.sort(key=lambda it: (it.technique is MECHANICAL, len(it.doubts)))
        partial.sort(key=lambda it: (len(it.run.failed), len(it.doubts)))
        return next(iter([*doubted, *partial]), None)

    def _candidates(self, doubted: list[Found]) -> Iterator[Found | None]:
        if "NameError" in self.case.scene.printed:  # the code as it is, with its missing import
            yield self._try(self.suspects[0], self.case.source(self.suspects[0]), MECHANICAL)
        yield self._seconded(self._mechanical())
        # Where a mechanical change passes, the fault is likely to be near it.
        first, *others = [it.suspect for it in doubted] or self.suspects[:_SEARCHED]
        turns = [(it, MEND) for it in (first, *others)]
        turns.insert(2, (first, AFRESH))
        for turn in [*turns[bool(doubted) :], *[(first, LINE)] * _LINES, *turns * SAMPLES]:
            began = time.monotonic()
            yield self._ask(*turn)
            # Mechanical changes get as much time as the model, however fast that is.
            yield self._seconded(self._blind(0 if doubted else time.monotonic() - began, 1))
        yield self._seconded(self._blind(0 if doubted else math.inf, 1))

    def _mechanical(self) -> list[Found]:
        """Where the test spells out calls, all changes are tried on those in one process."""
        self.asker.progress.stage("Trying small mechanical changes")
        rivals, scene = list[Found](), self.case.scene
        said = "\n".join(gist(scene.printed))
        for suspect in self.suspects if self.case.trial.copy.confined else ():
            source, known = self.case.source(suspect), self.case.known(suspect)
            mutants = mutations.of(suspect, source, scene.test_source, said)
            if not mutants or not known.failing or time.monotonic() >= self.deadline:
                self._untested += [(suspect, it) for it in mutants]
                continue
            results = self.case.call(suspect, [it.apply(source) for it in mutants], known.examples)
            unmet = dict(zip(mutants, map(known.unmet, results), strict=True))
            excused = known.unmet(known.before) - known.failing
            likely = [it for it in mutants if unmet[it] <= excused]
            likely = sorted(likely, key=lambda it: len(unmet[it]))[: 2 * _RIVALS]
            self.tried[MECHANICAL] += len(mutants) - len(likely)
            rivals += islice(filter(None, (self._mutated(suspect, it) for it in likely)), _RIVALS)
        self._untested.sort(key=lambda it: -it[1].odds)
        # A change that adds code may only make up for a fault elsewhere, as `LIMIT + 1` does.
        return rivals + self._blind(_BLIND_SECONDS * all(map(self._growth, rivals)), _RIVALS)

    def _blind(self, seconds: float, most: int) -> list[Found]:
        end, rivals = min(time.monotonic() + seconds, self.deadline), list[Found]()
        while self._untested and time.monotonic() < end and len(rivals) < most:
            rivals += filter(None, [self._mutated(*self._untested.pop(0))])
        return rivals

    def _seconded(self, rivals: list[Found]) -> Found | None:
        """The best of these mechanical changes, once the model has had its say on that place.

        It is first asked for just the line, which is quick. What it writes wins if that passes
        too and is not seen to act alike."""
        if not rivals:
            return None
        fewest = min(len(it.run.failed) for it in rivals)
        rivals = [it for it in rivals if len(it.run.failed) == fewest]
        best = min(rivals, key=lambda it: (len(it.doubts), self._growth(it)))
        if not self._alike([it for it in rivals if len(it.doubts) == len(best.doubts)]):
            doubt = "Other small changes pass the tests too, so the tests don't settle it."
            best = replace(best, doubts=(*best.doubts, doubt))
        own, valid = None, self._valid
        with contextlib.suppress(ModelError):
            own = self._ask(best.suspect, LINE, best.text)
            if not own and (best.doubts or self._valid == valid):
                own = self._ask(best.suspect, MEND, best.text)
        if own and len(own.run.failed) > fewest:
            return best
        return replace(best, doubts=own.doubts) if own and self._alike([best, own]) else own or best

    def _alike(self, found: list[Found]) -> bool:
        """Whether they are the same code, or give the same results on calls near the test's."""
        suspect, texts = found[0].suspect, list({_gist(it.text): it.text for it in found}.values())
        python = suspect.path.suffix == ".py"
        near = examples.nearby(self.case.known(suspect).examples, python, _NEARBY)
        if len(texts) == 1 or not near or any(it.suspect.path != suspect.path for it in found):
            return len(texts) == 1
        results = self.case.call(suspect, texts, near)
        made = any(results[0][it.call].kind == "value" for it in near)
        return made and all(len({it[each.call].brief for it in results}) == 1 for each in near)

    def _growth(self, found: Found) -> int:
        old, new = (re.findall(r"\w+", it) for it in (self.case.source(found.suspect), found.text))
        return max(len(new) - len(old), 0)

    def _ask(self, suspect: Suspect, way: Technique, rival: str = "") -> Found | None:
        """Try the model's next draft. One that is to second a `rival` is asked for even if late."""
        if not rival and time.monotonic() >= self.deadline:
            return None
        if not (again := (key := (suspect, way, rival * (way is LINE))) in self._drafts):
            self._drafts[key] = self._asking(suspect, way, rival)
        self.asker.progress.stage(f"Asking the model about {suspect.symbol.name}")
        text, way = next(self._drafts[key], None), SAMPLED if again and way is not LINE else way
        return self._try(suspect, text, way) if text else None

    def _asking(self, suspect: Suspect, way: Technique, rival: str) -> Iterator[str]:
        facts = [f"The user says: {self.request[:600]}"] if self.request else []
        with contextlib.suppress(Refused):
            piece = Piece(self.asker, self.case.draft, suspect)
            if way is MEND:
                yield from piece.mend([*self.case.told(suspect), *facts])
            else:
                yield from piece.lines(facts, rival) if way is LINE else piece.afresh(facts)

    def _mutated(self, suspect: Suspect, mutant: Mutant) -> Found | None:
        case = self.case
        if not (found := self._try(suspect, mutant.apply(case.source(suspect)), MECHANICAL)):
            return None
        stated = [it.stated for it in case.known(suspect).examples if it.stated]
        shared = 0 < case.ran.get(suspect.path, {}).get(mutant.line, 0) < 1
        several = stated[1:] or _ASSERTION.findall(case.scene.test_source)[1:]
        # One assertion is enough only for an operator that hits a number too rare for chance.
        rare = mutant.kind == "operator" and any(re.fullmatch(r"-?[1-9]\d+", it) for it in stated)
        rare |= mutant.kind == WORDING and bool(_EQUALITY.search(case.scene.statement))
        doubts = ["It is no common slip, so it may pass by chance."] * (mutant.kind == "unusual")
        if not (several or shared or rare or len(found.run.passed - case.before.passed) > 1):
            doubts.append("It rests on one assertion, which a wrong change can meet by chance.")
        return replace(found, doubts=(*found.doubts, *doubts))

    def _try(self, suspect: Suspect, text: str, technique: Technique) -> Found | None:
        """No text is tested twice, but a second way of arriving at it still counts."""
        if (key := (suspect, _gist(text))) not in self._seen:
            self._seen[key], case = None, self.case
            self.tried[technique] += 1
            with contextlib.suppress(Refused):
                draft = case.drafted(suspect, text)
                self._valid += text != case.source(suspect)
                if draft.text(suspect.path) != case.source(suspect):
                    run, doubts = case.run(suspect, draft), case.against_the_docs(suspect, draft)
                    draft.check()
                    self._seen[key] = Found(draft, run, suspect, text, technique, doubts)
        return self._seen[key]


def _gist(text: str) -> int:
    """The same for two texts that differ only in blank lines and spaces at the ends of lines."""
    return hash(tuple(filter(None, map(str.rstrip, text.split("\n")))))
