"""Turn a request into steps. Code narrows the choice of action; the model settles what is left."""

import re

from suture.errors import Refused
from suture.guided import (
    additions,
    beyond,
    clauses,
    deletions,
    groups,
    leftovers,
    mechanical,
    special,
)
from suture.guided.denials import asks, only_spares
from suture.guided.grammar import (
    DELETES,
    DOCS,
    EMPTY,
    GIVES,
    HINTS,
    PARAMETER,
    POLITE,
    REFUSES,
    WISH,
    joined,
)
from suture.guided.locate import Locator
from suture.guided.request import Request, stem
from suture.guided.search import is_type
from suture.guided.steps import MAX_STEPS, Action, Step
from suture.source.index import Found, split_words

_QUESTION = (
    rf"{POLITE}(?:where|which (?:file|line|function|method|class|module)|what (?:line|file)s?"
    r"|(?:in|on|at) (?:which|what)|locate|what(?: 's| is) the signature)"
)
_MAYBE_QUESTION = (
    rf"{POLITE}(?:find|show|report|list|tell|print|what|look|give me|how|why|does|is there)"
)
_MODULE_DOCS = (
    r"(?:module|file|top)(?: 's|(?: -)? level)? doc ?string|document (?:the|this) (?:module|file)$"
    r"|doc ?string (?:to|for|at the top of)(?: the| this)? (?:module|file|\S+\.py)"
    r"(?! 's| - level)"
)
_CITES_THE_DOCS = r"as (?:the|its) \S+ says?|but(?! don't| do not| keep| leave)|according to"
_TYPE = r"int|str|bool|float|bytes|dict|list|tuple|object"
_REPLACES = (
    rf"no longer|(?:not|never|don't|shouldn't|stop|without) (?:raising|{REFUSES})"
    r"|catch|wrap|re - raise|reraise|remove|drop|delete|parameter \S+ that|optional|flag"
)
_INCREASES = r"raise (?:it|that|this|the(?: \w+){1,3})(?: from \S+)? (?:to|by) \d+"
_RELAXES = r"^(?:let|allow|accept|permit)|should (?:allow|accept|work)"
_VAGUE = frozenset(
    """better improve improved faster speed slow clean cleaner cleanup nicer nice good tidy refactor
    optimize optimise bug bugs broken wrong work working properly correctly readable efficient issue
    issues problem problems stuff everything file simplify bit off weird odd strange sometimes look
    take acting feels seems kind lately talked discussed edge cases handle agreed yesterday
    earlier""".split()
)


def plan(request: Request, locator: Locator) -> list[Step]:
    steps: list[Step] = []
    last: list[Step] = []
    for clause in clauses.split(request, locator):
        names = [n.mention for n in locator.named(clause) if n.found[0].symbol.kind != "constant"]
        if not only_spares(clause, names):
            last = _plan_clause(_with_its_name(clause, last), locator, last)
            leftovers.refuse(clause, last)
            steps += last
    if not steps:
        raise Refused("The request says only what not to do. Say what should change.")
    if len(steps) > MAX_STEPS:
        raise Refused(f"That is {len(steps)} edits; the limit is {MAX_STEPS}. Split the request.")
    return steps


def left_out(request: Request, locator: Locator, steps: list[Step]) -> list[str]:
    """The functions that the request seems to want changed, and that no step is about."""
    touched = {symbol for step in steps for symbol in (step.target, step.anchor)}
    return [
        each.mention.short_name
        for each in locator.direct(request)
        if each.mention.is_code and each.found[0].symbol.kind in ("function", "method")
        if touched.isdisjoint(found.symbol for found in each.found)
    ]


def _with_its_name(clause: Request, earlier: list[Step]) -> Request:
    """In "..., then rename it to x", "it" is what the last job was about."""
    targets = {step.target for step in earlier if step.target and step.action is not Action.ADD}
    if len(targets) != 1 or not clause.says(f"{POLITE}rename it"):
        return clause
    if earlier[0].action is Action.MOVE:
        raise Refused("Ask for the move and the rename one after the other.")
    name = targets.pop().name
    return Request(re.sub(r"\bit\b", lambda _: name, clause.text, count=1))


