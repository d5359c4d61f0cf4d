"""Findings about calls that failed or were needless, and about the extensions."""

from collections.abc import Iterator

from suture.audit import metrics, replay, tables
from suture.audit.corpus import Corpus
from suture.audit.figures import Report
from suture.audit.finding import ENOUGH, Finding, Verdict
from suture.audit.shadow import LATENCY_EXTENSION
from suture.audit.wording import clipped, counted, part, percent, seconds


def _extensions(corpus: Corpus, report: Report) -> Iterator[Finding]:
    for entry in report.extensions or ():
        name, count, due = entry.name, entry.conversations, entry.replay_fired
        verdict: Verdict = "change"
        if crashed := entry.decisions.get("crashed"):
            count, title = crashed.count, f"{name} crashed {counted(crashed.count, 'time')}."
            fix = "Read the error at this line, then fix the extension or turn it off."
        elif entry.silent and (due or name == LATENCY_EXTENSION):
            title = f"{name} ran in {counted(count, 'conversation')} and recorded nothing"
            title += f", though its rule fires {counted(due, 'time')} in replay." if due else "."
            fix = "Make it write each decision to the transcript, or turn it off."
        elif entry.silent and entry.mode == "shadow" and due is None:
            verdict, ran = "try", counted(count, "conversation")
            title = f"{name} ran in shadow in {ran} and recorded nothing."
            fix = "Check that it writes its decisions. If it does, it had no work: turn it off."
        else:
            continue
        yield Finding(
            id="extension-crashed" if crashed else "extension-silent",
            verdict=verdict,
            reach=1,
            count=count,
            example=entry.example,
            title=title,
            change=fix,
        )


def _shell(corpus: Corpus, report: Report) -> Iterator[Finding]:
    native, calls = report.shell.native, report.calls.tool_calls
    if native >= 3 and native / calls >= 0.02:
        jobs = {job: n for job, n in report.shell.by_native_tool.items() if n}
        rows = corpus.actions.having("job", tables.JOBS.index(next(iter(jobs))))
        yield Finding(
            id="shell-for-native",
            verdict="change",
            reach=min(native / calls, 1),
            count=native,
            example=corpus.example(rows, "tokens"),
            title=f"{part(native, report.shell.calls)} shell commands did a native tool's "
            f"job: {', '.join(f'{job} {n:,}' for job, n in jobs.items())}.",
            change="Offer those tools. If they are on offer already, redirect to them in code, as "
            "tool-choice does: asking in the prompt isn't binding.",
        )


def _failing(corpus: Corpus, report: Report) -> Iterator[Finding]:
    calls = corpus.calls
    # Missed anchors have a finding of their own, and a refusal is no fault of the tool.
    failed = calls.where(
        calls["error"] & ~calls["refused"] & (calls["failure"] != tables.ANCHOR_MISSING)
    )
    for key, own in failed.groups("tool").items():
        name = corpus.names[key]
        made = report.calls.calls_per_tool[name]
        if len(own) >= 3 and len(own) / made >= 0.1:
            is_shell = own["kind"][0] == tables.SHELL
            yield Finding(
                id="failing-tool",
                verdict="try" if is_shell else "change",
                reach=len(own) / len(calls),
                count=len(own),
                example=corpus.example(own),
                title=f"{part(len(own), made)} calls to {clipped(name, 60)} failed.",
                change="A failing test counts too, so read a few (--calls lists them). Put the "
                "commands that the model gets wrong in AGENTS.md."
                if is_shell
                else "Read a few (--calls lists them), then fix the tool's description, or make "
                "its error say what to send instead.",
            )


def _anchors(corpus: Corpus, report: Report) -> Iterator[Finding]:
    recovery, causes = report.replay.anchor_recovery, report.edits.missed_anchors_by_cause
    missed, edits = recovery.fired, recovery.of
    often = missed > 0 and missed / edits >= 0.02
    where = (
        f": {causes['just_written']:,} in a file just written, {causes['had_read']:,} in one that "
        f"had been read, {causes['never_read']:,} in one never read"
    )
    if often or edits >= ENOUGH:
        yield Finding(
            id="missed-anchors",
            verdict="change" if often else "not worth doing",
            # Each miss costs the failed edit, a read and the retry.
            reach=min(3 * missed / report.calls.tool_calls, 1) if often else 0,
            count=missed,
            example=corpus.example(replay.firings(corpus)["edit-anchor-recovery"]),
            title=f"{part(missed, edits)} edits missed their anchor{where if often else ''}.",
            change="Return the file's current text with the error, as edit-anchor-recovery does. "
            f"The model went back for it in {counted(recovery.rereads, 'read')}."
            if often
            else "Anchor recovery would have next to nothing to do.",
        )


