"""Change existing code: the model rewrites a view of it, and code merges the difference."""

import re
from dataclasses import dataclass

from suture.guided import checks, context, describe, focus, grammar, replies
from suture.guided.asking import Rejected, fenced
from suture.guided.request import Request
from suture.guided.view import View
from suture.guided.writers import default, docstring, header, wording
from suture.guided.writers.base import Attempt
from suture.source import languages, layout
from suture.source.layout import indent_of
from suture.source.model import Gate, Op
from suture.source.python.edits import header_end
from suture.source.python.fragment import string_lines
from suture.source.python.module import Block, Function, has_docstring, last_line

WHOLE_UP_TO = (24, 45, 45)
"""Lines of code that are shown without folding, by attempt."""
MOST_LINES = 90

_DECORATORS = r"@|decorat\w+|property|static ?method|class ?method|cached?|lru_cache|memoi[sz]e"
_COMMENTS = "comments?|todo"
_COMMENT = re.compile(r"\s*(?:#(?!\s*(?:if|else|elif|endif|define|include)\b)|//|/\*|\*[ /]|\*$)")


@dataclass(frozen=True)
class _Source:
    """A symbol's lines, with its docstring taken out."""

    lines: list[str]
    doc: list[str]
    top: int
    """How many lines of decorators or annotations open it."""
    header: int
    """How many lines there are to the end of its signature."""
    verbatim: set[int]
    unit: str


def write(attempt: Attempt) -> None:
    if (
        not attempt.number
        and not attempt.feedback
        and (wording.swapped(attempt) or default.changed(attempt))
    ):
        return
    request, source = attempt.step.request, _source(attempt)
    shows_top = request.says(_DECORATORS) and attempt.symbol.kind != "constant"
    view = _view(attempt, source, shows_top)
    shown = view.text
    start = _start(attempt, source, shown, shows_top)
    is_given = attempt.module and start.endswith("\n")
    brief = header.compact(start.removesuffix("\n")) + "\n" if is_given else start
    reply = attempt.asker.code(
        "change",
        attempt.question(*_described(attempt, shown.replace(start, brief, 1))),
        language=attempt.language,
        start=brief,
        max_tokens=len(shown) // 2 + 200,
        attempt=attempt.number,
    ).replace(brief, start, 1)
    if is_given and request.says(grammar.REFUSES) and _guarded(attempt, reply.removeprefix(start)):
        return
    if attempt.module and attempt.symbol.kind != "constant":
        reply = replies.definition(reply, attempt.symbol.short_name)
    elif attempt.language != "Python" and start:
        reply = replies.braced(reply, attempt.symbol.short_name)
    if not request.says(_COMMENTS):
        reply = replies.without_remarks(reply, shown, attempt.language)
    merged = view.merge(reply)
    if source.doc:
        merged = docstring.restored(merged, source.doc)
    if merged == attempt.draft.show(attempt.step.path, attempt.symbol.label).removesuffix("\n"):
        raise Rejected(checks.UNCHANGED)
    if shows_top and request.says("remove|drop|delete|rid|instead|replace|no longer|stop|not"):
        attempt.draft.allow |= {Gate.DECORATOR}
    attempt.draft.edit(attempt.step.path, Op.REPLACE, attempt.symbol.label, merged)


def _guarded(attempt: Attempt, body: str) -> bool:
    """Whether the model wrote only a new check, which is then put at the top."""
    node = attempt.definition.node if attempt.definition else None
    if guard := isinstance(node, Function) and replies.lone_guard(body, node):
        attempt.draft.edit(attempt.step.path, Op.ADD_STATEMENT, attempt.symbol.label, guard)
    return bool(guard)


