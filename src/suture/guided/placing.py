"""Where a step goes: the code that a word means, or the home of something new."""

import re
from collections.abc import Iterable
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import islice
from pathlib import Path

from suture.errors import Refused
from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.listing import Listing
from suture.guided.plan import ANSWERS, Action, Place, Step
from suture.source import private
from suture.source.index import Found
from suture.source.python import annotations
from suture.source.search import files, matches, ranking, stretches
from suture.source.search.request import dotted

SIDES = ("after", "before")
_MEMBERS = ("method", "property", "classmethod", "staticmethod")
_KINDS = (*_MEMBERS, "function", "class", "constant")
_LEAVE_THE_BODY = (Action.RENAME, Action.MOVE, Action.DOCUMENT, Action.ANNOTATE)
_SPECIAL_METHOD = re.compile(r"__(?!(?:getattr|dir|doc|all|version|slots)__)[a-z_]+__")
"""Python looks for these only in a class. The others may be a module's, or are no methods."""


class Impossible(Exception):
    """A line of the model's is no step that could be carried out."""


def _is_small(found: Found) -> bool:
    return found.symbol.end_line - found.symbol.start_line <= stretches.SMALL_FILE


class Placer:
    def __init__(self, listing: Listing, sure: Certainty, steps: list[Step]) -> None:
        """`steps` is the plan so far, which the caller goes on adding to."""
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._sure, self._steps = listing.draft, sure, steps
        self.exporters: set[Path | None] = set()
        """Files that the request names because they are to export something, not to hold it."""
        self.taken: set[Path] = set()
        """Files that can't be meant by a step that names none."""

    def on(self, action: Action, word: str) -> list[Step]:
        """An action on whatever a word means."""
        if "*" in word:
            return self._on_all(action, word)
        for step in self._steps:  # a name that an earlier step gives
            if step.action is Action.RENAME and step.name == word:
                return [Step(action, step.place)]
        if new := self._added(word):  # its writer sees the request
            return [Step(action, new)] if action is Action.DOCUMENT else []
        if (pointed := self._found.pointed) and action is not Action.CALLERS:
            return [Step(action, pointed), *self._besides(action, word, pointed)]
        found, path = self._listing.symbols(word), self._listing.file(word)
        if found and word not in self._found.files:
            return self.on_symbol(action, self._sure.one_of(found, word))
        if path:
            return self._on_file(action, path)
        if word == "imports":
            path = self.file()
            return [Step(action, Place(path, lines=stretches.imports(self._draft, path)))]
        parent, _, short = dotted(word).rpartition(".")
        if _SPECIAL_METHOD.fullmatch(short) and action not in ANSWERS:
            return self.add([word])
        if self._listing.is_missing(word):
            return self.on_symbol(action, self._sure.nearest(word))
        if parent and self._listing.symbols(parent):  # something inside a definition
            return self.on(action, parent)
        return self._on_its_holder(action, word)

    def _on_its_holder(self, action: Action, word: str) -> list[Step]:
        """A word of the request that is no definition means the only code that has it."""
        is_given = len(word) > 2 and word in self._request.text
        if action is not Action.CHANGE or self._steps or not is_given:
            raise Impossible
        path = self._only_code(files.holding(self._draft, self._listing.index.files, word))
        if not path or private.is_private(self._draft.root.path, path):
            raise Impossible
        inner = [each for each in self._listing.index.containing(word) if each.path == path]
        if inner[1:]:
            raise Impossible
        steps = [Step(action, place_of(each)) for each in inner] or self._on_file(action, path)
        self._sure.guessed.append(steps[0].place)
        return steps

    def _only_code(self, paths: Iterable[Path]) -> Path | None:
        """The file that is no test, if there is just one."""
        own = list(islice((it for it in paths if not files.is_test(self._draft, it)), 2))
        return own[0] if len(own) == 1 else None

    def _besides(self, action: Action, word: str, pointed: Place) -> list[Step]:
        """A selection is meant by any word. Some name another place too."""
        if (path := self._listing.file(word)) and path in self.taken - {pointed.path}:
            return self._on_file(action, path)
        named = (f for f in self._listing.symbols(word) if f in self._found.named)
        others = [f for f in named if f.symbol.label != pointed.symbol][:1] if self._steps else []
        return [Step(action, place_of(f)) for f in others if self._sure.of_further_step(f)]

    def _added(self, word: str) -> Place | None:
        """The definition of this name that an earlier step adds."""
        for step in self._steps:
            is_short = word == step.name and not self._listing.symbols(word)
            if step.action is Action.ADD and step.subject and (word == step.subject or is_short):
                return Place(step.place.path, step.subject)
        return None

    def part(self, words: list[str]) -> list[Step]:
        """A line that is about no whole definition changes the listed place that it mentions."""
        rewritten = [step for step in self._steps if step.action not in _LEAVE_THE_BODY]
        mentioned = [it for word in words[::-1] for it in (dotted(word), word.rpartition(".")[0])]
        for word in filter(None, mentioned):
            if word in ("import", "imports"):
                return self.on(Action.CHANGE, "imports")
            path = self._listing.file(word)
            if path or set(self._listing.symbols(word)) & set(self._found.symbols):
                is_done = any(word == s.subject or path == s.place.path for s in rewritten)
                return [] if is_done else self.on(Action.CHANGE, word)
        if len(self._listing.words) == 1 and not rewritten:
            return self.on(Action.CHANGE, *self._listing.words)
        raise Impossible

    def on_symbol(self, action: Action, found: Found) -> list[Step]:
        if action in (*ANSWERS, Action.CALLERS):
            return [Step(action, place_of(found))]
        if at := self._found.selection_in(found):
            return [Step(action, at)]
        symbol, is_named = found.symbol, self._sure.is_named(found)
        if action in (Action.CHANGE, Action.GUARD):
            is_all = action is Action.CHANGE and not symbol.parent and self.is_one_place(found.path)
            if is_all or (not is_named and self._is_alone_and_small(found.path)):
                return [Step(Action.CHANGE, Place(found.path))]  # seeing it all beats a guess
            if self._steps and not self._sure.of_further_step(found):
                return []
        if action is Action.GUARD:
            # A property takes nothing that a guard could turn away. Its class does.
            is_property = matches.source_of(self._draft, found).lstrip().startswith("@property")
            owners = self._listing.symbols(symbol.parent) if is_property else []
            members = self._listing.members(next(filter(self._sure.is_named, owners), found))
            found = next((f for f in members if f.symbol.short_name == "__init__"), found)
        elif action is Action.CHANGE and not self._steps and not is_named:
            # A small class is better shown whole than by a guess at the member that is meant.
            home = found.path, symbol.parent
            homes = (f for f in self._found.named if (f.path, f.symbol.name) == home)
            found = next(filter(_is_small, homes), found)
        self._sure.of_place(found)
        return [Step(action, place_of(found))]

    def _on_file(self, action: Action, path: Path) -> list[Step]:
        if not files.exists(self._draft, path):
            if action in ANSWERS:
                raise Refused(f"{self._draft.root.show(path)} does not exist.")
            return [Step(Action.CREATE, Place(path))]
        if action in (Action.DOCUMENT, Action.FIND) and files.is_source(path):
            return [Step(action, Place(path))]
        if action is Action.ANNOTATE:
            return self._on_all(action, "*", path)
        kind = Action.EXPLAIN if action in ANSWERS else Action.CHANGE
        if stretches.is_small(self._draft, path):
            return [Step(kind, Place(path))]
        lines = stretches.best(self._draft, path, self._request)
        if len(leading := [f for f in self._found.leading if f.path == path]) == 1:
            run = self._draft.text(path).split("\n")[lines[0] - 1 : lines[1]] if lines else []
            rivals = "\n".join(run), matches.source_of(self._draft, leading[0])
            outside, inside = ranking.passages(self._request, rivals)
            if inside > outside:
                return self.on_symbol(action, leading[0])
        if not lines and files.is_source(path):
            lines = stretches.imports(self._draft, path, self._request.identifiers)
        if not lines:
            raise Impossible
        return [Step(kind, Place(path, lines=lines))]

    def _on_all(self, action: Action, pattern: str, path: Path | None = None) -> list[Step]:
        """Every function that matches and lacks what is asked for, but for the exceptions."""
        parent, _, pattern = pattern.rpartition(".")
        if homes := self._listing.symbols(parent) if parent else []:
            pool = self._listing.members(homes[0])
        elif path := self._listing.file(parent) if parent else path or self.file():
            pool = [Found(path, symbol) for symbol in self._draft.symbols(path)]
        else:
            raise Impossible
        chosen = [
            Step(action, place_of(each))
            for each in pool
            if each.symbol.kind in ("function", "method")
            if fnmatchcase(name := each.symbol.short_name, pattern)
            if not (action is Action.DOCUMENT and matches.is_documented(self._draft, each))
            if not (action is Action.ANNOTATE and annotations.is_complete(each.symbol.signature))
            if name not in self._request.identifiers
            or self._sure.reading(each.symbol.name) != "keep"
        ]
        if not chosen:
            raise Refused("No function there is left to change.")
        return chosen

    def add(self, words: list[str]) -> list[Step]:
        """`add [KIND] NAME [after NAME]`. Any other line adds a part to what is there."""
        kind = next((word for word in words[:2] if word in _KINDS), "")
        word, *where = [it for it in words if it not in (kind, "async")] or [""]
        parent, _, name = dotted(word).rpartition(".")
        if word in SIDES and self._steps and (last := self._steps[-1]).action is Action.ADD:
            return self.add([self._steps.pop().detail, last.subject, *words])
        if word == "test":  # a Makefile's or a package's `test` is a setting
            is_setting = (path := self._listing.file(words[-1])) and not files.is_source(path)
            return self.part(words) if is_setting else self.test(where or words)
        if "." in word and self._listing.file(word):
            return self.append([word, *where])
        is_special = bool(_SPECIAL_METHOD.fullmatch(name))
        is_placed = where and where[0] in SIDES and self._listing.is_missing(word)
        filed = self._listing.file(where[-1]) if where and word in self._found.unknown else None
        is_whole = not where or (kind and "." not in where[0]) or is_special or is_placed or filed
        is_field = parent and not (kind or is_special) and self._request.arguments(name) is None
        if not name.isidentifier() or not is_whole or is_field:
            return self.part(words)
        usual = "constant" if name.isupper() else "class" if name[0].isupper() else "function"
        kind = kind or usual
        if kind == "function" and re.match(r"self\b", self._request.arguments(name) or ""):
            kind = "method"
        side, beside = where[:2] if where[1:] and where[0] in SIDES else ("", "")
        anchors = self._listing.symbols(beside) if beside else []
        if sources := self._sources():  # a named file beats a neighbour that is no named peer
            named = filter(self._sure.is_named, anchors)
            peers = [f for f in named if parent or kind in _MEMBERS or not f.symbol.parent]
            anchors = [f for f in anchors if f.path in sources or f in peers]
        is_known = anchors or beside == name or self._added(beside)
        if beside in self._found.unknown and not is_known:
            anchors = [self._sure.nearest(beside)]
        if not parent and (kind in _MEMBERS or is_special):
            near = [f.symbol for f in (anchors if len(anchors) == 1 else self._found.named)]
            owners = {it.name if matches.is_type(it) else it.parent for it in near} - {""}
            if len(owners) != 1 and is_special:
                raise Impossible
            parent = owners.pop() if len(owners) == 1 else ""
        place = self._home(parent, anchors[:1], filed, kind == "class")
        kinds = {f.symbol.kind for f in self._listing.symbols(parent)} if parent else set()
        # A struct's field is no definition, and only Python has special methods.
        is_foreign = is_special and place and not place.path.suffix.startswith(".py")
        if not place or is_foreign or (kind == "property" and "struct" in kinds):
            return self.part([parent])
        step = Step(Action.ADD, place, name, kind, is_async="async" in words[:1])
        if kin := [f for f in anchors if Place(f.path, f.symbol.parent) == place]:
            step = replace(step, beside=kin[0].symbol.label, before=side == "before")
        return self._if_new(step)

    def _if_new(self, step: Step) -> list[Step]:
        path = step.place.path
        if step.name.startswith("test") and step.name not in self._request.identifiers:
            return self._onto(path) if files.is_test(self._draft, path) else self.test([step.name])
        if not files.exists(self._draft, path) or not files.is_source(path):
            return self._onto(path)
        symbols, held = self._draft.symbols(path), rf"\b(?:self|this)\.{step.name} *[:=](?!=)"
        for home in (Found(path, s) for s in symbols if s.label == step.place.symbol):
            if re.search(held, matches.source_of(self._draft, home)):  # a member would clash
                return self.on_symbol(Action.CHANGE, home)
        same = [s for s in symbols if s.name == step.subject and s.role != "prototype"]
        if not same or step.name in self._listing.old_names.values():
            return [step]
        if (gone := Step(Action.DELETE, Place(path, same[0].label))) in self._steps:
            self._steps.remove(gone)  # it is to be written anew
            return [Step(Action.CHANGE, gone.place)]
        if self._steps:
            return []  # the earlier steps only use it
        if not self.is_one_place(path):
            self._sure.ask(f"{step.subject} already exists.", "Change it?")
        return self.on_symbol(Action.CHANGE, Found(path, same[0]))

    def _home(
        self, parent: str, anchors: list[Found], filed: Path | None, is_class: bool
    ) -> Place | None:
        """The class, closure, namespace or file that gains a definition. None for a function."""
        if made := self._added(parent):
            return made
        same = [f for f in self._listing.symbols(parent) if parent and f.symbol.kind != "constant"]
        if same and (not self._listing.file(parent) or matches.is_type(same[0].symbol)):
            blocks = [each for each in same if each.symbol.kind == "impl"]
            home = blocks[0] if blocks else self._sure.one_of(same, parent)
            is_go_type = home.symbol.kind == "type" and home.path.suffix == ".go"
            if matches.is_type(home.symbol) or is_go_type:
                self._sure.of_place(home)
                return place_of(home)
            scope = matches.enclosing(self._draft, home.path, parent)
            return Place(home.path, scope) if scope and self._listing.members(home) else None
        is_lacking = parent.istitle() or self._listing.is_missing(parent)
        if is_lacking and not self._listing.file(parent):
            return place_of(self._sure.nearest(parent))
        path = anchors[0].path if anchors else filed or self.file()
        if path.suffix == ".java" and not is_class and files.exists(self._draft, path):
            return Place(path, next((it.label for it in self._draft.symbols(path)), ""))
        near = anchors or [f for f in self._found.named if f.path == path]
        scopes = {matches.enclosing(self._draft, path, each.symbol.parent) for each in near}
        return Place(path, scopes.pop() if len(scopes) == 1 else "")

    def test(self, words: list[str]) -> list[Step]:
        given = [p for p in self._found.files.values() if files.is_test(self._draft, p)]
        path = given[0] if given else files.tests_for(self._draft, *self._tested(words[0]))
        action = Action.ADD if files.exists(self._draft, path) else Action.CREATE
        is_named = any(map(self._sure.is_named, self._listing.symbols(words[0])))
        name = dotted(words[0]).rpartition(".")[2]
        tested: tuple[str, ...] = (name,) if is_named or self._added(words[0]) else ()
        for step in [s for s in self._steps if s.detail == "test" and s.place.path == path]:
            self._steps.remove(step)  # one reply writes a file's tests
            tested = tuple(dict.fromkeys(step.tested + tested))
        return [Step(action, Place(path), detail="test", tested=tested)]

    def _tested(self, word: str) -> tuple[Path, str]:
        if new := self._added(word):
            return new.path, new.symbol
        found = self._listing.symbols(word) or self._found.named
        if not found and not self._steps and self._listing.is_missing(word):
            found = [self._sure.nearest(word)]
        return (found[0].path, found[0].symbol.label) if found else (self.file(), "")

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
            return self._on_file(Action.CHANGE, path)
        return [Step(Action.ADD, Place(path))]

    def _sources(self) -> list[Path]:
        """The given source files that may hold new code."""
        given = filter(files.is_source, self._found.files.values())
        return [path for path in given if path not in self.exporters | self.taken]

    def file(self) -> Path:
        """The one file that the request can be about."""
        found, given = self._found, [p for p in self._found.files.values() if p not in self.taken]
        for paths in (
            [found.pointed.path] if found.pointed else [],
            self._sources(),
            [step.place.path for step in self._steps if step.place.path not in self.taken],
            [each.path for each in found.named],
            given or self._listing.index.files,
        ):
            if len(set(paths)) == 1:
                return paths[0]
        if not given and (only := self._only_code(self._listing.index.files)):
            return only
        if not (likely := [*(each.path for each in found.symbols), *given]):
            raise Refused("It isn't clear which file is meant. Give its path after the request.")
        name = self._draft.root.show(likely[0])
        self._sure.ask("It isn't clear which file is meant; give its path.", f"Use {name}?")
        return likely[0]

    def is_one_place(self, path: Path) -> bool:
        """Whether a file is all there is, and no more than one small definition."""
        is_alone = self._is_alone_and_small(path) and files.is_source(path)
        return is_alone and sum(not symbol.parent for symbol in self._draft.symbols(path)) == 1

    def _is_alone_and_small(self, path: Path) -> bool:
        return self._listing.index.files == [path] and stretches.is_small(self._draft, path)
