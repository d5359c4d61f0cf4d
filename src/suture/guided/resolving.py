"""From the lines in which the model names its steps, to steps on places that exist."""

import re
from collections.abc import Callable
from dataclasses import replace
from fnmatch import fnmatchcase
from pathlib import Path

from suture.errors import Refused
from suture.guided import exact
from suture.guided.asking import Asker
from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.listing import Listing, parameters
from suture.guided.plan import MAX_STEPS, Action, Place, Plan, Step
from suture.source.index import Found
from suture.source.search import files, matches, stretches
from suture.source.search.request import dotted

_ON_A_PLACE = {
    "edit": Action.CHANGE,
    "comment": Action.CHANGE,
    "guard": Action.GUARD,
    "document": Action.DOCUMENT,
    "annotate": Action.ANNOTATE,
    "callers": Action.CALLERS,
    "find": Action.FIND,
    "explain": Action.EXPLAIN,
}
_MEMBERS = ("method", "property", "classmethod", "staticmethod")
_SMALL_CLASS = 60
UNCLEAR = "Say which code is meant and what it should do, or select its lines (--at)."


class Impossible(Exception):
    """A line of the model's is no step that could be carried out."""


class Resolver:
    def __init__(self, listing: Listing, asker: Asker, is_exact: bool) -> None:
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._is_exact = listing.draft, is_exact
        self._sure = Certainty(listing, asker, is_exact)
        self._steps: list[Step] = []

    def plan(self, lines: list[str]) -> Plan:
        self._steps, impossible = [], []
        for line in lines[: MAX_STEPS + 1]:
            try:
                self._steps += [step for step in self._line(line) if step not in self._steps]
            except Impossible:
                impossible.append(line)
        if impossible and not self._steps:
            raise Impossible
        if not self._steps:
            nearest = ", ".join(each.symbol.label for each in self._found.searched)
            raise Refused(
                "The request doesn't seem to ask for a change, so nothing was changed. "
                + UNCLEAR
                + (f" Nearest: {nearest}." if nearest and not self._found.named else "")
            )
        if len(self._steps) > MAX_STEPS:
            raise Refused(
                f"That takes more than {MAX_STEPS} edits. Ask for some of them at a time."
            )
        first = self._steps[0]
        if (
            len(self._steps) > 1
            and first.action is Action.ADD
            and self._is_one_place(first.place.path)
        ):
            self._steps.insert(0, Step(Action.CHANGE, Place(first.place.path)))
        return Plan(
            tuple(self._steps),
            related=tuple(map(place_of, self._found.named)),
            guessed=tuple(self._sure.guessed),
            passed_over=tuple(impossible),
        )

    def _line(self, line: str) -> list[Step]:
        verb, _, rest = line.partition(" ")
        verb = verb.lower().rstrip(":.,")
        words = re.sub(r"\([^()]*\)|`", "", rest).split()
        if verb == "nothing":
            return []
        if verb == "reword":
            return self._reword(rest)
        others: dict[str, Callable[[list[str]], list[Step]]] = {
            "add": self._add,
            "test": self._test,
            "create": self._create,
            "append": self._create,
            "delete": self._delete,
            "rename": self._rename,
            "move": self._move,
            "import": self._import,
        }
        if words and verb in others:
            return others[verb](words)
        if words and verb in _ON_A_PLACE:
            steps = self._on(_ON_A_PLACE[verb], words[0].rstrip(":,"))
            return [
                replace(each, detail="comments") if verb == "comment" else each for each in steps
            ]
        raise Impossible

    def _on(self, action: Action, word: str) -> list[Step]:
        """An action on whatever a word means."""
        pointed = self._found.pointed
        if "*" in word:
            return self._on_all(action, word)
        if action is Action.DOCUMENT and (new := [s for s in self._steps if s.subject == word]):
            return [Step(action, Place(new[0].place.path, word))]
        if pointed and action is not Action.CALLERS:
            return [Step(action, pointed)]
        if word == "imports" and not self._listing.symbols(word):
            return [
                Step(
                    action, Place(path := self._file(), lines=stretches.imports(self._draft, path))
                )
            ]
        if word in self._found.files or not (found := self._listing.symbols(word)):
            return self._on_other(action, word)
        return self._on_symbol(action, self._sure.one_of(found, word))

    def _on_symbol(self, action: Action, found: Found) -> list[Step]:
        if action in (Action.FIND, Action.EXPLAIN, Action.CALLERS):
            return [Step(action, place_of(found))]
        symbol, is_change = found.symbol, action in (Action.CHANGE, Action.GUARD)
        if is_change and self._is_alone_and_small(found.path):
            is_only = (
                action is Action.CHANGE and not symbol.parent and self._is_one_place(found.path)
            )
            if is_only or not self._sure.is_named(found):  # seeing it all beats a guess
                return [Step(Action.CHANGE, Place(found.path))]
        if is_change and matches.is_type(symbol) and symbol.kind != "function":
            if symbol.end_line - symbol.start_line > _SMALL_CLASS:
                found = self._sure.member_of(found)
            action = Action.CHANGE
        if is_change and self._steps and not self._sure.of_further_step(found):
            return []
        self._sure.of_place(found)
        return [Step(action, place_of(found))]

    def _on_file(self, action: Action, word: str, path: Path) -> list[Step]:
        if not self._listing.exists(path):
            return self._create([word])
        if action in (Action.DOCUMENT, Action.FIND) and files.is_source(path):
            return [Step(action, Place(path))]
        if self._steps and self._is_only_the_home(path):
            return []
        if action is Action.ANNOTATE:
            return self._on_all(action, "*")
        place = Place(path)
        if not stretches.is_small(self._draft, path):
            if not (lines := stretches.best(self._draft, path, self._request)):
                if len(leading := [f for f in self._found.leading if f.path == path]) != 1:
                    raise Impossible
                return self._on_symbol(action, leading[0])
            place = Place(path, lines=lines)
        return [
            Step(
                Action.EXPLAIN if action in (Action.EXPLAIN, Action.FIND) else Action.CHANGE,
                place,
            )
        ]

    def _on_other(self, action: Action, word: str) -> list[Step]:
        """A file, a missing member, or something inside a symbol."""
        if path := self._listing.file(word):
            return self._on_file(action, word, path)
        parent, _, short = dotted(word).rpartition(".")
        if homes := self._listing.symbols(parent) if parent else []:
            home = self._sure.one_of(homes, parent)
            if matches.is_type(home.symbol) and re.fullmatch(r"__\w+__", short):
                return self._add(["method", word])
            if not matches.is_type(home.symbol) or not self._is_missing(word):
                return self._on_symbol(action, home)
        if self._is_missing(word):
            return self._on_symbol(action, self._sure.nearest(word))
        if len(takers := [f for f in self._found.named if word in parameters(f.symbol)]) == 1:
            return self._on_symbol(action, takers[0])
        raise Impossible

    def _is_only_the_home(self, path: Path) -> bool:
        """Whether a file has nothing to edit but definitions, and an earlier step is about one."""
        if not files.is_source(path) or all(step.place.path != path for step in self._steps):
            return False
        return not stretches.top_level(self._draft.text(path), self._draft.symbols(path))

    def _is_missing(self, word: str) -> bool:
        """Whether the request itself gives a name that the code doesn't have."""
        short = dotted(word).rpartition(".")[2]
        if any(dotted(name).rpartition(".")[2] == short for name in self._found.unknown):
            return True
        is_given = self._request.holds(short) and not self._found.named
        return is_given and not self._listing.index.containing(short, 1)

    def _on_all(self, action: Action, pattern: str) -> list[Step]:
        """Every function that matches and lacks what is asked for, except those named."""
        parent = pattern.rpartition(".")[0]
        if homes := self._listing.symbols(parent) if parent else []:
            pool, pattern = self._listing.members(homes[0]), pattern.rpartition(".")[2]
        else:
            path = self._listing.file(parent) or self._file()
            pool = [Found(path, symbol) for symbol in self._draft.symbols(path)]
            pattern = pattern.rpartition(".")[2]
        is_doc = action is Action.DOCUMENT
        chosen = [
            each
            for each in pool
            if each.symbol.kind in ("function", "method")
            and fnmatchcase(each.symbol.short_name, pattern)
            and not self._request.holds(each.symbol.short_name)
            and not (is_doc and matches.is_documented(self._draft, each))
            and not (action is Action.ANNOTATE and "->" in each.symbol.signature)
        ]
        if not chosen:
            raise Refused("No function there is left to change.")
        return [Step(action, place_of(each)) for each in chosen]

    def _add(self, words: list[str]) -> list[Step]:
        kind, word, *where = words if len(words) > 1 else ["function", *words]
        parent, _, name = dotted(word).rpartition(".")
        if kind == "import":
            return [] if self._steps else self._import(words)  # code supplies what a step needs
        last = self._steps[-1] if self._steps else None
        if last and last.action is Action.ADD and kind in ("after", "before"):
            return self._add([self._steps.pop().detail, last.subject, kind, word])
        if kind == "test":
            return self._test([word])
        if kind not in (*_MEMBERS, "function", "class", "constant") or not name.isidentifier():
            if last:
                raise Impossible
            return self._on(Action.CHANGE, words[-1])  # a parameter, say, of the last thing named
        return self._define(kind, parent, name, where)

    def _define(self, kind: str, parent: str, name: str, where: list[str]) -> list[Step]:
        anchors = self._listing.symbols(where[1]) if len(where) == 2 else []
        if len(where) == 2 and not anchors and self._is_missing(where[1]):
            anchors = [self._sure.nearest(where[1])]
        anchors = anchors if where and where[0] in ("after", "before") else []
        place = self._home(kind, parent, anchors[0] if anchors else None)
        if not self._listing.exists(place.path):
            return [Step(Action.CREATE, place)]
        if not files.is_source(place.path):
            return self._on_other(Action.CHANGE, self._draft.root.show(place.path))
        step = Step(Action.ADD, place, name, kind)
        if same := [s for s in self._draft.symbols(place.path) if s.name == step.subject]:
            if self._steps:
                return []  # the earlier steps only use it
            if not self._is_one_place(place.path):
                self._sure.ask(f"{step.subject} already exists.", "Change it?")
            return self._on_symbol(Action.CHANGE, Found(place.path, same[0]))
        beside = [f for f in anchors if (f.path, f.symbol.parent) == (place.path, place.symbol)]
        if beside:
            step = replace(step, beside=beside[0].symbol.label, before=where[0] == "before")
        return [step]

    def _home(self, kind: str, parent: str, anchor: Found | None) -> Place:
        """The class or file that gains a definition."""
        if parent and not self._listing.file(parent):
            if homes := self._listing.symbols(parent):
                types = [each for each in homes if each.symbol.kind == "impl"] or homes
                home = (
                    types[0] if types[0].symbol.kind == "impl" else self._sure.one_of(types, parent)
                )
                if matches.is_type(home.symbol):
                    self._sure.of_place(home)
                    return place_of(home)
            elif made := [step for step in self._steps if step.subject == parent]:
                return Place(made[0].place.path, parent)
            elif self._is_missing(parent):
                return place_of(self._sure.nearest(parent))
        types = [each for each in self._found.named if matches.is_type(each.symbol)]
        if kind in _MEMBERS and len(types) == 1:
            return place_of(types[0])
        return Place(anchor.path if anchor else self._file())

    def _test(self, words: list[str]) -> list[Step]:
        given = [p for p in self._found.files.values() if files.is_test(self._draft, p)]
        found = self._listing.symbols(words[0]) or self._found.named
        if not given and not found and self._is_missing(words[0]):
            found = [self._sure.nearest(words[0])]
        tested = place_of(found[0]) if found else Place(given[0] if given else self._file())
        path = given[0] if given else files.tests_for(self._draft, tested.path, tested.symbol)
        action = Action.ADD if self._listing.exists(path) else Action.CREATE
        return [Step(action, Place(path), detail="test")]

    def _create(self, words: list[str]) -> list[Step]:
        if not (path := self._listing.file(words[0])):
            raise Impossible
        if not self._listing.exists(path):
            return [Step(Action.CREATE, Place(path))]
        if files.is_source(path) or path.suffix in (".json", ".toml", ".yml", ".yaml", ".xml"):
            return self._on_other(Action.CHANGE, words[0])
        return [Step(Action.ADD, Place(path))]

    def _reword(self, rest: str) -> list[Step]:
        """Code swaps the texts, if the request quotes both and one place holds the old one."""
        pair = re.fullmatch(r"""(["'])(.+)\1 to (["'])(.*)\3""", rest)
        if not pair:
            raise Impossible
        old, new = pair[2], pair[4]
        holders = [f for f in self._found.symbols if old in matches.code_of(self._draft, f)]
        holders = [each for each in holders if not matches.is_type(each.symbol)]
        holders = [each for each in holders if each in self._found.named] or holders
        if len(holders) == 1 and set(self._request.quoted) - {holders[0].symbol.short_name} == {
            old,
            new,
        }:
            return [Step(Action.REWORD, place_of(holders[0]), new, old)]
        if not holders and any(new in matches.code_of(self._draft, f) for f in self._found.symbols):
            raise Refused(f'The code already has "{new}", and no "{old}". Nothing was changed.')
        if len(holders) != 1:
            raise Impossible
        return self._on_symbol(Action.CHANGE, holders[0])

    def _delete(self, words: list[str]) -> list[Step]:
        word = words[0].rstrip(":,")
        if found := self._listing.symbols(word) if len(words) == 1 else []:
            target = self._sure.one_of(found, word)
            if self._sure.of_removal(Action.DELETE, target):
                return [Step(Action.DELETE, place_of(target))]
        elif self._is_imported(words[-1]):
            word = "imports"
        elif self._is_exact and not self._is_missing(word):
            raise Impossible
        elif (homes := self._listing.symbols(word.rpartition(".")[0])) and matches.is_type(
            homes[0].symbol
        ):
            short = word.rpartition(".")[2]
            if not re.search(rf"\b{re.escape(short)}\b", matches.source_of(self._draft, homes[0])):
                raise Refused(f"{homes[0].symbol.name} has nothing named {short}.")
        elif self._is_missing(word):
            return [Step(Action.DELETE, place_of(self._sure.nearest(word)))]
        return self._on(Action.CHANGE, word)

    def _is_imported(self, word: str) -> bool:
        paths = [path for path in self._found.files.values() if files.is_source(path)]
        if len(paths) != 1 or not self._listing.exists(paths[0]):
            return False
        return word in re.findall(
            r"\w+", " ".join(stretches.IMPORT.findall(self._draft.text(paths[0])))
        )

    def _rename(self, words: list[str]) -> list[Step]:
        if len(words) != 3:
            raise Refused("It isn't clear what the new name is. Say `rename OLD to NEW`.")
        word, new = dotted(words[0]), words[2].rpartition(".")[2]
        parent, _, part = word.rpartition(".")
        if found := self._listing.symbols(word):
            part = ""
        elif not (found := self._listing.symbols(parent) if parent else []):
            found = [
                f
                for f in self._found.named
                if part in re.findall(r"\w+", matches.code_of(self._draft, f))
            ]
        if not found and not self._is_missing(word):
            raise Impossible
        target, part = (
            (self._sure.one_of(found, word), part) if found else (self._sure.nearest(word), "")
        )
        if part and part not in re.findall(r"\w+", matches.code_of(self._draft, target)):
            if self._is_exact or len(taken := parameters(target.symbol)) != 1:
                raise Refused(f"{target.symbol.name} has nothing named {part}.")
            (part,) = taken
        if not self._sure.of_removal(Action.RENAME, target, part):
            return self._on_symbol(Action.CHANGE, target)
        self._sure.of_new_name(new)
        return [Step(Action.RENAME, place_of(target), new, part)]

    def _move(self, words: list[str]) -> list[Step]:
        if len(words) != 3 or not (found := self._listing.symbols(words[0])):
            if self._is_missing(words[0]):
                return self._move([self._sure.nearest(words[0]).symbol.label, *words[1:]])
            raise Impossible
        target = self._sure.one_of(found, words[0])
        if not self._sure.of_removal(Action.MOVE, target):
            return self._on_symbol(Action.CHANGE, target)
        step = Step(Action.MOVE, place_of(target))
        if path := self._listing.file(words[2]):
            return [replace(step, destination=path)]
        anchors = [f for f in self._listing.symbols(words[2]) if f in self._found.named]
        if words[1] not in ("after", "before") or not anchors:
            raise Refused(
                f"Say where {target.symbol.name} goes: to a file, or beside another name."
            )
        path = None if anchors[0].path == target.path else anchors[0].path
        return [
            replace(
                step, beside=anchors[0].symbol.label, before=words[1] == "before", destination=path
            )
        ]

    def _import(self, words: list[str]) -> list[Step]:
        if not self._is_exact:
            return self._on(Action.CHANGE, "imports")
        path = self._file()
        statement = exact.import_statement(words[0], self._draft.language(path).name)
        return [Step(Action.IMPORT, Place(path), statement)]

    def _file(self) -> Path:
        """The one file that the request can be about."""
        found = self._found
        for paths in (
            [found.pointed.path] if found.pointed else [],
            [path for path in found.files.values() if files.is_source(path)],
            [step.place.path for step in self._steps],
            [each.path for each in found.named],
        ):
            if len(set(paths)) == 1:
                return paths[0]
        if not (likely := [*(each.path for each in found.symbols), *found.files.values()]):
            raise Refused("It isn't clear which file is meant. Give its path after the request.")
        name = self._draft.root.show(likely[0])
        self._sure.ask("It isn't clear which file is meant; give its path.", f"Use {name}?")
        return likely[0]

    def _is_one_place(self, path: Path) -> bool:
        """Whether a file is all there is, and no more than one small definition."""
        if not self._is_alone_and_small(path) or not files.is_source(path):
            return False
        return sum(not symbol.parent for symbol in self._draft.symbols(path)) == 1

    def _is_alone_and_small(self, path: Path) -> bool:
        return self._listing.index.files == [path] and stretches.is_small(self._draft, path)
