"""Plan a move: what goes, and to which file or neighbour."""

import re
from dataclasses import replace
from pathlib import Path

from suture.errors import Refused
from suture.guided import denials, grammar
from suture.guided.grammar import KINDS
from suture.guided.locate import Locator, Named, file_named
from suture.guided.request import Mention, Request, paths_in
from suture.guided.steps import Action, Step
from suture.source import languages

_MOVES = r"move|moved|relocate|put|belongs|live|lives|should (?:go|be defined|be in \S+\.\w+)"


def plan(request: Request, locator: Locator) -> list[Step]:
    """No steps, if the request is not for a move."""
    if not denials.asks(request, f"{_MOVES}|should come"):
        return []
    named = locator.known([m for m in request.mentions if not denials.is_spared(m)])
    verb = rf"(?<!should )(?<!must )(?:move|relocate|put)(?: the)?(?: (?:{KINDS}))?"
    moved = next((n for n in named if n.mention.follows(verb) or _is_to_move(n.mention)), None)
    place = r"(?:after|below|under|next to|before|above|in front of)(?: the)?"
    anchor = next((n for n in named if n != moved and n.mention.follows(place)), None)
    destination = _destination(request, locator)
    if _is_within_a_function(moved, named):
        return []
    if not (anchor or destination):
        if moved and moved.mention.follows("^move(?: the)?"):
            is_alone = all(each == moved or each.is_class for each in locator.named(request))
            if is_alone and (moved.mention.is_code or moved.mention.precedes("to|into")):
                raise Refused(f"Say where {moved.mention.text} goes: `after NAME`, or `to FILE`.")
        return []
    if moved is None:
        if lost := next((m for m in request.mentions if m.follows(verb) and m.is_code), None):
            raise locator.missing(lost.text)
        if destination and request.says(f"{grammar.POLITE}move") and paths_in(request.text):
            raise Refused("It isn't clear what to move. Name each function or class.")
        return []
    listed = [moved]
    for each in named:
        if each != anchor and grammar.joined(request, listed[-1].mention, each.mention):
            listed.append(each)
    steps = [_step(request, locator, each, anchor, destination) for each in listed]
    return steps[::-1] if anchor and not steps[0].before else steps  # so they keep their order


def _is_within_a_function(moved: Named | None, named: list[Named]) -> bool:
    """In "in load, move check before parse", it is calls that change places."""
    places = [n for n in named if n != moved and n.mention.follows("^in|inside")]
    if moved and moved.mention.precedes("calls?|check|line|'s"):
        return True
    return any(each.found[0].symbol.kind in ("function", "method") for each in places)


def _step(
    request: Request, locator: Locator, moved: Named, anchor: Named | None, to: Path | None
) -> Step:
    found = locator.one_of(moved, request)
    beside = locator.one_of(anchor, request) if anchor else None
    step = Step(
        Action.MOVE,
        request,
        found.path,
        found.symbol,
        anchor=beside.symbol if beside else None,
        before=bool(anchor and anchor.mention.follows("(?:before|above|in front of)(?: the)?")),
        destination=beside.path if beside else to,
    )
    if step.destination and not step.destination.is_absolute():
        where = found.path.parent if len(step.destination.parts) == 1 else locator.draft.root.path
        return replace(step, destination=locator.draft.root.confine(where / step.destination))
    return step


def _is_to_move(mention: Mention) -> bool:
    wish = "belongs|should (?:live|go|come|be (?:defined|moved))|needs to (?:move|be moved)"
    later = re.search(
        r"\b(?:(?:move|put) it|it (?:belongs|should (?:be in|live|go)))", mention.after
    )
    opens = mention.follows(f"{grammar.POLITE}(?:take|grab)(?: the)?(?: (?:{KINDS}))?|^(?:the )?")
    return opens and (mention.precedes(wish) or bool(later))


def destination_word(request: Request) -> str:
    """The file or module after "to", in a request to move something."""
    if not request.says(_MOVES):
        return ""
    words: list[str] = re.findall(
        r"\b(?:to|into|(?:belongs|lives?|go|be|put \S+) in)\s+(?:(?:the|a|its|own|new|file|module"
        r"|called|named)[\s,:]+)*[`'\"]?([\w./-]*\w)",
        request.text,
    )
    paths = paths_in(request.text)
    there = paths[-1:] if request.says(r"(?:move|put) \S+(?: over| in)? there") else []
    return next(iter([word for word in words if word in paths] or there or words), "")


def _destination(request: Request, locator: Locator) -> Path | None:
    """An existing file by its full path, or a new one by a relative path."""
    word = destination_word(request)
    if not word:
        return None
    is_path = Path(word).suffix in languages.SUFFIXES
    name = word if is_path else f"{word.replace('.', '/')}.py"
    root = locator.draft.root
    files = list(root.files(suffixes=languages.SUFFIXES))
    if existing := file_named(root, files, name) or file_named(
        root, files, f"{name[:-3]}/__init__.py"
    ):
        return existing
    return Path(name) if is_path or request.says("new (?:file|module)") else None
