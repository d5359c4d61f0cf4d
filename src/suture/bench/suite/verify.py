"""Prove that each request's check fails before the edit, and that its reference edit is right."""

import argparse
import sys

from suture.bench.suite import checks, edits, packages
from suture.bench.suite.requests import HALVES, Request, load
from suture.bench.suite.verdicts import judge
from suture.errors import SutureError


def flaw(request: Request) -> str | None:
    """Why the request can't be trusted to tell a right edit from none, if there is a reason."""
    before = packages.original(request)
    if request.file not in before:
        return f"{request.package} has no {request.file}"
    if request.kind == "decline":
        solved = request.check or request.reference
        return "a request to decline has no check and no reference edit" if solved else None
    if error := checks.syntax_error(request.file, before):
        return f"the file does not compile before the edit: {error}"
    if checks.failure(request, before) is None:
        return "the check passes before the edit"
    with packages.copied(edits.apply(request, request.reference, before)) as root:
        verdict = judge(request, root, refused=False)
    if verdict.word != "right":
        return f"the reference edit is {verdict.word}: {verdict.reason}"
    return None


def main(arguments: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser("python -m suture.bench.suite.verify", description=__doc__)
    parser.add_argument("half", nargs="?", choices=HALVES, help="all of them unless named")
    parser.add_argument("ids", nargs="*", metavar="ID", help="only these requests")
    options = parser.parse_args(arguments)
    requests = [r for half in ([options.half] if options.half else HALVES) for r in load(half)]
    if unknown := set(options.ids) - {request.id for request in requests}:
        parser.error(f"{options.half} has no request called {min(unknown)}")
    chosen = [request for request in requests if not options.ids or request.id in options.ids]
    flawed = 0
    for request in chosen:
        try:
            problem = flaw(request)
        except SutureError as error:
            problem = str(error)
        # Only flaws are named, so that verifying the reporting half doesn't reveal it.
        if problem:
            flawed += 1
            print(f"{request.id}: {problem}", flush=True)
    print(f"{len(chosen) - flawed} of {len(chosen)} requests verified")
    return 1 if flawed else 0


if __name__ == "__main__":
    sys.exit(main())
