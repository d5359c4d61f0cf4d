"""What to change, what to try, and what is not worth doing."""

from collections.abc import Iterator
from dataclasses import asdict, dataclass
from typing import Literal

import numpy as np

from suture.audit import metrics, replay, tables
from suture.audit.corpus import Corpus
from suture.audit.digest import LATENCY_EXTENSION
from suture.audit.metrics import Figures
from suture.audit.wording import clipped, counted, number, part, percent, seconds

Verdict = Literal["change", "try", "not worth doing"]
VERDICTS: tuple[Verdict, ...] = ("change", "try", "not worth doing")
ENOUGH = 20
"""Among fewer cases than this, rarity shows nothing."""
MOST_ADVICE = 7


@dataclass(frozen=True)
class Finding:
    id: str
    verdict: Verdict
    reach: float
    """The share of calls, turns or tokens that it touches, which ranks it among its verdict."""
    count: int
    example: Figures | None
    title: str
    change: str


def findings(corpus: Corpus, report: Figures) -> list[Figures]:
    sources = (_extensions, _shell, _failing_tools, _anchors, _whitespace, _read_cache, _duplicates)
    more = (_sieve, _context, _cache, _serial, _pre_running, _unused, _instructions)
    found = [finding for source in (*sources, *more) for finding in source(corpus, report)]
    found.sort(key=lambda finding: (VERDICTS.index(finding.verdict), -finding.reach))
    declined = [finding for finding in found if finding.verdict == "not worth doing"]
    advice = [finding for finding in found if finding not in declined][:MOST_ADVICE]
    return [asdict(finding) for finding in advice + declined]


