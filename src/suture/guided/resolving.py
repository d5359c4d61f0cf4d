"""From the lines in which the model names its steps, to steps on places that exist."""

import re
from dataclasses import replace
from pathlib import Path

from suture.errors import Refused
from suture.guided import exact, exports
from suture.guided.asking import Asker
from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.homes import SIDES, Homes
from suture.guided.listing import Listing
from suture.guided.placing import Impossible, Lacking, Placer
from suture.guided.plan import ANSWERS, MAX_STEPS, Action, Place, Plan, Step
from suture.source.index import Found
from suture.source.search import files, matches, sections
from suture.source.search.request import dotted

_ON_A_PLACE = {
    **dict.fromkeys(("edit", "comment"), Action.CHANGE),
    **{verb: Action(verb) for verb in ("guard", "document", "annotate", "find", "explain")},
    "callers": Action.CALLERS,
}
_TEST = re.compile(r"(?:add )?test ")
_RUN = re.compile(r"(?:run|check|verify) .*test")
UNCLEAR = "Say which code is meant and what it should do, or select its lines (--at)."


class Resolver:
    def __init__(self, listing: Listing, asker: Asker, is_exact: bool) -> None:
        self._listing, self._found, self._is_exact = listing, listing.found, is_exact
        self._sure = Certainty(listing, asker, is_exact)
        self._steps: list[Step] = []
        self._places = Placer(listing, self._sure, self._steps)
        self._homes = homes = Homes(listing, self._sure, self._places, self._steps)
        self._verbs = {
            **{"add": homes.add, "test": homes.test, "create": homes.create},
            **{"append": homes.append, "delete": self._delete, "rename": self._rename},
            **{"move": self._move, "import": self._import, "export": self._export},
        }

    def plan(self, lines: list[str]) -> Plan:
        steps, found = self._steps, self._found
        steps.clear()
        given = lines
        self._sure.of_the_verb("".join(lines[:1]))
        to_run = tuple(it.partition(" ")[2] for it in lines if _RUN.match(it))
        lines = [self._tidied(line) for line in lines if not _RUN.match(line)]
        if found.tested and any(map(_TEST.match, lines)) and not self._sure.wants_a_test():
            lines = [line for line in lines if not _TEST.match(line)]
        # Code supplies the imports that the other steps need. One that none needs is passed over.
        others = [line for line in lines if not line.startswith("import ")] or lines
        impossible: list[str] = []
        exporting = (line.split()[-1] for line in lines if re.match(r"export \S+ \w+ ", line))
        self._places.exporters = {
            path
            for path in map(self._listing.file, exporting)
            if path and (found.named or path == exports.package_file(self._listing.draft, path))
        }
        self._places.taken = self._taken(others)
        for line in sorted(others[: MAX_STEPS + 1], key=lambda line: bool(_TEST.match(line))):
            try:
                steps += [step for step in self._line(line) if step not in steps]
            except Impossible:
                impossible += [] if self._is_remark(line) else [line]
        impossible += [it for it in lines if it not in others and not self._is_idle_import(it)]
        if (impossible or len(others) < len(given)) and not steps:
            raise Impossible
        if not steps:
            nearest = ", ".join(each.symbol.label for each in found.searched if not found.named)
            why = "The request doesn't seem to ask for a change, so nothing was changed."
            raise Refused(f"{why} {UNCLEAR}" + (nearest and f" Nearest: {nearest}."))
        if len(steps) > MAX_STEPS:
            raise Refused(f"That takes more than {MAX_STEPS} edits. Ask for a few at a time.")
        self._sure.of_files(steps)
        if steps[1:] and steps[0].action is Action.ADD and not found.pointed:
            if self._places.is_one_place(path := steps[0].place.path):
                steps.insert(0, Step(Action.CHANGE, Place(path)))
        if (origin := self._origin()) and all(it.place.path == origin.path for it in steps):
            steps.append(Step(Action.CHANGE, origin))
        related = tuple(map(place_of, [*found.named, *found.elsewhere]))
        return Plan(tuple(steps), related, tuple(self._sure.guessed), tuple(impossible), to_run)

    def _origin(self) -> Place | None:
        """Where a plan only adds, the code that the new is taken from, and should be used in."""
        at, request = self._found.pointed, self._listing.request
        if any(step.action is not Action.ADD or step.detail == "test" for step in self._steps):
            return None
        if at or self._steps[0].detail != "constant":
            return at if at and at.symbol and at.lines else None
        for each in (f for f in self._found.named if f.symbol.kind in ("function", "method")):
            code = matches.code_of(self._listing.draft, each)
            values = re.findall(r"""(?<=['"]).*?(?=['"])|[\w.]+""", code)
            if {*values} & {*request.numbers, *request.quoted}:
                return place_of(each)
        return None

    def _tidied(self, line: str) -> str:
        """A line that ends in a document, as `list NAME in README.md` does, is about that."""
        verb, *words = line.split() or [""]
        if line in self._listing.words:
            return f"edit {line}"
        path = self._listing.file(words[-1]) if words[1:] and "." in words[-1] else None
        is_document = path and sections.is_prose(path) and files.exists(self._listing.draft, path)
        if is_document and verb not in ("delete", "rename", "move", "nothing"):
            is_kept = verb in ("append", "create", *ANSWERS)
            return f"{verb if is_kept else 'edit'} {words[-1]}"
        return re.sub(r"^add (?=export |import )", "", line)

    def _taken(self, lines: list[str]) -> set[Path]:
        """The documents, settings and tests that a request names for a step of their own."""
        named = self._found.files.values()
        own = {self._listing.file(it.split()[-1]) for it in lines if not it.startswith("add ")}
        tests = {it for it in named if files.is_test(self._listing.draft, it)}
        own |= tests if any(map(_TEST.match, lines)) else set()
        return {it for it in named if it in own and (it in tests or not files.is_source(it))}

    def _is_remark(self, line: str) -> bool:
        """Whether a line only says what an earlier step is to do, as `add parameter key` does."""
        verb, *words = re.findall(r"[\w./-]+", line) or [""]
        done = {step.subject for step in self._steps} | {step.place.path for step in self._steps}
        places = {self._listing.file(word) for word in words} - {None}
        places |= {word for word in words if word in self._listing.words}
        is_step = verb != "add" and verb in (*_ON_A_PLACE, *self._verbs)
        return bool(self._steps) and not is_step and places <= done

    def _is_idle_import(self, line: str) -> bool:
        """Whether it imports only what is new in the file, or what the request doesn't name."""
        words = re.findall(r"[\w./-]+", line)[1:]
        paths = {word: path for word in words if (path := self._listing.file(word))}
        if not {*paths.values()} <= {step.place.path for step in self._steps}:
            return False
        names = {part for word in words[:1] for part in word.split(".")}
        new = {step.name for step in self._steps if step.action is Action.ADD}
        return (names - new).isdisjoint(self._listing.request.identifiers)

    def _line(self, line: str) -> list[Step]:
        verb, _, rest = line.partition(" ")
        verb = verb.lower().rstrip(":.,")
        words = [it.rstrip(":,") for it in re.sub(r"""\([^()]*\)(?!/)|[`'"]""", "", rest).split()]
        if verb == "nothing":
            return []
        if verb == "find" and words[3:]:  # it says what to look for, and names nothing
            raise Impossible
        if words and (verb in _ON_A_PLACE or verb == "delete"):
            words = self._in_its_file(words)
        if words and verb in self._verbs:
            return self._verbs[verb](words)
        if words and verb in _ON_A_PLACE:
            try:
                steps = self._places.on(_ON_A_PLACE[verb], words[0])
            except Lacking:
                return self._homes.add(words[:1])
            return [replace(it, detail="comments") for it in steps] if verb == "comment" else steps
        # After a step, as in `pass it on from NAME`, any other verb is a change to what it names.
        named = [it for it in words if set(self._listing.symbols(it)) & set(self._found.named)]
        if not (self._steps and named) or self._is_remark(line):
            raise Impossible
        return [step for word in named for step in self._places.on(Action.CHANGE, word)]

    def _in_its_file(self, words: list[str]) -> list[str]:
        """In `NAME in FILE` or `FILE#NAME`, the file is the place unless it defines the name."""
        said = words[:3:2] if words[1:2] in (["in"], ["from"]) else words[:1]
        parts = [part for word in said for part in re.split(r"(?<=\w)(?:#|::?)(?=\D)", word)]
        given = {it: path for it in parts if "." in it and (path := self._listing.file(it))}
        if not given or not (name := next((it for it in parts if it not in given), "")):
            return words
        file, path = given.popitem()
        if any(each.path == path for each in self._listing.symbols(name)):
            full = f"{self._listing.draft.root.show(path)}:{name}"
            return [full if full in self._listing.words else name]
        return [name if files.is_source(path) and self._listing.is_missing(name) else file]

    def _target(self, word: str) -> tuple[Found, str]:
        """The symbol that a word means; or else the one that holds that name, with the name."""
        if found := self._listing.symbols(word):
            return self._sure.one_of(found, word), ""
        parent, _, part = dotted(word).rpartition(".")
        homes = self._listing.symbols(parent) if parent else self._found.named
        codes = ((each, matches.code_of(self._listing.draft, each)) for each in homes)
        if holders := [each for each, code in codes if part in re.findall(r"\w+", code)]:
            return self._sure.one_of(holders, word), part
        if self._listing.is_missing(word):
            return self._sure.nearest(word), ""
        if parent and homes:
            raise Refused(f"{homes[0].symbol.name} has nothing named {part}.")
        raise Impossible

    def _delete(self, words: list[str]) -> list[Step]:
        if (at := self._found.pointed) and self._sure.of_deleting_the_selection():
            return [Step(Action.DELETE, replace(at, symbol=""))]
        if words[1:] or words[0] == "imports" or ("." in words[0] and self._listing.file(words[0])):
            return self._places.part(words)
        target, part = self._target(words[0])
        if part and self._is_exact:
            raise Impossible
        if part or not self._sure.of_removal(Action.DELETE, target):
            return self._places.on_symbol(Action.CHANGE, target)
        return [Step(Action.DELETE, place_of(target))]

    def _rename(self, words: list[str]) -> list[Step]:
        if len(words) != 3:
            raise Impossible
        if words[0] == words[2] and not self._is_exact:
            return []
        (target, part), new = self._target(words[0]), words[2].rpartition(".")[2]
        if not self._sure.of_removal(Action.RENAME, target, part):
            return self._places.on_symbol(Action.CHANGE, target)
        self._sure.of_new_name(new)
        if not part and not self._listing.symbols(new):
            self._listing.old_names[new] = target.symbol.short_name
        return [Step(Action.RENAME, place_of(target), new, part)]

    def _move(self, words: list[str]) -> list[Step]:
        if words[2:] and words[1] == "from" and not self._listing.symbols(words[0]):
            return self._places.part(words[2:3])
        if len(words) != 3:
            raise Impossible
        target, part = self._target(words[0])
        if part or not self._sure.of_removal(Action.MOVE, target):
            return self._places.on_symbol(Action.CHANGE, target)
        step = Step(Action.MOVE, place_of(target))
        if path := self._listing.file(words[2]):
            return [replace(step, destination=path)]
        anchor = next(filter(self._sure.is_named, self._listing.symbols(words[2])), None)
        if words[1] not in SIDES or not anchor:
            raise Refused(f"Say where {words[0]} goes: to a file, or beside another name.")
        step = replace(step, beside=anchor.symbol.label, before=words[1] == "before")
        return [step if anchor.path == target.path else replace(step, destination=anchor.path)]

    def _export(self, words: list[str]) -> list[Step]:
        known = [step.subject_place for step in self._steps]
        known += map(place_of, self._found.named)
        name = self._listing.old_names.get(words[0], words[0])
        known += [Place(s.place.path, name) for s in self._steps if s.action is Action.CREATE]
        place = next((each for each in known if each.symbol == name), None)
        path = self._listing.file(words[-1]) if words[1:] else place and place.path
        if place and not (path and files.is_source(path)):  # as in `export X from the package`
            path = exports.package_file(self._listing.draft, place.path)
        elif place and path == place.path:
            path = exports.offering(self._listing.draft, path)
        if not place or "." in place.symbol or not path:
            raise Impossible
        if place.path.suffix not in exports.SUFFIXES:
            return self._places.part(words[:1])
        if not files.exists(self._listing.draft, path):
            raise Impossible
        return [Step(Action.EXPORT, place, destination=path)]

    def _import(self, words: list[str]) -> list[Step]:
        if not self._is_exact:
            return self._places.on(Action.CHANGE, "imports")
        path = self._places.file()
        statement = exact.import_statement(words[0], self._listing.draft.language(path).name)
        return [Step(Action.IMPORT, Place(path), statement)]
