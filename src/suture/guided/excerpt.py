"""Some code as the model is shown it: no docstrings, no comments, and only part if it is long."""

import re
from itertools import pairwise

from suture.errors import Refused
from suture.guided import replies
from suture.guided.view import View
from suture.source.layout import indent_of
from suture.source.model import GateRefused
from suture.source.python import docstrings
from suture.source.python.fragment import parse_fragment, string_lines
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
        verbatim, prose = set[int](), set[int]()
        code, unit = source, _unit(source)
        if language == "Python":
            try:
                code, self._docs = docstrings.taken_out(source)
                verbatim = {number - 1 for number in string_lines(code + "\n")}
                if also == "docs":  # a docstring's lines are indented as code is
                    values = {line for n, line in enumerate(code.split("\n")) if n in verbatim}
                    code = docstrings.taken_out(source, inner_only=True)[0]
                    inside, lines = string_lines(code + "\n"), code.split("\n")
                    verbatim = {number - 1 for number in inside if lines[number - 1] in values}
                    own = {line for doc in self._docs.values() for line in doc if line.strip()}
                    prose = {n for n, it in enumerate(lines) if it in own and n not in verbatim}
                parsed = parse_fragment(code)
                unit = next(filter(None, map(parsed.module.unit_inside, parsed.statements)), unit)
            except GateRefused:
                pass  # code that doesn't parse is shown as it is
        lines = code.split("\n")
        hidden = {number for number, line in enumerate(lines) if not line.strip()}
        hidden |= set() if also else replies.comment_lines(lines, language)
        hidden = (hidden - verbatim) | prose  # which is neither counted nor folded
        shown = every = set(range(len(lines))) - hidden
        if about and len(every) > budget:
            opens = (n for n in sorted(every) if lines[n].rstrip().endswith(("{", ":", "[")))
            header = next(opens, min(every)) + 1
            shown = focus.relevant(lines, hidden, header, about, budget * 3 // 4) or every
        if len(shown) > MOST_LINES:
            raise Refused(
                f"That is {len(every)} lines of code, and the request doesn't say which part to "
                "change. Quote a line of it, or select the lines (--at)."
            )
        marker = "" if also else "#" if language == "Python" else "//"
        self._view = View(
            lines, hidden - prose, every - shown, verbatim=verbatim, unit=unit, comment=marker
        )
        self.text, self.size = self._view.text, len(shown)

    def merged(self, reply: str) -> str:
        """The source, with the changes that the model made to `text`."""
        own = re.sub(r"^\t.*", "\t", _unit(reply))  # models have habits, as in JavaScript
        if own in ("  ", "\t") and not re.search(rf"\n{own}(?! )", self.text):
            reply = re.sub(rf"(?m)^(?:{own})+", lambda it: it[0].replace(own, "    "), reply)
        if not self.also:
            reply = replies.without_remarks(reply, self.text, self._language)
        if self._language == "Python":
            reply = replies.without_docstrings(reply, inner_only=self.also == "docs")
        merged = self._view.merge(reply)
        if not any(self._docs.values()):
            return merged
        return docstrings.restored(merged, self._docs, if_lacking=self.also == "docs")


def _unit(source: str) -> str:
    """The indentation of the first block. A wrapped line's may be of any width."""
    lines = [line.rstrip() for line in source.split("\n") if re.match(r"\s*[^\s*/#]", line)]
    base = indent_of(next(iter(lines), ""))
    inner = [(above, indent_of(it)) for above, it in pairwise(lines) if indent_of(it) > base]
    blocks = (indent for above, indent in inner if re.search(r"[{:]( *(//|#).*)?$", above))
    least = min((indent for _, indent in inner), key=len, default=f"{base}    ")
    return next(blocks, least).removeprefix(base)
