"""From a failing test to the places where its fault may be, the likeliest first. No model."""

import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from suture.fix.coverage import Weights
from suture.fix.scene import CALLABLE, Scene
from suture.running import processes
from suture.source.index import Found
from suture.source.model import Symbol
from suture.source.search import ranking
from suture.source.search.request import MAX_CHARACTERS, Request

MOST = 10
_CALLED = re.compile(r"([A-Za-z_$][\w$]*)\s*\(")
_WORD = re.compile(r"[A-Za-z_$][\w$]*")
_STATE = re.compile(r"\b((?:self|this)\.#?\w+|[A-Z][A-Z_]+)\b(?!\()(\S*\s*[-+*/|]?=(?!=)|\.\w+\()?")
# What each kind of evidence adds to a place's score. Having run adds up to 2.
_NAMED, _CHANGED, _RAISED, _ON_THE_STACK = 3.0, 1.5, 2.0, 0.7
_WORDED = 0.3
_CALL = {True: 1.0, False: 0.4}  # in the statement that failed, or elsewhere in the test

_Scores = dict[tuple[Path, Symbol], dict[str, float]]


@dataclass(frozen=True)
class Suspect:
    path: Path
    symbol: Symbol
    lines: Mapping[int, float] = field(compare=False)
    """How suspect each line is. Empty if nothing tells them apart."""
    why: tuple[str, ...] = ()
    score: float = 1.0

    @property
    def span(self) -> range:
        return range(self.symbol.start_line, self.symbol.end_line + 1)


def rank(scene: Scene, ran: Weights, request: str, within: Sequence[Path]) -> list[Suspect]:
    scores: _Scores = defaultdict(dict)
    ran = {path: lines for path, lines in ran.items() if path in scene.files}
    for path, lines in ran.items():
        for line in sorted(lines, key=lines.__getitem__):
            if (symbol := scene.around(path, line)).kind in CALLABLE:
                scores[path, symbol]["the test runs it"] = 2 * lines[line]
    frames = [it for it in scene.frames if not scene.is_test(it[0], scene.around(*it))]
    for depth, (path, line) in reversed(list(enumerate(frames))):
        weight = _ON_THE_STACK if depth else _RAISED
        scores[path, scene.around(path, line)]["it is in the traceback"] = weight
    _add_called(scene, scores, traced=any(not scene.is_test(*i) for i in scores if i[0] in ran))
    for place, user in enumerate(sorted(scores, key=lambda it: -sum(scores[it].values()))[:12]):
        _add_related(scene, scores, ran, *user, by_state=place < 2)
    changed, suspects = _changed(scene.draft.root.path, {path for path, _ in scores}), []
    asked = Request(request[:MAX_CHARACTERS])
    as_code = {name.parts[-1] for name in asked.names if name.is_code}
    worded = ranking.coverage(asked, {Found(*it): scene.source(*it) for it in scores})
    for (path, symbol), reasons in scores.items():
        span = Suspect(path, symbol, {}).span
        own = (n for n in span if n in ran.get(path, {}))
        weights = {n: ran[path][n] for n in own if scene.around(path, n).start <= symbol.start}
        if marked := [n for n in span if (path, n) in frames or n in changed[path]]:
            weights = weights or dict.fromkeys(span, 0.5)
            weights |= {n: weights.get(n, 0) + 1 for n in marked}
        if not changed[path].isdisjoint(span):
            reasons["it changed since the last commit"] = _CHANGED
        if symbol.short_name in asked.identifiers:
            is_sure = symbol.short_name in as_code or not symbol.parent  # `build` may be a word
            reasons["the request names it"] = _NAMED if is_sure else _NAMED / 3
        if (share := worded[Found(path, symbol)]) > _WORDED:
            reasons["it has the request's words"] = _NAMED * share
        if not within or any(map(path.is_relative_to, within)):
            suspects.append(Suspect(path, symbol, weights, tuple(reasons), sum(reasons.values())))
    ranked = sorted(suspects, key=lambda it: (-it.score, it.path, it.symbol.start_line))
    return list(islice((it for it in ranked if not scene.serves_tests(it.path, it.symbol)), MOST))


def _add_called(scene: Scene, scores: _Scores, traced: bool) -> None:
    """Where it is known what ran, a name only adds to that. Elsewhere it is all there is."""
    asserted = set(_CALLED.findall(scene.statement))
    called = asserted | set(_CALLED.findall(scene.test_source)[:200])
    for path, it in list(scores) if traced else scene.defining(called):
        if it.short_name in called and it.kind in CALLABLE:
            scores[path, it]["the test calls it"] = _CALL[it.short_name in asserted]


def _add_related(
    scene: Scene, scores: _Scores, ran: Weights, path: Path, user: Symbol, by_state: bool
) -> None:
    """A constant never runs and, without a trace, a helper is known only by its name. And a
    method may fail on state that another left wrong, which is in no traceback."""
    code, score = scene.source(path, user), sum(scores[path, user].values())
    words = set(_WORD.findall(code)) - {user.short_name}
    own = [(path, it) for it in scene.symbols(path) if it.short_name in words]
    imported = {it for it in words if it.isupper()} - {it.short_name for _, it in own}
    imported |= set() if ran else words.intersection(_CALLED.findall(code))
    for home, used in [*own, *scene.defining(imported)]:
        wanted = used.kind == "constant" or (used.kind in CALLABLE and path not in ran)
        if wanted and scene.around(home, used.end_line) == used and not scores[home, used]:
            scores[home, used][f"{user.short_name} uses it"] = min(score / 2, 1.2)
            if used.kind == "constant" and score > 0.2:  # a table may be made from another
                _add_related(scene, scores, ran, home, used, by_state=False)
    read = {name for name, _ in _STATE.findall(code)}
    for each in scene.symbols(path) if by_state else ():
        sets = {name for name, how in _STATE.findall(scene.source(path, each)) if how}
        known = scores.get((path, each), {})
        # What fills a module's table may run before any test does.
        is_unseen = each.kind in CALLABLE and (not ran or any(map(str.isupper, sets & read)))
        share = known.get("the test runs it", float(is_unseen))
        if share and sets & read and each.parent == user.parent and each != user:
            room = max(0.9 * score - sum(known.values()), 0)
            scores[path, each][f"it sets what {user.short_name} reads"] = min(share, room)


def _changed(root: Path, paths: Collection[Path]) -> dict[Path, set[int]]:
    command = "git -c core.fsmonitor=false -c core.quotePath=false diff -U0 --no-color --relative"
    command += " --no-ext-diff --no-textconv --no-prefix HEAD --"
    changed, path = defaultdict[Path, set[int]](set), root
    printed = processes.run([*command.split(), *map(str, paths)], root, 10).output
    for name, start, count in re.findall(r"(?m)^\+\+\+ (.+?)\t?$|^@@ \S+ \+(\d+),?(\d*)", printed):
        path, first = root / name if name else path, int(start or 0)
        changed[path].update(range(first, first + max(int(count or 1), 1)))
    return changed
