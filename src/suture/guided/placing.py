"""Where a step goes: the code that a word means, or the home of something new."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from suture.errors import Refused
from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.listing import Listing
from suture.guided.plan import Action, Place, Step
from suture.source.index import Found
from suture.source.search import files, matches, ranking, stretches
from suture.source.search.request import dotted

_MEMBERS = ("method", "property", "classmethod", "staticmethod")
_KINDS = (*_MEMBERS, "function", "class", "constant")
SIDES = ("after", "before")
_SMALL_CLASS = 60
_SPECIAL_METHOD = re.compile(r"__(?!getattr__|dir__)[a-z_]+__")
"""Python looks for these only in a class. A module may have the other two."""


class Impossible(Exception):
    """A line of the model's is no step that could be carried out."""


def _is_small_class(found: Found) -> bool:
    """Whether it is better shown whole than by a guess at the member that is meant."""
    symbol = found.symbol
    return matches.is_type(symbol) and symbol.end_line - symbol.start_line <= _SMALL_CLASS


class Placer:
    def __init__(self, listing: Listing, sure: Certainty, steps: list[Step]) -> None:
        """`steps` is the plan so far, which the caller goes on adding to."""
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._sure, self._steps = listing.draft, sure, steps
        self.exporters: set[Path | None] = set()
        """Files that the request names because they are to export something, not to hold it."""

    def on(self, action: Action, word: str) -> list[Step]:
        """An action on whatever a word means."""
        pointed = self._found.pointed
        if "*" in word:
            return self._on_all(action, word)
        planned = [step for step in self._steps if step.subject == word]
        if planned and action is Action.DOCUMENT:
            return [Step(action, Place(planned[0].place.path, word))]
        if planned and planned[0].action is Action.ADD:
            return []  # its writer sees the whole request
        if pointed and action is not Action.CALLERS:
            named = [f for f in self._listing.symbols(word) if f in self._found.named]
            others = [f for f in named if self._steps and f.symbol.label != pointed.symbol]
            also = [each for each in others[:1] if self._sure.of_further_step(each)]
            return [Step(action, pointed), *(Step(action, place_of(each)) for each in also)]
        if word == "imports" and not self._listing.symbols(word):
            return [
                Step(action, Place(path := self.file(), lines=stretches.imports(self._draft, path)))
            ]
        if word in self._found.files or not (found := self._listing.symbols(word)):
            return self._on_other(action, word)
        return self.on_symbol(action, self._sure.one_of(found, word))

    def on_symbol(self, action: Action, found: Found) -> list[Step]:
        if action in (Action.FIND, Action.EXPLAIN, Action.CALLERS):
            return [Step(action, place_of(found))]
        symbol, is_change = found.symbol, action in (Action.CHANGE, Action.GUARD)
        if is_change and self._is_alone_and_small(found.path):
            is_only = (
                action is Action.CHANGE and not symbol.parent and self.is_one_place(found.path)
            )
            if is_only or not self._sure.is_named(found):  # seeing it all beats a guess
                return [Step(Action.CHANGE, Place(found.path))]
        if action is Action.CHANGE and not self._steps and not self._sure.is_named(found):
            homes = (f for f in self._found.named if _is_small_class(f) and f.path == found.path)
            found = next((f for f in homes if f.symbol.name == symbol.parent), found)
        if is_change and matches.is_type(symbol) and symbol.kind != "function":
            makers = [f for f in self._listing.members(found) if f.symbol.short_name == "__init__"]
            if action is Action.GUARD and makers:
                return self.on_symbol(action, makers[0])
            if not _is_small_class(found):
                found = self._sure.member_of(found)
            action = Action.CHANGE
        if is_change and self._steps and not self._sure.of_further_step(found):
            return []
        self._sure.of_place(found)
        return [Step(action, place_of(found))]

    def _on_file(self, action: Action, word: str, path: Path) -> list[Step]:
        if not self._listing.exists(path):
            return self.append([word])
        if action in (Action.DOCUMENT, Action.FIND) and files.is_source(path):
            return [Step(action, Place(path))]
        if self._steps and self._is_only_the_home(path):
            return []
        if action is Action.ANNOTATE:
            return self._on_all(action, "*")
        place = Place(path)
        if not stretches.is_small(self._draft, path):
            lines = stretches.best(self._draft, path, self._request)
            leading = [f for f in self._found.leading if f.path == path]
            if len(leading) == 1 and not (lines and self._fits_better(lines, leading[0])):
                return self.on_symbol(action, leading[0])
            if not lines:
                raise Impossible
            place = Place(path, lines=lines)
        return [
            Step(
                Action.EXPLAIN if action in (Action.EXPLAIN, Action.FIND) else Action.CHANGE,
                place,
            )
        ]

    def _fits_better(self, lines: tuple[int, int], found: Found) -> bool:
        """Whether some lines of its file have more of the request's words than a symbol has."""
        run = "\n".join(self._draft.text(found.path).split("\n")[lines[0] - 1 : lines[1]])
        own, other = ranking.passages(self._request, [run, matches.source_of(self._draft, found)])
        return own >= other

    def _on_other(self, action: Action, word: str) -> list[Step]:
        """A file, a missing member, or something inside a symbol."""
        if path := self._listing.file(word):
            return self._on_file(action, word, path)
        parent, _, short = dotted(word).rpartition(".")
        if homes := self._listing.symbols(parent) if parent else []:
            home = self._sure.one_of(homes, parent)
            if matches.is_type(home.symbol) and re.fullmatch(r"__\w+__", short):
                return self.add(["method", word])
            if not matches.is_type(home.symbol) or not self.is_missing(word):
                return self.on_symbol(action, home)
        if self.is_missing(word):
            return self.on_symbol(action, self._sure.nearest(word))
        if self.is_imported(word) and not self._steps:
            return self.on(action, "imports")
        raise Impossible

    def is_imported(self, word: str) -> bool:
        paths = [path for path in self._found.files.values() if files.is_source(path)]
        if len(paths) != 1 or not self._listing.exists(paths[0]):
            return False
        imports = " ".join(stretches.IMPORT.findall(self._draft.text(paths[0])))
        return word != "imports" and word in re.findall(r"\w+", imports)

    def _is_only_the_home(self, path: Path) -> bool:
        """Whether a file has nothing to edit but definitions, and an earlier step is about one."""
        if not files.is_source(path) or all(step.place.path != path for step in self._steps):
            return False
        return not stretches.top_level(self._draft.text(path), self._draft.symbols(path))

    def is_missing(self, word: str) -> bool:
        """Whether the request itself gives a name that the code doesn't have."""
        short = dotted(word).rpartition(".")[2]
        if any(dotted(name).rpartition(".")[2] == short for name in self._found.unknown):
            return True
        is_given = short in self._request.identifiers and not self._found.named
        return is_given and not any(files.holding(self._draft, self._listing.index.files, short))

    def _on_all(self, action: Action, pattern: str) -> list[Step]:
        """Every function that matches and lacks what is asked for, but for the exceptions."""
        parent = pattern.rpartition(".")[0]
        if homes := self._listing.symbols(parent) if parent else []:
            pool, pattern = self._listing.members(homes[0]), pattern.rpartition(".")[2]
        else:
            path = self._listing.file(parent) or self.file()
            pool = [Found(path, symbol) for symbol in self._draft.symbols(path)]
            pattern = pattern.rpartition(".")[2]
        is_doc = action is Action.DOCUMENT
        chosen = [
            each
            for each in pool
            if each.symbol.kind in ("function", "method")
            and fnmatchcase(each.symbol.short_name, pattern)
            and not (is_doc and matches.is_documented(self._draft, each))
            and not (action is Action.ANNOTATE and "->" in each.symbol.signature)
            and not (
                each.symbol.short_name in self._request.identifiers
                and self._sure.reading(each.symbol.name) == "keep"
            )
        ]
        if not chosen:
            raise Refused("No function there is left to change.")
        return [Step(action, place_of(each)) for each in chosen]

    def add(self, words: list[str]) -> list[Step]:
        if words[0] == "async" and words[1:]:
            return [replace(step, is_async=True) for step in self.add(words[1:])]
        if len(words) == 1 and "." in words[0] and self._listing.file(words[0]):
            return self.append(words)
        usual = "class" if re.fullmatch(r"[A-Z]\w*[a-z]\w*", words[0]) else "function"
        is_bare = len(words) == 1 or (words[1] in SIDES and self.is_missing(words[0]))
        kind, word, *where = [usual, *words] if is_bare else words
        parent, _, name = dotted(word).rpartition(".")
        if kind == "import":
            return self.on(Action.CHANGE, "imports")
        last = self._steps[-1] if self._steps else None
        if last and last.action is Action.ADD and kind in SIDES:
            return self.add([self._steps.pop().detail, last.subject, kind, word])
        if kind.rstrip(":") == "test":
            return self.test([word])
        if kind not in _KINDS or not name.isidentifier():
            return self._add_a_part(words)
        if kind == "function" and re.match(r"self\b", self._request.arguments(name) or ""):
            kind = "method"
        if kind in ("function", "method") and not parent and _SPECIAL_METHOD.fullmatch(name):
            symbols = [each.symbol for each in self._found.named]
            owners = {s.name if matches.is_type(s) else s.parent for s in symbols} - {""}
            if len(owners) != 1:
                raise Impossible
            kind, parent = "method", owners.pop()
        return self._define(kind, parent, name, where[:2] if is_bare else where)

    def _add_a_part(self, words: list[str]) -> list[Step]:
        """A line that gives no kind of definition adds a parameter, say, to existing code."""
        if _SPECIAL_METHOD.fullmatch(words[0]):
            return self.add(["method", words[0]])
        if self._steps and self._steps[-1].action is Action.RENAME:
            return [Step(Action.CHANGE, self._steps[-1].place)]
        if self._steps:
            raise Impossible
        listed = list(self._listing.words)
        is_place = self._listing.symbols(words[-1]) or self._listing.file(words[-1])
        is_only = len(listed) == 1 and not is_place and self.is_one_place(self.file())
        return self.on(Action.CHANGE, listed[0] if is_only else words[-1])

    def _define(self, kind: str, parent: str, name: str, where: list[str]) -> list[Step]:
        owners = (
            [f for f in self._listing.symbols(parent) if f in self._found.named] if parent else []
        )
        if len(owners) == 1 and owners[0].symbol.kind in ("function", "method"):
            if not matches.is_type(owners[0].symbol) and not self._listing.members(owners[0]):
                return self.on_symbol(Action.CHANGE, owners[0])  # it gains a parameter, say
        anchors = self._listing.symbols(where[1]) if len(where) == 2 else []
        if len(where) == 2 and not anchors and self.is_missing(where[1]):
            anchors = [self._sure.nearest(where[1])]
        anchors = anchors if where and where[0] in SIDES else []
        place = self._home(kind, parent, anchors[0] if anchors else None)
        if not self._listing.exists(place.path):
            return [Step(Action.CREATE, place)]
        if not files.is_source(place.path):
            return self._on_other(Action.CHANGE, self._draft.root.show(place.path))
        if name.startswith("test") and name not in self._request.identifiers:
            if files.is_test(self._draft, place.path):
                return [Step(Action.ADD, Place(place.path), detail="test")]
        step = Step(Action.ADD, place, name, kind)
        if same := [s for s in self._draft.symbols(place.path) if s.name == step.subject]:
            if self._steps:
                return []  # the earlier steps only use it
            if not self.is_one_place(place.path):
                self._sure.ask(f"{step.subject} already exists.", "Change it?")
            return self.on_symbol(Action.CHANGE, Found(place.path, same[0]))
        beside = [f for f in anchors if (f.path, f.symbol.parent) == (place.path, place.symbol)]
        if beside:
            step = replace(step, beside=beside[0].symbol.label, before=where[0] == "before")
        return [step]

    def _home(self, kind: str, parent: str, anchor: Found | None) -> Place:
        """The class, closure, namespace or file that gains a definition."""
        same = self._listing.symbols(parent) if parent else []
        is_type = any(matches.is_type(f.symbol) and f.symbol.name == parent for f in same)
        if is_type or (parent and not self._listing.file(parent)):  # Box is often in box.py
            if homes := [f for f in same if f.symbol.kind != "constant"]:
                types = [each for each in homes if each.symbol.kind == "impl"] or homes
                home = (
                    types[0] if types[0].symbol.kind == "impl" else self._sure.one_of(types, parent)
                )
                if matches.is_type(home.symbol):
                    if all(f.symbol.parent != home.symbol.name for f in self._found.named):
                        self._sure.of_place(home)
                    return place_of(home)
                if self._listing.members(home):
                    return Place(home.path, matches.enclosing(self._draft, home.path, parent))
            elif made := [step for step in self._steps if step.subject == parent]:
                return Place(made[0].place.path, parent)
            elif self.is_missing(parent):
                return place_of(self._sure.nearest(parent))
        types = [each for each in self._found.named if matches.is_type(each.symbol)]
        is_clear = anchor and len(self._listing.symbols(anchor.symbol.short_name)) == 1
        if anchor and (is_clear or len(types) != 1):  # it tells the class better than a mention
            beside = [anchor, *self._listing.symbols(anchor.symbol.parent)]
            beside = [f for f in beside if matches.is_type(f.symbol) and f.path == anchor.path]
            types = beside[:1] or types
        if kind in _MEMBERS and len(types) == 1:
            return place_of(types[0])
        path = anchor.path if anchor else self.file()
        near = [anchor] if anchor else [f for f in self._found.named if f.path == path]
        scopes = {matches.enclosing(self._draft, path, each.symbol.parent) for each in near}
        return Place(path, scopes.pop() if len(scopes) == 1 else "")

    def test(self, words: list[str]) -> list[Step]:
        given = [p for p in self._found.files.values() if files.is_test(self._draft, p)]
        found = self._listing.symbols(words[0]) or self._found.named
        if not given and not found and self.is_missing(words[0]):
            found = [self._sure.nearest(words[0])]
        tested = place_of(found[0]) if found else Place(given[0] if given else self.file())
        path = given[0] if given else files.tests_for(self._draft, tested.path, tested.symbol)
        action = Action.ADD if self._listing.exists(path) else Action.CREATE
        return [Step(action, Place(path), detail="test")]

    def create(self, words: list[str]) -> list[Step]:
        """A new file is where the request spells it, whatever its kind and its namesakes."""
        spelled = [it for it in self._request.paths if f"/{words[0]}".endswith(f"/{it}")]
        path = files.new_path(self._draft, spelled[0], self._found.scope) if spelled else None
        if not path or self._listing.exists(path):
            return self.append(words)
        if not self._sure.is_file(spelled[0]):
            return self.add(words[:1])
        return [Step(Action.CREATE, Place(path))]

    def append(self, words: list[str]) -> list[Step]:
        if not (path := self._listing.file(words[0])):
            raise Impossible
        if not self._listing.exists(path):
            return [Step(Action.CREATE, Place(path))]
        if files.is_source(path) and files.is_test(self._draft, path):
            return [Step(Action.ADD, Place(path), detail="test")]
        if files.is_source(path) or path.suffix in (".json", ".toml", ".yml", ".yaml", ".xml"):
            return self._on_other(Action.CHANGE, words[0])
        return [Step(Action.ADD, Place(path))]

    def file(self) -> Path:
        """The one file that the request can be about."""
        found = self._found
        for paths in (
            [found.pointed.path] if found.pointed else [],
            [p for p in found.files.values() if files.is_source(p) and p not in self.exporters],
            [step.place.path for step in self._steps],
            [each.path for each in found.named],
            list(found.files.values()),
        ):
            if len(set(paths)) == 1:
                return paths[0]
        if not (likely := [*(each.path for each in found.symbols), *found.files.values()]):
            raise Refused("It isn't clear which file is meant. Give its path after the request.")
        name = self._draft.root.show(likely[0])
        self._sure.ask("It isn't clear which file is meant; give its path.", f"Use {name}?")
        return likely[0]

    def is_one_place(self, path: Path) -> bool:
        """Whether a file is all there is, and no more than one small definition."""
        if not self._is_alone_and_small(path) or not files.is_source(path):
            return False
        return sum(not symbol.parent for symbol in self._draft.symbols(path)) == 1

    def _is_alone_and_small(self, path: Path) -> bool:
        return self._listing.index.files == [path] and stretches.is_small(self._draft, path)
