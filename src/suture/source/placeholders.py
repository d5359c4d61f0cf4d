"""Tell a comment that stands in for code ("rest unchanged") from one that explains code."""

import re

_CODE = (
    r"(?:code|function|method|class|body|implementation|file|module|logic|line|statement|stuff"
    r"|definition|field|member|case|loop|step|check)(?:e?s)?"
)
_STANDS_IN = re.compile(
    rf"\b(?:(?:rest|remainder) of (?:\w+ ){{0,2}}{_CODE}"
    rf"|(?:existing|original|previous|remaining|old|unchanged|your) (?:\w+ )?{_CODE}"
    rf"|(?:other|more) (?:code|methods|functions)|{_CODE} (?:\w+ )?here"
    r"|(?:same )?as before|same as (?:the )?original|unchanged|(?:remains?|stays?) the same"
    r"|omitted|for brevity|(?:implement|fill in|write) the rest)\b"
)
_FILLER = re.compile(
    rf"\b(?:{_CODE}|the|a|of|is|are|and|as|in|to|for|from|this|that|all|everything|else|rest"
    r"|keep|kept|leave|left|insert|add|put|todo|go(?:es)?|here|below|above|follows?|continues?"
    r"|remains?|stays?|same|intact|with|no|changes?|it)\b"
)
_ELLIPSIS = re.compile(r"^\W*(?:\.\.\.|\u2026)|(?:\.\.\.|\u2026)\W*$")


def is_placeholder(comment: str) -> bool:
    """`comment` may include its markers."""
    comment = comment[:300].lower()
    words = " ".join(re.findall(r"\w+", comment))
    trails_off = bool(_ELLIPSIS.search(comment))
    if not _STANDS_IN.search(words):
        return trails_off and not _FILLER.sub("", words).strip()
    # "The rest of the function assumes sorted input" goes on to say something.
    left = _FILLER.sub("", _STANDS_IN.sub("", words)).split()
    return trails_off or len(left) <= (1 if words.startswith(("rest ", "existing ")) else 0)