def _whitespace(corpus: Corpus, report: Report) -> Iterator[Finding]:
    found, edits = report.replay.whitespace, report.edits.calls
    rescued, judged = found.rescued, found.rescued + found.not_rescued
    if not judged:
        return
    rows = corpus.actions.having("rescue", tables.RESCUED if rescued else tables.NOT_RESCUED)
    often = rescued / edits >= 0.05 and rescued >= 3
    yield Finding(
        id="whitespace",
        verdict="try" if often else "not worth doing",
        reach=min(rescued / report.calls.tool_calls, 1),
        count=rescued,
        example=corpus.example(rows),
        title=f"Normalising whitespace would have rescued {part(rescued, judged)} missed anchors, "
        f"{percent(rescued / edits)} of all edits"
        + (f"; {found.unknown:,} more can't be judged." if found.unknown else "."),
        change="Check whether the read tool or a formatter alters tabs or line ends, and fix that."
        if often
        else "Keep matching exactly: a loose match can edit the wrong place and report success.",
    )


def _read_cache(corpus: Corpus, report: Report) -> Iterator[Finding]:
    reads = report.reads
    if reads.calls < ENOUGH:
        return
    often = reads.cacheable / reads.calls >= 0.15
    rows = corpus.calls.having("cacheable") or corpus.calls.having("same_path")
    yield Finding(
        id="read-cache",
        verdict="try" if often else "not worth doing",
        reach=reads.cacheable / report.calls.tool_calls,
        count=reads.cacheable,
        example=corpus.example(rows),
        title=f"A read cache could have served {part(reads.cacheable, reads.calls)} reads, "
        f"while {percent(reads.same_path_share)} went back to a path.",
        change="Answer an unchanged file with a pointer to the earlier read; a cache saves no "
        "tokens."
        if often
        else "Build no read cache: other repeats asked for another range, or the file had changed.",
    )


def _serial(corpus: Corpus, report: Report) -> Iterator[Finding]:
    turns, in_runs = report.turns.turns_with_calls, report.turns.turns_in_runs
    if turns >= ENOUGH:
        often = in_runs / turns >= 0.5
        yield Finding(
            id="single-calls",
            verdict="try" if often else "not worth doing",
            reach=in_runs / turns,
            count=in_runs,
            example=corpus.example(corpus.steps.having("in_run")),
            title=f"{part(in_runs, turns)} turns with calls sat in runs of three or more single "
            "calls.",
            change="Try batch-nudge, and keep it only if turns get faster: many such calls depend "
            "on the one before."
            if often
            else "A batch nudge would seldom have anything to ask for.",
        )


def _pre_running(corpus: Corpus, report: Report) -> Iterator[Finding]:
    found = report.sequences.pre_running
    if found.guesses < ENOUGH:
        return
    reach = metrics.share(found.seconds, found.tool_seconds) or 0
    pays = found.hits / found.guesses >= 0.3 and reach >= 0.1
    rows = corpus.calls.having("predicted") or corpus.calls.having("guessed")
    yield Finding(
        id="pre-running",
        verdict="try" if pays else "not worth doing",
        reach=reach,
        count=found.hits,
        example=corpus.example(rows),
        title=f"Pre-running the call that last followed the same tool would have been right "
        f"{part(found.hits, found.guesses)} times"
        + ("." if found.seconds is None else f", worth at most {seconds(found.seconds)}."),
        change="Pre-run the commonest next call, if it has no side effects."
        if pays
        else "Don't pre-run tools: too little of their time can be foreseen.",
    )


SOURCES = (_extensions, _shell, _failing, _anchors, _whitespace, _read_cache, _serial, _pre_running)
