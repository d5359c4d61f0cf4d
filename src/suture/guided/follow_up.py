"""Whether a request goes on from the project's last change, and the places that it then means.

Shown an earlier change that a request isn't about, a small model mixes the two up.
"""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from suture.errors import SutureError
from suture.guided import exact, find, read
from suture.guided.asking import Asker, Rejected, prompt_for
from suture.guided.listing import Listing
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.index import Found
from suture.source.project import Project
from suture.source.search import files

RECENT_SECONDS = 3600
"""A request can follow up on the project's last change for this long."""
_LIKELY, _SURE = 0.25, 0.6
"""The chance of pointing back that a request needs: more, if it is long and names its place."""
_MAYBE = 0.05
"""With less, but at least this, it may still be a correction."""
_FEW_WORDS = 6
_PLAIN_WORD = re.compile(r"(?<![\w.`])[^\W\d_A-Z]+(?![\w(]|\.\w)")


def earlier(project: Project, asker: Asker, listing: Listing) -> str:
    """The last request, if this one refers back to it. Its places then join the listing's."""
    last, request = project.history.last(), listing.request
    if not last or time.time() - last.time > RECENT_SECONDS:
        return ""
    match exact.step_line(request.text).split():
        case [verb, name, *_] if verb in ("import", "find") or listing.symbols(name):
            return ""
    if not project.history.last_stands():
        return ""
    asker.progress.stage("Reading the request")
    limit = _limit(listing)
    chance = _chance(asker, request.text) if limit else 1
    if chance < _MAYBE:
        return ""
    added = list(_added(listing.draft, project.history.last_diff()))
    recent = _holders(listing, added)
    if chance <= limit and not _corrects(asker, listing, recent, last.label):
        return ""
    listing.found.recent = recent
    _point_to_text(listing, added)
    return last.label


def _corrects(asker: Asker, listing: Listing, recent: list[Found], earlier: str) -> bool:
    """A correction may name only what it wants used. Told of the last change, the model then plans
    to edit that."""
    named, found = {it.symbol.name for it in listing.found.named}, listing.found
    unnamed = [it for it in recent if named.isdisjoint([it.symbol.name, it.symbol.parent])]
    if not unnamed:
        return False
    told = Listing(listing.draft, listing.index, listing.request, replace(found, recent=recent))
    lines = [f"edit {word}" for word, it in told.words.items() if it in unnamed]
    with suppress(Rejected):
        planned = read.first_reply(asker, told.question(earlier)).text.split(";")
        return any(line.strip() in lines for line in planned)
    return False


def _chance(asker: Asker, text: str) -> float:
    """Asked outright if one request follows up another, SmolLM3 says so of most."""
    prompt = prompt_for("follow", text[:300], 8, stop=["\n", " "])
    try:
        reply = asker.ask(replace(prompt, logprobs=True))
    except Rejected:
        return 1
    if not reply.tokens:
        return reply.text.strip() != "none"
    # It copies names too, which point back to nothing.
    return reply.chance_of(*_PLAIN_WORD.findall(text[:1].lower() + text[1:]))


def _limit(listing: Listing) -> float:
    """None is needed by a request that has no other place."""
    found = listing.found
    if not (_is_placed(listing) or found.unknown):
        return _LIKELY if found.leading or found.unsure or found.likely_text else 0
    return _LIKELY if len(listing.request.text.split()) <= _FEW_WORDS else _SURE


def _is_placed(listing: Listing) -> bool:
    found = listing.found
    return bool(found.named or found.pointed or any(map(listing.file, listing.request.paths)))


def _holders(listing: Listing, added: list[tuple[Path, int]]) -> list[Found]:
    draft, holders = listing.draft, dict[Found, None]()
    for path, number in (it for it in added if it[0] in listing.index.files):
        with suppress(SutureError):
            if symbol := names.innermost(draft.symbols(path), number):
                holders[Found(path, symbol)] = None
    return files.public(draft, list(holders)[:3])


def _point_to_text(listing: Listing, added: list[tuple[Path, int]]) -> None:
    """Lines that were all added to one text are the place of a request that has no other."""
    draft, found, paths = listing.draft, listing.found, list({path for path, _ in added})
    if len(paths) != 1 or files.is_source(paths[0]) or _is_placed(listing):
        return
    if found.scope and not any(map(paths[0].is_relative_to, found.scope)):
        return
    for path in private.public(draft.root.path, paths):
        with suppress(SutureError):  # they are too far apart
            found.cited = [find.at(draft, path, added[0][1], added[-1][1])]
            found.files, found.searched, found.leading = {draft.root.show(path): path}, [], []


def _added(draft: Draft, diff: str) -> Iterator[tuple[Path, int]]:
    path, number = None, 0
    for line in diff.split("\n"):
        if line.startswith("+++ b/"):
            path = draft.root.resolve(line[6:].strip())
        elif hunk := re.match(r"@@ \S+ \+(\d+)", line):
            number = int(hunk[1])
        elif line[:1] in "+ " and path:
            if line[:1] == "+":
                yield path, number
            number += 1
