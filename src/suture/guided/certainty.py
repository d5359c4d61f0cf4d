"""Whether a step is sure enough to take. In doubt the user is asked, or else it is declined."""

from pathlib import Path

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.find import place_of
from suture.guided.listing import Listing
from suture.guided.plan import Action, Place, Step
from suture.source.index import Found
from suture.source.layout import indent_of
from suture.source.search import files, matches, ranking

_OFFERED = 4
_ALL = 0.975
"""SmolLM3 reads "delete the check" as deleting all that is selected, but less surely than this."""


class Certainty:
    def __init__(self, listing: Listing, asker: Asker, is_exact: bool) -> None:
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._asker, self._is_exact = asker, is_exact
        self._agreed: set[Found] = set()
        self.guessed: list[Place] = []
        self.mistaken: list[Found] = []
        """Members that were listed for a word which doesn't name them."""

    def ask(self, doubt: str, question: str) -> None:
        if not self._asker.progress.confirm(f"{doubt} {question}"):
            raise Refused(f"{doubt} Nothing was changed.")

    def is_named(self, found: Found) -> bool:
        return found in self._found.named or found in self._agreed

    def of_the_verb(self, line: str) -> None:
        """If a plan opens with the request's first word, that may be no method's name after all."""
        verb, found = line.partition(" ")[0], self._found
        same = [f for f in found.unsure if f.symbol.short_name == verb and f in found.symbols]
        if same and self._request.names[0].text == verb and not self._is_exact:
            self.mistaken = [] if self._asker.is_name(self._request.text, verb) else same
            found.named = [each for each in found.named if each not in self.mistaken]

    def one_of(self, found: list[Found], word: str) -> Found:
        """A name that several symbols have is the user's to settle."""
        if len(found) == 1:
            return found[0]
        show = self._listing.draft.root.show
        listed = [f"{f.symbol.label} ({show(f.path)}:{f.symbol.start_line})" for f in found[:8]]
        for each, shown in zip(found[:_OFFERED], listed, strict=False):
            if self._asker.progress.confirm(f"Is {word} {shown}?"):
                self._agreed.add(each)
                return each
        raise Refused(f"{word} can mean {', '.join(listed)}. Name one, or give its file.")

    def nearest(self, word: str) -> Found:
        """A name that doesn't exist is never taken for another unless the user says so."""
        missing, near = self._listing.lack_of(word), self._listing.index.nearest(word)
        if near and self._asker.progress.confirm(f"{missing} Did you mean {near[0]}?"):
            self._agreed.add(found := self.one_of(self._listing.symbols(near[0]), near[0]))
            return found
        raise Refused(missing + (f" Nearest: {', '.join(near)}." if near else ""))

    def of_place(self, found: Found) -> None:
        """A place that the request doesn't name must be one that the search found, or its class."""
        known = self._found
        if found.symbol.short_name in self._request.identifiers or found in self._agreed:
            self._of_namesakes(found)
        elif found not in (*known.named, *known.recent):
            is_home = any(found.symbol.name == each.symbol.parent for each in known.symbols)
            is_home |= found.symbol.name == found.path.stem and found.path in known.files.values()
            # A writer leaves a constant alone if it is the wrong one, and finds work in a function.
            is_found = found in (
                known.searched if found.symbol.kind == "constant" else known.leading
            )
            if not (is_found or is_home or self._is_implied(found)):
                nearest = ", ".join(dict.fromkeys(f.symbol.label for f in [found, *known.searched]))
                doubt = f"It isn't clear which code is meant. Nearest: {nearest}."
                self.ask(doubt, f"Edit {found.symbol.label}?")
            self.guessed.append(place_of(found))

    def _is_implied(self, found: Found) -> bool:
        """Whether it is a special method of a class that the request names."""
        homes = {(each.path, each.symbol.name) for each in self._found.named}
        return (found.path, found.symbol.parent) in homes and found.symbol.short_name[:2] == "__"

    def _of_namesakes(self, found: Found) -> None:
        """The model may pick among namesakes only if the request or the search tells them apart."""
        symbol, known = found.symbol, self._found
        others = [f for f in known.named if f != found and f.symbol.short_name == symbol.short_name]
        others = [f for f in others if not (f.symbol.role and f.symbol.name == symbol.name)]
        is_marked = {symbol.parent.rpartition(".")[2], found.path.stem} & self._request.identifiers
        if not (is_marked or found in self._agreed or [found] == known.leading):
            if self.one_of([found, *others], symbol.short_name) != found:
                raise Refused("Give that name in full, or its file, and ask again.")

    def of_files(self, steps: list[Step]) -> None:
        """A text that only the search found must be the whole plan, and have no rival in code."""
        self._found.refuse_private(p for it in steps for p in (it.place.path, it.destination) if p)
        for path in (step.place.path for step in steps if step.place.path in self._found.used):
            doubt = f"It isn't clear whether {path.name} is to be made now, or used by the code."
            self.ask(doubt, "Make it now?")
        if texts := [step.place for step in steps if step.place.path == self._found.likely_text]:
            if len(steps) > 1 or self._found.leading:
                name = self._listing.draft.root.show(texts[0].path)
                self.ask(f"The plan changes {name}, which the request doesn't name.", "Go on?")
            self.guessed += texts

    def of_removal(self, action: Action, found: Found, part: str = "") -> bool:
        """Whether to delete, rename or move; False if a change inside the symbol is meant.

        The request must name the symbol, and a second reading of it must agree with the first.
        """
        if self._is_exact or found in self._agreed:
            return True
        if not part and self._is_only_around_the_selection(found):
            return False
        name, question = found.symbol.name, f"{action.capitalize()} {part or found.symbol.name}?"
        second = self.reading(f"the parameter {part} of {name}" if part else name)
        if second == "change" and not matches.is_type(found.symbol):
            return False
        # "Replace A with B" may be no rename where it speaks of other code too.
        others = {*self._found.named, *self._found.unsure} - {found}
        is_risky = action is Action.DELETE or (action is Action.RENAME and others and not part)
        is_shaky = is_risky and self._asker.wavers(self._request.text, name)
        classes = [f.symbol.name for f in self._found.named if matches.is_type(f.symbol)]
        is_plain = action is Action.RENAME or found.symbol.parent in classes
        is_last = action is Action.RENAME and self._found.recent == [found]  # "call it reset"
        if found.symbol.parent and classes and found.symbol.parent not in classes:
            self.ask(f"{classes[0]} has nothing named {found.symbol.short_name}.", question)
        elif not (self.is_named(found) or is_last or (is_plain and self._is_spelled(found))):
            self.ask(f"The request doesn't name {name}.", question)
        elif part and part not in self._request.identifiers:
            self.ask(f"The request doesn't name {part}.", question)
        elif second != action or is_shaky:
            self.ask(f"It isn't certain that the request is to {action} {name}.", question)
        self._of_namesakes(found)
        return True

    def of_deleting_the_selection(self) -> bool:
        """Whether all of its lines are to go. Asked to retype them, a model always writes some."""
        at, text = self._found.pointed, self._request.text
        if not at or not at.lines or (files.is_source(at.path) and not at.symbol):
            return False
        if not all(map(self._is_only_around_the_selection, self._found.named)):
            return False
        lines = self._listing.draft.text(at.path).split("\n")[at.lines[0] - 1 :]
        below = next(filter(str.strip, lines[at.lines[1] - at.lines[0] + 1 :]), "")
        if len(indent_of(below)) > len(indent_of(lines[0])):
            return False  # the rest of a block would join the one above
        what = "the selected lines"
        return self.reading(what) == "delete" and self._asker.sureness(text, what) > _ALL

    def _is_only_around_the_selection(self, found: Found) -> bool:
        """Whether neither the request nor the lines that are selected in it have its name."""
        at, name = self._found.selection_in(found), found.symbol.short_name
        if not at or not at.lines:
            return False
        lines = self._listing.draft.text(at.path).split("\n")
        numbers = range(found.symbol.start_line, found.symbol.end_line + 1)
        head = next((n for n in numbers if name in lines[n - 1]), numbers[0])
        return name not in self._request.identifiers and not at.lines[0] <= head <= at.lines[1]

    def _is_spelled(self, found: Found) -> bool:
        """Whether a word of the request is its name, and no other definition's."""
        name, said = found.symbol.short_name, self._request.identifiers
        same = self._listing.index.named(name)
        return name in said and len([f for f in same if f.symbol.parent in said] or same) == 1

    def of_further_step(self, found: Found) -> bool:
        """Whether a plan goes on to change this too. Models plan to edit all that is listed."""
        name = found.symbol.short_name  # which "the page size" may spell, though it isn't listed
        is_new = found not in self._found.symbols and name not in self._request.identifiers
        is_worded = is_new and ranking.share(name, self._request) == 1
        likely = (*self._found.leading, *self._found.unsure)
        if not (self.is_named(found) or found in likely or is_worded):
            return self._is_implied(found)
        return self.reading(found.symbol.name) != "keep"

    def file_for(self, line: str, paths: list[Path]) -> Path:
        """Which of the files that a request names a step is for, if its line doesn't say."""
        lines = {f"{line} to {self._listing.draft.root.show(path)}": path for path in paths}
        return lines[self.line_among(list(lines))]

    def line_among(self, lines: list[str]) -> str:
        return self._asker.choose("read", self._listing.question(""), lines)

    def is_code(self, name: str) -> bool:
        """Only the request tells `Makefile`, a file, from `Loan`, a class."""
        question = f"Request: {self._request.text}\nName: {name}"
        return self._asker.choose("name", question, ["file", "code"]) == "code"

    def wants_a_test(self) -> bool:
        """Beside a test to run, a model plans to write one, whether or not that is asked for."""
        parts = ["code", "code, test", "test", "code, docs", "code, test, docs", "docs"]
        return "test" in self._asker.choose("parts", self._request.text[:600], parts)

    def reading(self, what: str) -> str:
        return self._asker.reading(self._request.text, what)

    def of_new_name(self, name: str) -> None:
        """The request must give it. In "to something clearer", `something` is no name."""
        request, doubt = self._request, "It isn't clear what the new name is; say `rename A to B`."
        given = {*request.quoted, *(each.parts[-1] for each in request.names if each.is_code)}
        if name in given or request.ends_clause(name):
            return
        if name not in request.identifiers or not self._asker.is_name(request.text, name):
            self.ask(doubt, f"Use {name}?")
