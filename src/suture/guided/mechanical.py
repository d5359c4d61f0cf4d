"""Plan the edits that need no model to type them: renames, moves and imports."""

import re
import sys
from pathlib import Path

from suture.errors import Refused
from suture.guided import denials, grammar, needs
from suture.guided.grammar import KINDS
from suture.guided.locate import Locator, file_named
from suture.guided.request import STOP_WORDS, Mention, Request
from suture.guided.steps import Action, Step
from suture.source import languages

_NEW_NAME = r"to|as|into|- >|= >|be called|be named|be renamed|call it|name it|rename it"
_RENAMES = (
    r"rename|renamed|be named|be called (?=\S*_)\S+|change the name of"
    r"|(?:call|name) it \S+(?: instead| everywhere| from now on)*(?: \W)?$"
    r"|^[a-z_][\w.]+ [-=] > [a-z_]\w+$"
)
_OF_NAMES = (
    r"(?:an?|better|its|the) (?:\w+ )?name(?! of (?:the|an?|each))|misnamed|(?:badly|poorly) named"
    r"|spel(?:led|t)|misspel\w+|be called|call it|from now on|(?:reads?|be) (?:better|clearer)"
    r"|^s / \S+ / \S+|^\S+ [-=] > \S+(?: \w+){0,3}$"
)
_MORE_THAN_A_NAME = (
    rf"{grammar.PARAMETER}|{grammar.REFUSES}|add|new|return|returns|variable|alias|attribute|key"
    r"|when|if|use|set|store|take|optional|=(?! >)"
)
_CREATES = "^(?:add|write|create|implement|define) an?"
_MOVES = r"move|moved|relocate|put|belongs|live|lives|should (?:go|be defined|be in \S+\.\w+)"
_PATH = re.compile(r"(?<![\w/.-])(?:[\w.-]+/)*[\w-]+\.\w+(?![\w(/])")
_FROM_IMPORT = r"from [\w.]+ import \w+(?: as \w+)?(?:, ?\w+(?: as \w+)?)*"


def paths_in(text: str) -> list[str]:
    """The source files that a request names."""
    return [word for word in _PATH.findall(text) if Path(word).suffix in languages.SUFFIXES]


def plan(request: Request, locator: Locator) -> list[Step]:
    """No steps, if the request is not of these kinds."""
    return _rename(request, locator) or _move(request, locator) or _imports(request, locator)


def _rename(request: Request, locator: Locator) -> list[Step]:
    ways = _rename_as_told, _rename_as_hinted, _rename_for_privacy
    return next(filter(None, (way(request, locator) for way in ways)), [])


def _rename_for_privacy(request: Request, locator: Locator) -> list[Step]:
    """In Python, what is private has a leading underscore."""
    wish = re.fullmatch(
        rf"(?:make )?(?:the )?\S+(?: (?:{KINDS}))?(?: should be)? (private|public)(?: \W)?",
        request.gist,
    )
    if not wish or len(named := locator.direct(request)) != 1:
        return []
    found = locator.one_of(named[0], request)
    old = found.symbol.short_name
    if found.path.suffix != ".py" or old.endswith("__"):
        return []
    if old.startswith("_") == (wish[1] == "private"):
        raise Refused(f"{old} is already {wish[1]}.")
    new = f"_{old}" if wish[1] == "private" else old.lstrip("_")
    return [Step(Action.RENAME, request, found.path, found.symbol, new)]


def _rename_as_hinted(request: Request, locator: Locator) -> list[Step]:
    """One name that exists, one that nothing has, and talk of names: whatever the word order."""
    if not denials.asks(request, _OF_NAMES) or request.says(_MORE_THAN_A_NAME):
        return []
    fresh = [m for m in request.mentions if m.arguments in (None, "") and locator.is_fresh(m)]
    olds = [each for each in locator.named(request) if not each.mention.follows("in|on|like")]
    olds = olds or [each for each in locator.known(request.mentions) if each.mention.is_code]
    if len({m.text for m in fresh}) != 1 or fresh[0].quote not in ("", "`") or not olds:
        return []
    found = locator.one_of(next((n for n in olds if not n.is_class), olds[0]), request, olds)
    return [Step(Action.RENAME, request, found.path, found.symbol, fresh[0].short_name)]


