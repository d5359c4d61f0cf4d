"""A whole audit, as the one object that `--json` prints and the other reports are drawn from."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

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

    def load(paths: Sequence[Path]) -> tuple[Corpus, dict[Path, str]]:
        found = collect.collect(
            paths, cached=request.cached, commands=bool(instructions), progress=progress
        )
        return merge(found.digests).filtered(request.filters), found.unread

    corpus, unread = load(paths)
    read, comparison = [corpus], None
    if request.before:
        before, also_unread = load(request.before)
        read, unread = [corpus, before], unread | also_unread
        labels = (", ".join(map(str, request.before)), ", ".join(map(str, paths)))
        comparison = compare.compare(before, corpus, labels)
    elif split is not None:
        labels = (f"before {request.split}", f"from {request.split}")
        before, after = corpus.filtered(Filters(until=split)), corpus.filtered(Filters(since=split))
        comparison = compare.compare(before, after, labels)
    report = {
        "version": FORMAT,
        **metrics.figures(corpus, request.offered),
        **_skipped(read, unread),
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


def _skipped(read: list[Corpus], unread: dict[Path, str]) -> Figures:
    """Over every file that was read, since a line that can't be used has no date or model."""
    totals = dict.fromkeys(("bad_lines", "unknown_records"), 0)
    lines = []
    for corpus in read:
        for path, digest in zip(corpus.paths, corpus.digests, strict=True):
            for why, (count, first) in digest.skipped.items():
                totals[why] += count
                lines.append(
                    {"file": str(path), "reason": why, "count": count, "first_line": first}
                )
    return {
        **totals,
        "copied_turns": sum(corpus.copies for corpus in read),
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
