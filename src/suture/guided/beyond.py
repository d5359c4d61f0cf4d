"""Jobs that no step can do. Taken as a change to the function they name, each would go wrong."""

from suture.errors import Refused
from suture.guided.grammar import KINDS, POLITE
from suture.guided.locate import Locator
from suture.guided.request import Request
from suture.guided.search import is_test

_UNITS = (
    r"(?:(?:an?|its|their|own|one|two|three|\d+|several|separate|single|small|smaller|new|private)"
    r" ){0,4}(?:functions?|methods?|helpers?|classes)"
)
_TESTS = (
    rf"{POLITE}(?:add|write|create)(?: \w+){{0,2}} (?:tests|(?:unit|regression) test|test case)"
)
_RESHAPES = (
    rf"{POLITE}(?:extract|pull|factor|split|break|merge|combine) .*(?:into|out (?:to|as)) {_UNITS}"
)
_SWEEPS = (
    r"(?:replace|change|swap) (?:every|all|each)(?: the)?"
    r"(?: (?:uses?|usages?|calls?|occurrences?) (?:of|to))?"
)
_ASKS_MORE = (
    rf"{POLITE}(?:explain(?!.* (?:doc ?string|comment))|(?:who|what) (?:calls|uses)"
    r"|(?:which|what) (?:functions|methods|files) (?:call|use))"
)
_SEEKS_ADVICE = (
    r"^(?:(?:should|shall|must) (?:i|we)|is it (?:safe|ok|okay|fine)|would it be (?:safe|ok)"
    r"|what (?:if|happens|breaks|would))"
)
_AGENT = "`suture run` may manage it."


def refuse(request: Request, locator: Locator) -> None:
    if request.says(_TESTS):
        if not all(is_test(locator.draft.root.show(path)) for path in locator.index.files):
            raise Refused(f"suture edit adds a test only to a test file that you give. {_AGENT}")
    if request.says(f"{_ASKS_MORE}|{_SEEKS_ADVICE}"):
        raise Refused("suture edit answers only where something is defined. Ask `suture chat`.")
    direct = locator.direct(request)
    is_inlined = any(each.mention.follows(f"{POLITE}inline(?: the)?") for each in direct)
    if is_inlined or request.says(_RESHAPES):
        raise Refused(
            "suture edit doesn't split, merge, extract or inline functions. "
            f"Ask for the new function, then for the change that uses it. Or {_AGENT}"
        )
    _refuse_by_verb(request, locator)
    if len(direct) == 1 and direct[0].mention.follows(_SWEEPS):
        raise Refused(
            f"suture edit doesn't change every use of {direct[0].mention.text}. "
            "Name the functions to change, or ask for a rename."
        )


def _refuse_by_verb(request: Request, locator: Locator) -> None:
    """Requests in which a verb has a whole function or class as its object."""
    known = locator.known(request.mentions)
    whole = [each.mention for each in known if each.found[0].symbol.kind != "constant"]
    if not whole:
        return
    first, the = whole[0], f"(?: the)?(?: (?:{KINDS}))?"
    is_all = not whole[-1].after.strip(".! ")
    is_alone, is_pair = (is_all and len(whole) == count for count in (1, 2))
    if is_alone and first.follows(f"{POLITE}(?:revert|undo|restore){the}"):
        raise Refused(
            "suture edit sees no earlier version. `suture undo` takes back its own edits."
        )
    is_copied = first.follows(f"{POLITE}(?:copy|duplicate|clone){the}") and first.precedes("as|to")
    is_copied |= request.says(f"{POLITE}(?:add|create|make) an alias")
    if is_copied and not any(map(locator.is_fresh, request.mentions)):
        raise Refused("It isn't clear what the new name is. Write it with brackets: `name()`.")
    is_merged = first.follows(f"{POLITE}(?:move|put|merge|fold){the}")
    if is_pair and is_merged and first.precedes("(?:'s (?:body|code|logic) )?into"):
        if known[-1].found[0].symbol.kind != "class":
            raise Refused(f"suture edit doesn't merge two functions. {_AGENT}")
    if is_pair and first.follows(f"{POLITE}swap(?: the names of)?{the}") and first.precedes("and"):
        raise Refused("suture edit doesn't swap two definitions. Ask for a move, or for renames.")