def _plan_clause(request: Request, locator: Locator, earlier: list[Step]) -> list[Step]:
    if _asks_where(request, locator):
        return [Step(Action.FIND, request, f.path, f.symbol) for f in _sought(request, locator)]
    beyond.refuse(request, locator)
    if steps := mechanical.plan(request, locator) or special.plan(request, locator):
        return steps
    if asks(request, _MODULE_DOCS) and not locator.direct(request):
        return [Step(Action.DOCUMENT, request, locator.only_file("docstring"), name="the module")]
    for action, cue in ((Action.DOCUMENT, DOCS), (Action.ANNOTATE, HINTS)):
        if asks(request, cue) and not request.says(DELETES):
            if steps := groups.lacking(request, locator, action):
                return steps
    if _is_addition(request, locator):
        return additions.plan(request, locator)
    return _plan_changes(request, locator, earlier)


def _plan_changes(request: Request, locator: Locator, earlier: list[Step]) -> list[Step]:
    line = ""
    if numbered := locator.at_line(request):
        targets, line = [numbered[0]], numbered[1]
    elif earlier and not locator.direct(request):
        targets = [Found(step.path, step.target) for step in earlier if step.target]
    else:
        targets = groups.matching(request, locator) or locator.targets(request)
    if not targets:
        raise Refused(f"It isn't clear what this applies to: {request.text}")
    action = _action(request, locator, targets)
    if action in (Action.CHANGE, Action.GUARD, Action.ANNOTATE):
        targets = [found for each in targets for found in _inside(each, action, request, locator)]
    related = tuple(
        (each.found[0].path, each.found[0].symbol)
        for each in locator.named(request)
        if set(each.found).isdisjoint(targets) and not each.mention.chained
        if len(each.found) == 1 or each.found[0].symbol.parent == targets[0].symbol.parent
    )
    return [
        Step(
            act, _about(request, each, targets), each.path, each.symbol, related=related, line=line
        )
        for each in targets
        for act in (action, *_besides(action, request, each))
    ]


def _besides(action: Action, request: Request, found: Found) -> list[Action]:
    is_both = request.says(
        rf"(?:{DOCS}) and(?: \w+)? (?:{HINTS})|(?:{HINTS}) and(?: an?)? (?:{DOCS})"
    )
    is_callable = found.symbol.kind in ("function", "method")
    return [Action.ANNOTATE] if action is Action.DOCUMENT and is_both and is_callable else []


def _about(request: Request, one: Found, targets: list[Found]) -> Request:
    """The request as if it named only one of its targets, or the model would write them all."""
    names = {each.symbol.short_name for each in targets}
    listed = [m for m in request.mentions if m.short_name in names]
    run = listed[:1]
    for mention in listed[1:]:
        if joined(request, run[-1], mention):
            run.append(mention)
    if len(run) < 2:
        return request
    text = request.text[: run[0].start] + one.symbol.short_name + request.text[run[-1].end :]
    return Request(re.sub(r"\b[Bb]oth ", "", re.sub(r"\b(?:both|each|all) of them\b", "it", text)))


def _asks_where(request: Request, locator: Locator) -> bool:
    if request.mentions and not request.mentions[0].before and request.mentions[0].is_code:
        return False  # a function that is called `where` or `find`
    is_a_place = request.says(f"{POLITE}where (?:we|you|it|the|they)")
    if request.says(_QUESTION) and not request.says(WISH) and not is_a_place:
        return True
    if not request.says(f"{_QUESTION}|{_MAYBE_QUESTION}"):
        return False
    return _settle(request, locator, [Action.FIND, Action.CHANGE]) is Action.FIND


def _is_addition(request: Request, locator: Locator) -> bool:
    if request.says(additions.STATE) and not request.says("class attribute|property|read - only"):
        return False
    if additions.wanted(request, locator):
        return True
    if request.says(f"{DOCS}|{HINTS}|{DELETES}|{deletions.OBSOLETE}") or request.says(REFUSES):
        return False
    if not additions.possible(request, locator) or locator.at_line(request):
        return False
    return _settle(request, locator, [Action.ADD, Action.CHANGE]) is Action.ADD


def _sought(request: Request, locator: Locator) -> list[Found]:
    named = locator.named(request)
    locator.refuse_missing(request, named)
    sure = [each for each in named if each.mention.is_code] or named
    return [found for each in sure for found in each.found][:MAX_STEPS] or [
        locator.search.find(request)
    ]


def _settle(request: Request, locator: Locator, actions: list[Action]) -> Action:
    locator.asker.progress.stage("Planning")
    return Action(locator.asker.choose("plan", request.text, actions))


