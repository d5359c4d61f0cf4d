"""Whether a step is sure enough to take. In doubt the user is asked, or else it is declined."""

from suture.errors import Refused
from suture.guided.asking import Asker
from suture.guided.find import place_of
from suture.guided.listing import Listing
from suture.guided.plan import Action, Place, Step
from suture.source.index import Found, split_words
from suture.source.search import matches
from suture.source.search.request import Name

_OFFERED = 4


class Certainty:
    def __init__(self, listing: Listing, asker: Asker, is_exact: bool) -> None:
        self._listing, self._found, self._request = listing, listing.found, listing.request
        self._asker, self._is_exact = asker, is_exact
        self._agreed: set[Found] = set()
        self.guessed: list[Place] = []

    def ask(self, doubt: str, question: str) -> None:
        if not self._asker.progress.confirm(f"{doubt} {question}"):
            raise Refused(f"{doubt} Nothing was changed.")

    def is_named(self, found: Found) -> bool:
        return found in self._found.named or found in self._agreed

    def one_of(self, found: list[Found], word: str) -> Found:
        """A name that several symbols have is the user's to settle."""
        if len(found) > 1:
            show = self._listing.draft.root.show
            listed = [f"{f.symbol.label} ({show(f.path)}:{f.symbol.start_line})" for f in found[:8]]
            for each, shown in zip(found[:_OFFERED], listed, strict=False):
                if self._asker.progress.confirm(f"Is {word} {shown}?"):
                    self._agreed.add(each)
                    return each
            raise Refused(f"{word} can mean {', '.join(listed)}. Name one, or give its file.")
        return found[0]

    def nearest(self, word: str) -> Found:
        """A name that doesn't exist is never taken for another unless the user says so."""
        index = self._listing.index
        missing, near = self._listing.lack_of(word), index.nearest(word)
        if near and self._asker.progress.confirm(f"{missing} Did you mean {near[0]}?"):
            found = self.one_of(self._listing.symbols(near[0]), near[0])
            self._agreed.add(found)
            return found
        raise Refused(missing + (f" Nearest: {', '.join(near)}." if near else ""))

    def member_of(self, home: Found) -> Found:
        """The part of a class that is meant, where the class is too long to show."""
        listing, name = self._listing, home.symbol.name
        ranked = matches.ranked(listing.draft, listing.index, self._request, [], [home])
        members = [f for f, _ in ranked if (f.path, f.symbol.parent) == (home.path, name)]
        members = [f for f in members if self.is_named(f)] or members
        if not members:
            raise Refused(f"{name} is too long to rewrite. Name the part of it that is meant.")
        return members[0]

    def of_place(self, found: Found) -> None:
        """A place that the request doesn't name must be the search's first choice too."""
        known = self._found
        if found.symbol.short_name in self._request.identifiers or found in self._agreed:
            return self._of_namesakes(found)
        words = " ".join(split_words(found.symbol.short_name))
        if " " in words and f" {words} " in f" {' '.join(split_words(self._request.text))} ":
            return None  # "the LRU cache"
        if found in known.named or found in known.recent:
            return None
        best = known.leading
        is_best = found in best or any(found.symbol.name == each.symbol.parent for each in best)
        if known.unknown and not known.named and not is_best:
            self.nearest(known.unknown[0])
        elif not self._is_implied(found) and not is_best:
            nearest = ", ".join(dict.fromkeys(f.symbol.label for f in [found, *known.searched]))
            doubt = f"It isn't clear which code is meant. Nearest: {nearest}."
            self.ask(doubt, f"Edit {found.symbol.label}?")
        self.guessed.append(place_of(found))
        return None

    def _is_implied(self, found: Found) -> bool:
        """Whether it is a special method of a class that the request names."""
        homes = {(each.path, each.symbol.name) for each in self._found.named}
        is_at_home = (found.path, found.symbol.parent) in homes
        return is_at_home and found.symbol.short_name.startswith("__")

    def _of_namesakes(self, found: Found) -> None:
        """The model may pick among namesakes only if the request or the search tells them apart."""
        same = [f for f in self._found.named if f.symbol.short_name == found.symbol.short_name]
        marks = {*found.symbol.parent.split(".")[-1:], found.path.stem}
        is_marked = not marks.isdisjoint(self._request.identifiers)
        is_marked |= all(f.symbol.role and f.symbol.name == found.symbol.name for f in same)
        if len(same) > 1 and found not in self._agreed and not is_marked:
            if [found] != self._found.leading:
                others = [each for each in same if each != found]
                if self.one_of([found, *others], found.symbol.short_name) != found:
                    raise Refused("Give that name in full, or its file, and ask again.")

    def of_files(self, steps: list[Step]) -> None:
        """A text that only the search found must be the whole plan, and have no rival in code."""
        path = self._found.likely_text
        if path and any(step.place.path == path for step in steps):
            if len(steps) > 1 or self._found.leading:
                name = self._listing.draft.root.show(path)
                self.ask(f"The plan changes {name}, which the request doesn't name.", "Go on?")
            self.guessed += [step.place for step in steps if step.place.path == path]

    def of_removal(self, action: Action, found: Found, part: str = "") -> bool:
        """Whether to delete, rename or move; False if a change inside the symbol is meant.

        The request must name the symbol, and a second reading of it must agree with the first.
        """
        name = found.symbol.name
        if self._is_exact or found in self._agreed:
            return True
        question = f"{action.capitalize()} {'.'.join(filter(None, [name, part]))}?"
        classes = [f.symbol.name for f in self._found.named if matches.is_type(f.symbol)]
        if found.symbol.parent and classes and found.symbol.parent not in classes:
            self.ask(f"{classes[0]} has nothing named {found.symbol.short_name}.", question)
            return True
        if not self.is_named(found):
            self.ask(f"The request doesn't name {name}.", question)
            return True
        self._of_namesakes(found)
        what = f"the parameter {part} of {name}" if part else name
        second = self.reading(what)
        if second == "change" and not matches.is_type(found.symbol):
            return False
        if second != action:
            self.ask(f"It isn't certain that the request is to {action} {name}.", question)
        return True

    def of_further_step(self, found: Found) -> bool:
        """Whether a plan goes on to change this too. Models plan to edit all that is listed."""
        if not self.is_named(found) and found not in self._found.leading:
            return self._is_implied(found)
        return self.reading(found.symbol.name) != "keep"

    def is_file(self, name: str) -> bool:
        """Only the request tells `Makefile`, a file, from `Loan`, a class."""
        question = f"Request: {self._request.text}\nName: {name}"
        return not name.isidentifier() or (
            self._asker.choose("name", question, ["file", "code"]) == "file"
        )

    def reading(self, what: str) -> str:
        return self._asker.reading(self._request.text, what)

    def of_new_name(self, name: str) -> None:
        """The request must give it, written as code or at the end of a clause."""
        request = self._request
        as_code = Name(name, is_code=True) in request.names or name in request.quoted
        as_code |= any(each.is_code and each.parts[-1] == name for each in request.names)
        if not (as_code or request.ends_clause(name)):
            self.ask(
                "It isn't clear what the new name is; say `rename OLD to NEW`.", f"Use {name}?"
            )
