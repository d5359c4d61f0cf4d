"""The report for a terminal."""

import textwrap
from collections.abc import Callable, Iterator
from itertools import zip_longest

from suture.audit.figures import Report
from suture.audit.finding import Finding, QuotedExample
from suture.audit.sections import Section, caution, headline, sections

_TOOLS_LISTED = 15
_NARROWEST_COLUMN = 14
_GAP = "  "


def summary(report: Report, width: int, escape: Callable[[str], str]) -> str:
    """`escape` spells out control characters. It runs first, since it changes a cell's width."""

    def clean(text: str) -> str:
        return escape(text).replace("\n", "\\n").replace("\t", "\\t")

    if not report.activity.formats:
        return headline(report)
    blocks = [[headline(report), *_wrapped(clean(caution(report)), width)]]
    blocks += [list(_section(section, width, clean)) for section in sections(report)]
    # Last, where they stay on the screen; a comparison is what was asked for, so it follows.
    blocks.append(list(_findings(report.findings, width, clean)))
    if report.comparison:
        blocks.append(blocks.pop(1))
    return "\n\n".join("\n".join(block) for block in blocks)


def _wrapped(
    text: str, width: int, first: str = "", rest: str = "", break_words: bool = False
) -> list[str]:
    wrapper = textwrap.TextWrapper(width, first, rest, break_on_hyphens=False)
    wrapper.break_long_words = break_words
    return wrapper.wrap(text)


def _section(section: Section, width: int, clean: Callable[[str], str]) -> Iterator[str]:
    rows, notes = section.rows, section.notes
    if section.name == "tools" and len(rows) > _TOOLS_LISTED:
        notes = [f"{len(rows) - _TOOLS_LISTED} more tools are in --json and --html.", *notes]
        rows = rows[:_TOOLS_LISTED]
    yield clean(section.title)
    if rows:
        rows = [section.header, *rows] if section.header else rows
        yield from _table([list(map(clean, row)) for row in rows], section.align, width)
    for note in notes:
        yield from _wrapped(clean(note), width, _GAP, _GAP)


def _table(rows: list[list[str]], align: str, width: int) -> Iterator[str]:
    widths = [max(1, *map(len, column)) for column in zip(*rows, strict=True)]
    texts = [column for column, side in enumerate(align) if side == "<"]
    while sum(widths) + len(_GAP) * len(widths) > width:
        widest = max(texts, key=widths.__getitem__)
        if widths[widest] <= _NARROWEST_COLUMN:
            break
        widths[widest] -= 1
    for row in rows:
        cells = [_wrapped(it, size, break_words=True) for it, size in zip(row, widths, strict=True)]
        for line in zip_longest(*cells, fillvalue=""):
            padded = zip(line, align, widths, strict=True)
            yield "".join(f"{_GAP}{cell:{side}{size}}" for cell, side, size in padded).rstrip()


def _findings(findings: list[Finding], width: int, clean: Callable[[str], str]) -> Iterator[str]:
    yield "Findings"
    if not findings:
        yield f"{_GAP}None: there is too little here to advise on."
    indent = " " * 5
    for rank, finding in enumerate(findings, 1):
        title = f"{finding.verdict.upper()}: {finding.title}"
        yield from _wrapped(clean(title), width, f"{rank:3}. ", indent)
        yield from _wrapped(clean(finding.change), width, indent, indent)
        if example := finding.example:
            yield f"{indent}See {clean(example.file)}:{example.line}"
            if isinstance(example, QuotedExample):
                yield from _wrapped(clean(example.text or ""), width, indent, indent)
