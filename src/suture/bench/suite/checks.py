"""Run a request's check on a copy of the project, and ask the language whether a file parses."""

import json
import re
import shutil
import sys
import warnings
from importlib import resources
from pathlib import Path

from suture.bench.suite.packages import Files, copied, fetch
from suture.bench.suite.requests import Request
from suture.errors import SutureError
from suture.running import processes

SECONDS = 30
MEMORY = 2**30
TYPESCRIPT = "npm:typescript@5.9.3"

# Printed after the check's last line, so that code which exits early with status 0 doesn't pass.
_FINISHED = "the check ran to its end"

_PYTHON = """\
import importlib, inspect, sys, typing
def raises(kind, call):
    try:
        call()
    except kind as error:
        return error
    raise AssertionError(f"no {{kind.__name__}}")
def catches(tests, source, old, broken):
    import pathlib, subprocess
    command, file = [sys.executable, "-BES", "-m", "unittest", tests], pathlib.Path(source)
    text = file.read_bytes()
    assert not subprocess.run(command, capture_output=True).returncode, "the tests fail"
    file.write_bytes(text.replace(old.encode(), broken.encode()))
    assert subprocess.run(command, capture_output=True).returncode, "the tests miss a bug"
    file.write_bytes(text)
m = importlib.import_module({module!r})
{check}
print({finished!r}, file=sys.__stderr__)
"""
_JAVASCRIPT = """\
const MAIN = {main}, COMPILER = {compiler};
{prelude}
{check}
console.error("{finished}");
"""
_PARSE_TYPESCRIPT = """\
const [, compiler, name] = process.argv, text = require("fs").readFileSync(name, "utf8");
const [first] = require(compiler).createSourceFile(name, text, 99).parseDiagnostics;
if (first) throw new SyntaxError(first.messageText);
"""
_C = """\
#include "{path}"
#undef NDEBUG
#include <assert.h>
#include <stdio.h>
#include <string.h>
int main(void) {{
{check}
fputs("{finished}", stderr);
return 0;
}}
"""
_CC = ["cc", "-std=gnu11", "-Werror=implicit-function-declaration"]


def failure(request: Request, files: Files) -> str | None:
    """Why the check fails on `files`, or None if it passes."""
    path, parts = request.file, {"check": request.check, "finished": _FINISHED}
    with copied(files) as root:
        if path.endswith(".py"):
            module = path.removesuffix(".py").removesuffix("/__init__").replace("/", ".")
            code = _PYTHON.format(module=module, **parts)
            (root / ".check.py").write_text(code, encoding="utf-8")
            # -E and -S: neither the user's settings nor an installed copy of the package count.
            command = [sys.executable, "-BES", "-Xutf8", "-Wignore", ".check.py"]
        elif not path.endswith((".c", ".h")):
            compiler = json.dumps(str(fetch(TYPESCRIPT)) if request.needs_typescript else None)
            prelude = (resources.files(__package__) / "prelude.js").read_text(encoding="utf-8")
            parts |= {"main": json.dumps(f"./{path}"), "compiler": compiler, "prelude": prelude}
            (root / ".check.cjs").write_text(_JAVASCRIPT.format(**parts), encoding="utf-8")
            command = ["node", ".check.cjs"]
        else:
            (root / ".check.c").write_text(_C.format(path=path, **parts), encoding="utf-8")
            if problem := _run([*_CC, ".check.c", "-o", ".check", "-lm"], root):
                return problem
            command = [str(root / ".check")]
        return _run(command, root, expect=_FINISHED)


def syntax_error(path: str, files: Files) -> str | None:
    """What the language's own compiler has against the file, if anything."""
    if path.endswith((".py", ".pyi")):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(files[path], path, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return str(error)
    elif path.endswith((".js", ".ts", ".c", ".h")):
        command = ["node", "--check"] if path.endswith(".js") else [*_CC, "-fsyntax-only"]
        if path.endswith(".ts"):
            command = ["node", "-e", _PARSE_TYPESCRIPT, str(fetch(TYPESCRIPT))]
        with copied(files) as root:
            return _run([*command, f"./{path}"], root)
    return None


def _run(command: list[str], root: Path, expect: str = "") -> str | None:
    if not shutil.which(command[0]):
        raise SutureError(f"This request is checked with {command[0]}. Install it.")
    done = processes.run(command, root, SECONDS, memory=MEMORY)
    if done.status == 0 and expect in done.output:
        return None
    return done.limit or _gist(done.output) or f"stopped early with status {done.status}"


def _gist(said: str) -> str:
    """The one line of a traceback or a compiler's output that names the problem."""
    lines = [line for line in said.splitlines() if line.strip()]
    named = [line for line in lines if re.match(r"[\w.]*Error\b|\S.*(error:|Assertion)", line)]
    line = (named or lines or [""])[-1]
    if line == "AssertionError":
        line = next((text for text in lines if text.lstrip().startswith("assert ")), line)
    return "".join(char if char.isprintable() else " " for char in line.strip())[:160]
