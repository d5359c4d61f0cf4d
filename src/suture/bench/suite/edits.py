"""Seed a bug or make a reference edit, from anchors so short that no package's code is stored."""

import ast
import re
import textwrap
from collections.abc import Iterable

from suture.bench.suite.requests import Edit, Request
from suture.bench.suite.spans import IMPORT, Span, python_tree, spans
from suture.errors import SutureError


def apply(request: Request, steps: Iterable[Edit], files: dict[str, bytes]) -> dict[str, bytes]:
    """The project after `steps`. `files` is left as it is."""
    files = dict(files)
    for step in steps:
        path, name = request.locate(step.name)
        try:
            if step.op == "rename":
                files = {file: renamed(data, step.find, step.text) for file, data in files.items()}
                continue
            if step.op == "append":
                files[path] = files.get(path, b"") + step.text.encode()
                continue
            data = files[path]
            span = _find(path, data, name)
            if step.op == "move":
                moved = data.splitlines(keepends=True)[span.first : span.end]
                files[step.text] += b"\n\n" + b"".join(moved)
            files[path] = _edited(path, data, span, step)
        except (LookupError, SyntaxError) as error:
            raise SutureError(
                f"The {step.op} step of {request.id} does not fit {request.package}: {error}."
            ) from error
    return files


def renamed(data: bytes, old: str, new: str) -> bytes:
    if old.encode() not in data:
        return data
    return re.sub(rb"\b%b\b" % re.escape(old.encode()), new.encode(), data)


def _find(path: str, data: bytes, name: str) -> Span:
    if not name:
        return Span("", 0, len(data.splitlines()))
    found = [span for span in spans(path, data) if span.name == name]
    if not found:
        raise LookupError(f"{path} has no {name}")
    return found[-1]  # overloads and prototypes come before the real definition


def _edited(path: str, data: bytes, span: Span, step: Edit) -> bytes:
    lines = data.splitlines(keepends=True)
    if step.op == "replace":
        old = b"".join(lines[span.first : span.end])
        if (count := old.count(step.find.encode())) != 1:
            raise LookupError(f"{step.find!r} occurs {count} times in {span.name or path}")
        lines[span.first : span.end] = [old.replace(step.find.encode(), step.text.encode())]
    elif step.op == "begin":
        lines.insert(span.body, _indented(step.text, lines[span.body :]))
    elif step.op == "after":
        lines.insert(span.end, b"\n" + _indented(step.text, lines[span.first :]))
    elif step.op == "import":
        lines.insert(_place_for_import(path, data), step.text.encode() + b"\n")
    else:
        del lines[span.first : span.end]
    return b"".join(lines)


def _indented(text: str, following: list[bytes]) -> bytes:
    model = next(line for line in following if line.strip())
    indent = model[: len(model) - len(model.lstrip())].decode()
    return textwrap.indent(text.strip("\n") + "\n", indent).encode()


def _place_for_import(path: str, data: bytes) -> int:
    if ends := [span.end for span in spans(path, data) if span.name == IMPORT]:
        return ends[0]
    if path.endswith(".py") and ast.get_docstring(tree := python_tree(data)):
        return tree.body[0].end_lineno or 0
    return 0
