"""The definitions that an edit removes. `refactor.removal` finds what still needs them."""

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
    for gone in {each.symbol.name: each for each in old.definitions}.values():
        if gone.symbol.name not in kept and gone.scope in defined:
            if not isinstance(gone.owner, Function):
                yield gone
    for each in old.statements:
        if isinstance(each.node, imports.Import) and not each.scope:
            for name in sorted({*map(imports.bound_name, each.node.names)} - kept - {"*"}):
                line, span = each.node.lineno, old.span(each.node)
                yield Definition(
                    **vars(each), symbol=Symbol(name, name, "import", "", line, line, *span)
                )
