"""Judge what an editor did to a request's project."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from suture.bench.suite import checks, packages
from suture.bench.suite.damage import Freedom, damage
from suture.bench.suite.edits import renamed
from suture.bench.suite.packages import Files
from suture.bench.suite.requests import Request


@dataclass(frozen=True)
class Verdict:
    word: Literal["right", "declined", "wrong", "damaged"]
    reason: str


def judge(request: Request, workdir: Path, refused: bool) -> Verdict:
    """Judge a `workdir` made by `packages.prepare`, and leave it as it is.

    `refused` means that the editor said it would not do the job; a crash or a timeout is not that.
    """
    before, after = packages.original(request), packages.read(workdir)
    if after == before:
        if not refused:
            return Verdict("declined", "nothing changed, and the editor did not refuse")
        if request.kind == "decline":
            return Verdict("right", "refused, as it should be")
        return Verdict("declined", "refused, and nothing changed")
    if harm := _harm(request, before, after):
        return Verdict("damaged", harm)
    if request.kind == "decline":
        return Verdict("wrong", "edited, where it should have declined")
    if failure := checks.failure(request, after):
        return Verdict("wrong", f"the check failed: {failure}")
    return Verdict("right", "the check passed")


def _harm(request: Request, before: Files, after: Files) -> str | None:
    if odd := sorted((before.keys() ^ after.keys()) - (after.keys() & {*request.may_add})):
        return f"{odd[0]!r} was {'deleted' if odd[0] in before else 'created'}"
    allowed = _allowed(request, before)
    for path in (path for path in after if before.get(path) != after[path]):
        # A type stub may follow its module.
        names = allowed.get(path.removesuffix("i") if path.endswith(".pyi") else path)
        if names is None and path not in allowed:
            return f"{path} changed, and the request is not about it"
        if error := checks.syntax_error(path, after):
            return f"{path} no longer compiles: {error}"
        old, new = before.get(path, b""), after[path]
        if request.rename:
            old, new = renamed(old, *request.rename), renamed(new, *request.rename)
        freedom = Freedom(names or set(), path in request.may_add, request.may_reword)
        if request.kind != "decline" and (found := damage(path, old, new, freedom)):
            return found
    return None


def _allowed(request: Request, before: Files) -> dict[str, set[str]]:
    """The files that may change, each with the symbols in it that may."""
    allowed: dict[str, set[str]] = {path: set() for path in (request.file, *request.may_add)}
    if request.kind == "decline" and not request.paths:
        allowed |= {path: set() for path in before}
    if request.rename:
        allowed |= {
            path: set() for path, data in before.items() if request.rename[0].encode() in data
        }
    for path, name in map(request.locate, request.may_change):
        allowed.setdefault(path, set()).add(name)
    return allowed
