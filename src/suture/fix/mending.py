"""Ask the model for a new version of a suspect: mended, or written afresh from its description."""

import contextlib
import re
from collections.abc import Iterator, Sequence
from functools import partial

from suture.errors import Refused
from suture.fix import examples
from suture.fix.scene import CALLABLE, SHOWN_LINES
from suture.fix.suspects import Suspect
from suture.guided import replies
from suture.guided.asking import Asker, Rejected, fenced, prompt_for
from suture.guided.excerpt import Excerpt
from suture.source.draft import Draft
from suture.source.search.request import Request

SAMPLES = 4
_DOC_CHARACTERS, _LINES_REDONE = 1400, 10
_DOCUMENTED = re.compile(r"[^{]*(?:\{\s*)?/[/*]")
_ENDS = ("\ndef ", "\nclass ", "\n\n#", "\nprint(", "\nassert ", "\n\n//", "\nconsole.")


class Piece:
    """A suspect as the model sees it. Each question gives new texts for its whole file.

    Raises `Refused` if it is very long, and nothing tells which part to show."""

    def __init__(self, asker: Asker, draft: Draft, suspect: Suspect) -> None:
        self._asker, self._suspect = asker, suspect
        self._language = draft.language(suspect.path).name
        whole = self._whole = draft.text(suspect.path).split("\n")
        self._weights = {whole[n - 1].strip(): it for n, it in suspect.lines.items()}
        code = "\n".join(whole[suspect.span.start - 1 : suspect.span[-1]])
        hot = sorted(self._weights, key=lambda it: -self._weights[it])[:20]
        about = Request(" ".join(f"`{it}`" for it in hot))
        self._excerpt = Excerpt(code, self._language, about=about, budget=SHOWN_LINES)
        # A comment further down is about some line, and not about the function.
        is_documented = self._language == "Python" or _DOCUMENTED.match(code)
        docs = examples.docs(code, 1) if is_documented else ""
        self._description = re.sub(r"\s*\n\s*", "\n", docs)[:_DOC_CHARACTERS]
        shown = self._shown = self._excerpt.text.split("\n")
        self._folded = "..." in map(str.strip, shown)
        opens = (n for n, it in enumerate(shown[:-1], 1) if it.rstrip().endswith((":", "{")))
        self._body = next(opens, 0) if suspect.symbol.kind in CALLABLE else 0
        self._header = "".join(f"{it}\n" for it in shown[: self._body])

    def mend(self, failure: Sequence[str]) -> Iterator[str]:
        order = "Fix the bug. Change only what is wrong."
        order += " Copy each `...` line as it is." * self._folded
        code = fenced(self._language, self._excerpt.text)
        return self._drafts(self._question("This code has a bug:", code, *failure, order))

    def afresh(self, facts: Sequence[str]) -> Iterator[str]:
        can = self._header and self._description and not self._folded
        return self._drafts(self._to_write(facts)) if can else iter(())

    def lines(self, facts: Sequence[str], like: str = "") -> Iterator[str]:
        """One line at a time. A small model tends to copy a faulty line, so it sees only what
        comes before. With `like`, a text that changes one line, just that line is asked for."""
        shown, new = self._shown, {it.strip() for it in like.split("\n")}
        words = {n: list(re.finditer(r"\w+", shown[n])) for n in range(self._body, len(shown))}
        weights = {n: self._weights.get(shown[n].strip(), 0 if self._weights else 1) for n in words}
        rows = [n for n in words if len(words[n]) > 1 and weights[n] and self._body]
        rows = [n for n in rows if shown[n].strip() not in new]
        rows = sorted(rows, key=lambda n: -weights[n])[:_LINES_REDONE]
        thirds = (0, 1) if not like else (0,) if len(rows) == 1 else ()
        cuts = [(n, words[n][len(words[n]) * third // 3].end()) for third in thirds for n in rows]
        question = self._to_write(facts)
        for row, cut in dict.fromkeys(cuts):
            start = "\n".join([f"```{self._language.lower()}", *shown[:row], shown[row][:cut]])
            with contextlib.suppress(Rejected):
                rest = self._asker.write(prompt_for("trial/fix", question, 60, start, ["\n"])).text
                line = shown[row][:cut] + rest.partition("\n")[0]
                yield self._merged("\n".join([*shown[:row], line, *shown[row + 1 :]]))

    def _to_write(self, facts: Sequence[str]) -> str:
        header = fenced(self._language, self._header.rstrip())
        return self._question(*facts, "Write this function:", header)

    def _question(self, *lines: str) -> str:
        # The description comes first, so that every question about it shares a cached prefix.
        return "\n".join([self._description.strip(), "", *lines]).strip()

    def _drafts(self, question: str) -> Iterator[str]:
        """The likeliest reply comes alone: it mostly copies, and in a batch that is slower.

        Then one batch of samples. A server that may charge gives one, so more are asked for."""
        ends, most = _ENDS if self._header else (), len(self._excerpt.text) // 2 + 250
        prompt = partial(prompt_for, "trial/fix", question, most, self._header, ends)
        samples = self._asker.samples(prompt(), self._language, SAMPLES)
        for attempt in (0, *range(2, 2 + SAMPLES)):
            with contextlib.suppress(Rejected):
                sample = next(samples, None) if attempt else None
                yield self._merged(sample or self._asker.code(prompt(attempt), self._language).text)

    def _merged(self, reply: str) -> str:
        """The file's text, which is as it was if the reply is of no use."""
        suspect, lines = self._suspect, self._whole.copy()
        if self._header:
            reply = replies.cut(reply, suspect.symbol.short_name, self._language) or reply
        if self._language.endswith("Script") and not re.search(r"(?m);$", self._excerpt.text):
            reply = re.sub(r"(?m);$", "", reply)
        with contextlib.suppress(Refused):
            lines[suspect.span.start - 1 : suspect.span[-1]] = [self._excerpt.merged(reply)]
        return "\n".join(lines)
