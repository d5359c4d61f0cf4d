"""Turn some input away: the model writes one `if`, and code puts it at the function's start."""

import ast
import re
from contextlib import suppress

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
    """If one `if` won't do, the later attempts rewrite the function. So do other languages."""
    place = job.definition
    if job.number or job.feedback or not place or not isinstance(node := place.node, Function):
        return rewrite.write(job)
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
    # Made to write an `if`, a model does so for a request that was misread as a guard, too.
    if not all(_is_given(job, each) for each in ends):
        before = job.draft.text(job.path)
        with suppress(Rejected):
            rewrite.write(job)
            if not (now := job.definition) or ast.dump(now.node) != ast.dump(node):
                return None
        job.draft.write(job.path, before)  # a copy may differ in its layout
        del job.replies[1:], job.doubts[:]
    return job.draft.edit(job.path, Op.ADD_STATEMENT, place.symbol.label, new.text)


def _is_given(job: Job, end: ast.stmt) -> bool:
    """Whether the request has the error that a guard raises, or the value that it returns."""
    outcome = re.findall(r"\w+", ast.unparse(end))[1:2]
    return bool({*outcome} & {*job.request.identifiers, *job.request.numbers})
