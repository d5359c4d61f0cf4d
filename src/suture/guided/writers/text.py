"""Have the model retype a text with a change in it, and keep what it wasn't asked to touch."""

import re
from dataclasses import replace
from itertools import pairwise

from suture.guided import retyping
from suture.guided.asking import Rejected
from suture.guided.job import Job
from suture.source import layout
from suture.source.placeholders import is_placeholder
from suture.source.search import files, ranking, sections

_COMMENTS = {
    **dict.fromkeys(("", ".toml", ".yml", ".yaml", ".ini", ".cfg", ".sh", ".rb", ".py"), "#"),
    **dict.fromkeys((".json", ".jsonc", ".php", ".cpp", ".cs", ".kt"), "//"),
}
_TOLD = r"(?:In|Done in) the code: "


def retyped(job: Job, old: str, title: str, purpose: str = "text") -> list[str]:
    shown = layout.trimmed(old)
    reply = ask(job, purpose, title, shown, most=len(shown) // 2 + 400)
    return retyping.indented_like(shown.split("\n"), retyping.as_open_as(shown, reply))


def merged(job: Job, old: str, reply: list[str], name: str) -> str:
    """A text as the model changed it, with the same blank lines at its ends.

    `name` is what a request to remove all of it would call it.
    """
    above, below = re.split(r"[ \t]*\S(?s:.*\S)?[ \t]*", old, maxsplit=1)
    before = old.removeprefix(above).removesuffix(below).split("\n")
    comment = "" if sections.is_prose(job.path) else _COMMENTS.get(job.path.suffix.lower(), "")
    reply = retyping.without_epitaphs(before, reply, comment)
    lines = retyping.with_line_ends(before, _with_left_out(job, before, reply, name), comment)
    if (sections.is_prose(job.path) or files.is_source(job.path)) and not job.is_selected:
        lines = retyping.with_line_breaks(before, lines)
        if slip := retyping.slip(before, lines, job.request.text):
            job.doubts.append(f"This line was altered, and the request isn't about it: {slip}")
    elif not job.is_selected:
        for was, now in retyping.strays(before, lines, job.request.text):
            if not was and job.step.place.lines and lines[-1].strip() == now[-1]:
                del lines[-len(now) :]  # shown a part of a list, a model goes on with it
            else:
                job.doubts.append(f"The request isn't about this line: {(now or was)[0][:80]}")
    return above + "\n".join(lines) + below if any(lines) else ""


def _with_left_out(job: Job, old: list[str], new: list[str], name: str) -> list[str]:
    """What a reply leaves out stays, unless the model also reads the request as removing it."""
    titles, lines = sections.headings(job.path, old), list(new)

    def is_to_go(span: range) -> bool:
        first = next(number for number in span if old[number].strip())
        parts = [old[n].strip()[:80] for n in span if n == first or n in titles]
        if name and not any(new):
            return job.is_to_go(name)
        # To mention one item of a section is not to mention the section.
        said = old[first] if first in titles else " ".join(old[span.start : span.stop])
        is_mentioned = job.is_selected or ranking.share(said, job.request) > 0
        return is_mentioned and all(map(job.is_to_go, parts))

    gone: set[int] = set()
    for gap in reversed(list(retyping.gaps(old, new, job.path))):
        if is_to_go(span := range(len(old))[gap.old]):
            gone.update(span)
        elif gap.is_clean:
            lines[gap.new] = old[gap.old]
        else:
            job.doubts.append("Lines of the text were left out. Each that isn't to go must stay.")
    if lines != new and " ".join(lines).split() == " ".join(old).split():
        job.doubts.append("The edit only removes lines, and the request may not ask for that.")
        return new
    left = {line.strip() for line in lines}
    for title, end in pairwise([*titles, len(old)]):
        worded = {line.strip() for line in old[title:end] if re.search(r"\w", line)}
        if len(worded) > 1 and worded.isdisjoint(left) and title not in gone:
            job.doubts.append(f"Nothing is left of the section {old[title].strip('# ')}.")
    return lines


def ask(job: Job, purpose: str, title: str, shown: str | None, *told: str, most: int) -> list[str]:
    """The lines inside the reply's fence, which is one that the text can't be taken to close."""
    around, before = f"{shown}\n{job.request.text}", (shown or "").split("\n")
    # Markdown holds backticks and reStructuredText tildes.
    has_tildes = job.path.suffix.lower() == ".rst" or "~~~" in around
    fence = max(["```", *re.findall("`+", around)], key=len) + "`"
    fence = fence if has_tildes else "~~~~"
    block, stop = "" if shown is None else f"{fence}\n{shown}\n{fence}", (f"\n{fence}\n",)
    prompt = job.prompt(purpose, title, block, *told, start=f"{fence}\n", stop=stop, most=most)
    job.replies.append(job.asker.write(replace(prompt, logprobs=True)))
    reply = job.replies[-1].text
    if re.search(_TOLD, reply) and not re.search(_TOLD, around):
        raise Rejected("Write for the reader of this text. Don't repeat what you were told.")
    lines = [*reply.strip("\n").rstrip().split("\n"), fence]
    lines = lines[: next(n for n, line in enumerate(lines) if line.rstrip() == fence)]
    ticks = [n for n, line in enumerate(lines) if line.lstrip().startswith("```")]
    if (len(ticks) + sum(line.lstrip().startswith("```") for line in before)) % 2 and ticks:
        if reply.rstrip().endswith(fence) or lines[ticks[-1]].strip("` "):
            raise Rejected("Close each code block.")
        del lines[ticks[-1] :]  # the model closed with a fence of its own, and may go on to explain
    above, last = ["", "", *lines][-2:]
    if len(last) != len(above) and (above, last) not in pairwise(["", *before]):
        lines[-1:] = [re.sub(r"~{4,}$", "", last)]  # some other fence, and no title's underline
    lines = "\n".join(lines).strip("\n").rstrip().split("\n")
    for line in lines if shown else ():
        if line not in before and re.match(r"\s*[^\w\s*-]", line) and is_placeholder(line):
            raise Rejected("Write every line out. Don't shorten the text.")
    return lines
