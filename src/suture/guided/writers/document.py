"""Edit a file that has no symbols: a document, settings, or a language that suture doesn't parse.

Where a request only adds, the model writes only the new text. Retyping a whole section, a small
model rambles, and replaces what it should have added to.
"""

import re
from collections import Counter

from suture.guided import context, insertion, retyping
from suture.guided.asking import Rejected
from suture.guided.job import Job
from suture.guided.writers import text
from suture.source import layout
from suture.source.search import ranking, sections

_SHOWN_LINES = 12
_FACT = re.compile(r"(?<![\w)])`+([\w.]+)|(\d+(?:\.\d+)+)|#(\d+)")
"""A name, a version or the number of an issue."""
_NAME_DOT = re.compile(r"\.(?!\d)")
_SITE = re.compile(r"https?://(?:www\.)?([\w.-]*\w)")
_LINKED = re.compile(r" \[`?\W?\w+`?\]\(.*?\)$|(?<=\])\(.*?\)|\s*:\w+:`\d+`[,:]?")
"""A link's address, all of a short link that ends a line, or Sphinx's link to an issue."""


def write(job: Job) -> None:
    whole = job.draft.text(job.path)
    lines = whole.rstrip("\n").split("\n")
    first, last = job.step.place.lines or (1, len(lines))
    if not (old := "\n".join(lines[first - 1 : last])).strip():
        return add(job)
    part, entry = range(first - 1, last), sections.newest_entry(job.path, lines)
    named = sections.named(job.path, lines, job.request.text)
    is_given = job.is_selected or (job.earlier and old.strip().endswith(job.earlier[-1].strip()))
    is_prose = sections.is_prose(job.path) and not is_given
    if is_prose and job.asker.only_adds(job.request.text):
        if entry and entry.start in part:
            return add(job)
        return _add_to(job, lines, _within(job, lines, part, named), f"Part of {job.path.name}:")
    if is_prose and named and named.stop > last:  # shown only a part, no model could remove it
        if job.is_to_go(name := f"the section {lines[named.start].strip('# ')}"):
            job.doubts.append(f"It removes all of {name}.")
            start = max(n for n in sections.starts(job.path, lines) if n <= named.start)
            end = sections.end_of_text(job.path, lines, named.stop)
            return job.draft.write(job.path, layout.remove(whole, start + 1, end))
    title = f"{'Part of ' * (len(old) < len(whole.rstrip()))}{job.path.name}:"
    reply = text.retyped(job, old, title)
    if not job.is_selected and _is_new_entry(job, old.split("\n"), reply):
        part = _within(job, lines, part, entry)
        return _insert(job, lines, part, lines[part.start : part.stop], reply)
    new = text.merged(job, old, reply, "the selected lines" * job.is_selected)
    return _put(job, layout.replace_lines(whole, first, last, new))


def _within(job: Job, lines: list[str], part: range, section: range | None) -> range:
    """As much of the part as the section takes up, if it starts there."""
    if section and section.start in part:
        part = range(section.start, min(part.stop, section.stop))
    return range(part.start, sections.end_of_text(job.path, lines, part.stop))


def _is_new_entry(job: Job, old: list[str], new: list[str]) -> bool:
    """Whether a reply has a new entry or section in the place of the one that was shown."""
    was, now = ({each[n] for n in sections.headings(job.path, each)} for each in (old, new))
    if not sections.is_prose(job.path):
        is_known = {it.partition(":")[0] for it in was} & {it.partition(":")[0] for it in now}
        return (
            sections.starts(job.path, new)[:1] == [0]
            and not is_known
            and job.asker.only_adds(job.request.text)
        )
    is_meant = not job.step.place.lines or any(ranking.share(it, job.request) >= 0.5 for it in was)
    if not sections.is_changelog(job.path) and (is_meant or was & now):
        return False
    lost, written = set(old) - set(new) - was, set(new) - set(old) - now
    return all(re.search(r"\w", "".join(it)) for it in (was - now, now - was, lost, written))


