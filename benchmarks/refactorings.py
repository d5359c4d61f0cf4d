"""Seeded renames, deletions and moves on real packages, each followed by the package's own check.

    python benchmarks/refactorings.py FOLDER [--second] [--tools HEAD bd0ec3f rope] [--count N]

FOLDER holds the packages and every outcome so far, so the same command resumes a stopped run.
A tool is a git revision of suture, or `rope`, which the `benchmarks` extra installs.
`--report` prints the table and runs nothing.
"""

import argparse
import hashlib
import json
import os
import random
import re
import subprocess
import sys
import tempfile
from dataclasses import asdict, dataclass
from pathlib import Path

from refactor_packages import PACKAGES, SECOND, Package, checkout

from suture.source.draft import Draft
from suture.source.model import Symbol
from suture.source.project import Project

REPOSITORY = Path(__file__).resolve().parent.parent
KINDS = ("rename", "rename", "move", "rename", "delete", "rename", "move", "rename")
SEED = 1231
SPECIAL = re.compile(r"__\w+__|main|constructor|toString|toJSON|String|Error|(?:Unm|M)arshal\w+")
TIME_LIMIT = 900


@dataclass(frozen=True)
class Trial:
    kind: str
    file: str
    name: str
    offset: int
    """Of the name, which is how rope is told."""
    to: str = ""
    """The new name, the other file, or the symbol to go after."""

    def arguments(self) -> list[str]:
        if self.kind == "delete":
            return ["apply", self.file, "delete", self.name]
        where = [] if self.kind == "rename" else ["--to" if self.to.endswith(".py") else "--after"]
        return [self.kind, self.file, self.name, *where, self.to]


def is_askable(draft: Draft, path: Path, symbol: Symbol, all_: list[tuple[Path, Symbol]]) -> bool:
    """Nobody asks to rename a special method, a constructor or the override of a library's."""

    def overrides(path: Path, symbol: Symbol) -> bool:
        marked = symbol.kind == "method" and "@Override" in draft.show(path, symbol.label)[:2000]
        return marked or symbol.role.startswith("impl ")

    namesakes = (each for each in all_ if each[1].short_name == symbol.short_name)
    own = not overrides(path, symbol) or not all(overrides(*each) for each in namesakes)
    return own and symbol.role != "constructor" and not SPECIAL.fullmatch(symbol.short_name)


def draw(package: Package, project: Path, count: int) -> list[Trial]:
    """Of every eight, five are renames, two are moves and one is a deletion."""
    draft, chance = Project(project, project.parent / "state").draft(), random.Random(SEED)
    files = sorted({path for pattern in package.sources for path in project.glob(pattern)})
    symbols = [(f, s) for f in files for s in draft.symbols(f) if s.short_name.isidentifier()]
    trials: list[Trial] = []
    while len(trials) < count:
        kind, (path, symbol) = KINDS[len(trials) % len(KINDS)], chance.choice(symbols)
        word, text, to = symbol.short_name, draft.document(path).text, ""
        if kind == "rename" and not is_askable(draft, path, symbol, symbols):
            continue
        if kind == "rename":
            to = word + ("_NEW" if word.isupper() else "_new" if word.islower() else "New")
        elif kind == "move" and path.suffix == ".py" and len(trials) % len(KINDS) == 2:
            if symbol.parent:
                continue
            others = [f for f in files if f != path and not f.stem.startswith("__")]
            to = str(chance.choice([chance.choice(others), path.with_name("moved.py")]))
            to = os.path.relpath(to, project)
        elif kind == "move":
            near = [s for s in draft.symbols(path) if s.parent == symbol.parent and s != symbol]
            if not near:
                continue
            to = chance.choice(near).label
        keyword = max(text.find(f"{k} {word}", symbol.start, symbol.end) for k in ("def", "class"))
        offset = text.find(word, keyword + 3 if keyword >= 0 else symbol.start)
        trial = Trial(kind, str(path.relative_to(project)), symbol.label, offset, to)
        if trial not in trials:
            trials.append(trial)
    return trials


def shell(command: str, folder: Path) -> str:
    return subprocess.run(
        command, shell=True, cwd=folder, check=True, capture_output=True, text=True
    ).stdout


def identity(tool: str) -> str:
    """Outcomes are kept for as long as the engine's code is the same."""
    if tool == "rope":
        return tool
    listing = shell(f"git ls-tree {tool} src/suture/source src/suture/refactor", REPOSITORY)
    return hashlib.sha256(listing.encode()).hexdigest()[:12]


def unpack(tool: str, code: Path) -> None:
    if tool != "rope" and not (code / "src").exists():
        code.mkdir(parents=True, exist_ok=True)
        shell(f"git archive {tool} src | tar x -C '{code}'", REPOSITORY)


def by_rope(trial: Trial, project: Path) -> tuple[int, str]:
    from rope.base.project import Project as RopeProject
    from rope.refactor.move import create_move
    from rope.refactor.rename import Rename

    if trial.kind == "move":
        (project / trial.to).touch()
    rope = RopeProject(str(project), ropefolder=None)
    try:
        file = rope.get_file(trial.file)
        if trial.kind == "rename":
            rope.do(Rename(rope, file, trial.offset).get_changes(trial.to, in_hierarchy=True))
        else:
            rope.do(create_move(rope, file, trial.offset).get_changes(rope.get_file(trial.to)))
    except Exception as error:  # rope declines by raising, and not only its own errors
        return 1, repr(error)
    return 0, ""


