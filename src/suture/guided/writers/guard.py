"""Turn some input away: the model writes one `if`, and code puts it in its place."""

import ast
import re
import textwrap

from suture.guided import describe, grammar, replies, restate, slips
from suture.guided.asking import Rejected, fenced
from suture.guided.describe import parameters, variables
from suture.guided.request import Request
from suture.guided.writers import change
from suture.guided.writers.base import Attempt
from suture.source import languages, layout
from suture.source.model import Op
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Function, Module, has_docstring, inner_blocks

_BODY_LINES = 8


def write(attempt: Attempt) -> None:
    module, place = attempt.module, attempt.definition
    node = place.node if place else None
    if attempt.language != "Python" and not attempt.number:
        return _write_braced(attempt)
    if not module or not place or not isinstance(node, Function):
        return change.write(attempt)
    lines = describe.bare(module, node).split("\n")[len(node.decorator_list) :]
    if _revises_a_case(attempt.step.request, lines[1:]):
        return change.write(attempt)
    names = [name for name in parameters(node) if name not in ("self", "cls")]
    if len(lines) > _BODY_LINES + 1 and not attempt.number:
        lines = [lines[0] if len(names) < 7 else f"def {node.name}(...):", "    ..."]
    facts = [f"Parameters: {', '.join(names)}"] if names else []
    if isinstance(place.owner, ast.ClassDef) and node.name != "__init__":
        held = describe.attributes(module, place.owner)[:10]
        facts += [f"Attributes: {', '.join(f'self.{name}' for name in held)}"] if held else []
    reply = attempt.asker.code(
        "guard",
        attempt.question(
            fenced("python", "\n".join(lines[:40])),
            *facts,
            asked=restate.with_names(attempt.step.request.text, names),
        ),
        language="python",
        start=_condition(attempt.step.request, node.name, names) if not attempt.number else "if",
        max_tokens=160,
        attempt=attempt.number,
    )
    code = slips.with_none_tested_first(_guards(reply, attempt.step.request))
    tests = {ast.dump(each.test) for each in node.body if isinstance(each, ast.If)}
    if all(isinstance(s, ast.If) and ast.dump(s.test) in tests for s in ast.parse(code).body):
        raise Rejected("The function has that test already. Test for the case in the request.")
    if line := _first_line_with_its_names(module, node, code):
        fitted = parse_fragment(code).fitted(module.indent(node.body[0]), module.unit_inside(node))
        attempt.draft.write(attempt.step.path, layout.insert(module.text, line, fitted.text))
    else:
        attempt.draft.edit(attempt.step.path, Op.ADD_STATEMENT, attempt.symbol.label, code)


def _condition(request: Request, function: str, names: list[str]) -> str:
    """The start of the guard: all of its test, if the request shows the case as a bare call."""
    calls = {m.arguments for m in request.mentions if m.short_name == function and m.arguments}
    if len(calls) != 1 or not names or request.says("if|when|unless|or|any|also|only|blank"):
        return "if"
    test = grammar.EMPTY.get(calls.pop())
    return f"if {test.format(names[0])}:\n" if test else "if"


def _write_braced(attempt: Attempt) -> None:
    path, symbol = attempt.step.path, attempt.symbol
    text = attempt.draft.show(path, symbol.label)
    lines = textwrap.dedent(text[languages.head_of(path, text) :]).strip().split("\n")
    if _revises_a_case(attempt.step.request, lines[1:]) or len(lines) == 1:
        return change.write(attempt)
    shown = lines if len(lines) <= _BODY_LINES + 2 else [f"{symbol.signature} {{", "    ...", "}"]
    reply = attempt.asker.code(
        "guard",
        attempt.question(fenced(attempt.language, "\n".join(shown))),
        language=attempt.language,
        start="if",
        max_tokens=160,
    )
    code = replies.braced(reply, "if")
    if re.search(r"\belse\b", code) or not re.search(r"\b(?:return|throw|panic)\b", code):
        raise Rejected("Add a check at the start, and keep all the other code.")
    attempt.draft.edit(path, Op.ADD_STATEMENT, symbol.label, code)


def _revises_a_case(request: Request, body: list[str]) -> bool:
    """Whether the function already deals with the case, so that a new check would sit beside it."""
    code = "\n".join(body)
    if any(len(text) > 3 and text in code for text in request.quoted):
        return True
    if request.says("(?:falls?|falling) back|swallows"):
        return True
    return (
        not request.says(grammar.REFUSES)
        and bool(re.search(r"^\s*raise\b", code, re.MULTILINE))
        and request.says(r"rais\w+|throw\w*|\w+error|exception")
    )


def _guards(reply: str, request: Request) -> str:
    """The `if` statements that open the reply. What follows them is the function, retyped."""
    lines = reply.split("\n")
    others = (i for i, line in enumerate(lines) if re.match(r"(?!if |elif |else:)[\w.#]", line))
    new = parse_fragment("\n".join(lines[: next(others, None)]))
    match new.statements:  # "if all is well, carry on; else raise" is the guard, inside out
        case [ast.If(test, body, [ast.Raise() as refusal])] if not isinstance(body[-1], ast.Raise):
            is_negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
            opposite = vars(test)["operand"] if is_negated else ast.UnaryOp(ast.Not(), test)
            return f"if {ast.unparse(opposite)}:\n    {new.module.source(refusal)}"
    ends = ast.Return | ast.Raise if request.says(grammar.GIVES) else ast.Raise
    leaves = all(
        isinstance(statement, ast.If) and isinstance(arm[-1], ends)
        for statement in new.statements
        for arm in inner_blocks(statement)
    )
    if not leaves or re.search(r"^else:", new.text, re.MULTILINE):
        raise Rejected("Write one `if` that tests for the case in the request, with no `else`.")
    return new.text


def _first_line_with_its_names(module: Module, node: Function, code: str) -> int:
    """The line after which the locals that a guard reads have values, or 0 for the very top."""
    tree = ast.parse(code)
    needed = variables(tree) - variables(tree, ast.Store) - set(parameters(node))
    line = 0
    for statement in node.body[has_docstring(node) :]:
        given = variables(statement, ast.Store)
        if given & needed:
            if isinstance(statement, ast.For | ast.While) or not module.owns_lines(statement):
                raise Rejected(f"{min(given & needed)} has no value yet. Test only the parameters.")
            needed -= given
            line = module.final_line(statement)
    return line
