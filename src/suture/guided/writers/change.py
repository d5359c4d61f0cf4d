"""Change existing code: the model rewrites a view of it, and code merges the difference."""

import ast
import re
import textwrap
import tokenize
from dataclasses import dataclass

from suture.guided import context, describe, focus
from suture.guided.asking import Rejected, fenced
from suture.guided.request import Request
from suture.guided.view import View
from suture.guided.writers import docstring, header, wording
from suture.guided.writers.base import Attempt
from suture.source import languages
from suture.source.layout import indent_of
from suture.source.model import Gate, Op
from suture.source.placeholders import is_placeholder
from suture.source.python.edits import header_end
from suture.source.python.fragment import string_lines, tokens
from suture.source.python.module import Block, Function, has_docstring, last_line

WHOLE_UP_TO = (24, 45, 45)
"""Lines of code that are shown without folding, by attempt."""
MOST_LINES = 90

_DECORATORS = r"@|decorat\w+|property|static ?method|class ?method|cached?|lru_cache|memoi[sz]e"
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
    if not attempt.number and not attempt.feedback and wording.swapped(attempt):
        return
    request, source = attempt.step.request, _source(attempt)
    shows_top = request.says(_DECORATORS) and attempt.symbol.kind != "constant"
    view = _view(attempt, source, shows_top)
    shown = view.text
    start = _start(attempt, source, shown, shows_top)
    reply = attempt.asker.code(
        "change",
        attempt.question(*_described(attempt, shown)),
        language=attempt.language,
        start=start,
        max_tokens=len(shown) // 2 + 200,
        attempt=attempt.number,
    )
    if attempt.module and attempt.symbol.kind != "constant":
        reply = _own_part(reply, attempt.symbol.short_name)
    if not request.says("comments?"):
        strip = _without_comments if attempt.language == "Python" else _without_comment_lines
        reply = strip(reply, shown)
    merged = view.merge(reply)
    if source.doc:
        merged = docstring.restored(merged, source.doc)
    if merged == attempt.draft.show(attempt.step.path, attempt.symbol.label).removesuffix("\n"):
        raise Rejected("The code is unchanged. Make the change that the request asks for.")
    if shows_top and request.says("remove|drop|delete|rid|instead|replace|no longer|stop|not"):
        attempt.draft.allow |= {Gate.DECORATOR}
    attempt.draft.edit(attempt.step.path, Op.REPLACE, attempt.symbol.label, merged)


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
            span = slice(
                node.body[0].lineno - symbol.start_line,
                last_line(node.body[0]) - symbol.start_line + 1,
            )
            doc = lines[span]
            while span.stop + len(doc) - len(lines[span]) < len(lines):
                if lines[span.start + len(doc)].strip():
                    break
                doc = [*doc, lines[span.start + len(doc)]]
            lines[span.start : span.start + len(doc)] = (
                [] if len(node.body) > 1 else [module.indent(node.body[0]) + "pass"]
            )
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
        if not line.strip() or (comment.match(line) and not request.says("comments?|todo"))
    }
    hidden |= set() if shows_top else set(range(source.top))
    code = set(range(len(lines))) - hidden
    shown = code
    if attempt.number == 0 and _only_a_default(attempt):
        shown = set(range(source.header))
    elif len(code) > (budget := WHOLE_UP_TO[attempt.number]):
        about = Request(request.text.replace(attempt.symbol.short_name, " "))
        shown = focus.relevant(lines, hidden, source.header, about, budget * 3 // 4) or code
        if len(shown) > MOST_LINES:
            raise Rejected(
                f"{attempt.symbol.name} has {len(code)} lines of code, and the request doesn't "
                "say which part to change. Quote a line of it."
            )
    return View(lines, hidden, code - shown, verbatim=source.verbatim, unit=source.unit)


def _only_a_default(attempt: Attempt) -> bool:
    """Whether the signature alone is likely to change."""
    request, place = attempt.step.request, attempt.definition
    if not place or not isinstance(place.node, Function) or not request.says("defaults?"):
        return False
    values = [*place.node.args.defaults, *filter(None, place.node.args.kw_defaults)]
    has_real_default = any(ast.unparse(value) != "None" for value in values)
    adds = request.says(r"add|new|optional|option|accept|take|if|when|flag|give|let|allow")
    return has_real_default and not adds


def _start(attempt: Attempt, source: _Source, shown: str, shows_top: bool) -> str:
    """The start of the reply. Where the signature is given, the model can't change it."""
    request, symbol = attempt.step.request, attempt.symbol
    if shows_top or symbol.kind not in ("function", "method"):
        return ""
    head = [line for line in source.lines[source.top : source.header] if line.strip()]
    first = "\n".join(shown.split("\n")[: len(head)])
    start = header.start(request, first, symbol.short_name, bool(attempt.module))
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


def _own_part(reply: str, name: str) -> str:
    """The definition alone: less imports, calls that show it off, and a docstring of its own."""
    lines = textwrap.dedent(reply).split("\n")
    opening = re.compile(rf"(?:async def|def|class) {re.escape(name)}\b")
    at = next((i for i, line in enumerate(lines) if opening.match(line)), None)
    if at is None:
        raise Rejected(f"Write the whole of {name}, starting with its first line.")
    first = next((i for i in range(at) if lines[i].startswith("@")), at)
    lines = lines[first:]
    for end in range(at - first + 1, len(lines)):
        if re.match(r"[\w@]", lines[end]) and end not in _inside_strings(lines):
            lines = lines[:end]
            break
    own_doc = r"\A((?:.*\n)*?[^\n]*:\n)\s*[rR]?(\"{3}|'{3})(?s:.*?)\2[^\n]*\n"
    text = "\n".join(lines)
    found = re.match(own_doc, text + "\n")
    is_first = found and not re.search(r":\n.*:\n", found[1], re.DOTALL)
    return (found[1] + text[found.end() :]) if found and is_first else text


def _inside_strings(lines: list[str]) -> set[int]:
    try:
        return {number - 1 for number in string_lines("\n".join(lines) + "\n")}
    except (tokenize.TokenError, SyntaxError):
        return set()


def _without_comments(reply: str, shown: str) -> str:
    """A model's remarks on its own edit ("# changed this") are no part of the code."""
    lines = reply.split("\n")
    try:
        comments = [t for t in tokens(reply + "\n") if t.type == tokenize.COMMENT]
    except (tokenize.TokenError, SyntaxError):
        return reply
    for token in reversed(comments):
        row, column = token.start
        if token.string not in shown and not is_placeholder(token.string):
            code = lines[row - 1][:column].rstrip()
            lines[row - 1 : row] = [code] if code else []
    return "\n".join(lines)


def _without_comment_lines(reply: str, shown: str) -> str:
    return "\n".join(
        line
        for line in reply.split("\n")
        if not line.lstrip().startswith("//") or line.strip() in shown or is_placeholder(line)
    )
