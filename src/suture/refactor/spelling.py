"""How a new name is written where only the syntax is known, and whether it is free."""

from pathlib import Path

from tree_sitter import Node

from suture.errors import Refused
from suture.refactor.plan import Plan
from suture.source.treesitter import uses
from suture.source.treesitter.parsed import Item, Parsed


def require_fresh(plan: Plan, path: Path, parsed: Parsed, within: Item | None = None) -> None:
    for offset, _ in uses.tokens(parsed, plan.new):
        if not within or within.start <= offset < within.end:
            where = f"{plan.draft.root.show(path)}:{parsed.line(offset)}"
            raise Refused(
                f"{plan.new} already means something else at {where}. Choose another name."
            )


def spelling(plan: Plan, node: Node, is_member: bool = False) -> str:
    """In `{ size }`, one word is both a member's name and a variable's."""
    if "shorthand" not in node.type + uses.holder(node):
        return plan.new
    return f"{plan.new}: {plan.old}" if is_member else f"{plan.old}: {plan.new}"