def by_suture(trial: Trial, project: Path, code: Path) -> tuple[int, str]:
    home = project.parent / f"home-{code.name}"
    done = subprocess.run(
        [sys.executable, "-Pm", "suture", *trial.arguments()],
        cwd=project,
        env={**os.environ, "PYTHONPATH": str(code / "src"), "SUTURE_HOME": str(home)},
        stdin=subprocess.DEVNULL,
        capture_output=True,
        text=True,
        timeout=TIME_LIMIT,
    )
    return done.returncode, done.stderr


def complaint(package: Package, project: Path) -> str:
    """What the check says of the project as it is now; "" if it passes. Each state is run once."""
    state = shell("git add -A && git write-tree", project) + package.check
    known = project.parent / "checked" / hashlib.sha256(state.encode()).hexdigest()
    if not known.exists():
        with tempfile.TemporaryDirectory() as out:
            done = subprocess.run(
                ["timeout", str(TIME_LIMIT), "sh", "-c", package.check],
                cwd=project,
                env={**os.environ, "OUT": out, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
            )
        said = f"exit {done.returncode}: {(done.stdout + done.stderr)[-1500:]}"
        known.parent.mkdir(exist_ok=True)
        known.write_text(said if done.returncode else "")
    return known.read_text()


def attempt(package: Package, project: Path, trial: Trial, code: Path) -> tuple[str, str]:
    restore(project)
    if code.name == "rope":
        if trial.kind != "rename" and not trial.to.endswith(".py"):
            return "unsupported", ""
        status, said = by_rope(trial, project)
    else:
        status, said = by_suture(trial, project, code)
    if status:
        return "refused" if status == 1 else "crashed", said[:1500]
    said = complaint(package, project)
    return "broke" if said else "works", said


def restore(project: Path) -> None:
    shell("git reset -q --hard && git clean -qfdx", project)


def prepare(package: Package, place: Path) -> list[Trial]:
    project, plan = checkout(package, place), place / "trials.json"
    restore(project)
    if said := complaint(package, project):
        sys.exit(f"{package.name} fails its check before any change: {said}")
    if not plan.exists():
        plan.write_text(json.dumps([asdict(each) for each in draw(package, project, 100)]))
    return [Trial(**each) for each in json.loads(plan.read_text())]


def outcomes(log: Path) -> dict[tuple[str, str, int], str]:
    rows = map(json.loads, log.read_text().splitlines() if log.exists() else ())
    return {(row["language"], row["tool"], row["number"]): row["outcome"] for row in rows}


def report(log: Path, packages: dict[str, Package], tools: dict[str, str]) -> None:
    print(
        "| Package | Tool | Renames | Moves | Deletions | Broke it | Crashed |\n" + "|---" * 7 + "|"
    )
    for language, package in packages.items():
        for label, tool in tools.items():
            rows = outcomes(log).items()
            own = [(KINDS[k[2] % len(KINDS)], v) for k, v in rows if k[:2] == (language, tool)]
            cells = []
            for kind in ("rename", "move", "delete"):
                seen = [v for k, v in own if k == kind and v != "unsupported"]
                cells.append(f"{sum(v in ('works', 'broke') for v in seen)} of {len(seen)}")
            cells += [str(sum(v == bad for _, v in own)) for bad in ("broke", "crashed")]
            if own:
                print("|", " | ".join([package.name, label, *cells]), "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--tools", nargs="+", default=["HEAD"])
    parser.add_argument("--second", action="store_true", help="Use the second set of packages.")
    parser.add_argument("--kinds", nargs="+", choices=set(KINDS), default=KINDS)
    parser.add_argument("--languages", nargs="+", choices=PACKAGES, default=list(PACKAGES))
    parser.add_argument("--count", type=int, default=100, help="Stop after this many a language.")
    parser.add_argument("--report", action="store_true")
    args = parser.parse_args()
    folder, tools = args.folder.resolve(), {tool: identity(tool) for tool in args.tools}
    packages = {each: (SECOND if args.second else PACKAGES)[each] for each in args.languages}
    folder /= "second" if args.second else "first"
    log = folder / "outcomes.jsonl"
    if not args.report:
        for label, tool in tools.items():
            unpack(label, folder / "tools" / tool)
        plans = {each: prepare(packages[each], folder / each) for each in args.languages}
        done = outcomes(log)
        # A round at a time, so that a run that is stopped has as many of each language.
        jobs = [(k, t, n) for n in range(args.count) for k in plans for t in tools.values()]
        for language, tool, number in (j for j in jobs if KINDS[j[2] % len(KINDS)] in args.kinds):
            if (language, tool, number) in done or (tool == "rope" and language != "python"):
                continue
            trial, project = plans[language][number], folder / language / "project"
            outcome, said = attempt(packages[language], project, trial, folder / "tools" / tool)
            row = {"language": language, "tool": tool, "number": number, "outcome": outcome}
            with log.open("a") as file:
                print(json.dumps({**row, "command": trial.arguments(), "said": said}), file=file)
    report(log, packages, tools)


if __name__ == "__main__":
    main()
