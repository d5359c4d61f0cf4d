"""Ask the model for a new version of a suspect: mended, or written afresh from its description."""

import re
import textwrap
from collections.abc import Sequence

from suture.guided.asking import Asker, Rejected, fenced
from suture.guided.trial import syntax
from suture.guided.trial.suspects import Suspect
from suture.guided.view import View
from suture.source import languages
from suture.source.layout import indent_of

SHOWN_LINES = 50
_DOC_CHARACTERS = 1400


class Piece:
    """A suspect as the model sees it: its description apart from its code, and no comments."""

    def __init__(self, suspect: Suspect, source: str) -> None:
        self._suspect, self._all = suspect, source.split("\n")
        language = languages.for_path(suspect.path)
        self.language = language.name if language else ""
        self._marker = "#" if self.language == "Python" else "//"
        self._lines = self._all[suspect.first - 1 : suspect.last]
        self._head, self._body, described, self._hidden, verbatim = self._layout(source)
        words = textwrap.dedent("\n".join(described))
        words = re.sub(
            r"(?m)^[ \t]*(?:[rR]?\"\"\"|'''|/\*+|\*/?|//+!?)|(?:\"\"\"|'''|\*/)$", "", words
        )
        self.description = re.sub(r"\s*\n\s*", "\n", words).strip()[:_DOC_CHARACTERS]
        code = [n for n in range(len(self._lines)) if n not in self._hidden]
        self._folded = self._far(code)
        depths = (indent_of(self._lines[n]) for n in code if n >= self._body)
        base = indent_of(self._lines[0])
        unit = next((it.removeprefix(base) for it in depths if len(it) > len(base)), "    ")
        self._view = View(
            self._lines,
            self._hidden,
            self._folded,
            verbatim=verbatim,
            unit=unit,
            comment=self._marker,
        )
        shown = self._view.text.split("\n")
        self._header = "".join(f"{it}\n" for it in shown[: sum(n < self._body for n in code)])

    @property
    def can_be_rewritten(self) -> bool:
        return bool(self._header and self.description and not self._folded)

    def mend(self, asker: Asker, failure: Sequence[str], attempt: int) -> str:
        """The file's new text."""
        question = [
            "This code has a bug:",
            fenced(self.language, self._view.text),
            *failure,
            "Fix the bug." + " Copy each `...` line as it is." * bool(self._folded),
        ]
        # A fault may be in a default value, so later tries leave the signature open.
        start = self._header if attempt % 4 < 3 else self._header.partition("(")[0].rstrip()
        return self._ask(asker, question, start, attempt)

    def afresh(self, asker: Asker, facts: Sequence[str], attempt: int) -> str:
        question = [*facts, "Write this function:", fenced(self.language, self._header.rstrip())]
        return self._ask(asker, question, self._header, attempt)

    def _ask(self, asker: Asker, question: list[str], start: str, attempt: int) -> str:
        # The description comes first, so that every question about it shares a cached prefix.
        opening = f"```{self.language.lower()}\n"
        ends = ["\ndef ", "\nclass ", "\n\n#", "\nprint(", "\nassert "]
        reply = start + asker.write(
            "trial/fix",
            "\n".join([self.description, "", *question]).strip(),
            start=opening + start,
            stop=[
                "\n```",
                *((ends if self._marker == "#" else ["\n\n//", "\nconsole."]) if start else ()),
            ],
            max_tokens=len(self._view.text) // 2 + 250,
            attempt=attempt,
        )
        merged = self._view.merge(self._own_part(reply.removesuffix("```"), bool(start)))
        before, after = self._all[: self._suspect.first - 1], self._all[self._suspect.last :]
        return "\n".join([*before, self._with_description(merged), *after])

    def _own_part(self, reply: str, started: bool) -> str:
        """The reply up to the end of its definition, less the model's comments and docstring."""
        lines = reply.strip("\n").split("\n")
        root = syntax.parse(self._suspect.path, "\n".join(lines))
        for node in reversed(list(syntax.within(root))):
            (row, column), (end, _) = node.start_point, node.end_point
            docstring = node.type == "expression_statement" and node.children[0].type == "string"
            if ("comment" in node.type or docstring) and syntax.text(node) not in self._view.text:
                if lines[end].rstrip().endswith(syntax.text(node).split("\n")[-1].rstrip()):
                    kept = lines[row].encode()[:column].decode(errors="replace").rstrip()
                    lines[row : end + 1] = [kept] + [""] * (end - row)
        if started:
            for at in range(self._header.count("\n"), len(lines)):
                if re.match(r"[^\s)\]]", lines[at]):
                    lines = lines[: at + lines[at].startswith("}")]
                    break
        if not "".join(lines).strip():
            raise Rejected("The reply held no code.")
        closing = self._view.text.rpartition("\n")[2]
        if closing.startswith("}") and lines[-1].startswith("}"):
            lines[-1] = closing
        return "\n".join(lines)

    def _with_description(self, merged: str) -> str:
        """A view drops hidden lines along with the code below them, but a docstring must stay."""
        lines, kept = merged.split("\n"), self._docstring
        if kept and "\n".join(kept) not in merged:
            lines[self._body : self._body] = kept
        return "\n".join(lines)

    def _layout(self, source: str) -> tuple[int, int, list[str], set[int], set[int]]:
        """Where the declaration and body start, the description, and lines to hide or keep."""
        first, last, symbol = self._suspect.first, self._suspect.last, self._suspect.symbol
        nodes = list(syntax.within(syntax.parse(self._suspect.path, source), first, last))
        text = "\n".join(self._lines)
        head = text.count("\n", 0, languages.head_of(self._suspect.path, text)) if symbol else 0
        hidden = {n for n, it in enumerate(self._lines) if not it.strip() or n < head}
        described = [it for it in self._lines[:head] if not it.lstrip().startswith(("@", "#["))]
        verbatim: set[int] = set()
        self._docstring: list[str] = []
        body = 0
        for node in nodes:
            rows = range(syntax.line(node) - first, node.end_point[0] + 2 - first)
            if (
                "comment" in node.type
                and "\n".join(self._lines[rows[0] : rows[-1] + 1]).strip()
                == syntax.text(node).strip()
            ):
                hidden.update(rows)
            elif node.type in ("string", "template_string", "raw_string_literal"):
                verbatim.update(rows[1:])
        block = next(filter(None, (it.child_by_field_name("body") for it in nodes)), None)
        if (
            symbol
            and symbol.kind in ("function", "method")
            and block
            and (inner := syntax.parts(block))
        ):
            opener = block.prev_sibling if self._marker == "#" else block.children[0]
            while opener and "comment" in opener.type:
                opener = opener.prev_sibling
            if opener and opener.type in (":", "{") and syntax.line(inner[0]) > syntax.line(opener):
                body = syntax.line(opener) + 1 - first
                if self._marker == "#" and inner[0].children[0].type == "string" and len(inner) > 1:
                    rows = range(syntax.line(inner[0]) - first, inner[0].end_point[0] + 2 - first)
                    described = self._docstring = self._lines[rows[0] : rows[-1] + 1]
                    hidden.update(rows)
                    verbatim -= set(rows)
        return head, body, described, hidden - verbatim, verbatim

    def _far(self, code: list[int]) -> set[int]:
        """Of a long piece, the lines that are furthest from the most suspect ones."""
        if len(code) <= SHOWN_LINES:
            return set()
        weights = self._suspect.lines or {self._suspect.first: 1.0}
        top = max(weights.values())
        hot = [n - self._suspect.first for n, weight in weights.items() if weight == top][:200]
        rest = [n for n in code[:-1] if n >= self._body]
        return set(sorted(rest, key=lambda n: min(abs(n - it) for it in hot))[SHOWN_LINES:])
