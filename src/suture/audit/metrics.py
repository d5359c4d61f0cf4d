"""The main figures. Each attribute is one figure, and its name is its key in `--json`.

One that the transcripts don't record, or that has no denominator, is None.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from pathlib import Path

import numpy as np

from suture.audit import tables
from suture.audit.corpus import Column, Corpus, Table

LARGE_CONTEXT = 100_000
CONTEXT_BANDS = (0, 4_000, 8_000, 16_000, 32_000, 64_000, LARGE_CONTEXT, 200_000, 400_000)
_QUARTER_HOUR = 900
_TELL_REFUSALS = {"suture", "claude", "codex"}


def share(part: float | None, whole: float | None) -> float | None:
    return part / whole if whole and part is not None else None


def known_total(rows: Table, name: str) -> int | None:
    known = rows.where(rows[name] != tables.UNKNOWN)
    return known.total(name) if len(known) else None


def known_seconds(seconds: Column) -> float | None:
    return None if np.isnan(seconds).all() else float(np.nansum(seconds))


def requests(corpus: Corpus) -> Table:
    return corpus.steps.where(corpus.steps["context"] != tables.UNKNOWN)


def prompt_tokens(steps: Table) -> Column:
    """All that each step was charged for reading, over however many passes."""
    total = np.zeros(len(steps), np.int64)
    for name in ("input", "cache_read", "cache_write"):
        total += np.maximum(steps[name], 0)
    return total


class Activity:
    def __init__(self, corpus: Corpus) -> None:
        digests = [corpus.digests[file] for file in corpus.files]
        formats = Counter(digest.format for digest in digests)
        self.format = "mixed" if len(formats) > 1 else next(iter(formats), None)
        self.formats = dict(formats.most_common())
        self.conversations = corpus.conversations
        self.subagents = sum(digest.subagent for digest in digests)
        self.events = corpus.steps.total("events") + sum(digest.preamble for digest in digests)
        self.turns_per_model = _by_name(corpus, corpus.steps.having("kind", tables.TURN), "model")


class Turns:
    def __init__(self, corpus: Corpus) -> None:
        turns = corpus.steps.having("kind", tables.TURN)
        sizes = turns["calls"]
        self.user_turns = len(corpus.steps.having("kind", tables.PROMPT))
        self.mid_turn_prompts = len(corpus.steps.having("kind", tables.MID_TURN_PROMPT))
        self.assistant_turns = len(turns)
        self.turns_with_calls = int((sizes > 0).sum())
        self.calls_per_turn = share(len(corpus.calls), self.turns_with_calls)
        self.single_call_turns = int((sizes == 1).sum())
        self.batched_turns = int((sizes > 1).sum())
        self.batched_share = share(self.batched_turns, self.turns_with_calls)
        self.turns_in_runs = turns.total("in_run")
        self.turns_in_runs_share = share(self.turns_in_runs, self.turns_with_calls)
        counts = np.bincount(np.minimum(sizes, 5), minlength=6).tolist()
        self.turns_by_calls = dict(zip(("0", "1", "2", "3", "4", "5+"), counts, strict=True))


@dataclass(frozen=True)
class Band:
    over: int
    requests: int


class Tokens:
    def __init__(self, corpus: Corpus) -> None:
        steps, measured = corpus.steps, requests(corpus)
        turns_in, requests_in = (
            np.bincount(corpus.files_of(rows), minlength=len(corpus.paths))
            for rows in (steps.having("kind", tables.TURN), measured)
        )
        self.requests = len(measured)
        self.turns_without_usage = int(np.maximum(turns_in - requests_in, 0).sum())
        self.input_tokens = known_total(steps, "input")
        self.output_tokens = known_total(steps, "output")
        self.cache_read_tokens = known_total(steps, "cache_read")
        self.cache_write_tokens = known_total(steps, "cache_write")
        self.requests_with_cache_reads_recorded = int((measured["cache_read"] >= 0).sum())
        self.requests_with_cache_writes_recorded = int((measured["cache_write"] >= 0).sum())
        cached = steps.where((steps["input"] >= 0) & (steps["cache_read"] >= 0))
        self.cache_hit_rate = share(cached.total("cache_read"), int(prompt_tokens(cached).sum()))
        self.payload_characters = corpus.calls.total("characters")
        self.payload_tokens = corpus.calls.total("tokens")
        comparable = corpus.calls.where(requests_in[corpus.files_of(corpus.calls)] > 0)
        self.payload_per_output_token = share(comparable.total("tokens"), self.output_tokens)
        contexts = measured["context"]
        self.largest_context = int(contexts.max()) if len(measured) else None
        self.requests_over_100k = int((contexts > LARGE_CONTEXT).sum()) if len(measured) else None
        self.requests_over_100k_share = share(self.requests_over_100k, len(measured))
        bands = np.bincount(np.digitize(contexts, CONTEXT_BANDS[1:], right=True))
        self.requests_by_context = list(map(Band, CONTEXT_BANDS, bands.tolist()))


class Tool:
    def __init__(self, name: str, calls: Table, of: int) -> None:
        self.name = name
        self.calls = len(calls)
        self.share = len(calls) / of
        self.errors = calls.total("error")
        self.error_rate = self.errors / len(calls)
        seconds = np.sort(calls["seconds"][~np.isnan(calls["seconds"])])
        self.timed_calls = len(seconds)
        self.p50_seconds = _percentile(seconds, 50)
        self.p90_seconds = _percentile(seconds, 90)
        answered = int((calls["result_line"] > 0).sum())
        self.payload_characters = calls.total("characters") if answered else None
        self.payload_tokens = calls.total("tokens") if answered else None
        self.mean_payload_characters = share(self.payload_characters, answered)


def _percentile(ordered: Column, rank: int) -> float | None:
    return float(ordered[-(-len(ordered) * rank // 100) - 1]) if len(ordered) else None


class Calls:
    def __init__(self, corpus: Corpus) -> None:
        calls = corpus.calls
        tools = [Tool(corpus.names[k], own, len(calls)) for k, own in calls.groups("tool").items()]
        tools.sort(key=lambda tool: (-tool.calls, tool.name))
        tells = any(corpus.digests[file].format in _TELL_REFUSALS for file in corpus.files)
        self.tool_calls = len(calls)
        self.tool_errors = calls.total("error")
        self.tool_error_rate = share(self.tool_errors, len(calls))
        self.refused_calls = calls.total("refused") if tells else None
        self.calls_without_result = len(calls.having("result_line", 0))
        self.nested_calls = len(corpus.actions) - len(calls)
        self.calls_per_tool = {tool.name: tool.calls for tool in tools}
        self.errors_per_tool = {tool.name: tool.errors for tool in tools if tool.errors}
        self.tools = tools


def unused_tools(corpus: Corpus, given: Sequence[str]) -> list[str] | None:
    recorded = [corpus.digests[file].offered for file in corpus.files]
    if not given and all(names is None for names in recorded):
        return None
    used = {corpus.names[key].lower() for key in np.unique(corpus.actions["tool"]).tolist()}
    offered = {*given, *(name for names in recorded for name in names or ())}
    return sorted(name for name in offered if name.lower() not in used)


class Shell:
    def __init__(self, corpus: Corpus) -> None:
        calls = corpus.actions.having("kind", tables.SHELL)
        native = calls.where(calls["job"] > 0)
        self.calls = len(calls)
        self.native = len(native)
        self.native_share = share(len(native), len(calls))
        self.native_errors = native.total("error")
        self.native_payload_tokens = native.total("tokens")
        self.by_native_tool = _largest_first(_counted(native, "job", tables.JOBS))


class Reads:
    def __init__(self, corpus: Corpus) -> None:
        reads = corpus.calls.having("read")
        self.calls = len(reads)
        self.same_path = reads.total("same_path")
        self.same_path_share = share(self.same_path, len(reads))
        self.exact = reads.total("exact")
        self.exact_share = share(self.exact, len(reads))
        self.cacheable = reads.total("cacheable")
        self.cacheable_share = share(self.cacheable, len(reads))


class Edits:
    def __init__(self, corpus: Corpus) -> None:
        edits = corpus.actions.having("kind", tables.EDIT)
        failed = edits.having("error")
        missed = failed.having("failure", tables.ANCHOR_MISSING)
        self.calls = len(edits)
        self.failed = len(failed)
        self.failure_rate = share(len(failed), len(edits))
        self.by_error = _counted(failed, "failure", tables.FAILURES)
        self.by_cause = _counted(failed, "history", tables.HISTORIES)
        self.missed_anchors_by_cause = _counted(missed, "history", tables.HISTORIES)
        self.after_a_shell_command = failed.total("shell_since")
        self.file_had_left_the_context = failed.total("left_context")


@dataclass(frozen=True)
class Day:
    day: str
    calls: int
    errors: int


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


class Outcomes:
    """What became of the requests in suture's own transcripts."""

    def __init__(self, corpus: Corpus) -> None:
        def ended(status: str) -> Table:
            return corpus.named(corpus.endings, "status", status)

        self.requests = len(corpus.endings)
        self.accepted = len(ended("accepted"))
        self.undone = ended("accepted").total("undone")
        self.rejected = len(ended("rejected"))
        self.declined = len(ended("declined"))
        self.answered = len(ended("answered"))
        self.previewed = len(ended("previewed"))
        self.failed = len(ended("failed"))
        self.interrupted = len(ended("interrupted"))
        self.declined_by_cause = _by_name(corpus, ended("declined"), "cause")
        self.failed_by_cause = _by_name(corpus, ended("failed"), "cause")
        self.model_seconds = known_seconds(corpus.endings["model_seconds"])
        self.read_seconds = known_seconds(corpus.endings["read_seconds"])
        self.write_seconds = known_seconds(corpus.endings["write_seconds"])
        self.test_seconds = known_seconds(corpus.endings["test_seconds"])


