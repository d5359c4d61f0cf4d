"""From the lines in which the model names its steps, to steps on places that exist."""

import re
from collections.abc import Callable
from dataclasses import replace

from suture.errors import Refused
from suture.guided import exact, exports
from suture.guided.asking import Asker
from suture.guided.certainty import Certainty
from suture.guided.find import place_of
from suture.guided.listing import Listing, parameters
from suture.guided.placing import SIDES, Impossible, Placer
from suture.guided.plan import MAX_STEPS, Action, Place, Plan, Step
from suture.source.search import files, matches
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
UNCLEAR = "Say which code is meant and what it should do, or select its lines (--at)."


class Resolver:
    def __init__(self, listing: Listing, asker: Asker, is_exact: bool) -> None:
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._is_exact = listing.draft, is_exact
        self._sure = Certainty(listing, asker, is_exact)
        self._steps: list[Step] = []
        self._places = Placer(listing, self._sure, self._steps)

    def plan(self, lines: list[str]) -> Plan:
        self._steps.clear()
        lines = [re.sub(r"^add (?=export )", "", line) for line in lines]
        # Code supplies the imports that the other steps need. One that none needs is passed over.
        others = [line for line in lines if not re.match("(add )?import ", line)] or lines
        impossible, lines = [line for line in lines if line not in others], others
        exporting = (line.split()[-1] for line in lines if re.match(r"export \S+ \w+ ", line))
        self._places.exporters = set(map(self._listing.file, exporting))
        for line in lines[: MAX_STEPS + 1]:
            try:
                self._steps += [step for step in self._line(line) if step not in self._steps]
            except Impossible:
                impossible += [] if self._is_remark(line) else [line]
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
        self._sure.of_files(self._steps)
        first = self._steps[0]
        if (
            len(self._steps) > 1
            and first.action is Action.ADD
            and not self._found.pointed
            and self._places.is_one_place(first.place.path)
        ):
            self._steps.insert(0, Step(Action.CHANGE, Place(first.place.path)))
        return Plan(
            tuple(self._steps),
            related=tuple(map(place_of, [*self._found.named, *self._found.elsewhere])),
            guessed=tuple(self._sure.guessed),
            passed_over=tuple(impossible),
        )

    def _is_remark(self, line: str) -> bool:
        """Whether a line only says what an earlier step is to do, as `add parameter key` does."""
        verb, *words = re.findall(r"[\w./-]+", line) or [""]
        done = {step.subject for step in self._steps} | {step.place.path for step in self._steps}
        places = {self._listing.file(word) for word in words} - {None}
        places |= {word for word in words if word in self._listing.words}
        is_step = verb in (*_ON_A_PLACE, "create", "append", "delete", "rename", "move")
        is_step |= verb == "export" and any(
            s.place.path.suffix in exports.SUFFIXES for s in self._steps
        )
        return bool(self._steps) and not is_step and places <= done

    def _line(self, line: str) -> list[Step]:
        verb, _, rest = line.partition(" ")
        verb = verb.lower().rstrip(":.,")
        words = re.sub(r"""\([^()]*\)(?!/)|[`'"]""", "", rest).split()
        if verb == "nothing":
            return []
        others: dict[str, Callable[[list[str]], list[Step]]] = {
            "add": self._places.add,
            "test": self._places.test,
            "create": self._places.create,
            "append": self._places.append,
            "delete": self._delete,
            "rename": self._rename,
            "move": self._move,
            "import": self._import,
            "export": self._export,
        }
        if words and (verb in _ON_A_PLACE or verb == "delete"):
            spelled, words = words, self._in_its_file(words)
            is_part = words != spelled and words[0] in self._found.files
            verb = "edit" if is_part else verb
        if words and verb in others:
            return others[verb](words)
        if words and verb in _ON_A_PLACE:
            steps = self._places.on(_ON_A_PLACE[verb], words[0].rstrip(":,"))
            return [
                replace(each, detail="comments") if verb == "comment" else each for each in steps
            ]
        raise Impossible

    def _in_its_file(self, words: list[str]) -> list[str]:
        """In `NAME in FILE` or `FILE#NAME`, the file is the place unless it defines the name."""
        said = words[:3:2] if words[1:2] in (["in"], ["from"]) else words[:1]
        parts = [part for word in said for part in re.split(r"(?<=\w)(?:#|::?)(?=\D)", word)]
        given = [it for it in parts if "." in it and self._listing.file(it)]
        names = [it for it in parts if it not in given]
        if not given or not names:
            return words
        path, found = self._listing.file(given[0]), self._listing.symbols(names[0])
        if here := [each for each in found if each.path == path]:
            listed = (word for word, each in self._listing.words.items() if [each] == here)
            return [next(listed, names[0])]
        if path and files.is_source(path) and self._places.is_missing(names[0]):
            return names[:1]
        return [word for word, each in self._found.files.items() if each == path][:1]

    def _delete(self, words: list[str]) -> list[Step]:
        word = words[0].rstrip(":,")
        if found := self._listing.symbols(word) if len(words) == 1 else []:
            target = self._sure.one_of(found, word)
            if self._sure.of_removal(Action.DELETE, target):
                return [Step(Action.DELETE, place_of(target))]
        elif self._places.is_imported(words[-1]):
            word = "imports"
        elif self._is_exact and not self._places.is_missing(word):
            raise Impossible
        elif (homes := self._listing.symbols(word.rpartition(".")[0])) and matches.is_type(
            homes[0].symbol
        ):
            short = word.rpartition(".")[2]
            if not re.search(rf"\b{re.escape(short)}\b", matches.source_of(self._draft, homes[0])):
                raise Refused(f"{homes[0].symbol.name} has nothing named {short}.")
        elif self._places.is_missing(word):
            return [Step(Action.DELETE, place_of(self._sure.nearest(word)))]
        return self._places.on(Action.CHANGE, word)

    def _rename(self, words: list[str]) -> list[Step]:
        if len(words) > 3:
            raise Impossible
        if len(words) < 3:
            raise Refused("It isn't clear what the new name is. Say `rename OLD to NEW`.")
        if words[0] == words[2] and not self._is_exact:
            return []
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
        if not found and not self._places.is_missing(word):
            raise Impossible
        target, part = (
            (self._sure.one_of(found, word), part) if found else (self._sure.nearest(word), "")
        )
        if part and part not in re.findall(r"\w+", matches.code_of(self._draft, target)):
            if self._is_exact or len(taken := parameters(target.symbol)) != 1:
                raise Refused(f"{target.symbol.name} has nothing named {part}.")
            (part,) = taken
        is_invented = new not in self._request.identifiers and not part
        if is_invented and self._sure.reading(target.symbol.name) == "change":
            return self._places.on_symbol(Action.CHANGE, target)
        if not self._sure.of_removal(Action.RENAME, target, part):
            return self._places.on_symbol(Action.CHANGE, target)
        self._sure.of_new_name(new)
        return [Step(Action.RENAME, place_of(target), new, part)]

    def _move(self, words: list[str]) -> list[Step]:
        if len(words) != 3 or not (found := self._listing.symbols(words[0])):
            if self._places.is_missing(words[0]):
                return self._move([self._sure.nearest(words[0]).symbol.label, *words[1:]])
            if words[2:] and words[1] == "from" and not self._listing.symbols(words[0]):
                return self._places.on(Action.CHANGE, words[2])  # only a part of it goes
            raise Impossible
        target = self._sure.one_of(found, words[0])
        if not self._sure.of_removal(Action.MOVE, target):
            return self._places.on_symbol(Action.CHANGE, target)
        step = Step(Action.MOVE, place_of(target))
        if path := self._listing.file(words[2]):
            return [replace(step, destination=path)]
        anchors = [f for f in self._listing.symbols(words[2]) if f in self._found.named]
        if words[1] not in SIDES or not anchors:
            raise Refused(
                f"Say where {target.symbol.name} goes: to a file, or beside another name."
            )
        path = None if anchors[0].path == target.path else anchors[0].path
        return [
            replace(
                step, beside=anchors[0].symbol.label, before=words[1] == "before", destination=path
            )
        ]

    def _export(self, words: list[str]) -> list[Step]:
        known = [Place(step.place.path, step.subject) for step in self._steps]
        known += [place_of(each) for each in self._found.named]
        place = next((each for each in known if each.symbol == words[0]), None)
        path = self._listing.file(words[-1]) if words[1:] else None
        if not place or "." in place.symbol or place.path.suffix not in exports.SUFFIXES:
            raise Impossible
        if words[1:] and not (path and self._listing.exists(path) and files.is_source(path)):
            raise Impossible
        return [Step(Action.EXPORT, place, destination=path)]

    def _import(self, words: list[str]) -> list[Step]:
        if not self._is_exact:
            return self._places.on(Action.CHANGE, "imports")
        path = self._places.file()
        statement = exact.import_statement(words[0], self._draft.language(path).name)
        return [Step(Action.IMPORT, Place(path), statement)]
