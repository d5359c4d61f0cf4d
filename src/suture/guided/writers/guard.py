"""Turn some input away: the model writes one `if`, and code puts it in its place."""

import ast
import re

from suture.guided import describe
from suture.guided.asking import Rejected, fenced
from suture.guided.checks import parameters
from suture.guided.writers import change
from suture.guided.writers.base import Attempt
from suture.source import layout
from suture.source.model import Op
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Function, Module, has_docstring

_BODY_LINES = 8


def write(attempt: Attempt) -> None:
    module, place = attempt.module, attempt.definition
    if attempt.number > 1 or not module or not place or not isinstance(place.node, Function):
        change.write(attempt)
        return
    node = place.node
    lines = describe.bare(module, node).split("\n")[len(node.decorator_list) :]
    if len(lines) > _BODY_LINES + 1 and not attempt.number:
        lines = [lines[0], "    ..."]
    names = [name for name in parameters(node) if name not in ("self", "cls")]
    facts = [f"Parameters: {', '.join(names)}"] if names else []
    if isinstance(place.owner, ast.ClassDef) and node.name != "__init__":
        held = describe.attributes(module, place.owner)[:10]
        facts += [f"Attributes: {', '.join(f'self.{name}' for name in held)}"] if held else []
    reply = attempt.asker.code(
        "guard",
        attempt.question(fenced("python", "\n".join(lines[:40])), *facts),
        language="python",
        start="if",
        max_tokens=160,
        attempt=attempt.number,
    )
    code = _guards(reply)
    if line := _first_line_with_its_names(module, node, code):
        fitted = parse_fragment(code).fitted(module.indent(node.body[0]), module.unit_inside(node))
        attempt.draft.write(attempt.step.path, layout.insert(module.text, line, fitted.text))
    else:
        attempt.draft.edit(attempt.step.path, Op.ADD_STATEMENT, attempt.symbol.label, code)


def _guards(reply: str) -> str:
    """The `if` statements that open the reply. What follows them is the function, retyped."""
    lines = reply.split("\n")
    end = next((i for i, line in enumerate(lines) if re.match(r"(?!if |elif )[\w.#]", line)), None)
    new = parse_fragment("\n".join(lines[:end]))
    for statement in new.statements:
        if not isinstance(statement, ast.If) or not isinstance(statement.body[-1], _EXITS):
            raise Rejected("Write one `if` statement that raises or returns.")
    return new.text


_EXITS = ast.Raise | ast.Return


def _first_line_with_its_names(module: Module, node: Function, code: str) -> int:
    """The line after which the locals that a guard reads have values, or 0 for the very top."""
    tree = ast.parse(code)
    needed = {n.id for n in ast.walk(tree) if isinstance(n, ast.Name)} - set(parameters(node))
    needed -= {n.id for n in ast.walk(tree) if isinstance(n, ast.Name) and _is_set(n)}
    line = 0
    for statement in node.body[has_docstring(node) :]:
        given = {n.id for n in ast.walk(statement) if isinstance(n, ast.Name) and _is_set(n)}
        if given & needed:
            if isinstance(statement, ast.For | ast.While) or not module.owns_lines(statement):
                raise Rejected(f"{min(given & needed)} has no value yet. Test only the parameters.")
            needed -= given
            line = module.final_line(statement)
    return line


def _is_set(name: ast.Name) -> bool:
    return isinstance(name.ctx, ast.Store)
