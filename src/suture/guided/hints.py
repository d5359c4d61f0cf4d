"""On its way to a change in a function's body, a model may swap a type hint for a commoner one.

Told so, it swaps the hint again or spoils the change. So the hint is put back.
"""

import ast

from suture.guided.job import Job, python_module
from suture.source.draft import Draft
from suture.source.python.facts import hints, variables
from suture.source.python.module import Function
from suture.source.search import ranking


def restore(before: Draft, job: Job) -> None:
    """Unless a hint only grew, or the request has a word of the parameter or of either hint."""
    if not (was := python_module(before, job.path)) or not (now := job.module):
        return
    earlier, text = {each.symbol.label: each.node for each in was.definitions}, now.text
    for each in reversed(now.definitions):
        old, new = earlier.get(each.symbol.label), each.node
        if not isinstance(old, Function) or not isinstance(new, Function):
            continue
        is_same = was.source(old) == now.source(new) or _body(old) == _body(new)
        for name, has in () if is_same else reversed(hints(new).items()):
            if has and (had := hints(old).get(name)) and variables(had) - variables(has):
                if not ranking.share(f"{name} {was.source(had)} {now.source(has)}", job.request):
                    start, end = now.span(has)
                    text = text[:start] + was.source(had) + text[end:]
    if text != now.text:
        job.draft.write(job.path, text)


def _body(function: Function) -> list[str]:
    return [*map(ast.dump, function.body)]
