"""A whole audit, as the one object that `--json` prints and the other reports are drawn from."""

import json
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from suture.audit import collect, compare, findings, metrics, prompts, replay, rows, shadow
from suture.audit.corpus import Corpus, Filters, merge, moment
from suture.audit.figures import Finding, QuotedExample, Report, Skipped, SkippedFile, SkippedLines
from suture.audit.wording import clipped
from suture.errors import SutureError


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
) -> tuple[Report, Corpus]:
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
    skipped, mined = _skipped(read, unread), None
    if request.prompt and instructions:
        mined = prompts.mine(request.prompt, instructions, corpus, request.offered)
    report = Report(
        incomplete=skipped.unknown_records_with_tokens > 0,
        activity=metrics.activity(corpus),
        turns=metrics.turns(corpus),
        tokens=metrics.tokens(corpus),
        calls=metrics.calls(corpus),
        unused_tools=metrics.unused_tools(corpus, request.offered),
        shell=metrics.shell(corpus),
        reads=metrics.reads(corpus),
        edits=metrics.edits(corpus),
        days=metrics.days(corpus),
        outcomes=metrics.outcomes(corpus),
        skipped=skipped,
        replay=replay.replay(corpus),
        sequences=replay.sequences(corpus),
        extensions=shadow.extensions(corpus),
        nudges=shadow.nudges(corpus),
        prompt=mined,
        comparison=comparison,
    )
    found = findings.findings(corpus, report)
    if request.text:
        found = [_quoted(finding, corpus) for finding in found]
    return replace(report, findings=found), corpus


def _skipped(read: list[Corpus], unread: dict[Path, str]) -> Skipped:
    """Over every file that was read, since a line that can't be used has no date or model."""
    totals: Counter[str] = Counter()
    lines = []
    for corpus in read:
        for path, digest in zip(corpus.paths, corpus.digests, strict=True):
            for why, (count, first) in digest.skipped.items():
                totals[why] += count
                lines.append(SkippedLines(str(path), why, count, first))
    return Skipped(
        bad_lines=totals["bad_lines"],
        unknown_records=totals["unknown_records"],
        unknown_records_with_tokens=totals["unknown_records_with_tokens"],
        copied_turns=sum(corpus.copies for corpus in read),
        skipped_lines=lines,
        skipped_files=[SkippedFile(str(path), why) for path, why in unread.items()],
    )


def _quoted(finding: Finding, corpus: Corpus) -> Finding:
    example = finding.example
    if not example or example.file not in map(str, corpus.paths):
        return finding
    made = [call for call in rows.calls_in(Path(example.file)) if call.line == example.line]
    quotes = (f"{call.tool} {json.dumps(call.arguments, ensure_ascii=False)}" for call in made)
    text = clipped("; ".join(quotes), 300) or None
    return replace(finding, example=QuotedExample(example.file, example.line, text))
