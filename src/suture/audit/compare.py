"""Before and after: the same rates on two sets of transcripts, with intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from suture.audit import intervals, metrics, tables
from suture.audit.corpus import Column, Corpus, Table
from suture.audit.intervals import Estimate
from suture.errors import SutureError

FEWEST_CONVERSATIONS = 3


@dataclass(frozen=True)
class _Measure:
    name: str
    label: str
    kind: Literal["rate", "share", "mean"]
    """A rate counts yes-or-no events; a share is any other part of a whole."""
    rows: Table
    top: Column
    bottom: Column


def _measures(corpus: Corpus) -> Iterator[_Measure]:
    calls, steps = corpus.calls, corpus.steps

    def of(name: str, label: str, rows: Table, top: Column, among: Column) -> _Measure:
        kind: Literal["rate", "mean"] = "rate" if top.dtype == bool else "mean"
        return _Measure(name, label, kind, rows, np.where(among, top, 0), among)

    actions, sizes, seconds = corpus.actions, steps["calls"], calls["seconds"]
    is_edit, is_shell = (actions["kind"] == kind for kind in (tables.EDIT, tables.SHELL))
    contexts, cached = steps["context"], steps["cache_read"]
    answered, output = calls["result_line"] > 0, steps["output"]
    yield of("tool_error_rate", "Tool errors", calls, calls["error"], np.ones(len(calls), bool))
    yield of("edit_failure_rate", "Failed edits", actions, actions["error"], is_edit)
    yield of("native_share", "Needless shell", actions, actions["job"] > 0, is_shell)
    yield of("repeat_reads", "Exact repeat reads", calls, calls["exact"], calls["read"])
    yield of("batched_share", "Batched turns", steps, sizes > 1, sizes > 0)
    yield of("turns_in_runs_share", "Turns in runs", steps, steps["in_run"], sizes > 0)
    large, measured = contexts > metrics.LARGE_CONTEXT, contexts >= 0
    yield of("requests_over_100k_share", "Over 100k", steps, large, measured)
    hits, asked = np.maximum(cached, 0), np.where(cached >= 0, metrics.prompt_tokens(steps), 0)
    yield _Measure("cache_hit_rate", "Cache hits", "share", steps, hits, asked)
    yield of("calls_per_turn", "Calls a turn", steps, sizes, sizes > 0)
    yield of("payload_per_call", "Tokens a result", calls, calls["tokens"], answered)
    yield of("seconds_per_call", "Seconds a call", calls, seconds, ~np.isnan(seconds))
    yield of("output_per_request", "Output a request", steps, output, output >= 0)


def _estimate(corpus: Corpus, measure: _Measure, by_conversation: bool) -> Estimate | None:
    clusters = corpus.files_of(measure.rows) if by_conversation else measure.rows["step"]
    tops, bottoms = np.bincount(clusters, measure.top), np.bincount(clusters, measure.bottom)
    found = intervals.ratio(tops, bottoms, trials=measure.kind == "rate")
    if found and found.interval:
        low, high = found.interval
        high = min(high, 1) if measure.kind == "share" else high
        return Estimate(found.value, (max(low, 0), high))
    return found


class Side:
    def __init__(self, corpus: Corpus, label: str) -> None:
        if not len(corpus.steps):
            raise SutureError(
                f"There is nothing to compare on one side ({label}). An audit with no comparison "
                "and no filters shows which days the transcripts cover."
            )
        self.label = label
        self.conversations = corpus.conversations
        self.tool_calls = len(corpus.calls)


class Change:
    def __init__(self, measure: _Measure, before: Estimate | None, after: Estimate | None) -> None:
        self.name = measure.name
        self.label = measure.label
        self.is_share = measure.kind != "mean"
        self.before = before
        self.after = after
        self.change = intervals.difference(before, after) if before and after else None
        self.verdict = _verdict(self.change)


class Comparison:
    def __init__(self, before: Corpus, after: Corpus, labels: tuple[str, str]) -> None:
        enough = min(before.conversations, after.conversations) >= FEWEST_CONVERSATIONS
        self.before = Side(before, labels[0])
        self.after = Side(after, labels[1])
        self.unit = "conversation" if enough else "turn"
        self.measures = [
            Change(old, _estimate(before, old, enough), _estimate(after, new, enough))
            for old, new in zip(_measures(before), _measures(after), strict=True)
        ]


def _verdict(change: Estimate | None) -> str:
    if not (change and change.interval):
        return "unknown"
    low, high = change.interval
    return "up" if low > 1e-9 else "down" if high < -1e-9 else "no change shown"