def _rename_as_told(request: Request, locator: Locator) -> list[Step]:
    if not denials.asks(request, _RENAMES) or request.says(_CREATES):
        return []
    words = [m for m in request.mentions if m.is_code or m.text.lower() not in STOP_WORDS]
    is_it = denials.asks(request, "rename it")
    words = [m for m in words if not denials.is_spared(m) or (is_it and not m.follows("to|as"))]
    new = next((m for m in words if m.follows(f"(?:{_NEW_NAME})(?: just)?")), None)
    if new is None or new.precedes("with|when|if|before|after|once|twice"):
        return []
    if not request.says("rename|renamed") and grammar.is_vocabulary(new):
        return []
    talk = f"{KINDS}|rename|renamed|name|named|called|call|parameter|param|argument|arg|variable"
    olds = [m for m in words if m != new and (m.is_code or not re.fullmatch(talk, m.text.lower()))]
    named = locator.known(olds)
    for each in named:
        for owner in each.found:
            taken = set(re.findall(r"[(,]\s*\**(\w+)", owner.symbol.signature))
            inner = next((m for m in olds if m != each.mention and m.text in taken), None)
            if inner and owner.symbol.kind != "class" and inner.start < new.start:
                found = locator.one_of(each, request, named)
                return [
                    Step(Action.RENAME, request, found.path, found.symbol, new.text, inner.text)
                ]
    old = _renamed(olds, new)
    chosen = next((each for each in named if each.mention == old), None)
    if chosen is None and request.says(f"the(?: \\S+){{0,2}} (?:{KINDS}) (?:that|which)"):
        found = locator.search.find(Request(request.text[: new.start]))
        return [Step(Action.RENAME, request, found.path, found.symbol, new.short_name)]
    if chosen is None:
        if old is None or any(each.found[0].symbol.kind != "class" for each in named):
            return []  # a local variable, which an ordinary change handles
        raise locator.missing(old.text)
    found = locator.one_of(chosen, request, named)
    return [Step(Action.RENAME, request, found.path, found.symbol, new.short_name)]


def _renamed(words: list[Mention], new: Mention) -> Mention | None:
    earlier = [m for m in words if m.start < new.start and not m.precedes("'s")]
    earlier = [m for m in earlier if not m.follows("(?:in|on)(?: the)?(?: class)?")] or earlier
    direct = [m for m in earlier if m.follows(rf"(?:rename|name of|'s)(?: the)?(?: (?:{KINDS}))?")]
    return next(iter(direct or [m for m in earlier if m.is_code] or earlier), None)


def _move(request: Request, locator: Locator) -> list[Step]:
    if not denials.asks(request, f"{_MOVES}|should come"):
        return []
    named = locator.known([m for m in request.mentions if not denials.is_spared(m)])
    verb = rf"(?<!should )(?<!must )(?:move|relocate|put)(?: the)?(?: (?:{KINDS}))?"
    moved = next((n for n in named if n.mention.follows(verb) or _is_to_move(n.mention)), None)
    place = r"(?:after|below|under|next to|before|above|in front of)(?: the)?"
    anchor = next((n for n in named if n != moved and n.mention.follows(place)), None)
    destination = _destination(request, locator)
    if not (anchor or destination):
        if moved and moved.mention.is_code and moved.mention.follows("^move(?: the)?"):
            if all(each == moved or each.is_class for each in locator.named(request)):
                raise Refused(f"Say where {moved.mention.text} goes: `after NAME`, or `to FILE`.")
        return []
    if moved is None:
        if lost := next((m for m in request.mentions if m.follows(verb) and m.is_code), None):
            raise locator.missing(lost.text)
        return []
    found = locator.one_of(moved, request)
    beside = locator.one_of(anchor, request) if anchor else None
    step = Step(
        Action.MOVE,
        request,
        found.path,
        found.symbol,
        anchor=beside.symbol if beside else None,
        before=bool(anchor and anchor.mention.follows("(?:before|above|in front of)(?: the)?")),
        destination=beside.path if beside else destination,
    )
    if step.destination and not step.destination.is_absolute():
        where = found.path.parent if len(step.destination.parts) == 1 else locator.draft.root.path
        path = locator.draft.root.confine(where / step.destination)
        return [Step(**{**vars(step), "destination": path})]
    return [step]


