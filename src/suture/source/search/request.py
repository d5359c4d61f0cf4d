"""What code can pick out of a request in any human language, by its form alone."""

import re
from dataclasses import dataclass
from functools import cached_property

from suture.source.names import unnumbered

MAX_CHARACTERS = 4000

_QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"\n]*)"|'((?:[^'\n]|(?<=\w)'(?=\w))*)'|\u201c([^\u201d\n]*)\u201d"""
    r"""|\u2018([^\u2019\n]*)\u2019|\u00ab ?([^\u00bb\n]*?) ?\u00bb)(?!\w)|`+([^`]+)`+"""
)
# Chinese and Japanese put no space around a name, so their letters end one.
_LETTER = r"[^\W\u2e80-\ud7ff\uf900-\uffef]"
_PART = rf"(?!\d)(?:{_LETTER}|\$)+"
_NAME = re.compile(rf"(?<!{_LETTER})(?<!\w['\u2019]){_PART}(?:(?:\.|::|#){_PART})*(?:#\d+)?")
_LOOKS_LIKE_CODE = re.compile(r"[_$#]|\w\w(?:\.|::)\w|[a-z][A-Z]|[A-Z][A-Z][a-z]{2}")
# Web frameworks name folders and files `[id]`, `(shop)`, `@modal` and `+page`.
_IN_PATH = r"(?:[\w.-]|\[{1,2}[\w.-]+\]{1,2}(?=[./]))"
_PATH = re.compile(
    rf"(?<![\w/.)\]-])/?(?:(?:[+@$]?{_IN_PATH}+|\([\w.-]+\))/)*"
    rf"(?:(?<=/)[+@$]|\[{{1,2}}[\w.-]+\]{{1,2}}(?=\.))?\.?\w(?:[\w.-]*\w)?(?![\w/]|\((?!\d+,\d+\)))",
    re.ASCII,
)
_CITED = re.compile(rf"({_PATH.pattern})[:(](\d{{1,7}})(?:-(\d{{1,7}}))?\b", re.A)
_NO_PART_OF_A_PATH = re.compile(r"file://|(?<=[-+]{3} )[ab]/|(?<=diff --git )a/.*")
_ERROR = re.compile(r"\w+(?:Error|Exception|Warning): ([^\n\"]{8,})")
_PYTHON_FRAME = re.compile(r'File "([^"\n]+)",(?: line \d+,)? in (\w+)')
_OTHER_FRAME = re.compile(
    r"(?m)^\s+at (?:async |new )?(?:[\w$]+\.)*([\w$]+) ?\(((?:\w:)?[^():\n]+)"
)


@dataclass(frozen=True)
class Name:
    """A word of the request, which may be the name of something."""

    text: str
    is_code: bool
    """Whether it is written as only a name would be, as in `max_size`, `size()` or `Box.size`."""

    @property
    def parts(self) -> list[str]:
        return unnumbered(dotted(self.text)).split(".")


def dotted(name: str) -> str:
    """`Box::size`, `Box#size` and `Box.prototype.size` as `Box.size`."""
    return re.sub(r"::|(?<=\w)#(?!\d)|\.prototype\.", ".", name)


@dataclass(frozen=True)
class Request:
    text: str

    @cached_property
    def quoted(self) -> list[str]:
        found = (next(filter(None, match.groups()), "") for match in _QUOTED.finditer(self.text))
        return list(dict.fromkeys(filter(None, found)))

    @cached_property
    def names(self) -> list[Name]:
        code: dict[str, bool] = {}
        phrases = [
            range(*it.span())
            for it in _QUOTED.finditer(self.text)
            if " " in it[0] and it[0][0] != "`"
        ]
        for found in _NAME.finditer(self.text):
            word, after = found[0], self.text[found.end() :]
            is_call = after.startswith("(") and not after.startswith("(s)")
            written_so = is_call or f"`{word}`" in self.text or _LOOKS_LIKE_CODE.search(word)
            if written_so or not any(found.start() in phrase for phrase in phrases):
                code[word] = code.get(word, False) or bool(written_so)
        return [Name(*each) for each in code.items()]

    @cached_property
    def identifiers(self) -> set[str]:
        """They tell which code is spoken of, and never what is to happen to it."""
        private = re.findall(rf"(?<![\w#])#{_PART}", self.text)
        return {*private, *(part for name in self.names for part in name.parts)}

    @cached_property
    def paths(self) -> list[str]:
        """The words that may be files. Most aren't."""
        return list(dict.fromkeys(_PATH.findall(self._slashed)))

    @cached_property
    def cited(self) -> list[tuple[str, int, int]]:
        """Each `a.py:3`, `a.py:3-5` or `a.ts(3,9)`: one of `paths`, its first and last line."""
        return [(path, int(a), int(b or a)) for path, a, b in _CITED.findall(self._slashed)]

    @cached_property
    def _slashed(self) -> str:
        """Paths as Windows, a URL or a diff spells them, in the usual form."""
        return re.sub(r"(?<=[\w.:])\\(?=\w)", "/", _NO_PART_OF_A_PATH.sub("", self.text))

    @cached_property
    def frames(self) -> list[tuple[str, str]]:
        """The file and function of each frame of a pasted traceback, the innermost first."""
        others = [(file, name) for name, file in _OTHER_FRAME.findall(self._slashed)]
        return [*reversed(_PYTHON_FRAME.findall(self._slashed)), *others]

    @cached_property
    def literals(self) -> list[str]:
        """Text that may be copied from the code, or from what the code prints."""
        pasted = re.findall(r"(?m)^[ \t]{2,}(?!File |at )([^\s^~].*)", self.text)
        code = [name.text for name in self.names if name.is_code]
        code += re.findall(r"\b\w+://[\w./-]*|(?<!\S)--\w[\w-]+", self.text)
        return list(dict.fromkeys([*self.quoted, *_ERROR.findall(self.text), *pasted, *code]))

    @cached_property
    def blocks(self) -> list[str]:
        """What may be pasted code: the fenced blocks, or else all below the first line."""
        fenced = re.findall(r"(?ms)^```\w*\n(.*?)^```", self.text)
        return fenced or self.text.split("\n", 1)[1:]

    @cached_property
    def numbers(self) -> list[str]:
        return re.findall(r"(?<![\w.])\d+(?:\.\d+)*(?!\w)", self.text)

    def ends_clause(self, word: str) -> bool:
        """Whether punctuation or the end of the request follows a word."""
        return bool(re.search(rf"(?<!\w){re.escape(word)}(?:\s*$|\s*[,.;:!?)\n])", self.text))

    def arguments(self, name: str) -> str | None:
        """What is in the brackets that follow a name, if any do."""
        found = re.search(rf"(?<!\w){re.escape(name)}\(((?:[^()]|\([^()]*\))*)\)", self.text)
        return found[1] if found else None