def _action(request: Request, locator: Locator, targets: list[Found]) -> Action:
    names = {each.symbol.short_name.lower() for each in targets}
    mentions = [m for m in request.mentions if m.short_name.lower() in names]
    if asks(request, DOCS) and not request.says(_CITES_THE_DOCS):
        return Action.DOCUMENT
    is_typed = request.says(_TYPE) and request.says(r"(?:in|to) (?:its|the) signature")
    if asks(request, HINTS) or (is_typed and not request.says(f"{PARAMETER}|defaults?")):
        return Action.ANNOTATE
    deletion = deletions.is_asked(request, mentions, targets[0].symbol.parent)
    if deletion is None:
        deletion = _settle(request, locator, [Action.DELETE, Action.CHANGE]) is Action.DELETE
    if deletion:
        deletions.refuse_unless_meant(request, mentions)
        return Action.DELETE
    own = {stem(word) for each in targets for word in split_words(each.symbol.name)}
    said = [word for word in request.terms if stem(word) not in own and word not in _VAGUE]
    is_pointed = mentions or request.says(r"\d+|defaults? (?:should be|to)")
    # Where the place is a guess too, one word is not enough to go by.
    if len(said) < (1 if is_pointed else 2) and not request.quoted:
        raise Refused(
            "The request doesn't say what should be different. Describe the new behaviour."
        )
    kinds = {each.symbol.kind for each in targets}
    if "constant" not in kinds and _is_guard(request):
        return Action.GUARD
    return Action.CHANGE


def _is_guard(request: Request) -> bool:
    """Whether the wish, rather than the complaint, is that some input be dealt with at once."""
    if request.says(_REPLACES) or request.says(_INCREASES):
        return False
    *complaint, wish = map(Request, re.split(r"(?<=[.?!])\s+", request.text))
    if complaint and wish.says(_RELAXES) and not wish.says(REFUSES):
        return False
    error = r"\w+(?:error|exception)"
    if request.says(REFUSES):
        return not request.says(
            f"(?:instead of|rather than) (?:raising|throwing|returning|an? {error}|{error})"
        )
    if request.says(f"(?:: |should be an? ){error} (?:if|when|for|on|unless)"):
        return True
    if request.says(f"should be an? {error}") and not request.says("instead|rather|not an?"):
        return True
    special = (
        r"(?:if|when|for|on|with|given|gets)(?: \S+){0,4} (?:none|empty|null|zero|0|negative|blank)"
    )
    is_special = request.says(special) or "NoneType" in request.text
    is_special |= any(m.arguments in EMPTY for m in request.mentions)
    return is_special and request.says(GIVES) and not request.says(f"{PARAMETER}|treat|skip|also")


_OF_ITS_ARGUMENTS = (
    rf"(?:add|take|accept|needs?|give \S+)(?: \S+){{1,4}} (?:{PARAMETER})|be optional"
    rf"|{additions.STATE}"
    r"|(?:take|accept) an optional"
)
_OF_THE_CLASS = (
    r"inherits?|subclass|derives?|extends?|base class|dataclass"
    r"|^make \S+ an? \w*(?:error|exception)"
)


def _inside(found: Found, action: Action, request: Request, locator: Locator) -> list[Found]:
    """A class is never rewritten whole: the edit belongs to one of its members."""
    if not is_type(found.symbol):
        return [found]
    members = [
        Found(found.path, symbol)
        for symbol in locator.draft.symbols(found.path)
        if symbol.parent == found.symbol.name
    ]
    if action is Action.ANNOTATE and not request.says("constructor"):
        return [each for each in members if each.symbol.kind == "method"]
    if found.symbol.kind == "function" or not members or request.says(_OF_THE_CLASS):
        return [found]
    constructor = [m for m in members if m.symbol.short_name in ("__init__", "constructor")]
    constructor = constructor or [m for m in members if m.symbol.short_name == "__new__"]
    name = re.escape(found.symbol.short_name)
    called = re.search(rf"\b{name}\([^()]*\)(?![.\[])", request.text)
    builds = request.says(r"construct\w*|creat\w+|built|instantiat\w+|init|initiali[sz]\w+")
    builds |= request.says(_OF_ITS_ARGUMENTS) and not request.says("methods?")
    taken = re.findall(r"[(,] ?(\w+)", constructor[0].symbol.signature)[1:] if constructor else []
    checks_one = called or (
        request.says(f"{name.lower()} (?:should|must)") and any(map(request.holds, taken))
    )
    if constructor and (builds or (action is Action.GUARD and checks_one)):
        return constructor[:1]
    # A call of the class, or a check on what it is given, points to its constructor.
    likely = constructor[:1] if called or action is Action.GUARD else []
    return [locator.search.find(request, within=found, likely=likely)]
