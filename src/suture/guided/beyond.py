"""Jobs that no step can do. Taken as a change to the function they name, each would go wrong."""

from suture.errors import Refused
from suture.guided.grammar import POLITE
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
_AGENT = "`suture run` may manage it."


def refuse(request: Request, locator: Locator) -> None:
    if request.says(_TESTS):
        if not all(is_test(locator.draft.root.show(path)) for path in locator.index.files):
            raise Refused(f"suture edit adds a test only to a test file that you give. {_AGENT}")
    if request.says(_ASKS_MORE):
        raise Refused("suture edit answers only where something is defined. Ask `suture chat`.")
    direct = locator.direct(request)
    is_inlined = any(each.mention.follows(f"{POLITE}inline(?: the)?") for each in direct)
    if is_inlined or request.says(_RESHAPES):
        raise Refused(
            "suture edit doesn't split, merge, extract or inline functions. "
            f"Ask for the new function, then for the change that uses it. Or {_AGENT}"
        )
    if len(direct) == 1 and direct[0].mention.follows(_SWEEPS):
        raise Refused(
            f"suture edit doesn't change every use of {direct[0].mention.text}. "
            "Name the functions to change, or ask for a rename."
        )
