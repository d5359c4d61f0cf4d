"""Put one bug at a time in real packages, for `fix.py`. Run this file to fetch and seed them.

The slips are drawn at random, with a fixed seed, and kept if the package's own tests then fail.
They share no code with the changes that `suture fix` tries, and three of the six kinds remove code.
"""

import json
import random
import re
import shlex
import shutil
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

from suture import folders
from suture.running import processes

EACH = 5
SEED = 3
"""Take another after reading the misses and changing the search."""
PYTEST = f"PYTEST_DISABLE_PLUGIN_AUTOLOAD=1 {shlex.quote(sys.executable)} -m pytest -q"
TAPE = "node_modules/.bin/tape 'test/*.js'"
# The files to seed, and the test command.
PACKAGES = {
    "inflection==0.5.1": ("inflection/__init__.py", f"{PYTEST} test_inflection.py"),
    "minimist@1.2.8": ("index.js", TAPE),
    "cachetools==5.5.0": ("src/cachetools/__init__.py", f"PYTHONPATH=src {PYTEST} tests"),
    "shell-quote@1.8.1": ("[pq]*.js", TAPE),
    "toolz==0.12.1": ("toolz/[di]*toolz.py", f"{PYTEST} toolz/tests"),
    "traverse@0.6.7": ("index.js", TAPE),
}
_OPPOSITE = {"==": "!=", "===": "!==", "<": "<=", ">": ">=", "+": "-", "and": "or", "&&": "||"}
_OPPOSITE |= {new: old for old, new in _OPPOSITE.items()}
SLIPS = {
    "operator": (rf"(?<= )(?:{'|'.join(map(re.escape, _OPPOSITE))})(?= )", _OPPOSITE.get),
    "number": (r"(?<![\w.'\"\\{])\d+(?![\w.'\"])", lambda it: str(int(it) + 1)),
    "arguments": (r"(?<=\w\()\w+, \w+(?=\))", lambda it: ", ".join(it.split(", ")[::-1])),
    "lost statement": (r"(?m)^[ \t]+[\w.\[\]]+(?: [-+]?= .*|\(.*\);?)\n", lambda it: ""),
    "lost condition": (r" (?:and|or|&&|\|\|) [^()\n]+?(?=:$|\) \{)", lambda it: ""),
    "lost call": (r"\.\w+\([^()\n]*\)(?=[.,;)\n])", lambda it: ""),
}
_COMMENT = r'(?s:""".*?"""|/\*.*?\*/)|(?<!\S)(?:#|//) .*'


def home(pin: str) -> Path:
    return folders.cache() / "seeded-bugs" / pin


def plain(code: str) -> str:
    return re.sub(r"[\s;]", "", re.sub(_COMMENT, "", code)).replace("'", '"')


@dataclass(frozen=True)
class Bug:
    pin: str
    kind: str
    file: str
    start: int
    end: int
    new: str

    @property
    def name(self) -> str:
        return f"{self.pin} {self.kind} {self.start}"

    @property
    def original(self) -> str:
        return (home(self.pin) / self.file).read_text()

    @property
    def seeded(self) -> str:
        return self.original[: self.start] + self.new + self.original[self.end :]

    def prepare(self, folder: Path) -> str:
        """There is no git history, which would point at the bug."""
        shutil.copytree(home(self.pin), folder, symlinks=True, dirs_exist_ok=True)
        (folder / self.file).write_text(self.seeded)
        return PACKAGES[self.pin][1]

    def judge(self, folder: Path) -> str:
        own = (it.relative_to(home(self.pin)) for it in home(self.pin).rglob("*.[pj][ys]"))
        changed = [
            it.as_posix()
            for it in own
            if (folder / it).read_bytes() != (home(self.pin) / it).read_bytes()
        ]
        text, elsewhere = (folder / self.file).read_text(), set(changed) - {self.file}
        if not elsewhere and text == self.seeded:
            return "declined"
        if status(self.pin, folder) != 0 or any("test" in it for it in elsewhere):
            return "wrong"
        return "right" if not elsewhere and plain(text) == plain(self.original) else "other"


def status(pin: str, folder: Path) -> int | None:
    return processes.run(PACKAGES[pin][1], folder, 60, memory=2**30).status


def fetch(pin: str) -> None:
    """The source archive, since only that holds the tests."""
    with tempfile.TemporaryDirectory() as work:
        pip = [sys.executable, "-m", "pip", "download", "-q", "--no-deps", "--no-binary"]
        command = ["npm", "pack", "--silent"] if "@" in pin else [*pip, pin.partition("=")[0]]
        subprocess.run([*command, pin], cwd=work, check=True, stdout=subprocess.DEVNULL)
        with tarfile.open(next(Path(work).iterdir())) as archive:
            archive.extractall(unpacked := Path(work, "unpacked"), filter="data")
        source = next(unpacked.iterdir())
        if "@" in pin:
            install = ["npm", "install", "--silent", "--ignore-scripts", "--no-audit", "tape@5.9.0"]
            subprocess.run([*install, "--prefix", work], check=True)
            shutil.move(Path(work, "node_modules"), source)
        if status(pin, source) != 0:
            sys.exit(f"The tests of {pin} fail here with no bug seeded.")
        home(pin).parent.mkdir(exist_ok=True)
        shutil.move(source, home(pin))


def candidates(pin: str, kind: str) -> list[Bug]:
    found, (pattern, slip) = [], SLIPS[kind]
    for path in sorted(home(pin).glob(PACKAGES[pin][0])):
        code = re.sub(_COMMENT, lambda it: "\0" * len(it[0]), path.read_text())
        name = path.relative_to(home(pin)).as_posix()
        for it in re.finditer(pattern, code, re.MULTILINE):
            line = code[code.rfind("\n", 0, it.start() + 1) + 1 :].partition("\n")[0]
            if line[:1].isspace() and not re.search(r"\b(?:def|function)\b|\0", line):
                found.append(Bug(pin, kind, name, it.start(), it.end(), slip(it[0])))
    random.Random(f"{SEED} {pin} {kind}").shuffle(found)
    return found


def is_caught(bug: Bug) -> bool:
    """It must still parse, and the tests must fail by themselves, not at a limit."""
    with tempfile.TemporaryDirectory() as folder:
        bug.prepare(Path(folder))
        check = ["node", "--check"] if "@" in bug.pin else [sys.executable, "-m", "py_compile"]
        parses = processes.run([*check, bug.file], Path(folder), 60).status == 0
        return parses and status(bug.pin, Path(folder)) not in (0, None)


def bugs() -> Iterator[Bug]:
    for number, pin in enumerate(PACKAGES):
        if not home(pin).exists():
            fetch(pin)
        if not (kept := home(f"{pin}-{SEED}.json")).exists():
            kinds = [*SLIPS, *SLIPS][number:][: len(SLIPS)]
            each = (filter(is_caught, candidates(pin, kind)) for kind in kinds)
            chosen: list[Bug] = []
            for caught in [*each] * EACH:  # a kind at a time, and round again if some have none
                chosen += filter(None, [next(caught, None)] if len(chosen) < EACH else [])
            kept.write_text(json.dumps([asdict(it) for it in chosen]))
        yield from (Bug(**it) for it in json.loads(kept.read_text()))


if __name__ == "__main__":
    for each in bugs():
        print(each.name, flush=True)
