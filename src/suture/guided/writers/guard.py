"""Turn some input away: the model writes one `if`, and code puts it in its place."""

import ast
import re

from suture.guided import context, replies
from suture.guided.asking import Rejected, fenced
from suture.guided.excerpt import Excerpt
from suture.guided.job import Job
from suture.guided.writers import rewrite
from suture.source import layout
from suture.source.model import Op
from suture.source.python import facts
from suture.source.python.facts import parameters, variables
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Function, Module, has_docstring, inner_blocks

_BODY_LINES = 8


def write(job: Job) -> None:
    """If one `if` won't do, the later attempts rewrite the function."""
    module, place = job.module, job.definition
    if job.number or job.feedback or not job.step.place.symbol:
        return rewrite.write(job)
    if job.symbol.kind not in ("function", "method"):
        return rewrite.write(job)
    if not module or not place or not isinstance(node := place.node, Function):
        return _write_braced(job)
    lines = facts.bare(node).split("\n")[len(node.decorator_list) :]
    names = [name for name in parameters(node) if name not in ("self", "cls")]
    if len(lines) > _BODY_LINES + 1:
        lines = [lines[0] if len(names) < 7 else f"def {node.name}(...):", "    ..."]
    known = [f"Parameters: {', '.join(names)}"] if names else []
    if isinstance(place.owner, ast.ClassDef) and node.name != "__init__":
        held = facts.attributes(module, place.owner)[:10]
        known += [f"Attributes: {', '.join(f'self.{name}' for name in held)}"] if held else []
    known += context.gathered(job, labels=[job.symbol.label])
    shown, stop = fenced("python", "\n".join(lines)), ("\ndef ", "\nreturn", "\n\n#")
    reply = job.code("guard", shown, *known, start="if", stop=stop, most=160)
    code = _guards(reply)
    tests = {ast.dump(each.test) for each in node.body if isinstance(each, ast.If)}
    if any(isinstance(s, ast.If) and ast.dump(s.test) in tests for s in ast.parse(code).body):
        raise Rejected("The function tests for that already. Change what it does then.")
    if line := _first_line_with_its_names(module, node, code):
        fitted = parse_fragment(code).fitted(module.indent(node.body[0]), module.unit_inside(node))
        return job.draft.write(job.path, layout.insert(module.text, line, fitted.text))
    return job.draft.edit(job.path, Op.ADD_STATEMENT, job.symbol.label, code)


def _write_braced(job: Job) -> None:
    symbol = job.symbol
    source = job.source(symbol.label)
    if job.language == "Python" or "\n" not in source:
        return rewrite.write(job)
    is_short = source.count("\n") < 2 * _BODY_LINES
    shown = (
        Excerpt(source, job.language).text if is_short else f"{symbol.signature} {{\n    ...\n}}"
    )
    told = context.gathered(job, labels=[symbol.label])
    reply = job.code("guard", fenced(job.language, shown), *told, start="if", most=160)
    code = replies.cut(reply, "if", job.language)
    if re.search(r"\belse\b", code) or not re.search(r"\b(?:return|throw|panic)\b", code):
        raise Rejected("Add a check at the start, and keep all the other code.")
    return job.draft.edit(job.path, Op.ADD_STATEMENT, symbol.label, code)


def _guards(reply: str) -> str:
    """The `if` statements that open the reply. What follows them is the function, retyped."""
    lines = reply.split("\n")
    others = (i for i, line in enumerate(lines) if re.match(r"(?!if |elif |else:)[\w.#]", line))
    new = parse_fragment("\n".join(lines[: next(others, None)]))
    match new.statements:  # "if all is well, carry on; else raise" is the guard, inside out
        case [ast.If(test, body, [ast.Raise() as refusal])] if not isinstance(body[-1], ast.Raise):
            is_negated = isinstance(test, ast.UnaryOp) and isinstance(test.op, ast.Not)
            opposite = vars(test)["operand"] if is_negated else ast.UnaryOp(ast.Not(), test)
            return f"if {ast.unparse(opposite)}:\n    {new.module.source(refusal)}"
    leaves = all(
        isinstance(statement, ast.If) and isinstance(arm[-1], ast.Return | ast.Raise)
        for statement in new.statements
        for arm in inner_blocks(statement)
    )
    if not leaves or re.search(r"^else:", new.text, re.MULTILINE):
        raise Rejected("Keep all the code that the request doesn't concern.")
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
                raise Rejected(f"{min(given & needed)} has no value at the start.")
            needed -= given
            line = module.final_line(statement)
    return line
