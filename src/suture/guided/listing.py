"""The short list of places as the model sees it, and the way back from its words to a place."""

import re
from pathlib import Path

from suture.guided import meanings
from suture.guided.find import Shortlist
from suture.guided.plan import Place
from suture.source.draft import Draft
from suture.source.index import Found, Index
from suture.source.python import facts
from suture.source.search import files, matches
from suture.source.search.request import Name, Request, dotted

_MEMBERS = 8
_OF_A_CLASS = ("class", "method")


class Listing:
    def __init__(self, draft: Draft, index: Index, request: Request, found: Shortlist) -> None:
        self.draft, self.index, self.request, self.found = draft, index, request, found
        labels = [each.symbol.label for each in found.symbols]
        self.words = {
            each.symbol.label
            if labels.count(each.symbol.label) == 1
            else f"{draft.root.show(each.path)}:{each.symbol.label}": each
            for each in found.symbols
        }
        """Each listed symbol, by the word that the model is to use for it."""
        self.old_names: dict[str, str] = {}
        """By the new name, where the plan so far has a rename."""

    def question(self, earlier: str) -> str:
        found = self.found
        lines = [line for word, each in self.words.items() if (line := self._line(word, each))]
        spelled = {Path(word).name for word in self.request.paths}
        lines += [
            f"{'' if files.exists(self.draft, path) else 'new '}file {word}"
            for word, path in found.files.items()
            # Shown a file beside the function that is meant, a small model edits both.
            if not found.is_settled or not files.is_source(path) or path.name in spelled
        ]
        there = {each.symbol.short_name: each.symbol.name for each in found.elsewhere}
        absent = [name for name in found.unknown if dotted(name).rpartition(".")[2] not in there]
        if any(f.path.suffix == ".py" and f.symbol.kind in _OF_A_CLASS for f in found.symbols):
            special = matches.operator_methods(self.request)
            absent += [name for name in special if not self.index.named(name)]
        lines += [f"Not in the code: {', '.join(absent[:5])}"] if absent else []
        lines += [f"Defined elsewhere: {', '.join(there.values())}"] if there else []
        if at := found.pointed:
            lines.append(f"Selected: {at.symbol or self.draft.root.show(at.path)}")
        lines += [f"Earlier request: {earlier[:160]}"] if earlier else []
        recent = [word for word, each in self.words.items() if each in found.recent]
        lines += [f"It was done in: {', '.join(recent)}"] if recent else []
        return "\n".join([*lines, f"Request: {self.request.text}"])

    def lack_of(self, word: str) -> str:
        """Why a name is no place, for the user."""
        show, short = self.draft.root.show, dotted(word).rpartition(".")[2]
        for each in (f for f in self.found.elsewhere if f.symbol.short_name == short):
            where = f"{each.symbol.name} is defined in {show(each.path)}"
            return f"{where}. To change it there, give that name and that path."
        paths = self.index.files if len(self.index.files) == 1 else self.found.scope
        searched = ", ".join(map(show, paths)) or "the project"
        return f"No definition named {word} was found in {searched}."

    def is_missing(self, word: str) -> bool:
        """Whether the request itself gives a name that the code doesn't have."""
        short = dotted(word).rpartition(".")[2]
        if any(dotted(name).rpartition(".")[2] == short for name in self.found.unknown):
            return True
        is_given = short in self.request.identifiers and not self.found.named
        texts = [it for it in self.found.files.values() if files.exists(self.draft, it)]
        return is_given and not any(files.holding(self.draft, [*texts, *self.index.files], short))

    def symbols(self, word: str) -> list[Found]:
        """What a word of the model's can mean: a listed symbol, or else any that has that name."""
        word = re.sub(r"[\w$]+", lambda part: self.old_names.get(part[0], part[0]), word)
        if word in self.words:
            return [self.words[word]]
        name = dotted(word.rpartition(".py:")[2])
        listed = [f for f in self.found.symbols if f".{f.symbol.label}".endswith(f".{name}")]
        known = meanings.lookup(self.index, Name(name, is_code=True))
        known = [f for f in known if f in listed or not files.implementation(f.path)]
        real = [f for f in known if f.symbol.role not in meanings.STAND_INS] or known
        listed = [f for f in listed if f in real] or listed
        return listed or [f for f in real if not matches.is_aside(self.draft, f)] or real

    def file(self, word: str) -> Path | None:
        paths, name = self.found.files.values(), word.lower().rpartition("/")[2]
        ends = (path for path in paths if name in (path.name.lower(), path.stem.lower()))
        return self.found.files.get(word) or next(ends, None)

    def cited(self, word: str) -> list[Place]:
        """What `FILE:LINE` means, however it is spelled; or all that is cited of a file."""
        name, number = re.findall(r"(?s)(.*?)(?:[:(](\d+).*)?$", word)[0]
        path, cited = self.file(name), self.found.cited
        return [it for it in cited if it.path == path or (number and name.endswith(it.path.name))]

    def members(self, home: Found) -> list[Found]:
        symbols = self.draft.symbols(home.path)
        return [Found(home.path, each) for each in symbols if each.parent == home.symbol.name]

    def _line(self, word: str, found: Found) -> str:
        symbol, named = found.symbol, self.found.named
        if matches.is_type(symbol):
            methods = (it.symbol for it in self.members(found) if it.symbol.kind == "method")
            shown = list(dict.fromkeys(each.short_name for each in methods))
            return f"class {word}: {', '.join(shown[:_MEMBERS])}{', ...' * (len(shown) > _MEMBERS)}"
        if symbol.kind == "constant":
            return f"constant {word} = {symbol.signature.partition('=')[2].strip()[:40]}"
        about = "" if found in named else facts.summary(matches.source_of(self.draft, found), 60)
        about = symbol.role if symbol.role in ("setter", "deleter") else about
        if found not in named and not about and any(symbol.parent == f.symbol.name for f in named):
            return ""  # its class's line has it, and every token takes time to read
        return f"{symbol.kind} {word}({matches.parameters(symbol)[:60]}){about and ': '}{about}"
