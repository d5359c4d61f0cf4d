"""The definitions that an edit removes. `uses.removal` finds what still needs them."""

from collections import Counter
from collections.abc import Iterator

from suture.source.model import Symbol
from suture.source.python import imports
from suture.source.python.module import Definition, Function, Module


def lost(old: Module, new: Module) -> Iterator[Definition]:
    """Definitions that other code can reach and that are gone, but not their members.

    A top-level import counts, since other modules may take the name from this one.
    """
    defined = {symbol.name for symbol in new.symbols} | {""}
    kept = defined | {"__all__"}
    for each in new.statements:
        if isinstance(each.node, imports.Import):
            kept |= {f"{each.scope}.{imports.bound_name(a)}".lstrip(".") for a in each.node.names}
    counts = Counter((each.symbol.name, each.symbol.role) for each in new.definitions)
    counts.subtract((each.symbol.name, each.symbol.role) for each in old.definitions)
    always = {d.symbol.name for d in new.definitions if d.block is (d.owner or new.tree).body}
    for gone in {(each.symbol.name, each.symbol.role): each for each in old.definitions}.values():
        name, role = gone.symbol.name, gone.symbol.role
        if name in defined:
            # A getter doesn't make up for its setter, nor one arm of an `if` for another.
            is_lost = counts[name, role] < 0 and (role == "setter" or name not in always)
        else:
            is_lost = name not in kept and role != "setter"
        if is_lost and gone.scope in defined and not isinstance(gone.owner, Function):
            yield gone
    for each in old.statements:
        if isinstance(each.node, imports.Import) and not each.scope:
            for name in sorted({*map(imports.bound_name, each.node.names)} - kept - {"*"}):
                line, span = each.node.lineno, old.span(each.node)
                symbol = Symbol(name, name, "import", "", line, line, *span)
                yield Definition(**vars(each), symbol=symbol)
