"""Answer a question about code. Nothing is changed."""

import re
from itertools import islice

from suture.guided.asking import Asker, Rejected, fenced, prompt_for
from suture.guided.plan import Action, Place, Step
from suture.source import private
from suture.source.draft import Draft
from suture.source.search.request import Request

_SHOWN_LINES, _USES = 60, 6


def answer(draft: Draft, steps: list[Step], request: Request, asker: Asker) -> str:
    """Where each place is, and then the model's explanation if one is wanted."""
    lines = [_location(draft, step.place) for step in steps]
    if places := [step.place for step in steps if step.action is Action.EXPLAIN][:3]:
        asker.progress.stage("Answering")
        told = [part for place in places for part in _described(draft, place)]
        question = "\n".join([*told, f"Question: {request.text}"])
        try:
            lines.append(asker.write(prompt_for("explain", question, 400, stop=["```"])).text)
        except Rejected:
            lines.append("The model's answer was too long. Ask something narrower.")
    return "\n".join(dict.fromkeys(line.strip() for line in lines))


def _location(draft: Draft, place: Place) -> str:
    name = draft.root.show(place.path)
    if not place.symbol:
        return f"{name}:{place.lines[0]}-{place.lines[1]}" if place.lines else name
    symbol = draft.symbol(place.path, place.symbol)
    return f"{name}:{symbol.start_line}-{symbol.end_line}  {symbol.label}  {symbol.signature}"


def _described(draft: Draft, place: Place) -> list[str]:
    own = draft.symbol(place.path, place.symbol) if place.symbol else None
    first, last = (own.start_line, own.end_line) if own else place.lines or (1, _SHOWN_LINES)
    lines = draft.text(place.path).split("\n")[first - 1 : last]
    code = fenced(place.path.suffix[1:], "\n".join(lines[:_SHOWN_LINES]).rstrip())
    if not own:
        return [code]
    if place.lines:
        meant = lines[place.lines[0] - first : place.lines[1] - first + 1][:12]
        code += "\nThe part that is meant:\n" + "\n".join(meant)
    word = re.compile(rf"\b{re.escape(place.short_name)}\b")
    uses = (
        f"{draft.root.show(path)}:{number}: {line.strip()[:80]}"
        for path, document in draft.search(place.path, place.short_name)
        if not private.is_private(draft.root.path, path)
        for number, line in enumerate(document.text.split("\n"), 1)
        if word.search(line) and not (path == place.path and first <= number <= last)
    )
    found = list(islice(uses, _USES))
    return [code, "Its name also appears at:" if found else "No other code names it.", *found]
