"""Edit text that has no symbols: documents, settings, and languages that suture doesn't parse."""

import re
from itertools import pairwise

from suture.guided import retyping
from suture.guided.asking import Rejected
from suture.guided.job import Job
from suture.source import layout
from suture.source.placeholders import is_placeholder
from suture.source.search import files, ranking, sections

_SHOWN_LINES = 12
_ITEM = re.compile(r"\s*[-*] ")
_COMMENTS = {
    **dict.fromkeys(("", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".sh", ".rb", ".py"), "#"),
    **dict.fromkeys((".json", ".jsonc", ".php", ".cpp", ".cs", ".kt"), "//"),
}


def write(job: Job) -> None:
    whole = job.draft.text(job.path)
    lines = whole.rstrip("\n").split("\n")
    first, last = job.step.place.lines or (1, len(lines))
    old = "\n".join(lines[first - 1 : last])
    if not old.strip():
        return add(job)
    title = f"{'Part of ' * (len(old) < len(whole.rstrip()))}{job.path.name}:"
    new = edited(job, old, title, "the selected lines" * job.is_selected)
    return job.draft.write(job.path, layout.replace_lines(whole, first, last, new))


def edited(job: Job, old: str, title: str, name: str = "") -> str:
    """A text as the model changes it, with the same blank lines at its ends.

    `name` is what a request to remove all of it would call it.
    """
    above, below = re.split(r"[ \t]*\S(?s:.*\S)?[ \t]*", old, maxsplit=1)
    shown = old.removeprefix(above).removesuffix(below)
    before, reply = shown.split("\n"), _ask(job, title, shown, most=len(shown) // 2 + 400)
    comment = "" if sections.is_prose(job.path) else _COMMENTS.get(job.path.suffix.lower(), "")
    lines = retyping.indented_like(before, reply)
    new = _with_entry(job, before, lines) if _is_new_entry(job, before, lines) else None
    lines = retyping.with_line_ends(
        before, new or _with_left_out(job, before, lines, name), comment
    )
    if (sections.is_prose(job.path) or files.is_source(job.path)) and not job.is_selected:
        lines = retyping.with_line_breaks(before, lines)
        if slip := retyping.slip(before, lines, job.request.text):
            job.doubts.append(f"This line was altered, and the request isn't about it: {slip}")
    return above + "\n".join(lines) + below if any(lines) else ""


def _with_left_out(job: Job, old: list[str], new: list[str], name: str) -> list[str]:
    """What a reply leaves out stays, unless the model also reads the request as removing it."""
    titles, lines = sections.headings(job.path, old), list(new)

    def is_to_go(span: range) -> bool:
        first = next(number for number in span if old[number].strip())
        parts = [old[n].strip()[:80] for n in span if n == first or n in titles]
        if name and not any(new):
            return job.is_to_go(name)
        words = ranking.stems(" ".join(old[span.start : span.stop]))
        is_mentioned = job.is_selected or not words.isdisjoint(ranking.stems(job.request.text))
        return is_mentioned and all(map(job.is_to_go, parts))

    gone: set[int] = set()
    for gap in reversed(list(retyping.gaps(old, new, job.path))):
        if is_to_go(span := range(len(old))[gap.old]):
            gone.update(span)
        elif gap.is_clean:
            lines[gap.new] = old[gap.old]
        else:
            job.doubts.append("Lines of the text were left out. Each that isn't to go must stay.")
    if lines != new and [it.rstrip() for it in lines] == [it.rstrip() for it in old]:
        job.doubts.append("The edit only removes lines, and the request may not ask for that.")
        return new
    left = {line.strip() for line in lines}
    for title, end in pairwise([*titles, len(old)]):
        worded = {line.strip() for line in old[title:end] if re.search(r"\w", line)}
        if len(worded) > 1 and worded.isdisjoint(left) and title not in gone:
            job.doubts.append(f"Nothing is left of the section {old[title].strip('# ')}.")
    return lines


def _is_new_entry(job: Job, old: list[str], new: list[str]) -> bool:
    """Whether a reply has a new entry or section in the place of the one that was shown."""
    if not sections.is_prose(job.path) or job.is_selected:
        return False
    was, now = ({each[n] for n in sections.headings(job.path, each)} for each in (old, new))
    is_meant = not job.step.place.lines or any(ranking.share(it, job.request) >= 0.5 for it in was)
    if not sections.is_changelog(job.path) and (is_meant or was & now):
        return False
    lost, written = set(old) - set(new) - was, set(new) - set(old) - now
    return all(re.search(r"\w", "".join(it)) for it in (was - now, now - was, lost, written))


def _with_entry(job: Job, old: list[str], new: list[str]) -> list[str]:
    """The old lines, all of them, with what is new in a reply where the file takes new text."""
    if retyping.keeps_all(old, new):
        return retyping.with_line_ends(old, retyping.with_line_breaks(old, new), "")
    whole, top = job.draft.text(job.path).split("\n"), None
    if sections.newest_entry(job.path, whole):
        top = next(iter(sections.entries(job.path, old)), 0)
    at, text = retyping.added(old, new, top)
    if sections.starts(job.path, text.split("\n"))[:1] == [0]:
        like, gap = sections.starts(job.path, whole), 1
    else:  # an item joins the end of its entry, spaced as the others are
        at = at if at != top else [*list(sections.entries(job.path, old))[1:], len(old)][0]
        at -= layout.blanks_before(old, at + 1)
        like = [n for n, line in enumerate(whole) if _ITEM.match(line) and _ITEM.match(text)]
        gap = int("" in whole[:-1] and not _ITEM.match(text))
    gap = min((layout.blanks_before(whole, n + 1) for n in like[1:]), default=gap)
    return layout.insert("\n".join(old), at, text, gap, gap).split("\n") if text else old


def add(job: Job) -> None:
    """New text goes at the top of a changelog that starts with the new, at the end of the section
    that the request names, or else at the end of the file."""
    whole = job.draft.text(job.path)
    lines = whole.rstrip().split("\n") if whole.strip() else []
    if entry := sections.newest_entry(job.path, lines):
        first, last = entry.start, entry.stop - layout.blanks_before(lines, entry.stop + 1)
        title, where = f"The newest entry of {job.path.name}:", "above"
    else:
        section = sections.named(job.path, lines, job.request.text)
        last = sections.end_of_text(job.path, lines, section.stop if section else len(lines))
        first = max(last - _SHOWN_LINES, section.start if section else 0)
        code = sections.in_code_blocks(job.path, lines)
        first = next(n for n in range(first, -1, -1) if n not in code)
        first = next((n for n in range(first, last) if lines[n].strip()), first)
        part = f"the section {lines[section.start].strip('# ')} of " if section else ""
        title, where = f"The end of {part}{job.path.name}:", "below"
    old, told = lines[first:last], f"Write only the text to add {where} it."
    shown = old[: 2 * _SHOWN_LINES] if entry else old
    reply = _ask(job, title, "\n".join(shown), told, most=500)
    reply = reply if sections.is_prose(job.path) else retyping.indented_like(lines, reply)
    new = _with_entry(job, old, reply)
    if sections.repeats(job.path, new) > sections.repeats(job.path, old):
        raise Rejected("Write only the new text. Don't repeat a section.")
    if any(new) and new != old:
        text = layout.replace_lines(whole, first + 1, last, "\n".join(new))
        job.draft.write(job.path, text.removesuffix("\n") + "\n")


def create(job: Job) -> None:
    lines = _ask(job, f"Write the new file {job.draft.root.show(job.path)}.", None, most=900)
    if not any(lines):
        raise Rejected("Write the text of the file.")
    job.draft.write(job.path, "\n".join(lines) + "\n")


def _ask(job: Job, title: str, shown: str | None, told: str = "", *, most: int) -> list[str]:
    """The lines inside the reply's fence, which is one that the text can't be taken to close."""
    around, before = f"{shown}\n{job.request.text}", (shown or "").split("\n")
    # Markdown holds backticks and reStructuredText tildes.
    has_tildes = job.path.suffix.lower() == ".rst" or "~~~" in around
    fence = max(["```", *re.findall("`+", around)], key=len) + "`"
    fence = fence if has_tildes else "~~~~"
    block, stop = "" if shown is None else f"{fence}\n{shown}\n{fence}", (f"\n{fence}\n",)
    prompt = job.prompt("text", title, block, told, start=f"{fence}\n", stop=stop, most=most)
    reply = job.asker.write(prompt)
    lines = [*reply.strip("\n").rstrip().split("\n"), fence]
    lines = lines[: next(n for n, line in enumerate(lines) if line.rstrip() == fence)]
    if lines and lines[-1] not in before and len(lines[-1]) != len(["", *lines][-2]):
        lines[-1] = re.sub(r"~{4,}$", "", lines[-1])  # some other fence, and no title's underline
    ticks = [n for n, line in enumerate(lines) if line.lstrip().startswith("```")]
    if (len(ticks) + sum(line.lstrip().startswith("```") for line in before)) % 2 and ticks:
        if reply.rstrip().endswith(fence) or lines[ticks[-1]].strip("` "):
            raise Rejected("Close each code block.")
        del lines[ticks[-1] :]  # the model closed with a fence of its own, and may go on to explain
    lines = "\n".join(lines).strip("\n").rstrip().split("\n")
    for line in lines if shown else ():
        if line not in before and re.match(r"\s*[^\w\s*-]", line) and is_placeholder(line):
            raise Rejected("Write every line out. Don't shorten the text.")
    return lines
