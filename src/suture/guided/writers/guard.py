"""Turn some input away: the model writes one `if`, and code puts it at the function's start.

That comes second to a rewrite. Made to write an `if`, a model does so even where the request was
misread as a guard. Left free, it only fails by copying the function as it is.
"""

import ast
import re

from suture.guided import context
from suture.guided.asking import Rejected, fenced
from suture.guided.job import Job
from suture.guided.writers import rewrite
from suture.source.model import Op
from suture.source.python import facts
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Function, inner_blocks

_BODY_LINES = 8


def write(job: Job) -> None:
    before = job.draft.text(job.path)
    rewrite.write(job)
    place = None if job.feedback or job.draft.text(job.path) != before else job.definition
    if not place or not isinstance(node := place.node, Function):
        return
    lines = facts.bare(node).split("\n")[len(node.decorator_list) :]
    names = [name for name in facts.parameters(node) if name not in ("self", "cls")]
    if len(lines) > _BODY_LINES + 1:
        lines = [lines[0] if len(names) < 7 else f"def {node.name}(...):", "    ..."]
    known = [f"Parameters: {', '.join(names)}"] if names else []
    known += context.gathered(job, labels=[place.symbol.label])
    shown, stop = fenced("python", "\n".join(lines)), ("\ndef ", "\nreturn", "\n\n#")
    reply = job.code("guard", shown, *known, start="if", stop=stop, most=160)
    # What follows the `if` statements is the function, retyped.
    new = parse_fragment(re.split(r"\n(?!if |elif |else:)(?=[\w.#])", reply)[0])
    ends = [arm[-1] for each in new.statements for arm in inner_blocks(each)]
    only_ifs = all(isinstance(each, ast.If) for each in new.statements)
    leaves = all(isinstance(each, ast.Return | ast.Raise) for each in ends)
    if "\nelse:" in new.text or not (only_ifs and leaves):
        raise Rejected("Keep all the code that the request doesn't concern.")
    if (test := ast.unparse(new.statements[0]).partition("\n")[0]) in facts.bare(node):
        raise Rejected(f"The function has `{test}` already. Change what it does then.")
    job.draft.edit(job.path, Op.ADD_STATEMENT, place.symbol.label, new.text)