def _is_to_move(mention: Mention) -> bool:
    wish = "belongs|should (?:live|go|come|be (?:defined|moved))|needs to (?:move|be moved)"
    later = re.search(
        r"\b(?:(?:move|put) it|it (?:belongs|should (?:be in|live|go)))", mention.after
    )
    return mention.follows("^(?:the )?") and (mention.precedes(wish) or bool(later))


def destination_word(request: Request) -> str:
    """The file or module after "to", in a request to move something."""
    if not request.says(_MOVES):
        return ""
    words: list[str] = re.findall(
        r"\b(?:to|into|(?:belongs|lives?|go|be|put \S+) in)\s+(?:(?:the|a|its|own|new|file|module"
        r"|called|named)[\s,:]+)*[`'\"]?([\w./-]*\w)",
        request.text,
    )
    paths = paths_in(request.text)
    there = paths[-1:] if request.says(r"(?:move|put) \S+(?: over| in)? there") else []
    return next(iter([word for word in words if word in paths] or there or words), "")


def _destination(request: Request, locator: Locator) -> Path | None:
    """An existing file by its full path, or a new one by a relative path."""
    word = destination_word(request)
    if not word:
        return None
    is_path = Path(word).suffix in languages.SUFFIXES
    name = word if is_path else f"{word.replace('.', '/')}.py"
    root = locator.draft.root
    files = list(root.files(suffixes=languages.SUFFIXES))
    if existing := file_named(root, files, name) or file_named(
        root, files, f"{name[:-3]}/__init__.py"
    ):
        return existing
    return Path(name) if is_path or request.says("new (?:file|module)") else None


def _imports(request: Request, locator: Locator) -> list[Step]:
    """A request that is about an import and nothing else."""
    text = request.text
    for path in paths_in(text):
        text = text.replace(path, "")
    text = re.sub(r"[`'\"]", "", text)
    talk = {
        "import",
        "imports",
        "imported",
        "module",
        "top",
        "file",
        "statement",
        "missing",
        "line",
    }
    talk |= {
        "remove",
        "delete",
        "drop",
        "unused",
        "rid",
        "anymore",
        "longer",
        "needed",
        "never",
        "take",
    }
    words = [w for w in re.findall(r"[\w.]*\w", text) if w.lower() not in {*STOP_WORDS, *talk}]
    if not request.says("import|imports|imported") or request.says("should|instead|use|so"):
        return []
    if denials.asks(request, "remove|delete|drop|take out|unused|rid|never used|not used"):
        if len(words) > 3 or locator.direct(request):
            return []
        return [Step(Action.UNIMPORT, request, locator.only_file("imports"), name=" ".join(words))]
    if not denials.asks(request, r"^(?:please |pls )?import|^from|add|need|needs|missing"):
        return []
    if written := re.search(rf"{_FROM_IMPORT}|import [\w.]+ as \w+", text):
        statement = written[0]
    elif turned := re.search(r"import (?:of |for )?(\w+(?:(?:,| and) \w+)*) from ([\w.]*\w)", text):
        statement = f"from {turned[2]} import {turned[1].replace(' and', ',')}"
    elif len(words) == 1 or all(w.partition(".")[0] in sys.stdlib_module_names for w in words):
        statement = "\n".join(_import_of(word, locator) for word in words)
    else:
        return []
    if not statement or not all(part in statement for word in words for part in word.split(".")):
        return []
    return [Step(Action.IMPORT, request, locator.only_file("imports"), name=statement)]


def _import_of(word: str, locator: Locator) -> str:
    """A module, or else a name in one."""
    module, _, name = word.rpartition(".")
    if word in sys.stdlib_module_names or locator.only_file("imports").suffix != ".py":
        return f"import {word}"
    if not module and (home := needs.standard_home(word)):
        return f"from {home} import {word}"
    if needs.is_standard_member(module, name) or (module and name[0].isupper()):
        return f"from {module} import {name}"
    if not module and word[0].isupper() and not word.isupper():
        raise Refused(f"It isn't clear where {word} is from. Say `import {word} from MODULE`.")
    return f"import {word}"
