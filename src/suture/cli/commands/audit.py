"""`suture audit`: measure agent transcripts."""

import json
import math
import os
import shutil
import sys
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from suture.cli import terminal
from suture.errors import SutureError

_WIDEST = 100
_WORTH_SHOWING = 50_000_000


def audit(
    paths: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="PATH",
            help="Transcripts, or folders of them. With none, each agent's usual folder.",
        ),
    ] = None,
    as_json: Annotated[bool, Option("--json", help="Print one JSON object.")] = False,
    html: Annotated[Path | None, Option(metavar="FILE", help="Write a page with charts.")] = None,
    calls: Annotated[
        Path | None,
        Option(metavar="FILE", help="Write a JSON line for each tool call; - for stdout."),
    ] = None,
    since: Annotated[
        str, Option(metavar="DATE", help="From this day on: 2026-01-31, or 7d for days ago.")
    ] = "",
    until: Annotated[str, Option(metavar="DATE", help="Up to and including this day.")] = "",
    project: Annotated[
        str, Option(metavar="TEXT", help="Only projects whose folder holds this; . for here.")
    ] = "",
    agent: Annotated[str, Option(metavar="NAME", help="Only suture, pi, claude or codex.")] = "",
    model: Annotated[str, Option(metavar="TEXT", help="Only models whose name holds this.")] = "",
    split: Annotated[
        str | None, Option(metavar="DATE", help="Compare the time before this with the rest.")
    ] = None,
    before: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Compare these transcripts with PATH...")
    ] = None,
    prompt: Annotated[
        Path | None,
        Option(metavar="FILE", help="Weigh each instruction in a system prompt or AGENTS.md."),
    ] = None,
    tools: Annotated[
        str, Option(metavar="A,B,...", help="The tools on offer, where transcripts don't say.")
    ] = "",
    text: Annotated[
        bool, Option("--text", help="Quote calls' arguments in findings and --calls.")
    ] = False,
    fresh: Annotated[bool, Option("--no-cache", help="Neither use nor keep a cache.")] = False,
) -> None:
    """Measure transcripts of suture, pi, Claude Code and Codex, and say what to change."""
    # No matrix is multiplied here, and the threads that NumPy starts for that would spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from suture.audit import corpus, outputs, report, rows, summary

    piped = str(calls) == "-"
    if piped and as_json:
        raise SutureError("--json and `--calls -` both need stdout. Give --calls a file.")
    outputs.check([path for path in (html, None if piped else calls) if path], prompt)
    filters = corpus.Filters(
        corpus.moment(since, "--since") if since else -math.inf,
        corpus.moment(until, "--until", end_of_day=True) if until else math.inf,
        str(Path(project).resolve()) if project.split("/")[0] in (".", "..") else project,
        corpus.agent_named(agent) if agent else "",
        model,
    )
    offered = tools.replace(",", " ").split()
    request = report.Request(
        paths or (), filters, before or (), split, prompt, offered, text, not fresh
    )
    figures, audited = report.audit(request, _progress)
    if html:
        from suture.audit.page import page

        outputs.write(html, [terminal.plain(page(figures))])
    lines = (json.dumps(row) + "\n" for row in rows.rows(audited, text))
    if calls and not piped:
        outputs.write(calls, lines)
    if piped:
        sys.stdout.writelines(lines)
    elif as_json:
        terminal.say_json(figures.as_json())
    else:
        width = max(40, min(shutil.get_terminal_size().columns, _WIDEST))
        terminal.say(summary.summary(figures, width, terminal.plain))
    for path in filter(None, (html, None if piped else calls)):
        terminal.note(f"Wrote {path}")


def _progress(done: int, total: int) -> None:
    if total > _WORTH_SHOWING and sys.stderr.isatty():
        line = f"Read {done / 1e6:,.0f} of {total / 1e6:,.0f} MB"
        sys.stderr.write(f"\r{line}" if done < total else f"\r{' ' * len(line)}\r")
        sys.stderr.flush()
