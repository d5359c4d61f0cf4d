"""How much of a function's first line the model is given, and so can't get wrong."""

import ast
import re

from suture.guided import grammar
from suture.guided.describe import parameters
from suture.guided.request import STOP_WORDS, Mention, Request
from suture.source.python.module import Function, parse

_MAY_EXTEND = (
    r"choose|specify|configurable|customi[sz]\w+|override|toggle|switch|optionally|callers?|pass"
)
_MAY_CHANGE = r"defaults?|signature|required|positional|keyword (?:- )?only|swap|reorder"
_NOT_LAST = (
    rf"first (?:{grammar.PARAMETER})|(?:{grammar.PARAMETER}) before|^(?:remove|drop|replace)"
)
_ADJECTIVE = (
    r"optional|new|boolean|bool|keyword|extra|second|third|last|first|additional|int|string|named"
    r"|called|integer|positional|required|default|single"
)


def start(request: Request, header: str, body: str, name: str, is_python: bool) -> str:
    """The start of the reply, from the header as the model sees it."""
    opening = header[: header.find(name) + len(name)] if name in header else ""
    if request.says("async"):
        return ""
    if is_python and (extended := _extended(request, header)):
        return extended
    cues = re.findall(rf"\b(?:{_MAY_EXTEND}|{_MAY_CHANGE}|{grammar.PARAMETER})\b", request.gist)
    is_free = any(cue.startswith("default") or not re.search(rf"\b{cue}\b", header) for cue in cues)
    if is_free or any(text in header and text not in body for text in request.quoted):
        return opening
    return header + "\n"


def compact(header: str) -> str:
    """A header of several lines on one, without its types. The model reads it twice."""
    try:
        node = parse(f"{header}\n    pass").tree.body[0]
    except SyntaxError:
        return header
    if "\n" not in header or not isinstance(node, Function):
        return header
    for each in ast.walk(node.args):
        if isinstance(each, ast.arg):
            each.annotation = None
    return f"{header[: header.index('(')]}({ast.unparse(node.args)}):"


def _extended(request: Request, header: str) -> str:
    """The header up to a new parameter that the request names, or "" if it names none."""
    try:
        module = parse(f"{header}\n    pass")
    except SyntaxError:
        return ""
    node = module.tree.body[0]
    if not isinstance(node, Function) or request.says(_NOT_LAST):
        return ""
    taken = [node.name, *parameters(node)]
    shown = (k for m in request.mentions if m.short_name == node.name for k in m.keywords)
    named = _new_parameter(request, taken)
    new = named.text if named else next((k for k in shown if k not in taken), "")
    if not new or (not named and node.args.kwarg):
        return ""
    parts = [n for n in ast.walk(node.args) if isinstance(n, ast.arg | ast.expr)]
    rest = set(ast.walk(node.args.kwarg)) if node.args.kwarg else set()
    ends = [module.span(part)[1] for part in parts if part not in rest]
    if not ends:
        return f"{header[: header.index('(') + 1]}{new}"
    kept = header[: max(ends)]
    last_line = kept.rpartition("\n")[2]
    one_a_line = "\n" in kept and "," not in last_line
    gap = "\n" + last_line[: len(last_line) - len(last_line.lstrip())] if one_a_line else " "
    star = "*, " if request.says("keyword (?:- )?only") and not re.search(r"\*", kept) else ""
    return f"{kept},{gap}{star}{new}"


def _new_parameter(request: Request, taken: list[str]) -> Mention | None:
    for mention in request.mentions:
        word = mention.text.lower()
        if (
            mention.text in taken
            or len(mention.parts) > 1
            or (grammar.is_vocabulary(mention) and not mention.precedes(grammar.PARAMETER))
        ):
            continue
        if not mention.is_code and (word in STOP_WORDS or re.fullmatch(_ADJECTIVE, word)):
            continue
        offered = mention.follows(
            r"(?:add|an?|new|optional|accepts?|takes?|gets?|needs?|give \S+|with|pass|:)"
        )
        if mention.follows(r"(?:take|accept|add|get|need)s? an optional") and mention.precedes(
            r"[,.(]|that|which|to|default|defaults|defaulting|so"
        ):
            return mention
        if offered and mention.precedes(
            f"(?:keyword |boolean |bool )?(?:{grammar.PARAMETER})|=(?! =)"
        ):
            return mention
        if mention.follows(f"(?:{grammar.PARAMETER})(?: called| named| ,| :)?") and (
            mention.is_code
            or mention.follows("called|named")
            or mention.precedes(r"to|=|\(|,|that")
        ):
            return mention
        if (
            mention.is_code
            and mention.arguments is None
            and mention.follows("add|accept|take")
            and mention.text.islower()
        ):
            return mention
    return None
