"""A whole audit, as the one object that `--json` prints and the other reports are drawn from."""

import json
import os
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from suture.audit import collect, compare, findings, metrics, prompts, replay, rows, shadow
from suture.audit.corpus import Corpus, Filters, merge, moment
from suture.audit.metrics import Figures
from suture.audit.wording import clipped
from suture.errors import SutureError

FORMAT = 1


@dataclass(frozen=True)
class Request:
    paths: Sequence[Path] = ()
    filters: Filters = field(default_factory=Filters)
    before: Sequence[Path] = ()
    split: str | None = None
    prompt: Path | None = None
    offered: Sequence[str] = ()
    text: bool = False
    cached: bool = True


def audit(
    request: Request, progress: collect.Progress = lambda done, total: None
) -> tuple[Figures, Corpus]:
    if request.before and request.split:
        raise SutureError("Compare either two folders (--before) or two periods (--split).")
    split = moment(request.split, "--split") if request.split else None
    instructions = prompts.load(request.prompt) if request.prompt else None
    paths = request.paths or collect.usual_folders()
    found = collect.collect([*request.before, *paths], cached=request.cached, progress=progress)
    corpus = _some(merge(found.digests).filtered(request.filters), "matches the filters")
    comparison = None
    if request.before:
        before, corpus = _by_place(corpus, request.before, paths)
        labels = (", ".join(map(str, request.before)), ", ".join(map(str, paths)))
        comparison = compare.compare(before, corpus, labels)
    elif split is not None:
        labels = (f"before {request.split}", f"from {request.split}")
        before = _some(corpus.filtered(Filters(until=split)), f"is dated {labels[0]}")
        after = _some(corpus.filtered(Filters(since=split)), f"is dated {labels[1]} on")
        comparison = compare.compare(before, after, labels)
    report = {
        "version": FORMAT,
        **metrics.figures(corpus, request.offered),
        **_skipped(corpus, found.unread),
        "replay": replay.replay(corpus),
        "sequences": replay.sequences(corpus),
        "extensions": shadow.extensions(corpus),
        "nudges": shadow.nudges(corpus),
        "prompt": None,
        "comparison": comparison,
    }
    if request.prompt and instructions:
        report["prompt"] = prompts.mine(request.prompt, instructions, corpus, request.offered)
    report["findings"] = findings.findings(corpus, report)
    if request.text:
        _quote_examples(report["findings"], corpus)
    return _rounded(report), corpus


def _some(corpus: Corpus, what: str) -> Corpus:
    if not corpus.files:
        raise SutureError(
            f"Nothing in these transcripts {what}. Run the audit without that option to see "
            "which days, agents and models they hold."
        )
    return corpus


def _by_place(
    corpus: Corpus, before: Sequence[Path], after: Sequence[Path]
) -> tuple[Corpus, Corpus]:
    """A file belongs to the side that names it more closely: one may lie inside the other."""
    places = [{Path(os.path.abspath(path)) for path in side} for side in (before, after)]  # noqa: PTH100

    def is_before(path: Path) -> bool:
        path = Path(os.path.abspath(path))  # noqa: PTH100
        return next(p for p in (path, *path.parents) if p in places[0] | places[1]) in places[0]

    earlier = np.array([is_before(path) for path in corpus.paths])[corpus.file_of]
    first, second = (replace(corpus.keeping(mask), stepless=[]) for mask in (earlier, ~earlier))
    if not (first.files and second.files):
        raise SutureError(
            f"The {'later' if first.files else '--before'} side has no conversation of its own to "
            "compare. A file or history that both sides hold counts on one side only."
        )
    return first, second


def _skipped(corpus: Corpus, unread: dict[Path, str]) -> Figures:
    """Over every file that was read, since a line that can't be used has no date or model."""
    lines = [
        {"file": str(path), "reason": reason, "count": count, "first_line": first}
        for path, digest in zip(corpus.paths, corpus.digests, strict=True)
        for reason, (count, first) in digest.skipped.items()
    ]
    totals = dict.fromkeys(("bad_lines", "unknown_records"), 0)
    for digest in corpus.digests:
        for reason, (count, _) in digest.skipped.items():
            totals[reason] += count
    return {
        **totals,
        "copied_steps": corpus.copies,
        "skipped_lines": lines,
        "skipped_files": [{"file": str(path), "reason": why} for path, why in unread.items()],
    }


def _quote_examples(found: list[Figures], corpus: Corpus) -> None:
    transcripts = set(map(str, corpus.paths))
    for example in (finding["example"] for finding in found):
        if example and example["file"] in transcripts:
            made = [c for c in rows.calls_in(Path(example["file"])) if c.line == example["line"]]
            quotes = (f"{c.tool} {json.dumps(c.arguments, ensure_ascii=False)}" for c in made)
            example["text"] = clipped("; ".join(quotes), 300) or None


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value
