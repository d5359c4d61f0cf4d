"""What a request says that code can read: the names in it, its quoted text and its words."""

import builtins
import re
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from suture.source.index import split_words
from suture.source.languages import SUFFIXES

MAX_CHARACTERS = 4000
_NEAR = 16
"""Words further back don't bear on a name, and searching them would make long requests slow."""
_LONGEST_CALL = 400

_QUOTED = re.compile(
    r"""(?<!\w)(?:"([^"\n]*)"|'((?:[^'\n]|(?<=\w)'(?=\w))*)'|\u201c([^\u201d\n]*)\u201d"""
    r"""|\u2018([^\u2019\n]*)\u2019)(?!\w)|`+([^`]+)`+"""
)
_TRACEBACK = re.compile(r"(?m)^\w[\w.]*(?:Error|Exception)\b")
_MESSAGE = re.compile(r"(?:Error|Exception): (?:(?![.,;] | -+ | (?:when|from|in|on) ).)*")
_PASTED_LINE = re.compile(r"(?m)^[ \t]{2,}(?!File )([^\s^~].*)")
_NAME = r"[^\W\d][\w$]*(?:(?:\.|::)[^\W\d][\w$]*)*(?:#\d+)?"
_TOKEN = re.compile(rf"(?<![\w'\u2019])({_NAME})(?:(?<=n)['\u2019]t\b)?|['\u2019]s\b|\d+|[^\w\s]")
_PATH = re.compile(r"(?<![\w/.-])(?:[\w.-]+/)*[\w-]+\.\w+(?![\w(/])")
_LOOKS_LIKE_CODE = re.compile(r"_|\w\w(?:\.|::)\w|[a-z][A-Z]|[A-Z][A-Z][a-z]{2}|#")

STOP_WORDS = frozenset(
    """a about add after all also always an and any anything are as at be been before being both
    but by can can't cannot change code could currently did do does doesn't doing don't done each
    either else even ever every fix for from function get gets give given gives has have here how
    i if in instead into is isn't it its it's just let like make makes me method more much must my
    need needs no not now of on one only or other our out please pls rather really same should
    shouldn't so some something still such than that the their them then there these they thing
    this those to too up us use used very want was way we were what when whenever where whether
    which while who why will with without won't would you your""".split()
)
# The words that planning depends on, so that a slip of the finger in one is read as meant.
_KEY_WORDS = """should function method property class constant docstring document remove delete
    rename raise return default parameter argument optional import instead annotate annotations
    hints where called named after before create helper unused change defaults returns raises
    annotation arguments parameters signature exception something because whether""".split()


def _as_meant(word: str) -> str:
    if word in _KEY_WORDS or len(word) < 4:
        return word
    for key in _KEY_WORDS:
        swapped = {key[:i] + key[i + 1] + key[i] + key[i + 2 :] for i in range(1, len(key) - 1)}
        doubled = {key[:i] + key[i] + key[i:] for i in range(len(key))}
        dropped = {key[:i] + key[i + 1 :] for i in range(1, len(key) - 1)} if len(key) > 5 else ()
        if word in swapped or word in doubled or word in dropped:
            return key
    return word


def paths_in(text: str) -> list[str]:
    """The source files that a request names."""
    return [word for word in _PATH.findall(text) if Path(word).suffix in SUFFIXES]


def stem(word: str) -> str:
    """Enough of a stemmer to match a request's words with a few lines of code."""
    short = re.sub(r"(?:ing|ed|ies|es|s|ly|ion|er|e|y)$", "", word)
    return (short if len(short) > 2 else word)[:7]


@dataclass(frozen=True)
class Mention:
    """A word of the request that may be the name of something."""

    text: str
    start: int
    end: int
    before: str
    """The last words of the request up to here, as `Request.gist` spells it."""
    after: str
    arguments: str | None
    """What is in the brackets that follow it, if any do."""
    quote: str
    """The mark that encloses it alone, if any does."""
    chained: bool
    """Whether `.name` follows at once, as in `a().b`."""
    reported: bool = False
    """Whether it is a word of an error message, and so no name of the user's choosing."""

    @property
    def parts(self) -> list[str]:
        return re.split(r"\.|::", self.text.partition("#")[0])

    @property
    def short_name(self) -> str:
        return self.parts[-1]

    @property
    def is_code(self) -> bool:
        """Whether it is written as only a name would be, rather than as a word."""
        written_so = bool(_LOOKS_LIKE_CODE.search(self.text))
        return written_so or self.quote == "`" or self.arguments not in (None, "s")

    @property
    def keywords(self) -> list[str]:
        """The names of the keyword arguments that it is called with."""
        return re.findall(r"(?:^|,)\s*(\w+)=(?!=)", self.arguments or "")

    def follows(self, pattern: str) -> bool:
        return bool(re.search(rf"(?:^| )(?:{pattern})$", self.before))

    def precedes(self, pattern: str) -> bool:
        return bool(re.match(rf"(?:{pattern})(?: |$)", self.after))


