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
from suture.guided import exact, find
from suture.guided.asking import Asker, Rejected, prompt_for
from suture.guided.listing import Listing
from suture.source import names, private
from suture.source.draft import Draft
from suture.source.index import Found
from suture.source.project import Project
from suture.source.search import files

RECENT_SECONDS = 3600
"""A request can follow up on the project's last change for this long."""
_LIKELY, _SURE = 0.6, 0.8
"""The chance of pointing back that a request needs: more, if it is long and names its place."""
_FEW_WORDS = 6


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
    if (limit := _limit(listing)) and _chance(asker, request.text) <= limit:
        return ""
    _point_back(listing, list(_added(listing.draft, project.history.last_diff())))
    return last.label


def _chance(asker: Asker, text: str) -> float:
    """Asked outright if one request follows up another, SmolLM3 says so of most."""
    prompt = prompt_for("follow", text[:300], 8, stop=["\n", " "])
    try:
        reply = asker.ask(replace(prompt, logprobs=True))
    except Rejected:
        return 1
    return 1 - (reply.chance_of("none") or reply.text.strip() == "none")


def _limit(listing: Listing) -> float:
    """None is needed by a request that has no other place."""
    found = listing.found
    if not (_is_placed(listing) or found.unknown):
        return _LIKELY if found.leading or found.likely_text else 0
    return _LIKELY if len(listing.request.text.split()) <= _FEW_WORDS else _SURE


def _is_placed(listing: Listing) -> bool:
    found = listing.found
    return bool(found.named or found.pointed or any(map(listing.file, listing.request.paths)))


def _point_back(listing: Listing, added: list[tuple[Path, int]]) -> None:
    """List the symbols that hold the added lines, or those lines if they are all in one text."""
    draft, found, holders = listing.draft, listing.found, dict[Found, None]()
    for path, number in (it for it in added if it[0] in listing.index.files):
        with suppress(SutureError):
            if symbol := names.innermost(draft.symbols(path), number):
                holders[Found(path, symbol)] = None
    found.recent = files.public(draft, list(holders)[:3])
    paths = list({path for path, _ in added})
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
