"""What a reply leaves out, though nothing says that it is to go. Each finding is a doubt."""

import builtins
import re
from difflib import SequenceMatcher, get_close_matches

from suture.guided import replies, retyping
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.guided.view import FOLD
from suture.source.model import Symbol
from suture.source.search import ranking, stretches

_FEW_LINES = 2
_UNLESS = " unless it was to go"
_words = re.compile(r"\w+").findall


def of_remarks(job: Job, part: Excerpt, merged: str) -> list[str]:
    """Comments and docstrings that the model is shown, it can also forget to copy."""
    if part.also != "docs":
        return []
    was, now = (replies.remarks(each, job.language) for each in (part.source, merged))
    edits = SequenceMatcher(None, was, now, autojunk=False).get_opcodes()
    lost = (was[a1][:80] for _, a1, a2, b1, b2 in edits if a2 - a1 > b2 - b1)
    return [_should_stay(line) for line in lost if not job.is_to_go(f'the comment "{line}"')]


def of_statements(job: Job, part: Excerpt, merged: str) -> list[str]:
    """A definition that a reply leaves out stays. A script's statements and tests have no name."""
    old, new, doubts = part.source.split("\n"), merged.split("\n"), []
    for gap in () if job.is_selected else retyping.gaps(old, new, job.path):
        lost, written = ([*filter(None, map(str.strip, it))] for it in (old[gap.old], new[gap.new]))
        if len(lost) - len(written) > _FEW_LINES and not _is_surely_to_go(job, lost[0][:80]):
            doubts.append(_should_stay(lost[0][:80]))
    return doubts


def of_blocks(job: Job, symbol: Symbol, old: str, new: str) -> list[str]:
    """Lines that go with nothing in their place, while the request's words are those of others."""
    asked = {it for it in ranking.stems(job.request.text) if it[3:]} - ranking.stems(symbol.name)
    if job.is_selected or asked.isdisjoint(ranking.stems(new)):
        return []
    lines, doubts = old.split("\n"), []
    for gap in (it for it in retyping.gaps(lines, new.split("\n"), job.path) if it.is_clean):
        block = "\n".join(lines[gap.old])
        code = [it.strip() for it in replies.code_lines(block, job.language) if _words(it)]
        if len(code) > _FEW_LINES and asked.isdisjoint(ranking.stems(block)):
            doubts.append(_should_stay(code[0][:80]))
    return doubts


def _is_surely_to_go(job: Job, line: str) -> bool:
    return job.is_to_go(line) and not job.asker.wavers(job.request.text, line)


def of_lines(job: Job, symbol: Symbol, part: Excerpt, reply: str, merged: str) -> list[str]:
    """A small model may stop once it has made the change, skip a line on its way to it, or take
    the lines beside a fold into that. If it does so twice, it means it, unless a fold goes too."""
    was, now = ([*map(str.strip, re.findall(r"(?m)^.*\w.*", it))] for it in (part.source, merged))
    is_short = 0 < len(now) < len(was) and not job.number
    lost = was[-1:] if is_short and _are_alike(now[-1], was[len(now) - 1]) else []
    lost += [] if job.number else _skipped(was, now)
    shown, written = ([*map(str.strip, it.split("\n"))] for it in (part.text, reply))
    for _, a1, a2, b1, b2 in SequenceMatcher(None, shown, written, autojunk=False).get_opcodes():
        real, reach = [line for line in shown[a1:a2] if line in was], b1 == b2 and not job.number
        if len(real) > b2 - b1 and FOLD in shown[max(a1 - reach, 0) : a2 + reach]:
            lost += real[:1]
    kept = {*now, *map(str.strip, job.pointed())}
    same = [it for it in dict.fromkeys(was) if it in now]
    if _UNLESS in job.feedback and same != sorted(same, key=now.index):
        return ["A line that was left out is back in the wrong place."]
    asked = ranking.stems(job.request.text) - ranking.stems(symbol.name)
    unasked = (it for it in lost if it not in kept and asked.isdisjoint(ranking.stems(it)))
    return [_should_stay(it[:80], _UNLESS) for it in unasked]


def _skipped(was: list[str], now: list[str]) -> list[str]:
    """In a small edit, the lines that go with no like line in their place."""
    edits = retyping.differences(was, now)
    come = [line for _, new in edits for line in new]
    if not 0 < len(come) <= _FEW_LINES or sum(len(old) for old, _ in edits) > 2 * _FEW_LINES:
        return []
    gone = (line for old, new in edits if len(old) > len(new) for line in old)
    left = _words(" ".join(now))  # a variable that is gone from the rest too was inlined
    return [it for it in gone if _words(it)[0] in left and not get_close_matches(it, come, 1, 0.5)]


def of_names(job: Job, old: str, new: str) -> list[str]:
    """Beside its change, a model may swap a name of the project's for one that it knows better."""
    if not (strays := retyping.strays(old.split("\n"), new.split("\n"), job.request.text)):
        return []
    own = {it.name for it in job.draft.symbols(job.path) if not it.parent}
    own |= set(_words(" ".join(stretches.IMPORT.findall(job.draft.text(job.path)))))
    return [
        _should_stay(name)
        for was, now in strays
        if len(was) == len(now) and len(come := retyping.gained(was, now)) == 1
        for name in sorted(retyping.gained(now, was) & own)
        if come <= own | set(dir(builtins))
    ]


def _are_alike(one: str, other: str) -> bool:
    return SequenceMatcher(None, one, other).ratio() > 0.8


def _should_stay(line: str, unless: str = "") -> str:
    return f"This is left out, and should stay{unless}: {line}"
