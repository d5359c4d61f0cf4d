"""Edit text that has no symbols: documents, settings, and languages that suture doesn't parse."""

import re
from difflib import SequenceMatcher

from suture.guided.asking import Doubtful, Rejected
from suture.guided.job import Job
from suture.source import layout

_FENCE = "~~~~"
"""Markdown holds fences of backticks."""
_TAIL_LINES = 12
_COMMENT = re.compile(r"\s+(?:#|//) [^\"']*$")


def write(job: Job) -> None:
    whole = job.draft.text(job.path)
    lines = whole.rstrip("\n").split("\n")
    first, last = job.step.place.lines or (1, len(lines))
    old = "\n".join(lines[first - 1 : last])
    if not old.strip():
        return append(job)
    new = edited(job, old, f"{'Part of ' * (len(old) < len(whole.rstrip()))}{job.path.name}:")
    job.draft.write(job.path, layout.replace_lines(whole, first, last, new))
    return check_losses(old, new)


def edited(job: Job, old: str, *told: str) -> str:
    """A text as the model changes it, with the same blank lines at its ends."""
    above, below = re.split(r"[ \t]*\S(?s:.*\S)?[ \t]*", old, maxsplit=1)
    shown = old.removeprefix(above).removesuffix(below)
    lines = _ask(job, "text", *told, _fenced(shown), most=len(shown) // 2 + 400).split("\n")
    before = shown.split("\n")
    for tag, a1, a2, b1, b2 in SequenceMatcher(None, before, lines, autojunk=False).get_opcodes():
        if tag == "replace" and a2 - a1 == b2 - b1:
            lines[b1:b2] = map(_as_before, before[a1:a2], lines[b1:b2])
    if any(line.strip() in ("...", "\u2026") and line not in before for line in lines):
        raise Rejected("Write every line out. Don't shorten the text with dots.")
    return above + "\n".join(lines) + below if any(lines) else ""


def _as_before(old: str, new: str) -> str:
    """A line keeps the comment and the spaces at its end, which models drop."""
    comment = _COMMENT.search(old)
    if comment and not _COMMENT.search(new) and new.strip() != old[: comment.start()].strip():
        return new + comment[0]
    return old if old.rstrip() == new.rstrip() else new


def check_losses(old: str, new: str) -> None:
    """A reply that is changed and much shorter has usually left out what it wasn't to change."""
    before, after = ([line for line in text.split("\n") if line.strip()] for text in (old, new))
    if len(before) - len(after) > max(1, len(before) // 4) and not set(after) <= set(before):
        raise Doubtful("Lines that the request doesn't concern were left out.")


def append(job: Job) -> None:
    whole = job.draft.text(job.path)
    tail = "\n".join(whole.rstrip().split("\n")[-_TAIL_LINES:])
    told = [f"The end of {job.path.name}:", _fenced(tail), "Write only the text to add below it."]
    lines = _ask(job, "text", *told, most=500).split("\n")
    shown = tail.split("\n")
    # Models retype what they were shown first.
    copied = SequenceMatcher(None, shown, lines, autojunk=False).get_matching_blocks()
    ends = [run.b + run.size for run in copied if run.size > 1 or (run.size and len(shown) == 1)]
    new = "\n".join(lines[max(ends, default=0) :]).strip("\n")
    gap = "\n" if "\n\n" in whole and not re.match(r"\s*[-*] ", new) else ""
    if new:
        job.draft.write(job.path, f"{whole.rstrip()}\n{gap}{new}\n".lstrip("\n"))


def create(job: Job) -> None:
    name = job.draft.root.show(job.path)
    if not (text := _ask(job, "text", f"Write the new file {name}.", most=900)):
        raise Rejected("Write the text of the file.")
    job.draft.write(job.path, text + "\n")


def _fenced(text: str) -> str:
    return f"{_FENCE}\n{text}\n{_FENCE}"


def _ask(job: Job, purpose: str, *told: str, most: int) -> str:
    question, start = job.question(*told), f"{_FENCE}\n"
    reply = job.asker.write(
        purpose, question, start=start, stop=[_FENCE], max_tokens=most, attempt=job.number
    )
    return reply.strip("\n").rstrip()