def _extensions(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    for entry in report["extensions"] or ():
        name, ran, due = entry["name"], entry["conversations"], entry["replay_fired"]
        if crashed := entry["decisions"].get("crashed"):
            title = f"{name} crashed {counted(crashed['count'], 'time')}."
            fix = "Read the error at this line, then fix the extension or turn it off."
            yield Finding(
                "extension-crashed", "change", 1, crashed["count"], entry["example"], title, fix
            )
        elif entry["silent"] and (due or name == LATENCY_EXTENSION):
            title = f"{name} ran in {counted(ran, 'conversation')} and recorded nothing"
            title += f", though its rule fires {counted(due, 'time')} in replay." if due else "."
            fix = "Make it write each decision to the transcript, or turn it off."
            yield Finding("extension-silent", "change", 1, ran, entry["example"], title, fix)
        elif entry["silent"] and entry["mode"] == "shadow" and due is None:
            title = f"{name} ran in shadow in {counted(ran, 'conversation')} and recorded nothing."
            fix = "Check that it writes its decisions. If it does, it had no work: turn it off."
            yield Finding("extension-silent", "try", 1, ran, entry["example"], title, fix)


def _shell(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    native, calls = report["shell"]["native"], report["tool_calls"]
    if native >= 3 and native / calls >= 0.02:
        jobs = {job: n for job, n in report["shell"]["by_native_tool"].items() if n}
        rows = corpus.calls.having("job", tables.JOBS.index(next(iter(jobs))))
        yield Finding(
            *("shell-for-native", "change", native / calls, native, corpus.example(rows, "tokens")),
            f"{part(native, report['shell']['calls'])} shell commands did a native tool's job: "
            f"{', '.join(f'{job} {n:,}' for job, n in jobs.items())}.",
            "Offer those tools. If they are on offer already, redirect to them in code, as "
            "tool-choice does: asking in the prompt isn't binding.",
        )


def _failing_tools(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    calls = corpus.calls
    # Missed anchors have a finding of their own, and a refusal is no fault of the tool.
    failed = calls.where(
        calls["error"] & ~calls["refused"] & (calls["failure"] != tables.ANCHOR_MISSING)
    )
    for key, own in failed.groups("tool").items():
        name = corpus.names[key]
        made = report["calls_per_tool"][name]
        if len(own) >= 3 and len(own) / made >= 0.1:
            is_shell = own["kind"][0] == tables.SHELL
            yield Finding(
                *("failing-tool", "try" if is_shell else "change", len(own) / len(calls), len(own)),
                corpus.example(own),
                f"{part(len(own), made)} calls to {clipped(name, 60)} failed.",
                "A failing test counts too, so read a few (--calls lists them). Put the commands "
                "that the model gets wrong in AGENTS.md."
                if is_shell
                else "Read a few (--calls lists them), then fix the tool's description, or make "
                "its error say what to send instead.",
            )


def _anchors(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    recovery, causes = (
        report["replay"]["anchor_recovery"],
        report["edits"]["missed_anchors_by_cause"],
    )
    missed, edits = recovery["fired"], recovery["of"]
    example = corpus.example(replay.firings(corpus)["edit-anchor-recovery"])
    title = f"{part(missed, edits)} edits missed their anchor"
    if missed and missed / edits >= 0.02:
        # Each miss costs the failed edit, a read and the retry.
        reach = min(3 * missed / report["tool_calls"], 1)
        yield Finding(
            *("missed-anchors", "change", reach, missed, example),
            f"{title}: {causes['just_written']:,} in a file just written, {causes['had_read']:,} "
            f"in one that had been read, {causes['never_read']:,} in one never read.",
            "Return the file's current text with the error, as edit-anchor-recovery does. "
            f"The model went back for it in {counted(recovery['rereads'], 'read')}.",
        )
    elif edits >= ENOUGH:
        fix = "Anchor recovery would have next to nothing to do."
        yield Finding("missed-anchors", "not worth doing", 0, missed, example, f"{title}.", fix)


def _whitespace(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    found, edits = report["replay"]["whitespace"], report["edits"]["calls"]
    rescued, judged = found["rescued"], found["rescued"] + found["not_rescued"]
    if not judged:
        return
    rows = corpus.calls.having("rescue", tables.RESCUED if rescued else tables.NOT_RESCUED)
    often = rescued / edits >= 0.05 and rescued >= 3
    yield Finding(
        *("whitespace", "try" if often else "not worth doing", rescued / report["tool_calls"]),
        *(rescued, corpus.example(rows)),
        f"Normalising whitespace would have rescued {part(rescued, judged)} missed anchors"
        + (f"; {found['unknown']:,} more can't be judged." if found["unknown"] else "."),
        "Check whether the read tool or a formatter alters tabs or line ends, and fix that."
        if often
        else "Keep matching exactly: a loose match can edit the wrong place and report success.",
    )


def _read_cache(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    reads = report["reads"]
    if reads["calls"] < ENOUGH:
        return
    often = reads["cacheable_share"] >= 0.15
    rows = corpus.calls.having("cacheable") or corpus.calls.having("same_path")
    yield Finding(
        *("read-cache", "try" if often else "not worth doing"),
        *(reads["cacheable"] / report["tool_calls"], reads["cacheable"], corpus.example(rows)),
        f"A read cache could have served {part(reads['cacheable'], reads['calls'])} reads, "
        f"while {percent(reads['same_path_share'])} went back to a path.",
        "Answer an unchanged file with a pointer to the earlier read; a cache saves no tokens."
        if often
        else "Build no read cache: other repeats asked for another range, or the file had changed.",
    )


def _duplicates(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    found = report["replay"]["context_economy"]
    reach = metrics.share(found["tokens"], report["payload_tokens"]) or 0
    if reach >= 0.02 or found["of"] >= ENOUGH:
        yield Finding(
            *("identical-results", "change" if reach >= 0.02 else "not worth doing", reach),
            *(found["fired"], corpus.example(corpus.calls.having("duplicate"), "tokens")),
            f"{counted(found['fired'], 'result')} repeated one still in context: "
            f"{number(found['tokens'])} tokens, {percent(reach)} of tool output.",
            "Send a pointer to the first instead, as context-economy does."
            if reach >= 0.02
            else "context-economy would save next to nothing here.",
        )


def _sieve(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    found = report["replay"]["read_sieve"]
    reach = metrics.share(found["hideable_tokens"], report["payload_tokens"]) or 0
    if reach >= 0.1 or found["of"] >= ENOUGH:
        yield Finding(
            *("large-reads", "try" if reach >= 0.1 else "not worth doing", reach, found["fired"]),
            corpus.example(corpus.calls.having("sieved"), "tokens"),
            f"{part(found['fired'], found['of'])} reads passed read-sieve's gate. It could hide "
            f"at most {number(found['hideable_tokens'])} tokens, {percent(reach)} of tool output.",
            "Offer an outline or ranged reads, or run read-sieve in shadow and read its log."
            if reach >= 0.1
            else "A judge would cost model calls and have little to hide.",
        )


def _context(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    if (report["requests_over_100k_share"] or 0) >= 0.2:
        requests, large = metrics.requests(corpus), report["requests_over_100k"]
        largest = requests.where(metrics.context_of(requests) == report["largest_context"])
        yield Finding(
            *("large-context", "try", report["requests_over_100k_share"], large),
            corpus.example(largest),
            f"{part(large, len(requests))} requests ran over 100k tokens of context, the largest "
            f"at {number(report['largest_context'])}.",
            "Start afresh between tasks, or compact sooner. Judge it by wall clock and errors: "
            "fewer tokens can take longer.",
        )


def _cache(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    requests = metrics.requests(corpus)
    recorded = requests.where(requests["cache_read"] >= 0)
    if len(recorded) < ENOUGH:
        return
    uncached = metrics.context_of(recorded) - recorded["cache_read"]
    cold = uncached > recorded["cache_read"]
    if cold.any() and report["cache_hit_rate"] < 0.8:
        # A conversation's first request is always cold, so it makes a poor example.
        later = np.diff(corpus.files_of(recorded), prepend=-1) == 0
        worst = recorded.where(np.argmax(uncached * later, keepdims=True))
        yield Finding(
            *("cache-misses", "change", 1 - report["cache_hit_rate"], int(cold.sum())),
            corpus.example(worst),
            f"The cache served {percent(report['cache_hit_rate'])} of prompt tokens; "
            f"{counted(int(cold.sum()), 'request')} mostly missed it.",
            "Keep the start of the prompt byte-identical, with dates and whatever varies last. "
            "Long pauses and changes of model or tools also empty the cache.",
        )
    if report["cache_read_tokens"] and report["cache_write_tokens"] == 0:
        yield Finding(
            *("cache-writes", "try", 0, len(recorded), corpus.example(recorded, "cache_read")),
            f"{counted(len(recorded), 'request')} read the cache, and none reports a write.",
            "The provider probably doesn't report writes: don't take them to be free.",
        )


def _serial(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    turns, in_runs = report["turns_with_calls"], report["turns_in_runs"]
    if turns >= ENOUGH:
        often = in_runs / turns >= 0.5
        yield Finding(
            *("single-calls", "try" if often else "not worth doing", in_runs / turns, in_runs),
            corpus.example(corpus.steps.having("in_run")),
            f"{part(in_runs, turns)} turns with calls sat in runs of three or more single calls.",
            "Try batch-nudge, and keep it only if turns get faster: many such calls depend on "
            "the one before."
            if often
            else "A batch nudge would seldom have anything to ask for.",
        )


def _pre_running(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    found = report["sequences"]["pre_running"]
    if found["guesses"] < ENOUGH:
        return
    reach = metrics.share(found["seconds"], found["tool_seconds"]) or 0
    pays = found["hit_rate"] >= 0.3 and reach >= 0.1
    rows = corpus.calls.having("predicted") or corpus.calls.having("guessed")
    yield Finding(
        *("pre-running", "try" if pays else "not worth doing", reach, found["hits"]),
        corpus.example(rows),
        f"Pre-running the call that last followed the same tool would have been right "
        f"{part(found['hits'], found['guesses'])} times"
        + ("." if found["seconds"] is None else f", worth at most {seconds(found['seconds'])}."),
        "Pre-run the commonest next call, if it has no side effects."
        if pays
        else "Don't pre-run tools: too little of their time can be foreseen.",
    )


def _unused(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    unused = report["unused_tools"]
    if unused and report["tool_calls"] >= ENOUGH:
        reach = len(unused) / (len(unused) + len(report["tools"]))
        yield Finding(
            *("unused-tools", "try", reach, len(unused), corpus.example(corpus.steps)),
            f"Offered and never used in {counted(report['tool_calls'], 'call')}: "
            f"{clipped(', '.join(unused), 200)}.",
            "Each is described in every request. Turn it off, or say better when to use it.",
        )


def _instructions(corpus: Corpus, report: Figures) -> Iterator[Finding]:
    prompt = report["prompt"]
    idle = [entry for entry in prompt["instructions"] if entry["uses"] == 0] if prompt else []
    if idle and report["tool_calls"] >= ENOUGH:
        example = {"file": prompt["file"], "line": max(idle, key=lambda e: e["tokens"])["line"]}
        yield Finding(
            *("idle-instructions", "try", prompt["unused_tokens"] / prompt["tokens"], len(idle)),
            example,
            f"Nothing named by {counted(len(idle), 'instruction')} ever came up: "
            f"{number(prompt['unused_tokens'])} of {number(prompt['tokens'])} tokens a request.",
            "Cut them, or move them to a doc that is sent on first use. This is evidence, not "
            "proof: keep a ban that is being obeyed.",
        )
