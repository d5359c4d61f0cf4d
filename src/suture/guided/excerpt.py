"""Some code as the model is shown it: no docstrings, no comments, and only part if it is long."""

import re
from itertools import pairwise

from suture.errors import Refused
from suture.guided import replies
from suture.guided.view import View
from suture.source.layout import indent_of
from suture.source.model import GateRefused
from suture.source.python import docstrings
from suture.source.python.fragment import parse_fragment
from suture.source.search import focus
from suture.source.search.request import Request

MOST_LINES = 150
"""Of code that is shown whole because the request gives no clue to the part that it means."""


class Excerpt:
    def __init__(
        self,
        source: str,
        language: str,
        *,
        about: Request | None = None,
        budget: int = MOST_LINES,
        also: str = "",
    ) -> None:
        """Past `budget` lines, only those most like the request `about` are shown.

        `also` shows "comments", or "docs": those and the outermost docstrings. Shown its members'
        too, a model that is to reword a class's rewords them all.
        """
        self.source, self._language, self.also = source, language, also
        self._docs: dict[str, list[str]] = {}
        code, unit = source, _unit(source)
        if language == "Python":
            try:
                code, self._docs = docstrings.taken_out(source)
                code = docstrings.taken_out(source, inner_only=True)[0] if also == "docs" else code
                parsed = parse_fragment(code)
                unit = next(filter(None, map(parsed.module.unit_inside, parsed.statements)), unit)
            except GateRefused:
                pass  # code that doesn't parse is shown as it is
        lines, verbatim = code.split("\n"), self._verbatim(code)
        own = {line for doc in self._docs.values() for line in doc if line.strip()}
        prose = {n for n, it in enumerate(lines) if also == "docs" and it in own} - verbatim
        hidden = {number for number, line in enumerate(lines) if not line.strip()}
        hidden |= set() if also else replies.comment_lines(lines, language)
        hidden = (hidden - verbatim) | prose  # which is neither counted nor folded
        shown = every = set(range(len(lines))) - hidden
        if about and len(every) > budget:
            opens = (n for n in sorted(every) if lines[n].rstrip().endswith(("{", ":", "[")))
            header = next(opens, min(every)) + 1
            shown = focus.relevant(lines, hidden, header, about, budget * 3 // 4) or every
            shown = shown | _ends_of_strings(shown, verbatim)
        if len(shown) > MOST_LINES:
            raise Refused(
                f"That is {len(every)} lines of code, and the request doesn't say which part to "
                "change. Quote a line of it, or select the lines (--at)."
            )
        self._view = View(
            lines,
            hidden - prose,
            every - shown,
            verbatim=verbatim,
            unit=unit,
            comment="" if also else "#" if language == "Python" else "//",
            language=language,
        )
        self.text, self.size, self.is_folded = self._view.text, len(shown), shown != every

    def shows(self, inner: "Excerpt") -> bool:
        """Whether no line of a part of this code is folded."""
        own, other = (re.sub(r"\s*\n\s*", "\n", f"\n{it.text}\n") for it in (self, inner))
        return not self.is_folded or other in own

    def merged(self, reply: str) -> str:
        """The source, with the changes that the model made to `text`."""
        own = re.sub(r"^\t.*", "\t", _unit(reply))  # models have habits, as in JavaScript
        if own in ("  ", "\t") and not re.search(rf"\n{own}(?! )", self.text):
            reply = re.sub(rf"(?m)^(?:{own})+", lambda it: it[0].replace(own, "    "), reply)
        if not self.also:
            reply = replies.without_remarks(reply, self.text, self._language)
        if self._language == "Python":
            reply = replies.without_docstrings(reply, inner_only=self.also == "docs")
        merged = self._view.merge(reply, self._verbatim(reply))
        if not any(self._docs.values()):
            return merged
        return docstrings.restored(merged, self._docs, if_lacking=self.also == "docs")

    def _verbatim(self, code: str) -> set[int]:
        """The lines whose spacing is part of a value. A docstring's are indented as code is."""
        inside, lines = replies.in_strings(code, self._language), code.split("\n")
        if self.also != "docs" or self._language != "Python":
            return inside
        bare = replies.without_docstrings(code, inner_only=False)
        values = {bare.split("\n")[number] for number in replies.in_strings(bare, "Python")}
        return {number for number in inside if lines[number] in values}


def _ends_of_strings(shown: set[int], inside: set[int]) -> set[int]:
    """Shown without its quotes, the text of a long string would pass for code."""
    firsts = sorted(number - 1 for number in inside if number - 1 not in inside)
    spans = zip(firsts, sorted(n for n in inside if n + 1 not in inside), strict=True)
    return {n for first, last in spans if shown & {*range(first, last + 1)} for n in (first, last)}


def _unit(source: str) -> str:
    """The indentation of the first block. A wrapped line's may be of any width."""
    lines = [line.rstrip() for line in source.split("\n") if re.match(r"\s*[^\s*/#]", line)]
    base = indent_of(next(iter(lines), ""))
    inner = [(above, indent_of(it)) for above, it in pairwise(lines) if indent_of(it) > base]
    blocks = (indent for above, indent in inner if re.search(r"[{:]( *(//|#).*)?$", above))
    least = min((indent for _, indent in inner), key=len, default=f"{base}    ")
    return next(blocks, least).removeprefix(base)
