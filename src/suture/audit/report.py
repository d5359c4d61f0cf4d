"""A whole audit: read the transcripts, work out the figures, and advise."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

from msgspec.structs import replace

from suture.audit import collect, compare, findings, metrics, prompts, rows
from suture.audit.corpus import Corpus, Filters, merge, moment
from suture.audit.figures import Report
from suture.audit.finding import Finding, QuotedExample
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

    unread: collect.Unread = {}

    def load(paths: Sequence[Path]) -> Corpus:
        digests = collect.collect(
            paths, unread, cached=request.cached, commands=bool(instructions), progress=progress
        )
        return merge(digests).filtered(request.filters)

    corpus = load(paths)
    read, comparison = [corpus], None
    if request.before:
        read.append(before := load(request.before))
        labels = (", ".join(map(str, request.before)), ", ".join(map(str, paths)))
        comparison = compare.Comparison(before, corpus, labels)
    elif split is not None:
        labels = (f"before {request.split}", f"from {request.split}")
        before, after = corpus.filtered(Filters(until=split)), corpus.filtered(Filters(since=split))
        comparison = compare.Comparison(before, after, labels)
    mined = None
    if request.prompt and instructions:
        mined = prompts.MinedPrompt(request.prompt, instructions, corpus, request.offered)
    report = Report(corpus, request.offered, metrics.Skipped(read, unread), mined, comparison)
    found = findings.findings(corpus, report)
    report.findings = [_quoted(finding, corpus) for finding in found] if request.text else found
    return report, corpus


def _quoted(finding: Finding, corpus: Corpus) -> Finding:
    example = finding.example
    if not example or example.file not in map(str, corpus.paths):
        return finding
    made = [call for call in rows.calls_in(Path(example.file)) if call.line == example.line]
    quotes = (f"{call.tool} {json.dumps(call.arguments, ensure_ascii=False)}" for call in made)
    text = clipped("; ".join(quotes), 300) or None
    return replace(finding, example=QuotedExample(example.file, example.line, text))
