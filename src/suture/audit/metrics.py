"""The figures. One that the transcripts don't record, or that has no denominator, is None."""

from collections import Counter
from collections.abc import Sequence
from datetime import date

import numpy as np

from suture.audit import tables
from suture.audit.corpus import Column, Corpus, Table
from suture.audit.figures import (
    Activity,
    Band,
    Calls,
    Day,
    Edits,
    Outcomes,
    Reads,
    Shell,
    Tokens,
    Tool,
    Turns,
)

LARGE_CONTEXT = 100_000
CONTEXT_BANDS = (0, 4_000, 8_000, 16_000, 32_000, 64_000, LARGE_CONTEXT, 200_000, 400_000)
_QUARTER_HOUR = 900
_TELL_REFUSALS = {"suture", "claude", "codex"}


def share(part: float | None, whole: float | None) -> float | None:
    return part / whole if whole and part is not None else None


def known_total(rows: Table, name: str) -> int | None:
    known = rows.where(rows[name] != tables.UNKNOWN)
    return known.total(name) if len(known) else None


def requests(corpus: Corpus) -> Table:
    return corpus.steps.where(corpus.steps["context"] != tables.UNKNOWN)


def prompt_tokens(steps: Table) -> Column:
    """All that each step was charged for reading, over however many passes."""
    total = np.zeros(len(steps), np.int64)
    for name in ("input", "cache_read", "cache_write"):
        total += np.maximum(steps[name], 0)
    return total


def activity(corpus: Corpus) -> Activity:
    digests = [corpus.digests[file] for file in corpus.files]
    formats = Counter(digest.format for digest in digests)
    turns = corpus.steps.having("kind", tables.TURN)
    return Activity(
        format="mixed" if len(formats) > 1 else next(iter(formats), None),
        formats=dict(formats.most_common()),
        conversations=corpus.conversations,
        subagents=sum(digest.subagent for digest in digests),
        events=corpus.steps.total("events") + sum(digest.preamble for digest in digests),
        turns_per_model=_largest_first(
            {corpus.names[key] or "unknown": len(own) for key, own in turns.groups("model").items()}
        ),
    )


def turns(corpus: Corpus) -> Turns:
    turns = corpus.steps.having("kind", tables.TURN)
    sizes = turns["calls"]
    calling, batched, in_runs = (
        int((sizes > 0).sum()),
        int((sizes > 1).sum()),
        turns.total("in_run"),
    )
    counts = np.bincount(np.minimum(sizes, 5), minlength=6)
    return Turns(
        user_turns=len(corpus.steps.having("kind", tables.PROMPT)),
        mid_turn_prompts=len(corpus.steps.having("kind", tables.MID_TURN_PROMPT)),
        assistant_turns=len(turns),
        turns_with_calls=calling,
        calls_per_turn=share(len(corpus.calls), calling),
        single_call_turns=calling - batched,
        batched_turns=batched,
        batched_share=share(batched, calling),
        turns_in_runs=in_runs,
        turns_in_runs_share=share(in_runs, calling),
        turns_by_calls=dict(zip(("0", "1", "2", "3", "4", "5+"), counts.tolist(), strict=True)),
    )


def tokens(corpus: Corpus) -> Tokens:
    measured = requests(corpus)
    contexts = measured["context"]
    steps = corpus.steps
    cached = steps.where((steps["input"] >= 0) & (steps["cache_read"] >= 0))
    large = int((contexts > LARGE_CONTEXT).sum()) if len(measured) else None
    output, payload = known_total(corpus.steps, "output"), corpus.calls.total("tokens")
    turns_in, requests_in = (
        np.bincount(corpus.files_of(rows), minlength=len(corpus.paths))
        for rows in (corpus.steps.having("kind", tables.TURN), measured)
    )
    comparable = corpus.calls.where(requests_in[corpus.files_of(corpus.calls)] > 0)
    bands = np.bincount(np.digitize(contexts, CONTEXT_BANDS[1:], right=True))
    return Tokens(
        requests=len(measured),
        turns_without_usage=int(np.maximum(turns_in - requests_in, 0).sum()),
        input_tokens=known_total(corpus.steps, "input"),
        output_tokens=output,
        cache_read_tokens=known_total(corpus.steps, "cache_read"),
        cache_write_tokens=known_total(corpus.steps, "cache_write"),
        requests_with_cache_reads_recorded=int((measured["cache_read"] >= 0).sum()),
        requests_with_cache_writes_recorded=int((measured["cache_write"] >= 0).sum()),
        cache_hit_rate=share(cached.total("cache_read"), int(prompt_tokens(cached).sum())),
        payload_characters=corpus.calls.total("characters"),
        payload_tokens=payload,
        payload_per_output_token=share(comparable.total("tokens"), output),
        largest_context=int(contexts.max()) if len(measured) else None,
        requests_over_100k=large,
        requests_over_100k_share=share(large, len(measured)),
        requests_by_context=[
            Band(over=floor, requests=count)
            for floor, count in zip(CONTEXT_BANDS, bands.tolist(), strict=False)
        ],
    )


