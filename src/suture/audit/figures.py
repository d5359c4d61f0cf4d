"""The report's records. Their fields are the keys of `--json`, and None is "not recorded"."""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from suture.audit.intervals import Estimate

FORMAT = 1

Counts = dict[str, int]
Verdict = Literal["change", "try", "not worth doing"]


class Example(Struct, frozen=True):
    file: str
    line: int


class QuotedExample(Example, frozen=True):
    text: str | None


class Activity(Struct, frozen=True):
    format: str | None
    formats: Counts
    conversations: int
    subagents: int
    events: int
    turns_per_model: Counts


class Turns(Struct, frozen=True):
    user_turns: int
    mid_turn_prompts: int
    assistant_turns: int
    turns_with_calls: int
    calls_per_turn: float | None
    single_call_turns: int
    batched_turns: int
    batched_share: float | None
    turns_in_runs: int
    turns_in_runs_share: float | None
    turns_by_calls: Counts


class Band(Struct, frozen=True):
    over: int
    requests: int


class Tokens(Struct, frozen=True):
    requests: int
    turns_without_usage: int
    input_tokens: int | None
    output_tokens: int | None
    cache_read_tokens: int | None
    cache_write_tokens: int | None
    requests_with_cache_reads_recorded: int
    requests_with_cache_writes_recorded: int
    cache_hit_rate: float | None
    payload_characters: int
    payload_tokens: int
    payload_per_output_token: float | None
    largest_context: int | None
    requests_over_100k: int | None
    requests_over_100k_share: float | None
    requests_by_context: list[Band]


class Tool(Struct, frozen=True):
    name: str
    calls: int
    share: float
    errors: int
    error_rate: float
    timed_calls: int
    p50_seconds: float | None
    p90_seconds: float | None
    payload_characters: int | None
    payload_tokens: int | None
    mean_payload_characters: float | None


class Calls(Struct, frozen=True):
    tool_calls: int
    tool_errors: int
    tool_error_rate: float | None
    refused_calls: int | None
    calls_without_result: int
    nested_calls: int
    calls_per_tool: Counts
    errors_per_tool: Counts
    tools: list[Tool]


class Shell(Struct, frozen=True):
    calls: int
    native: int
    native_share: float | None
    native_errors: int
    native_payload_tokens: int
    by_native_tool: Counts


class Reads(Struct, frozen=True):
    calls: int
    same_path: int
    same_path_share: float | None
    exact: int
    exact_share: float | None
    cacheable: int
    cacheable_share: float | None


class Edits(Struct, frozen=True):
    calls: int
    failed: int
    failure_rate: float | None
    by_error: Counts
    by_cause: Counts
    missed_anchors_by_cause: Counts
    after_a_shell_command: int
    file_had_left_the_context: int


class Day(Struct, frozen=True):
    day: str
    calls: int
    errors: int


class Outcomes(Struct, frozen=True):
    requests: int
    accepted: int
    undone: int
    rejected: int
    declined: int
    answered: int
    previewed: int
    failed: int
    interrupted: int
    declined_by_cause: Counts
    failed_by_cause: Counts
    model_seconds: float | None
    read_seconds: float | None
    write_seconds: float | None
    test_seconds: float | None


class SkippedLines(Struct, frozen=True):
    file: str
    reason: str
    count: int
    first_line: int


class SkippedFile(Struct, frozen=True):
    file: str
    reason: str


class Skipped(Struct, frozen=True):
    bad_lines: int
    unknown_records: int
    unknown_records_with_tokens: int
    copied_turns: int
    skipped_lines: list[SkippedLines]
    skipped_files: list[SkippedFile]


class Firings(Struct, frozen=True):
    fired: int
    of: int
    tokens: int
    conversations: int


class AnchorFirings(Firings, frozen=True):
    rereads: int


class Whitespace(Struct, frozen=True):
    missed_anchors: int
    rescued: int
    not_rescued: int
    unknown: int


class Replay(Struct, frozen=True):
    read_sieve: Firings
    context_economy: Firings
    anchor_recovery: AnchorFirings
    batch_nudge: Firings
    whitespace: Whitespace


class Succession(Struct, frozen=True):
    tools: list[str]
    count: int
    chance: float
    predicted: int


class PreRunning(Struct, frozen=True):
    guesses: int
    hits: int
    hit_rate: float | None
    seconds: float | None
    tool_seconds: float | None


class Sequences(Struct, frozen=True):
    transitions: int
    pairs: list[Succession]
    triples: list[Succession]
    pre_running: PreRunning


class Decisions(Struct, frozen=True):
    count: int
    tokens: int | None


class Extension(Struct, frozen=True):
    name: str
    mode: str
    conversations: int
    decisions: dict[str, Decisions]
    silent: bool
    replay_fired: int | None
    example: Example | None


class Nudges(Struct, frozen=True):
    nudges: int
    joined: int
    conversations: int
    nudged_seconds: float | None
    other_seconds: float | None
    change_seconds: float | None
    interval: tuple[float, float] | None


class MinedInstruction(Struct, frozen=True):
    line: int
    text: str
    tokens: int
    tokens_over_all_requests: int
    names: Counts
    uses: int | None


class MinedPrompt(Struct, frozen=True):
    file: str
    tokens: int
    requests: int
    unused_tokens: int
    instructions: list[MinedInstruction]
    caveat: str


class Side(Struct, frozen=True):
    label: str
    conversations: int
    tool_calls: int


class Measure(Struct, frozen=True):
    name: str
    label: str
    is_share: bool
    before: Estimate | None
    after: Estimate | None
    change: Estimate | None
    verdict: str


class Comparison(Struct, frozen=True):
    before: Side
    after: Side
    unit: Literal["conversation", "turn"]
    measures: list[Measure]


class Finding(Struct, frozen=True):
    """One piece of advice, with its evidence."""

    id: str
    verdict: Verdict
    reach: float
    """The share of calls, turns or tokens that it touches, which ranks it among its verdict."""
    count: int
    example: Example | None
    title: str
    change: str


class Report(Struct, frozen=True):
    incomplete: bool
    """Records that no reader knows carry token counts, which the totals leave out."""
    activity: Activity
    turns: Turns
    tokens: Tokens
    calls: Calls
    unused_tools: list[str] | None
    shell: Shell
    reads: Reads
    edits: Edits
    days: list[Day]
    outcomes: Outcomes | None
    skipped: Skipped
    replay: Replay
    sequences: Sequences
    extensions: list[Extension] | None
    nudges: Nudges | None
    prompt: MinedPrompt | None
    comparison: Comparison | None
    findings: list[Finding] = []

    def as_json(self) -> dict[str, Any]:
        """The fields of the main groups stand at the top level."""
        flat: dict[str, Any] = {"version": FORMAT}
        for name, value in _rounded(msgspec.to_builtins(self)).items():
            is_group = name in ("activity", "turns", "tokens", "calls", "skipped")
            flat |= value if is_group else {name: value}
        return flat


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value
