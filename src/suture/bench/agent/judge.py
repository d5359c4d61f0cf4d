"""The calibration and cost of the read sieve's judge: `python -m suture.bench.agent.judge MODEL`.

Each task with a seeded bug gives blocks of the buggy file, cut as the sieve cuts them, for the
judge: the one that holds the bug, which is needed, and others drawn by a fixed seed, which are not.
The labels follow from where the bug was put.
"""

import argparse
import random
import statistics
import time
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import msgspec

from suture.agent.extensions.read_sieve import Judge
from suture.agent.judge import need_of
from suture.bench.agent import tasks
from suture.bench.stats import Rate
from suture.models import open_model
from suture.rules import read_sieve, tokens

FORMAT = 1
UNNEEDED = 3
_BINS = ((0, 0.1), (0.1, 0.5), (0.5, 0.9), (0.9, 1.01))


@dataclass(frozen=True)
class Case:
    id: str
    task: str
    block: str
    needed: bool


class Verdict(msgspec.Struct, frozen=True):
    format: int
    model: str
    case: str
    needed: bool
    probability: float | None
    tokens: int
    seconds: float


def cases(chosen: Sequence[tasks.Task]) -> Iterator[Case]:
    for task in chosen:
        if task.bug is None:
            continue
        clean = tasks.start(task, seeded=False)[task.bug.file].decode().split("\n")
        text = tasks.start(task)[task.bug.file].decode()
        pairs = enumerate(zip(clean, text.split("\n"), strict=False), 1)
        line = next(number for number, (old, new) in pairs if old != new)
        blocks = read_sieve.blocks(text)
        buggy = next(block for block in blocks if block.first <= line <= block.last)
        others = [block for block in blocks if block.kept is None and block is not buggy]
        drawn = random.Random(task.id).sample(others, min(UNNEEDED, len(others)))
        request = "\n".join([task.request, *task.files.values()])
        for block in (buggy, *drawn):
            yield Case(f"{task.id}:{block.first}", request, block.text, block is buggy)


def measure(judge: Judge, model: str, wanted: Sequence[Case], path: Path) -> list[Verdict]:
    """Cases that `path` already holds are not asked again."""
    done = {}
    for line in path.read_bytes().splitlines() if path.exists() else ():
        try:
            verdict = msgspec.json.decode(line, type=Verdict)
        except msgspec.DecodeError:
            continue  # blank, or torn by a kill
        if (verdict.format, verdict.model) == (FORMAT, model):
            done[verdict.case] = verdict
    missing = [case for case in wanted if case.id not in done]
    if missing:
        judge("Load the model.", "This call is not timed.")
        path.parent.mkdir(parents=True, exist_ok=True)
    for case in missing:
        started = time.monotonic()
        said = judge(case.task, case.block)
        cost = tokens.estimate(case.block), round(time.monotonic() - started, 2)
        done[case.id] = Verdict(FORMAT, model, case.id, case.needed, said, *cost)
        with path.open("ab") as file:
            file.write(b"\n" + msgspec.json.encode(done[case.id]))
    return [done[case.id] for case in wanted]


def report(verdicts: Sequence[Verdict]) -> str:
    given = [(it.probability, it.needed) for it in verdicts if it.probability is not None]
    lines = [f"{len(verdicts)} blocks, {len(verdicts) - len(given)} with no verdict."]
    for name, needed in (("Needed", True), ("Other", False)):
        hidden = [read_sieve.hidden(it.probability) for it in verdicts if it.needed == needed]
        lines.append(f"{name} blocks hidden: {Rate(sum(hidden), len(hidden))}")
    if given:
        base = statistics.fmean(needed for _, needed in given)
        brier = statistics.fmean((said - needed) ** 2 for said, needed in given)
        lines.append(
            f"Brier score {brier:.3f}; always saying {base:.2f} gets {base * (1 - base):.3f}."
        )
    seconds = statistics.median(it.seconds for it in verdicts)
    size = statistics.median(it.tokens for it in verdicts)
    lines.append(f"Median cost: {seconds:.1f} s for a block of {size:.0f} tokens.")
    lines += ["", "| P(needed) | Really needed (95% interval) |", "|---|---|"]
    for low, high in _BINS:
        labels = [needed for said, needed in given if low <= said < high]
        lines.append(f"| {low} to {min(high, 1)} | {Rate(sum(labels), len(labels))} |")
    return "\n".join(lines)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model")
    parser.add_argument("--url")
    parser.add_argument("--out", type=Path, default=Path("agent-runs/judge.jsonl"))
    given = parser.parse_args()
    with closing(open_model(given.model, url=given.url)) as model:
        wanted = list(cases(tasks.load("failing-tests").task))
        print(report(measure(partial(need_of, model), Path(given.model).name, wanted, given.out)))


if __name__ == "__main__":
    main()