def calls(corpus: Corpus) -> Calls:
    calls = corpus.calls
    tools = [_tool(corpus.names[key], own, len(calls)) for key, own in calls.groups("tool").items()]
    tells_refusals = any(corpus.digests[file].format in _TELL_REFUSALS for file in corpus.files)
    tools.sort(key=lambda tool: (-tool.calls, tool.name))
    return Calls(
        tool_calls=len(calls),
        tool_errors=calls.total("error"),
        tool_error_rate=share(calls.total("error"), len(calls)),
        refused_calls=calls.total("refused") if tells_refusals else None,
        calls_without_result=len(calls.having("result_line", 0)),
        nested_calls=len(corpus.actions) - len(calls),
        calls_per_tool={tool.name: tool.calls for tool in tools},
        errors_per_tool={tool.name: tool.errors for tool in tools if tool.errors},
        tools=tools,
    )


def _tool(name: str, calls: Table, of: int) -> Tool:
    seconds = calls["seconds"]
    seconds = np.sort(seconds[~np.isnan(seconds)])
    answered = int((calls["result_line"] > 0).sum())

    def percentile(rank: int) -> float | None:
        return float(seconds[-(-len(seconds) * rank // 100) - 1]) if len(seconds) else None

    return Tool(
        name=name,
        calls=len(calls),
        share=len(calls) / of,
        errors=calls.total("error"),
        error_rate=calls.total("error") / len(calls),
        timed_calls=len(seconds),
        p50_seconds=percentile(50),
        p90_seconds=percentile(90),
        payload_characters=calls.total("characters") if answered else None,
        payload_tokens=calls.total("tokens") if answered else None,
        mean_payload_characters=share(calls.total("characters"), answered),
    )


def unused_tools(corpus: Corpus, given: Sequence[str]) -> list[str] | None:
    recorded = [corpus.digests[file].offered for file in corpus.files]
    if not given and all(names is None for names in recorded):
        return None
    used = {corpus.names[key].lower() for key in np.unique(corpus.actions["tool"]).tolist()}
    offered = {*given, *(name for names in recorded for name in names or ())}
    return sorted(name for name in offered if name.lower() not in used)


def shell(corpus: Corpus) -> Shell:
    calls = corpus.actions.having("kind", tables.SHELL)
    native = calls.where(calls["job"] > 0)
    return Shell(
        calls=len(calls),
        native=len(native),
        native_share=share(len(native), len(calls)),
        native_errors=native.total("error"),
        native_payload_tokens=native.total("tokens"),
        by_native_tool=_largest_first(_counted(native, "job", tables.JOBS)),
    )


def reads(corpus: Corpus) -> Reads:
    reads = corpus.calls.having("read")
    again, exact, cacheable = map(reads.total, ("same_path", "exact", "cacheable"))
    return Reads(
        calls=len(reads),
        same_path=again,
        same_path_share=share(again, len(reads)),
        exact=exact,
        exact_share=share(exact, len(reads)),
        cacheable=cacheable,
        cacheable_share=share(cacheable, len(reads)),
    )


def edits(corpus: Corpus) -> Edits:
    edits = corpus.actions.having("kind", tables.EDIT)
    failed = edits.having("error")
    missed = failed.having("failure", tables.ANCHOR_MISSING)
    return Edits(
        calls=len(edits),
        failed=len(failed),
        failure_rate=share(len(failed), len(edits)),
        by_error=_counted(failed, "failure", tables.FAILURES),
        by_cause=_counted(failed, "history", tables.HISTORIES),
        missed_anchors_by_cause=_counted(missed, "history", tables.HISTORIES),
        after_a_shell_command=failed.total("shell_since"),
        file_had_left_the_context=failed.total("left_context"),
    )


def days(corpus: Corpus) -> list[Day]:
    times = corpus.all_steps["time"][corpus.calls["step"]]
    dated = ~np.isnan(times)
    # Every time zone's midnight falls on a quarter of an hour.
    quarters, which = np.unique(times[dated] // _QUARTER_HOUR, return_inverse=True)
    calls, errors = np.bincount(which), np.bincount(which, corpus.calls["error"][dated])
    found: dict[str, Day] = {}
    for quarter, made, failed in zip(quarters, calls, errors, strict=True):
        name = str(date.fromtimestamp(quarter * _QUARTER_HOUR))
        day = found.get(name) or Day(name, 0, 0)
        found[name] = Day(name, day.calls + int(made), day.errors + int(failed))
    return list(found.values())


def outcomes(corpus: Corpus) -> Outcomes | None:
    """What became of the requests in suture's own transcripts."""
    if not len(endings := corpus.endings):
        return None

    def ended(status: str) -> Table:
        return corpus.named(endings, "status", status)

    def by_cause(rows: Table) -> dict[str, int]:
        return _largest_first(
            {corpus.names[k]: len(own) for k, own in rows.groups("cause").items()}
        )

    def spent(name: str) -> float | None:
        return None if np.isnan(endings[name]).all() else float(np.nansum(endings[name]))

    return Outcomes(
        requests=len(endings),
        accepted=len(ended("accepted")),
        undone=ended("accepted").total("undone"),
        rejected=len(ended("rejected")),
        declined=len(ended("declined")),
        answered=len(ended("answered")),
        previewed=len(ended("previewed")),
        failed=len(ended("failed")),
        interrupted=len(ended("interrupted")),
        declined_by_cause=by_cause(ended("declined")),
        failed_by_cause=by_cause(ended("failed")),
        model_seconds=spent("model_seconds"),
        read_seconds=spent("read_seconds"),
        write_seconds=spent("write_seconds"),
        test_seconds=spent("test_seconds"),
    )


def _counted(rows: Table, column: str, names: Sequence[str | None]) -> dict[str, int]:
    counts = np.bincount(rows[column], minlength=len(names)).tolist()
    return {name: count for name, count in zip(names, counts, strict=True) if name}


def _largest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
