"""Ask the model for a new version of a suspect: mended, or written afresh from its description."""

import re
from collections.abc import Iterator, Sequence

from tree_sitter import Node

from suture.fix import syntax
from suture.fix.suspects import Suspect
from suture.guided.asking import Asker, Rejected, fenced
from suture.guided.view import View
from suture.source import languages
from suture.source.layout import indent_of

SHOWN_LINES = 50
_DOC_CHARACTERS = 1400
_DOC_MARKS = re.compile(
    r"""^[ \t]*(?:[rR]?(?:\"\"\"|''')|/\*+|\*/?|//+!?)|(?:\"\"\"|'''|\*/)$""", re.M
)
_STRINGS = ("string", "template_string", "raw_string_literal")
_PYTHON_ENDS = ("\ndef ", "\nclass ", "\n\n#", "\nprint(", "\nassert ")
_LINES_REDONE = 10
SAMPLES = 4
_OTHER_ENDS = ("\n\n//", "\nconsole.")


class Piece:
    """A suspect as the model sees it: its description apart from its code, and no comments."""

    def __init__(self, suspect: Suspect, source: str) -> None:
        self._suspect = suspect
        language = languages.for_path(suspect.path)
        self._language = language.name if language else ""
        self._python = self._language == "Python"
        whole = self._whole = source.split("\n")
        self._before, self._after = whole[: suspect.first - 1], whole[suspect.last :]
        lines = whole[suspect.first - 1 : suspect.last]
        self._weights = {whole[n - 1].strip(): it for n, it in suspect.lines.items()}
        body, doc_end = self._opening(lines)
        self._docstring, lines = lines[body:doc_end], [*lines[:body], *lines[doc_end:]]
        text = "\n".join(lines)
        head = text.count("\n", 0, languages.head_of(suspect.path, text)) if suspect.symbol else 0
        above = [it for it in lines[:head] if not it.lstrip().startswith(("@", "#["))]
        words = _DOC_MARKS.sub("", "\n".join(self._docstring or above))
        self._description = re.sub(r"\s*\n\s*", "\n", words).strip()[:_DOC_CHARACTERS]
        hidden, verbatim = self._not_code(lines)
        hidden.update(range(head))
        code = [n for n in range(len(lines)) if n not in hidden]
        self._folded = self._far([n for n in code[:-1] if n >= body])
        base, depths = indent_of(lines[0]), (indent_of(lines[n]) for n in code if n >= body)
        unit = next((it.removeprefix(base) for it in depths if len(it) > len(base)), "    ")
        marker = "#" if self._python else "//"
        self._view = View(lines, hidden, self._folded, verbatim=verbatim, unit=unit, comment=marker)
        shown = self._view.text.split("\n")
        self._header = "".join(f"{it}\n" for it in shown[: sum(n < body for n in code)])

    def mend(self, asker: Asker, failure: Sequence[str]) -> Iterator[str]:
        """New texts for the file, the model's likeliest first."""
        order = "Fix the bug. Change only what is wrong."
        order += " Copy each `...` line as it is." * bool(self._folded)
        code = fenced(self._language, self._view.text)
        return self._drafts(asker, ["This code has a bug:", code, *failure, order])

    def afresh(self, asker: Asker, facts: Sequence[str]) -> Iterator[str]:
        if self._header and self._description and not self._folded:
            yield from self._drafts(asker, self._to_write(facts))

    def opening_before(self, text: str) -> tuple[int, str] | None:
        """If `text` changes one line of the body: its row in the view, and what it leaves alone."""
        new, shown = text.split("\n"), self._view.text.split("\n")
        changed = [(a.strip(), b.strip()) for a, b in zip(self._whole, new, strict=False) if a != b]
        rows = [n for n, it in enumerate(shown) if changed and it.strip() == changed[0][0]]
        if len(changed) != 1 or len(rows) != 1 or not 0 < self._header.count("\n") <= rows[0]:
            return None
        # Up to the first word only: with more, the model would be led to the same change.
        word = re.match(r"\W*\w+", shown[rows[0]])
        return (rows[0], word[0]) if word and changed[0][1].startswith(word[0].strip()) else None

    def openings(self) -> list[tuple[int, str]]:
        """Lines of the view to write again, each with the start that the model is given."""
        shown, first = self._view.text.split("\n"), self._header.count("\n")
        words = {n: list(re.finditer(r"\w+", shown[n])) for n in range(first, len(shown))}
        weights = {n: self._weights.get(shown[n].strip(), 0 if self._weights else 1) for n in words}
        rows = [n for n in words if len(words[n]) > 1 and weights[n]] if first else []
        rows = sorted(sorted(rows, key=lambda n: -weights[n])[:_LINES_REDONE])
        cuts = [(n, len(words[n]) * third // 3) for third in (0, 1) for n in rows]
        return list(dict.fromkeys((n, shown[n][: words[n][at].end()]) for n, at in cuts))

    def one_line(self, asker: Asker, facts: Sequence[str], row: int, opening: str) -> str:
        """A small model tends to copy a faulty line, so here it sees only what comes before."""
        shown = self._view.text.split("\n")
        question = self._question(self._to_write(facts))
        start = "\n".join([f"```{self._language.lower()}", *shown[:row], opening])
        try:
            rest = asker.write("trial/fix", question, start=start, stop=["\n"], max_tokens=60)
        except Rejected:
            return "\n".join(self._whole)
        shown[row] = opening + rest.partition("\n")[0]
        return self._merged("\n".join(shown))

    def _to_write(self, facts: Sequence[str]) -> list[str]:
        return [*facts, "Write this function:", fenced(self._language, self._header.rstrip())]

    def _question(self, lines: list[str]) -> str:
        # The description comes first, so that every question about it shares a cached prefix.
        return "\n".join([self._description, "", *lines]).strip()

    def _drafts(self, asker: Asker, question: list[str]) -> Iterator[str]:
        replies = asker.drafts(
            "trial/fix",
            self._question(question),
            language=self._language,
            start=self._header,
            stop=(_PYTHON_ENDS if self._python else _OTHER_ENDS) if self._header else (),
            max_tokens=len(self._view.text) // 2 + 250,
            extra=SAMPLES,
        )
        return map(self._merged, replies)

    def _merged(self, reply: str) -> str:
        """The file's text, which is as it was if the reply is of no use."""
        try:
            lines = self._view.merge(self._own_part(reply, bool(self._header))).split("\n")
        except Rejected:
            return "\n".join(self._whole)
        if self._docstring:
            body, _ = self._opening(lines)
            lines[body:body] = self._docstring
        return "\n".join([*self._before, *lines, *self._after])

    def _own_part(self, reply: str, started: bool) -> str:
        """The reply up to the end of its definition, in the file's own style."""
        shown = self._view.text
        lines = self._without_extras(reply.strip("\n"))
        for at in range(max(self._header.count("\n"), 1), len(lines)) if started else ():
            if re.match(r"[^\s)\]{]", lines[at]):
                lines = lines[: at + lines[at].startswith("}")]
                break
        if not "".join(lines).strip():
            raise Rejected("The reply held no code.")
        if self._language.endswith("Script") and not re.search(r"(?m);$", shown):
            lines = [it.removesuffix(";") for it in lines]
        if (closing := shown.rpartition("\n")[2]).startswith("}") and lines[-1].startswith("}"):
            lines[-1] = closing
        return "\n".join(lines)

    def _without_extras(self, reply: str) -> list[str]:
        """Less the model's comments and docstring, and imports that the file has."""
        lines, path = reply.split("\n"), self._suspect.path
        top = syntax.parse(path, "\n".join(self._before)).children
        imported = set(
            re.findall(r"\w+", " ".join(syntax.text(it) for it in top if "import" in it.type))
        )
        for node in reversed(list(syntax.within(syntax.parse(path, reply)))):
            (row, column), (end, _), text = node.start_point, node.end_point, syntax.text(node)
            again = (
                re.fullmatch("import.*statement", node.type)
                and {*re.findall(r"\w+", text)} <= imported
            )
            extra = "comment" in node.type or _is_docstring(node) or again
            last = text.rstrip().rpartition("\n")[2]
            if (
                extra
                and text not in self._view.text
                and lines[end:]
                and lines[end].rstrip().endswith(last)
            ):
                kept = lines[row].encode()[:column].decode(errors="replace").rstrip()
                lines[row : end + 1] = [kept] + [""] * (end - row)
        return lines

    def _nodes(self, lines: list[str]) -> list[Node]:
        """Parsed in place, since a method is no program by itself."""
        root = syntax.parse(self._suspect.path, "\n".join([*self._before, *lines, *self._after]))
        return list(syntax.within(root, self._suspect.first, len(self._before) + len(lines)))

    def _opening(self, lines: list[str]) -> tuple[int, int]:
        """How many lines there are to the end of a function's header, and of its docstring."""
        symbol, offset = self._suspect.symbol, len(self._before)
        bodies = (it.child_by_field_name("body") for it in self._nodes(lines))
        block = next(filter(None, bodies), None)
        if not symbol or symbol.kind not in ("function", "method") or not block:
            return 0, 0
        inner = syntax.parts(block)
        opener = block.prev_sibling if self._python else block.child(0)
        while opener and "comment" in opener.type:
            opener = opener.prev_sibling
        if not inner or not opener or opener.type not in (":", "{"):
            return 0, 0
        if syntax.line(inner[0]) == syntax.line(opener):
            return 0, 0
        body = end = syntax.line(opener) - offset
        if self._python and _is_docstring(inner[0]) and len(inner) > 1:
            end = inner[0].end_point[0] + 1 - offset
            while not lines[end].strip():
                end += 1
        return body, end

    def _not_code(self, lines: list[str]) -> tuple[set[int], set[int]]:
        """The blank and comment lines, and those that start inside a string."""
        hidden = {n for n, line in enumerate(lines) if not line.strip()}
        verbatim: set[int] = set()
        for node in self._nodes(lines):
            first, last = (it[0] - len(self._before) for it in (node.start_point, node.end_point))
            if node.type in _STRINGS:
                verbatim.update(range(first + 1, last + 1))
            elif "comment" in node.type:
                own = syntax.text(node).strip()
                last = first + own.count("\n")
                if "\n".join(lines[first : last + 1]).strip() == own:
                    hidden.update(range(first, last + 1))
        return hidden - verbatim, verbatim

    def _far(self, code: list[int]) -> set[int]:
        """Of a long piece, the lines that are furthest from the most suspect ones."""
        offset = self._suspect.first + len(self._docstring)
        weights = self._suspect.lines or {offset: 1.0}
        top = max(weights.values())
        hot = [n - offset for n, weight in weights.items() if weight == top][:200]
        return set(sorted(code, key=lambda n: min(abs(n - it) for it in hot))[SHOWN_LINES:])


def _is_docstring(node: Node) -> bool:
    return node.type == "expression_statement" and node.children[0].type == "string"
