"""Where something new goes: a definition, a test, a file or some text."""

import builtins
import re
from dataclasses import replace
from itertools import takewhile
from pathlib import Path

from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.listing import Listing
from suture.guided.placing import SPECIAL_METHOD, Impossible, Placer
from suture.guided.plan import Action, Place, Step
from suture.source.index import Found
from suture.source.search import files, matches
from suture.source.search.request import dotted

SIDES = ("after", "before")
_MEMBERS = ("method", "property", "classmethod", "staticmethod")
_KINDS = (*_MEMBERS, "function", "class", "constant")


class Homes:
    """Each public method takes the words that follow its verb in a line of the plan."""

    def __init__(
        self, listing: Listing, sure: Certainty, places: Placer, steps: list[Step]
    ) -> None:
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._sure, self._places, self._steps = listing.draft, sure, places, steps

    def add(self, words: list[str]) -> list[Step]:
        """`add [KIND] NAME [after NAME]`. Any other line adds a part to what is there."""
        words, is_new = self._plainly(words)
        kind = next((word for word in words[:2] if word in _KINDS), "")
        word, *where = [it for it in words if it not in (kind, "async")] or [""]
        parent, _, name = dotted(word).rpartition(".")
        if word in SIDES and self._steps and (last := self._steps[-1]).action is Action.ADD:
            return self.add([self._steps.pop().detail, last.subject, *words])
        if word == "test":  # a Makefile's or a package's `test` is a setting
            is_setting = (path := self._listing.file(words[-1])) and not files.is_source(path)
            return self._places.part(words) if is_setting else self.test(where or words)
        if "." in word and self._listing.file(word):
            return self.append([word, *where])
        is_special = bool(SPECIAL_METHOD.fullmatch(name))
        is_placed = where and where[0] in SIDES and (is_new or self._listing.is_missing(word))
        filed = self._listing.file(where[-1]) if where and word in self._found.unknown else None
        homes = (f.symbol for it in where[1:2] for f in self._listing.symbols(it))
        if any(matches.is_type(it) or it.kind == "type" for it in homes) and where[0] not in SIDES:
            filed, words = None, words[: words.index(where[1]) + 1]  # `NAME to CLASS in FILE`
            parent = parent or (where[1] if kind in (*_MEMBERS, "constant") else "")
        if not (kind or parent or filed or is_special) and (line := self._as_a_member(name, where)):
            return self.add(line)
        is_whole = not where or (kind and "." not in where[0]) or is_special or is_placed or filed
        is_field = parent and not (kind or is_special) and self._request.arguments(name) is None
        if not name.lstrip("#").isidentifier() or not is_whole or is_field:
            return self._places.part(words)
        usual = "constant" if name.isupper() else "class" if name[0].isupper() else "function"
        is_called = usual == "constant" and self._request.arguments(name) is not None
        kind = kind or ("method" if is_called else usual)
        if kind == "function" and re.match(r"self\b", self._request.arguments(name) or ""):
            kind = "method"
        step = Step(Action.ADD, Place(Path()), name, kind)
        return self._placed(step, parent, where, filed)

    def _plainly(self, words: list[str]) -> tuple[list[str], bool]:
        """A line less the words that only describe what is new, as in `abstract method save`,
        `dataclass Point` or `retry decorator`; and whether it is left with a name to define."""
        head = list(takewhile(lambda word: word not in (*SIDES, "to", "in", "="), words))
        rest = words[len(head) :]
        if head[2:] and head[1] in _KINDS and not {head[0]} & {*_KINDS, "test"}:
            return words[1:], False
        # A name that opens a phrase is being used, as in `KeyError for a missing key`.
        new = [it for it in (head[1:] if head[2:] else head) if self._is_to_define(it)]
        is_part = rest[1:] and rest[0] not in SIDES and self._listing.symbols(rest[1])
        if not new or not head[1:] or {*head[:2]} & {*_KINDS, "test"} or is_part:
            return words, False
        return [new[-1], *(rest if rest[:1] != ["="] else ())], True

    def _is_to_define(self, word: str) -> bool:
        """Whether the request gives a new name that can be no parameter or variable."""
        known = {each.symbol.short_name for each in self._listing.symbols(word)}
        if word not in self._request.identifiers - known or hasattr(builtins, word):
            return False
        has_home = self._found.named or any(step.detail == "class" for step in self._steps)
        is_alone = word in self._found.unknown and not has_home
        return word[0].isupper() or self._request.arguments(word) is not None or is_alone

    def _as_a_member(self, name: str, where: list[str]) -> list[str]:
        """`NAME to CLASS` may mean a field too, for which all of the class is rewritten."""
        homes = self._listing.symbols(where[1]) if where[1:] and where[0] == "to" else []
        if len(homes) != 1 or homes[0].symbol.kind != "class" or name not in self._found.unknown:
            return []
        member = f"{where[1]}.{name}"
        lines = [f"add method {member}", f"add property {member}", f"edit {where[1]}"]
        is_called = self._request.arguments(name) is not None
        verb, *words = (lines[0] if is_called else self._sure.line_among(lines)).split()
        return words if verb == "add" else []

    def _placed(self, step: Step, parent: str, where: list[str], filed: Path | None) -> list[Step]:
        """`where` is the rest of the line, and `filed` the file that it gives."""
        name, kind, is_special = step.name, step.detail, SPECIAL_METHOD.fullmatch(step.name)
        side, beside = where[:2] if where[1:] and where[0] in SIDES else ("", "")
        anchors = self._listing.symbols(beside) if beside else []
        # A named file beats a neighbour that is no named peer.
        if sources := self._places.sources():
            named = filter(self._sure.is_named, anchors)
            peers = [f for f in named if parent or kind in _MEMBERS or not f.symbol.parent]
            anchors = [f for f in anchors if f.path in sources or f in peers]
        is_known = anchors or beside == name or self._places.added(beside)
        if beside in self._found.unknown and not is_known:
            anchors = [self._sure.nearest(beside)]
        near = [f.symbol for f in (anchors if len(anchors) == 1 else self._found.named)]
        is_listed = kind == "constant" and any(it.kind == kind and it.parent for it in near)
        if not parent and (kind in _MEMBERS or is_special or is_listed):
            owners = {it.name if matches.is_type(it) else it.parent for it in near} - {""}
            if len(owners) != 1 and is_special:
                raise Impossible
            parent = owners.pop() if len(owners) == 1 else ""
        if not (parent or anchors or filed or self._found.pointed) and sources[1:]:
            filed = self._sure.file_for(f"add {kind} {name}", sources)
        place = self._home(parent, anchors[:1], filed, kind == "class")
        # A record's field is no definition, and only Python has special methods.
        is_record = kind == "property" and any(map(self._is_record, self._listing.symbols(parent)))
        is_foreign = is_special and place and not place.path.suffix.startswith(".py")
        if not place or is_foreign or is_record:
            return self._places.on(Action.CHANGE, parent)
        if kin := [f for f in anchors if Place(f.path, f.symbol.parent) == place]:
            step = replace(step, beside=kin[0].symbol.label, before=side == "before")
        return self._if_new(replace(step, place=place))

    def _is_record(self, found: Found) -> bool:
        """Whether a type is mostly fields."""
        fields = [each.symbol.kind == "constant" for each in self._listing.members(found)]
        return found.symbol.kind == "struct" or 2 * sum(fields) > len(fields)

    def _if_new(self, step: Step) -> list[Step]:
        path = step.place.path
        is_placed = step.place.symbol or step.beside or path in self._found.files.values()
        is_made_up = step.name.startswith("test") and step.name not in self._request.identifiers
        if is_made_up or (re.match(r"test_|Test[A-Z]", step.name) and not is_placed):
            return self._onto(path) if files.is_test(self._draft, path) else self.test([step.name])
        if not files.exists(self._draft, path) or not files.is_source(path):
            return self._onto(path)
        symbols, held = self._draft.symbols(path), rf"\b(?:self|this)\.{step.name} *[:=](?!=)"
        for home in (Found(path, s) for s in symbols if s.label == step.place.symbol):
            if re.search(held, matches.source_of(self._draft, home)):  # a member would clash
                return self._places.on_symbol(Action.CHANGE, home)
        same = [s for s in symbols if s.name == step.subject and s.role != "prototype"]
        if not same or step.name in self._listing.old_names.values():
            return [step]
        if (gone := Step(Action.DELETE, Place(path, same[0].label))) in self._steps:
            self._steps.remove(gone)  # it is to be written anew
            return [Step(Action.CHANGE, gone.place)]
        if self._steps:
            return []  # the earlier steps only use it
        if not self._places.is_one_place(path):
            self._sure.ask(f"{step.subject} already exists.", "Change it?")
        return self._places.on_symbol(Action.CHANGE, Found(path, same[0]))

    def _home(
        self, parent: str, anchors: list[Found], filed: Path | None, is_class: bool
    ) -> Place | None:
        """The class, closure, namespace or file that gains a definition. None for a function."""
        if made := self._places.added(parent):
            if any(it.subject_place == made and it.detail != "class" for it in self._steps):
                raise Impossible
            return made
        known = self._listing.symbols(parent) if parent else []
        same = [f for f in known if f.symbol.kind != "constant"]
        if not same and any(map(self._listing.members, known)):
            return None  # an object with methods
        if same and (not self._listing.file(parent) or matches.is_type(same[0].symbol)):
            blocks = [each for each in same if each.symbol.kind == "impl"]
            home = blocks[0] if blocks else self._sure.one_of(same, parent)
            is_go_type = home.symbol.kind == "type" and home.path.suffix == ".go"
            if matches.is_type(home.symbol) or is_go_type:
                self._sure.of_place(home)
                return place_of(home)
            scope = matches.enclosing(self._draft, home.path, parent)
            return Place(home.path, scope) if scope and self._listing.members(home) else None
        is_spelled = any(it.startswith(f"{parent}.") for it in self._found.unknown)
        if is_spelled and not (same or parent.istitle() or self._listing.file(parent)):
            self._sure.ask(f"It isn't clear what {parent} is.", "Add a plain function?")
        is_lacking = parent.istitle() or self._listing.is_missing(parent)
        if is_lacking and not self._listing.file(parent):
            if parent.rpartition(".")[2] not in self._request.identifiers:
                raise Impossible  # the model made it up
            return place_of(self._sure.nearest(parent))
        path = anchors[0].path if anchors else filed or self._places.file()
        if path.suffix == ".java" and not is_class and files.exists(self._draft, path):
            return Place(path, next((it.label for it in self._draft.symbols(path)), ""))
        near = anchors or [f for f in self._found.named if f.path == path]
        scopes = {matches.enclosing(self._draft, path, each.symbol.parent) for each in near}
        return Place(path, scopes.pop() if len(scopes) == 1 else "")

    def test(self, words: list[str]) -> list[Step]:
        there = self._listing.symbols(words[-1]) if words[-2:-1] == ["to"] else []
        if (
            there
            and there[0].symbol.kind == "function"
            and files.is_test(self._draft, there[0].path)
        ):
            return self._places.on(Action.CHANGE, words[-1])
        given = [p for p in self._found.files.values() if files.is_test(self._draft, p)]
        path = given[0] if given else files.tests_for(self._draft, *self._tested(words[0]))
        action = Action.ADD if files.exists(self._draft, path) else Action.CREATE
        is_named = any(map(self._sure.is_named, self._listing.symbols(words[0])))
        name = dotted(words[0]).rpartition(".")[2]
        tested: tuple[str, ...] = (name,) if is_named or self._places.added(words[0]) else ()
        for step in [s for s in self._steps if s.detail == "test" and s.place.path == path]:
            self._steps.remove(step)  # one reply writes a file's tests
            tested = tuple(dict.fromkeys(step.tested + tested))
        return [Step(action, Place(path), detail="test", tested=tested)]

    def _tested(self, word: str) -> tuple[Path, str]:
        if new := self._places.added(word):
            return new.path, new.symbol
        found = self._listing.symbols(word) or self._found.named
        if not found and not self._steps and self._listing.is_missing(word):
            found = [self._sure.nearest(word)]
        return (found[0].path, found[0].symbol.label) if found else (self._places.file(), "")

    def create(self, words: list[str]) -> list[Step]:
        """A new file is where the request spells it, whatever its kind and its namesakes."""
        spelled = [it for it in self._request.paths if f"/{words[0]}".endswith(f"/{it}")]
        path = files.new_path(self._draft, spelled[0], self._found.scope) if spelled else None
        if not path or files.exists(self._draft, path):
            return self.append(words)
        is_code = spelled[0].isidentifier() and self._sure.is_code(spelled[0])
        return self.add(words[:1]) if is_code else [Step(Action.CREATE, Place(path))]

    def append(self, words: list[str]) -> list[Step]:
        """In `append .env to .gitignore`, one file's name is the text for another."""
        target = self._listing.file(words[2]) if words[1:2] == ["to"] and words[2:] else None
        if not (path := target or self._listing.file(words[0])):
            raise Impossible
        return self._onto(path)

    def _onto(self, path: Path) -> list[Step]:
        exists = files.exists(self._draft, path)
        if files.is_source(path) and files.is_test(self._draft, path):
            return [Step(Action.ADD if exists else Action.CREATE, Place(path), detail="test")]
        if (at := self._found.pointed) and at.path == path and not files.is_source(path):
            return [Step(Action.CHANGE, at)]
        is_nested = path.suffix in (".json", ".toml", ".yml", ".yaml", ".xml")
        if is_nested or files.is_source(path) or not exists:
            return self._places.on_file(Action.CHANGE, path)
        return [Step(Action.ADD, Place(path))]