def add(job: Job) -> None:
    """New text goes at the top of a changelog that starts with the new, at the end of the section
    that the request names, or else at the end of the file."""
    whole = job.draft.text(job.path)
    lines = whole.rstrip("\n").split("\n") if whole.strip() else []
    if entry := sections.newest_entry(job.path, lines):
        part = range(entry.start, sections.end_of_text(job.path, lines, entry.stop))
        return _add_to(job, lines, part, f"The newest entry of {job.path.name}:")
    section = sections.named(job.path, lines, job.request.text)
    last = sections.end_of_text(job.path, lines, section.stop if section else len(lines))
    first = max(last - _SHOWN_LINES, section.start if section else 0)
    code = sections.in_code_blocks(job.path, lines)
    first = next(n for n in range(first, -1, -1) if n not in code)
    first = next((n for n in range(first, last) if lines[n].strip()), first)
    name = f"the section {lines[section.start].strip('# ')} of " if section else ""
    return _add_to(job, lines, range(first, last), f"The end of {name}{job.path.name}:")


def _add_to(job: Job, lines: list[str], part: range, title: str) -> None:
    shown, told = lines[part.start : part.stop], []
    if sections.is_changelog(job.path):  # shown links, a model makes up its own
        shown = [_LINKED.sub("", line) for line in shown[:_SHOWN_LINES]]
    if sections.is_prose(job.path):
        told = [*_subsections(job, lines, part), *context.described(job)]
    old = "\n".join(shown)
    reply = text.ask(job, "append", title, old, *told, most=len(old) // 2 + 200)
    reply = reply if sections.is_prose(job.path) else retyping.indented_like(lines, reply)
    _insert(job, lines, part, shown, reply)


def _subsections(job: Job, lines: list[str], part: range) -> list[str]:
    """Those of the named section that aren't shown. A new one should be headed as they are."""
    named = sections.named(job.path, lines, job.request.text)
    inner = sections.inside(job.path, lines, named) if named else []
    titles = [lines[number] for number in inner if number not in part][-3:]
    return ["Its subsections have headings such as:", *titles] if titles else []


def _insert(job: Job, lines: list[str], part: range, shown: list[str], reply: list[str]) -> None:
    new = insertion.inserted(job.path, lines, part, shown, reply, job.request.text)
    if sections.repeats(job.path, new) > sections.repeats(job.path, lines):
        raise Rejected("Write only the new text. Don't repeat what is there.")
    if sections.is_changelog(job.path):
        asked = job.request.text.replace(job.path.name, "")
        known = " ".join([asked, job.background, *(step.subject for step in job.plan.steps)])
        facts = map("".join, _FACT.findall("\n".join(Counter(new) - Counter(lines))))
        made_up = (it for it in facts if not all(part in known for part in _NAME_DOT.split(it)))
        job.doubts.extend(f"The request doesn't speak of {it}." for it in made_up)
        lacking = (it for _, it, _ in _FACT.findall(asked) if it not in "\n".join(new))
        job.doubts.extend(f"The request gives {it}, which the entry lacks." for it in lacking)
    lacking = (it for it in job.request.quoted if it not in "\n".join(new))
    job.doubts.extend(f'The new text must have "{it}".' for it in lacking)
    if new != lines:
        _put(job, "\n".join(new) + (re.findall(r"\n+\Z", job.draft.text(job.path)) or ["\n"])[0])


def _put(job: Job, new: str) -> None:
    old, request = job.draft.text(job.path), job.request.text
    for site in _SITE.findall(new) if sections.is_prose(job.path) else ():
        if site not in old and site not in request:
            job.doubts.append(f"The link to {site} may be made up.")
    if sections.is_changelog(job.path) and not job.is_selected:
        was, now = (sections.entries(job.path, it.split("\n")).values() for it in (old, new))
        for version in (".".join(map(str, it)) for it in was if it not in now):
            if version not in request + job.background:
                job.doubts.append(f"The entry for {version} should stay.")
    job.draft.write(job.path, new)


def create(job: Job) -> None:
    title = f"Write the new file {job.draft.root.show(job.path)}."
    # With no text to keep to, a model invents a document's facts, unless it is told to say little.
    purpose = "append" if job.path.suffix and sections.is_prose(job.path) else "text"
    if not any(lines := text.ask(job, purpose, title, None, most=900)):
        raise Rejected("Write the text of the file.")
    job.draft.write(job.path, "\n".join(lines) + "\n")
