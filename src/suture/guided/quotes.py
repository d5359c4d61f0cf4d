"""The strings that an edit takes out of the code: whether it may, and what takes their place."""

import re
from collections import Counter
from difflib import get_close_matches

from suture.guided import replies
from suture.guided.asking import Doubtful
from suture.guided.job import Job
from suture.source.layout import STRING
from suture.source.search import files, ranking
from suture.source.search.request import Request

_LITERAL = re.compile(rf"{STRING}|(?<=[(=,] )/[^/\s]+/|(?<=\()/[^/\s]+/")
"""A string, or JavaScript's regular expression."""


def judge(job: Job, old: str) -> None:
    was, now = (Counter(it.split("\n")) for it in (old, job.draft.text(job.path)))
    gone, come = ("\n".join(it.elements()) for it in (was - now, now - was))
    if files.is_source(job.path):
        _of_a_swap(job.request, gone, come)
        code = "\n".join(replies.code_lines(gone, job.language))
        _of_an_addition(job, [it[1:-1] for it in _LITERAL.findall(code)], come)
    else:
        _of_an_addition(job, re.findall(r"\w+(?:[.-]\w+)*", gone), come)


def _of_an_addition(job: Job, had: list[str], come: str) -> None:
    """Asked for one more option or case, a model may write it over one that is there."""
    has = [it[1:-1] for it in _LITERAL.findall(come)]
    reworded = {it for it in had if " " in it and get_close_matches(it, has, 1, 0.5)}
    lost = [it for it in had if it not in come and it not in (*reworded, *job.request.quoted)]
    is_open = job.is_selected or job.step.detail == "docs" or not come.strip()
    if lost and not is_open and job.asker.only_extends(job.request.text):
        raise Doubtful(f"The edit loses `{lost[0][:60]}`. That stays, and the new goes beside it.")


def _of_a_swap(request: Request, gone: str, come: str) -> None:
    """Asked to swap one string for another, a model improves on the words, or on the code."""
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