@dataclass(frozen=True)
class _Token:
    word: str
    start: int
    end: int
    name: str = ""
    arguments: str | None = None
    quote: str = ""


@dataclass(frozen=True)
class Request:
    text: str

    @cached_property
    def quoted(self) -> list[str]:
        found = (next(filter(None, match.groups()), "") for match in _QUOTED.finditer(self.text))
        return [text for text in found if text] + [line[1].strip() for line in self._pasted]

    @cached_property
    def _pasted(self) -> list[re.Match[str]]:
        """The lines of code in a traceback. They say where it happened, not what to edit."""
        return list(_PASTED_LINE.finditer(self.text)) if _TRACEBACK.search(self.text) else []

    @cached_property
    def gist(self) -> str:
        """Its words and marks, in lower case and a space apart. Quoted text is a lone `"`, and
        the arguments of a call are left out."""
        return " ".join(token.word for token in self._tokens)

    @cached_property
    def mentions(self) -> list[Mention]:
        words = [token.word for token in self._tokens]
        messages = [range(*found.span()) for found in _MESSAGE.finditer(self.text)]
        return [
            Mention(
                token.name,
                token.start,
                token.end,
                " ".join(words[:i] if i <= _NEAR else ["...", *words[i - _NEAR : i]]),
                " ".join(words[i + 1 :]),
                token.arguments,
                token.quote,
                bool(re.match(r"\.\w", self.text[token.end : token.end + 2])),
                any(token.start in each for each in messages)
                and (token.quote == "'" or token.name.isalpha()),
            )
            for i, token in enumerate(self._tokens)
            if token.name
        ]

    @cached_property
    def terms(self) -> list[str]:
        """The words that say what it is about."""
        words = split_words(re.sub(r"\b\w+n['\u2019]t\b|['\u2019]s\b", " ", self.text))
        return [word for word in dict.fromkeys(words) if _as_meant(word) not in STOP_WORDS]

    def says(self, pattern: str) -> bool:
        return bool(re.search(rf"(?:^| )(?:{pattern})(?: |$)", self.gist))

    def holds(self, name: str) -> bool:
        return bool(re.search(rf"(?<!\w){re.escape(name)}(?!\w)", self.text))

    @cached_property
    def _tokens(self) -> list[_Token]:
        tokens, at = [], 0
        pasted = {line.start(1): line.end() for line in self._pasted}
        while at < len(self.text):
            quoted = _QUOTED.match(self.text, at)
            if at in pasted:
                tokens.append(_Token('"', at, pasted[at]))
            elif quoted and not (quoted[5] and _quoted_token(quoted).word == '"'):
                tokens.append(_quoted_token(quoted))
            elif self.text[at] != "`" and (match := _TOKEN.match(self.text, at)):
                tokens.append(self._bare_token(match))
            else:
                at += 1
                continue
            at = tokens[-1].end
        return tokens

    def _bare_token(self, match: re.Match[str]) -> _Token:
        word = match[0].lower().replace("\u2019", "'")
        if match[1] != match[0]:
            return _Token(word, *match.span())
        if Path(match[0]).suffix in SUFFIXES and not self.text.startswith("(", match.end()):
            return _Token(word, *match.span())  # a file, which is no symbol
        arguments = _bracketed(self.text, match.end())
        if (
            arguments
            and re.match(r"[^(]*\(|\w+[._][\w.]+$", arguments)
            and hasattr(builtins, match[0])
        ):
            return _Token(word, *match.span())  # in `list(f(x))`, it is `f` that matters
        end = match.end() + (0 if arguments is None else len(arguments) + 2)
        return _Token(_as_meant(word), match.start(), end, match[0], arguments)


def _quoted_token(match: re.Match[str]) -> _Token:
    inner = next(filter(None, match.groups()), "")
    name = re.fullmatch(rf"({_NAME})(?:\((.*)\))?", inner)
    if name and Path(inner).suffix not in SUFFIXES:
        mark = match[0][0]
        is_name = mark == "`" or name[2] is not None or _LOOKS_LIKE_CODE.search(inner)
        word = name[1].lower() if is_name else '"'
        return _Token(word, *match.span(), name[1], name[2], mark)
    return _Token('"', *match.span())


def _bracketed(text: str, start: int) -> str | None:
    depth = 0
    for at in range(start, min(len(text), start + _LONGEST_CALL)):
        depth += {"(": 1, ")": -1}.get(text[at], 0)
        if depth <= 0:
            return text[start + 1 : at] if at > start else None
    return None
