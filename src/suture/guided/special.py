"""Plan the special method that a class lacks, where a request shows only the syntax for it."""

from suture.guided import additions, grammar, protocols
from suture.guided.locate import Locator
from suture.guided.request import Request
from suture.guided.steps import Action, Step


def plan(request: Request, locator: Locator) -> list[Step]:
    names = protocols.implied(request, in_words=request.says("supports?|able|allow"))
    named = locator.named(request)
    if not names or request.says(f"{grammar.PARAMETER}|{grammar.REFUSES}|constructor"):
        return []
    if any(not n.is_class and not n.is_reference and n.mention.is_code for n in named):
        return []
    name = additions.new_name(request, locator)
    if additions.has_subject([n for n in named if not n.is_class]) or (
        name and locator.is_fresh(name)
    ):
        return []
    classes = [each for each in locator.known(request.mentions) if each.is_class]
    if classes:
        owner = locator.one_of(classes[0], request)
    elif not request.says(f"{additions.WISHES}|^make") or not (
        found := additions.unnamed_owner(request, locator, None, True)
    ):
        return []
    else:
        owner = found
    has = {s.short_name for s in locator.draft.symbols(owner.path) if s.parent == owner.symbol.name}
    printed = {"__repr__"} if names[0] == "__str__" and not request.holds("str") else set()
    if owner.path.suffix != ".py" or has & {*names, *printed}:
        return []
    related = [f for n in named for f in n.found if f.symbol.parent == owner.symbol.name]
    return [
        Step(
            Action.ADD,
            request,
            owner.path,
            owner.symbol,
            each,
            "method",
            related=tuple((f.path, f.symbol) for f in related),
        )
        for each in (["__enter__", "__exit__"] if names[0] == "__enter__" else names[:1])
    ]
