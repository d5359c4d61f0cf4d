"""Where a step on existing code goes: the place that a word of the plan means."""

import re
from collections.abc import Iterable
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

_LEAVE_THE_BODY = (Action.RENAME, Action.MOVE, Action.DOCUMENT, Action.ANNOTATE)
SPECIAL_METHOD = re.compile(r"__(?!(?:getattr|dir|doc|all|version|slots)__)[a-z_]+__")
"""Python looks for these only in a class. The others may be a module's, or are no methods."""


class Impossible(Exception):
    """A line of the model's is no step that could be carried out."""


class Lacking(Impossible):
    """The step is to change a special method, such as `__len__`, that has to be added first."""


def _is_small(found: Found) -> bool:
    return found.symbol.end_line - found.symbol.start_line <= stretches.SMALL_FILE


class Placer:
    def __init__(self, listing: Listing, sure: Certainty, steps: list[Step]) -> None:
        """`steps` is the plan so far, which the caller goes on adding to."""
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._draft, self._sure, self._steps = listing.draft, sure, steps
        self.exporters: set[Path] = set()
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
        if new := self.added(word):  # its writer sees the request
            return [Step(action, new)] if action is Action.DOCUMENT else []
        if (pointed := self._found.pointed) and action is not Action.CALLERS:
            return [Step(action, pointed), *self._besides(action, word, pointed)]
        return self._on_what_is_there(action, word)

    def _on_what_is_there(self, action: Action, word: str) -> list[Step]:
        found, path = self._listing.symbols(word), self._listing.file(word)
        found = [f for f in found if f.symbol.role in self._request.identifiers] or found
        if found and word not in self._found.files:
            return self.on_symbol(action, self._sure.one_of(found, word))
        if cited := self._listing.cited(word):
            return [Step(action, place) for place in cited]
        if path:
            return self.on_file(action, path)
        if word == "imports":
            path = self.file()
            return [Step(action, Place(path, lines=stretches.imports(self._draft, path)))]
        parent, _, short = dotted(word).rpartition(".")
        if SPECIAL_METHOD.fullmatch(short) and action not in ANSWERS:
            raise Lacking
        if self._listing.is_missing(word):
            return self.on_symbol(action, self._sure.nearest(word))
        if homes := self._listing.symbols(parent) if parent else []:
            inside = re.findall(r"\w+", matches.source_of(self._draft, homes[0]))
            is_other = short not in inside and self._listing.symbols(short)
            return self.on(action, short if is_other else parent)
        is_listed = parent and short in self._listing.words  # under a made-up class
        return self.on(action, short) if is_listed else self._on_its_holder(action, word)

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
        steps = [Step(action, place_of(each)) for each in inner] or self.on_file(action, path)
        self._sure.guessed.append(steps[0].place)
        return steps

    def _only_code(self, paths: Iterable[Path]) -> Path | None:
        """The file that is no test, if there is just one."""
        code = (it for it in paths if not files.is_test(self._draft, it))
        own = list(islice((it for it in code if not files.implementation(it)), 2))
        return own[0] if len(own) == 1 else None

    def _besides(self, action: Action, word: str, pointed: Place) -> list[Step]:
        """A selection is meant by any word. Some name another place too."""
        if (path := self._listing.file(word)) and path in self.taken - {pointed.path}:
            return self.on_file(action, path)
        named = (f for f in self._listing.symbols(word) if f in self._found.named)
        others = [f for f in named if f.symbol.label != pointed.symbol][:1] if self._steps else []
        return [Step(action, place_of(f)) for f in others if self._sure.of_further_step(f)]

    def added(self, word: str) -> Place | None:
        """The definition of this name that an earlier step adds."""
        for step in self._steps:
            is_short = word == step.name and not self._listing.symbols(word)
            if step.action is Action.ADD and step.subject and (word == step.subject or is_short):
                return step.subject_place
        return None

    def part(self, words: list[str]) -> list[Step]:
        """A line that is about no whole definition changes the listed place that it mentions."""
        rewritten = [step for step in self._steps if step.action not in _LEAVE_THE_BODY]
        mentioned = [it for word in words[::-1] for it in (dotted(word), word.rpartition(".")[0])]
        for word in filter(None, mentioned):
            if word in ("import", "imports"):
                return self.on(Action.CHANGE, "imports")
            path = self._listing.file(word)
            is_listed = set(self._listing.symbols(word)) & set(self._found.symbols)
            if path or is_listed or self._listing.cited(word):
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
        if self._steps and found in self._sure.mistaken:
            return []
        symbol, is_named = found.symbol, self._sure.is_named(found)
        if action in (Action.CHANGE, Action.GUARD):
            is_all = action is Action.CHANGE and not symbol.parent and self.is_one_place(found.path)
            is_guess = not is_named and not (self._steps and found in self._found.unsure)
            if is_all or (is_guess and self._is_alone_and_small(found.path)):
                return [Step(Action.CHANGE, Place(found.path))]  # seeing it all beats a guess
            if self._steps and not self._sure.of_further_step(found):
                return []
        if action is Action.ANNOTATE and not is_named and annotations.is_complete(symbol.signature):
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

    def on_file(self, action: Action, path: Path) -> list[Step]:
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
        if not lines and len(named := [f for f in self._found.named if f.path == path]) == 1:
            return self.on_symbol(action, named[0])
        if not lines:
            raise Impossible
        return [Step(kind, Place(path, lines=lines))]

    def _on_all(self, action: Action, pattern: str, path: Path | None = None) -> list[Step]:
        """Every function that matches and lacks what is asked for, but for the exceptions."""
        parent, _, pattern = pattern.rpartition(".")
        if homes := self._listing.symbols(parent) if parent else []:
            if not (pool := self._listing.members(homes[0])):
                return self.on_symbol(action, homes[0])
            if not self._sure.is_named(homes[0]):  # the request may list some of its members
                pool = list(filter(self._sure.is_named, pool)) or pool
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

    def sources(self) -> list[Path]:
        """The given source files that may hold new code."""
        given = filter(files.is_source, self._found.files.values())
        return [path for path in given if path not in self.exporters | self.taken]

    def file(self) -> Path:
        """The one file that the request can be about."""
        found, given = self._found, [p for p in self._found.files.values() if p not in self.taken]
        for paths in (
            [found.pointed.path] if found.pointed else [],
            self.sources(),
            [step.place.path for step in self._steps if step.place.path not in self.taken],
            [each.path for each in found.named],
            given or self._listing.index.files,
        ):
            if len(set(paths)) == 1:
                return paths[0]
        every = [] if given else self._listing.index.files
        said = ranking.stems(" ".join(it.text for it in self._request.names if not it.is_code))
        alike = (path for path in every if set() < ranking.stems(path.stem) <= said)  # "the views"
        if only := self._only_code(every) or self._only_code(alike):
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
