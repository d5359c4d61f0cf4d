"""Where the code is that a request names or describes. Left to search, a small model guesses."""

import json
import re
from contextlib import closing

from suture.agent.approvals import Action
from suture.agent.workspace import Workspace
from suture.errors import SutureError
from suture.guided import find, named_tests
from suture.source.index import Index
from suture.source.search import files, matches
from suture.source.search.request import MAX_CHARACTERS, Request

_LIKELY = 0.5
"""A score, where accounting for every word of the request is worth about 1."""


def leads(space: Workspace) -> str:
    draft, request = space.project.draft(), Request(space.request[:MAX_CHARACTERS])
    try:
        tests = named_tests.of(draft, request)
        request = named_tests.without(request, list(tests))
        worded = Request(re.sub(r"\S+/\S+", "", request.text))  # a path's words describe no code
        with closing(Index(space.project.paths, (), space.display.note)) as index:
            given, tested = files.named(draft, request, ()), named_tests.uses(tests.values())
            listed = find.shortlist(draft, index, request, (), given, None, tested)
            named, ranked = listed.named, matches.ranked(draft, index, worded, (), ())
    except SutureError:
        return ""  # the tools say what is wrong, if the model goes there
    alike = [it for it, score in ranked if score >= _LIKELY and not matches.is_aside(draft, it)]
    best = dict.fromkeys([*named[:3], *listed.searched[:1], *alike[:2], *named[3:6]])
    found = [it for it in best if not files.is_test(draft, it.path)]
    shown = space.public({each.path for each in found})
    lines = [
        json.dumps({"path": draft.root.show(each.path), "name": each.symbol.label})
        for each in found
        if each.path in shown
    ]
    return "\n".join(["The request may be about:", *lines]) if lines else ""


def tests_to_run(space: Workspace) -> list[str]:
    """The test files that the request names, if tests may be run unasked and the code mended."""
    run = Action("shell", (space.test_command or "",))
    if "shell" not in space.offered or not (
        space.approvals.covers(run) and space.approvals.may("write")
    ):
        return []
    words = [it for it in Request(space.request[:MAX_CHARACTERS]).paths if files.is_test_file(it)]
    known = set(map(space.project.paths.show, space.project.paths.files())) if words else ()
    return [word for word in words if word in known]
