"""Edit real code in one language, and count what comes out right.

    python benchmarks/languages_round_trip.py FOLDER SUFFIX [--compiler 'gcc -fsyntax-only {}']

With a compiler, some files in FOLDER are edited and then restored: give it a copy.
"""

import argparse
import random
import shlex
import subprocess
import tempfile
import time
from collections import Counter
from pathlib import Path

from suture.errors import Refused
from suture.source.draft import Draft
from suture.source.languages import read
from suture.source.model import Gate, GateRefused, Op, Symbol
from suture.source.project import Project

STATEMENTS = {".go": "_ = 0", ".rs": "let _ = 0;", ".java": "assert true;", ".c": "(void)0;"}


def statement(path: Path) -> str:
    return STATEMENTS.get(path.suffix, "void 0;")


def after_brace(draft: Draft, path: Path, symbol: Symbol) -> int | None:
    """Where the body of a function starts."""
    parsed = read(path, draft.document(path).text)
    body = parsed.table[symbol.label][1].declaration.body
    start = parsed.span(body)[0] if body and symbol.kind in ("function", "method") else None
    return start + 1 if start is not None and parsed.text[start] == "{" else None


def replaced(draft: Draft, path: Path, symbol: Symbol, code: str, wanted: str) -> str:
    try:
        draft.edit(path, Op.REPLACE, symbol.label, code)
        files = draft.check().files
    except Refused as refusal:
        return f"refused: {refusal}"
    got = files[0].after if files else path.read_bytes()
    return "right" if got == draft.document(path).with_text(wanted).encode() else "other bytes"


def deleted(draft: Draft, path: Path, symbol: Symbol) -> str:
    before = {
        each.name for each in draft.symbols(path) if not symbol.start <= each.start < symbol.end
    }
    try:
        draft.edit(path, Op.DELETE, symbol.label)
        draft.check()
    except GateRefused as refusal:
        used = all(problem.gate is Gate.USES for problem in refusal.problems)
        return "in use" if used else f"refused: {refusal}"
    except Refused:
        return "in use"  # it shares its statement, or others count from it
    lost = before - {each.name for each in draft.symbols(path)} - {f"prototype {symbol.name}"}
    return f"lost: {sorted(lost)[:3]}" if lost else "right"


def outcomes(base: Draft, path: Path, symbol: Symbol) -> dict[str, str]:
    text = base.document(path).text
    found = {"itself": replaced(base.fork(), path, symbol, base.show(path, symbol.label), text)}
    if (at := after_brace(base, path, symbol)) is not None:
        added = f" {statement(path)}{';' * (path.suffix == '.go')}"
        code = text[symbol.start : at] + added + text[at : symbol.end]
        # Sent without its comments and attributes, which must survive.
        code = code.removeprefix(base.head(path, symbol))
        found["body"] = replaced(base.fork(), path, symbol, code, text[:at] + added + text[at:])
    found["delete"] = deleted(base.fork(), path, symbol)
    return found


def complaint(command: str, path: Path) -> str:
    """What the compiler says against a file; empty if it accepts it."""
    words = [word.replace("{}", str(path)) for word in shlex.split(command)]
    done = subprocess.run(words, cwd=path.parent, capture_output=True, text=True, timeout=300)
    return (done.stderr + done.stdout or "rejected") if done.returncode else ""


def confirm(project: Project, command: str, path: Path, edits: list[tuple[Op, Symbol]]) -> Counter:
    """Make several edits to a file, and ask the compiler. It must also reject a broken copy."""
    original = path.read_bytes()
    draft, made = project.draft(), Counter()
    for op, symbol in reversed(edits):  # from the end, so that numbered labels stay true
        trial = draft.fork()
        try:
            trial.edit(path, op, symbol.label, "" if op is Op.DELETE else statement(path))
            trial.check()
        except Refused:
            continue
        draft, made[str(op)] = trial, made[str(op)] + 1
    if not (change := draft.check()).files:
        return Counter()
    project.commit(change, "benchmark")
    try:
        said = complaint(command, path)
    finally:
        project.undo()
    assert path.read_bytes() == original
    if said and complaint(command, path):
        return Counter(["files that it rejects unedited"])
    if said:
        print(f"  the compiler rejects {path.name}: {said[:600]}")
    return made + Counter(["files rejected" if said else "files accepted"])


def rejects_broken(command: str, path: Path) -> bool:
    original = path.read_bytes()
    try:
        path.write_bytes(original + b"\n) {\n")
        return bool(complaint(command, path))
    finally:
        path.write_bytes(original)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("suffix")
    parser.add_argument("--symbols", type=int, default=500)
    parser.add_argument("--compiler", help="a command, with {} for the file")
    parser.add_argument("--compiled-files", type=int, default=8)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as state:
        run(Project(options.folder, Path(state)), options)


def run(project: Project, options: argparse.Namespace) -> None:
    base, chance, started = project.draft(), random.Random(0), time.process_time()
    files = list(project.paths.files(suffixes=[options.suffix]))
    pool, flawed = [], 0
    for path in files:
        pool += [(path, symbol) for symbol in base.symbols(path)]
        flawed += read(path, base.document(path).text).root.has_error
    print(
        f"{len(files)} files ({flawed} that the grammar can't fully parse), {len(pool)} symbols, "
        f"outlined in {time.process_time() - started:.1f} s"
    )
    sample = chance.sample(pool, min(options.symbols, len(pool)))
    counts: dict[str, Counter] = {"itself": Counter(), "body": Counter(), "delete": Counter()}
    edits: dict[Path, list[tuple[Op, Symbol]]] = {}
    for path, symbol in sorted(sample, key=lambda each: (each[0], each[1].start)):
        found = outcomes(base, path, symbol)
        for check, outcome in found.items():
            counts[check][outcome.partition(":")[0]] += 1
            if outcome not in ("right", "in use"):
                print(f"  {check} {project.paths.show(path)} {symbol.label}: {outcome[:200]}")
        if found["delete"] == "right" or "body" in found:
            op = Op.DELETE if found["delete"] == "right" else Op.ADD_STATEMENT
            edits.setdefault(path, []).append((op, symbol))
    for check, count in counts.items():
        print(f"{check}: {dict(count)}")
    if options.compiler:
        chosen = sorted(edits, key=lambda path: -len(edits[path]))[: options.compiled_files]
        assert rejects_broken(options.compiler, chosen[0]), "the compiler accepts a broken file"
        verdicts = (confirm(project, options.compiler, path, edits[path]) for path in chosen)
        print(f"compiler: {dict(sum(verdicts, Counter()))}")


if __name__ == "__main__":
    main()
