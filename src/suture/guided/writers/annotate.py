"""Add type hints: the model writes a signature, and only its annotations are taken from it."""

from suture.guided import context
from suture.guided.asking import Rejected, fenced
from suture.guided.job import Job
from suture.guided.writers import rewrite
from suture.source.python import facts
from suture.source.python.annotations import annotated
from suture.source.python.fragment import parse_fragment
from suture.source.python.module import Function

_CODE_LINES = 14


def write(job: Job) -> None:
    module, place = job.module, job.definition
    if not module or not place or not isinstance(place.node, Function):
        return rewrite.write(job)
    node = place.node
    lines = facts.bare(node).split("\n")[len(node.decorator_list) :]
    if len(lines) > _CODE_LINES:
        lines = [*lines[: _CODE_LINES - 3], "    ...", *lines[-2:]]
    parts = context.purpose(job, place.symbol, 120), fenced("python", "\n".join(lines))
    start, most = f"def {node.name}", len(lines[0]) + 80
    header = job.code("annotate", *parts, start=start, stop=(":\n",), most=most)
    new = parse_fragment(f"{header.rstrip().removesuffix(':')}: pass").statements[0]
    if not isinstance(new, Function):
        raise Rejected(f"Write the first line of {node.name}, with type hints.")
    if not set(facts.parameters(new)) <= set(facts.parameters(node)):
        return rewrite.write(job)  # the request is for more than types
    return job.draft.write(job.path, annotated(module, node, new, place.scope))
