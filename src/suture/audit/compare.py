"""Before and after: the same rates on two sets of transcripts, with intervals."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from suture.audit import intervals, metrics, tables
from suture.audit.corpus import Column, Corpus, Table
from suture.audit.figures import Comparison, Measure, Side
from suture.audit.intervals import Estimate
from suture.errors import SutureError

FEWEST_CONVERSATIONS = 3


@dataclass(frozen=True)
class _Measure:
    name: str
    label: str
    kind: Literal["rate", "share", "mean"]
    """A rate counts yes-or-no events; a share is any other part of a whole."""
    steps: Column
    top: Column
    bottom: Column


def _measures(corpus: Corpus) -> Iterator[_Measure]:
    calls, steps = corpus.calls, corpus.steps

    def of_calls(
        name: str, label: str, top: Column, among: Column, rows: Table = calls
    ) -> _Measure:
        kind: Literal["rate", "mean"] = "rate" if top.dtype == bool else "mean"
        return _Measure(name, label, kind, rows["step"], np.where(among, top, 0), among)

    def of_steps(name: str, label: str, top: Column, among: Column) -> _Measure:
        kind: Literal["rate", "mean"] = "rate" if top.dtype == bool else "mean"
        return _Measure(name, label, kind, steps.index, np.where(among, top, 0), among)

    actions, sizes, seconds = corpus.actions, steps["calls"], calls["seconds"]
    is_edit, is_shell = (actions["kind"] == kind for kind in (tables.EDIT, tables.SHELL))
    contexts, cached = steps["context"], steps["cache_read"]
    yield of_calls("tool_error_rate", "Tool errors", calls["error"], np.ones(len(calls), bool))
    yield of_calls("edit_failure_rate", "Failed edits", actions["error"], is_edit, actions)
    yield of_calls("native_share", "Needless shell", actions["job"] > 0, is_shell, actions)
    yield of_calls("repeat_reads", "Exact repeat reads", calls["exact"], calls["read"])
    yield of_steps("batched_share", "Batched turns", sizes > 1, sizes > 0)
    yield of_steps("turns_in_runs_share", "Turns in runs", steps["in_run"], sizes > 0)
    large, measured = contexts > metrics.LARGE_CONTEXT, contexts >= 0
    yield of_steps("requests_over_100k_share", "Over 100k", large, measured)
    hits, asked = np.maximum(cached, 0), np.where(cached >= 0, metrics.prompt_tokens(steps), 0)
    yield _Measure("cache_hit_rate", "Cache hits", "share", steps.index, hits, asked)
    yield of_steps("calls_per_turn", "Calls a turn", sizes, sizes > 0)
    yield of_calls("payload_per_call", "Tokens a result", calls["tokens"], calls["result_line"] > 0)
    yield of_calls("seconds_per_call", "Seconds a call", seconds, ~np.isnan(seconds))
    yield of_steps("output_per_request", "Output a request", steps["output"], steps["output"] >= 0)


def _estimate(corpus: Corpus, measure: _Measure, by_conversation: bool) -> Estimate | None:
    clusters = corpus.file_of[measure.steps] if by_conversation else measure.steps
    tops, bottoms = np.bincount(clusters, measure.top), np.bincount(clusters, measure.bottom)
    found = intervals.ratio(tops, bottoms, measure.kind == "share", measure.kind == "rate")
    if found and found.interval:
        return Estimate(found.value, (max(found.interval[0], 0), found.interval[1]))
    return found


def compare(before: Corpus, after: Corpus, labels: tuple[str, str]) -> Comparison:
    for side, label in zip((before, after), labels, strict=True):
        if not len(side.steps):
            raise SutureError(
                f"There is nothing to compare on one side ({label}). An audit with no comparison "
                "and no filters shows which days the transcripts cover."
            )
    by_conversation = min(before.conversations, after.conversations) >= FEWEST_CONVERSATIONS
    measures = []
    for old, new in zip(_measures(before), _measures(after), strict=True):
        first, second = (
            _estimate(before, old, by_conversation),
            _estimate(after, new, by_conversation),
        )
        change = intervals.difference(first, second) if first and second else None
        is_share = old.kind != "mean"
        measures.append(
            Measure(old.name, old.label, is_share, first, second, change, _verdict(change))
        )
    return Comparison(
        before=_side(before, labels[0]),
        after=_side(after, labels[1]),
        unit="conversation" if by_conversation else "turn",
        measures=measures,
    )


def _side(corpus: Corpus, label: str) -> Side:
    return Side(label=label, conversations=corpus.conversations, tool_calls=len(corpus.calls))


def _verdict(change: Estimate | None) -> str:
    if not (change and change.interval):
        return "unknown"
    low, high = change.interval
    return "up" if low > 1e-9 else "down" if high < -1e-9 else "no change shown"
