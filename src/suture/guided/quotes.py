"""Hold an edit to the wording that its request gives, where that replaces a string in the code."""

import re
from collections import Counter
from difflib import get_close_matches

from suture.guided.asking import Doubtful
from suture.source.layout import STRING
from suture.source.search import ranking
from suture.source.search.request import Request


def judge(request: Request, old: str, new: str) -> None:
    """Asked to swap one string for another, a model improves on the words, or on the code."""
    if len(request.quoted) < 2:
        return
    was, now = (Counter(it.split("\n")) for it in (old, new))
    gone, come = ("\n".join(it.elements()) for it in (was - now, now - was))
    had, has = ({it[1:-1] for it in re.findall(STRING, each)} for each in (gone, come))
    replaced = [text for text in request.quoted if text in had - has]
    given = [text for text in request.quoted if text not in had]
    if not replaced or len(given) != 1:
        return
    if given[0] in has:
        rest = Request(re.sub("|".join(map(re.escape, request.quoted)), "", request.text))
        lost, added = _words(gone) - _words(come), _words(come) - _words(gone)
        if lost and not ranking.share(" ".join(lost + added), rest):
            raise Doubtful(f'Only the text "{replaced[0]}" may change, and no code.')
    # What is unlike every new string may be only an example of an input.
    elif given[0] not in come and get_close_matches(given[0], has - had):
        raise Doubtful(f'The new text must be exactly "{given[0]}".')


def _words(code: str) -> Counter[str]:
    return Counter(re.findall(r"\w\w+", re.sub(STRING, "", code)))