@dataclass(frozen=True)
class SkippedLines:
    file: str
    reason: str
    count: int
    first_line: int


class Skipped:
    """Over every file that was read, since a line that can't be used has no date or model."""

    def __init__(self, read: Sequence[Corpus], unread: dict[Path, str]) -> None:
        lines = [
            SkippedLines(str(path), why, count, first)
            for corpus in read
            for path, digest in zip(corpus.paths, corpus.digests, strict=True)
            for why, (count, first) in digest.skipped.items()
        ]

        def total(reason: str) -> int:
            return sum(entry.count for entry in lines if entry.reason == reason)

        self.bad_lines = total("bad_lines")
        self.unknown_records = total("unknown_records")
        self.unknown_records_with_tokens = total("unknown_records_with_tokens")
        self.copied_turns = sum(corpus.copies for corpus in read)
        self.skipped_lines = lines
        self.skipped_files = [{"file": str(it), "reason": unread[it]} for it in sorted(unread)]


def _by_name(corpus: Corpus, rows: Table, column: str) -> dict[str, int]:
    groups = rows.groups(column).items()
    return _largest_first({corpus.names[key] or "unknown": len(own) for key, own in groups})


def _counted(rows: Table, column: str, names: Sequence[str | None]) -> dict[str, int]:
    counts = np.bincount(rows[column], minlength=len(names)).tolist()
    return {name: count for name, count in zip(names, counts, strict=True) if name}


def _largest_first(counts: dict[str, int]) -> dict[str, int]:
    return dict(sorted(counts.items(), key=lambda item: (-item[1], item[0])))