def _source(attempt: Attempt) -> _Source:
    symbol, module, place = attempt.symbol, attempt.module, attempt.definition
    text = attempt.draft.show(attempt.step.path, symbol.label).removesuffix("\n")
    lines = text.split("\n")
    if not module or not place:
        return _foreign_source(attempt, text)
    node, doc, head = place.node, [], 1
    if isinstance(node, Block) and module.starts_line(node.body[0]):
        head = header_end(module, node) - symbol.start_line + 1
        if has_docstring(node) and module.owns_lines(node.body[0]):
            first = node.body[0].lineno - symbol.start_line
            last = last_line(node.body[0]) - symbol.start_line + 1
            last += layout.blanks_after(lines, last)
            doc = lines[first:last]
            lines[first:last] = [] if len(node.body) > 1 else [module.indent(node.body[0]) + "pass"]
    verbatim = {number - 1 for number in string_lines("\n".join(lines) + "\n")}
    unit = module.unit_inside(node) or module.unit
    return _Source(lines, doc, node.lineno - symbol.start_line, head, verbatim, unit)


def _foreign_source(attempt: Attempt, text: str) -> _Source:
    lines = text.split("\n")
    top = text.count("\n", 0, languages.head_of(attempt.step.path, text))
    opens = (i for i in range(top, len(lines)) if lines[i].rstrip().endswith(("{", ":")))
    head = next(opens, top) + 1
    depths = (indent_of(line) for line in lines[head:] if line.strip())
    inner = next((depth for depth in depths if len(depth) > len(indent_of(lines[0]))), "")
    return _Source(lines, [], top, head, set(), inner.removeprefix(indent_of(lines[0])) or "    ")


def _view(attempt: Attempt, source: _Source, shows_top: bool) -> View:
    request, lines = attempt.step.request, source.lines
    comment = re.compile(r"\s*#") if attempt.language == "Python" else _COMMENT
    hidden = {
        number
        for number, line in enumerate(lines)
        if number not in source.verbatim
        if not line.strip() or (comment.match(line) and not request.says(_COMMENTS))
    }
    hidden |= set() if shows_top else set(range(source.top))
    code = set(range(len(lines))) - hidden
    shown = code
    if attempt.symbol.kind == "class" and len(code) > WHOLE_UP_TO[0]:
        shown = set(range(source.header))
    elif len(code) > (budget := WHOLE_UP_TO[attempt.number]):
        pointed = f" `{attempt.step.line}`" if attempt.step.line else ""
        about = Request(request.text.replace(attempt.symbol.short_name, " ") + pointed)
        shown = focus.relevant(lines, hidden, source.header, about, budget * 3 // 4) or code
        if len(shown) > MOST_LINES:
            raise Rejected(
                f"{attempt.symbol.name} has {len(code)} lines of code, and the request doesn't "
                "say which part to change. Quote a line of it."
            )
    marker = "" if request.says(_COMMENTS) else "#" if attempt.language == "Python" else "//"
    return View(
        lines, hidden, code - shown, verbatim=source.verbatim, unit=source.unit, comment=marker
    )


def _start(attempt: Attempt, source: _Source, shown: str, shows_top: bool) -> str:
    """The start of the reply. Where the signature is given, the model can't change it."""
    request, symbol = attempt.step.request, attempt.symbol
    if shows_top or symbol.kind not in ("function", "method"):
        return ""
    head = [line for line in source.lines[source.top : source.header] if line.strip()]
    first = "\n".join(shown.split("\n")[: len(head)])
    start = header.start(
        request, first, shown.removeprefix(first), symbol.short_name, bool(attempt.module)
    )
    # A one-line function has no header to give, and the last attempt is left free.
    if start.rstrip() == shown or (attempt.number == len(WHOLE_UP_TO) - 1 and start[-1:] == "\n"):
        return first.partition(symbol.short_name)[0].rstrip()
    return start


def _described(attempt: Attempt, shown: str) -> list[str]:
    symbol, module, place = attempt.symbol, attempt.module, attempt.definition
    about = describe.summary(attempt.draft.show(attempt.step.path, symbol.label), 90)
    where = f"A method of {symbol.parent}. " if symbol.kind == "method" else ""
    facts = context.around(module, place, attempt.step.request, shown) if module and place else []
    return [f"{where}{about}".strip(), fenced(attempt.language, shown), *facts]
