"""The report in words and tables, shared by the terminal and the page."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from suture.audit.figures import Report
from suture.audit.shadow import Nudges
from suture.audit.wording import UNKNOWN, clipped, counted, number, part, percent, seconds

AGENTS = {"suture": "suture", "pi": "pi", "claude": "Claude Code", "codex": "Codex"}
_FILES_LISTED = 5


@dataclass(frozen=True)
class Section:
    name: str
    title: str
    rows: list[list[str]]
    header: list[str] | None = None
    """Without one, each row is a label and its value."""
    align: str = "<<"
    notes: list[str] = field(default_factory=list)


def _labelled(name: str, title: str, values: dict[str, str], *notes: str) -> Section:
    return Section(name, title, [list(row) for row in values.items()], notes=list(notes))


def headline(report: Report) -> str:
    if not report.activity.formats:
        return "Nothing matches the filters. Leave them out to see the days, agents and models."
    agents = ", ".join(AGENTS[name] for name in report.activity.formats)
    days = [entry.day for entry in report.days]
    period = "" if not days else f", {days[0]}" + (f" to {days[-1]}" if len(days) > 1 else "")
    return f"{counted(report.activity.conversations, 'conversation')} with {agents}{period}"


def caution(report: Report) -> str:
    if not report.incomplete:
        return ""
    records = counted(report.skipped.unknown_records_with_tokens, "unknown record")
    return (
        f"The token totals are incomplete: they leave out the counts in {records}, the first at "
        f"{_first(report, 'unknown_records_with_tokens')}"
    )


def _first(report: Report, reason: str) -> str:
    first = next(entry for entry in report.skipped.skipped_lines if entry.reason == reason)
    return f"{first.file}:{first.first_line}"


def sections(report: Report) -> list[Section]:
    makers = (_comparison, _outcomes, _activity, _tokens, _tools, _waste, _replay, _sequences)
    return [
        section for make in (*makers, _extensions, _prompt, _skipped) for section in make(report)
    ]


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items() if n) or "none"


def _outcomes(report: Report) -> Iterator[Section]:
    if not (found := report.outcomes):
        return

    def with_causes(count: int, causes: dict[str, int]) -> str:
        return part(count, found.requests) + (f": {_listed(causes)}" if count else "")

    others = {name: getattr(found, name) for name in ("answered", "previewed", "interrupted")}
    values = {
        "Accepted": part(found.accepted, found.requests) + _aside(found.undone, "undone later"),
        "Rejected by you": part(found.rejected, found.requests),
        "Declined by suture": with_causes(found.declined, found.declined_by_cause),
        **({"Failed": with_causes(found.failed, found.failed_by_cause)} if found.failed else {}),
        "Others": _listed(others),
        "Time in the model": seconds(found.model_seconds),
        "Of that, reading": seconds(found.read_seconds),
        "Of that, writing": seconds(found.write_seconds),
        "Time testing": seconds(found.test_seconds),
    }
    yield _labelled("outcomes", "Requests to suture", values)


def _activity(report: Report) -> Iterator[Section]:
    activity, turns, calls = report.activity, report.turns, report.calls
    calling = turns.turns_with_calls
    models = [f"{clipped(name, 50)} {n:,}" for name, n in activity.turns_per_model.items()]
    by_subagents = _aside(activity.subagents, "by subagents")
    values = {
        "Conversations": number(activity.conversations) + by_subagents,
        "Events": number(activity.events),
        "User turns": number(turns.user_turns)
        + _aside(turns.mid_turn_prompts, "more prompts typed mid-turn"),
        "Model turns": f"{number(turns.assistant_turns)} ({number(calling)} with calls)",
        "Turns by model": ", ".join(models[:6]) + _aside(len(models[6:]), "more models") or "none",
        "Tool calls": number(calls.tool_calls)
        + _aside(calls.calls_without_result, "with no result")
        + _aside(calls.nested_calls, "more made by scripts and tools"),
        "Tool errors": part(calls.tool_errors, calls.tool_calls)
        + _aside(calls.refused_calls, "refused by the user or a hook"),
        "Calls a turn": number(turns.calls_per_turn, 2) if calling else "no calls",
        "Batched turns": part(turns.batched_turns, calling),
        "In runs of 3+ single calls": part(turns.turns_in_runs, calling),
    }
    yield _labelled("activity", "Activity", values)


def _aside(count: int | None, words: str) -> str:
    return f"; {count:,} {words}" if count else ""


def _tokens(report: Report) -> Iterator[Section]:
    tokens = report.tokens

    def cache(total: int | None, recorded: int) -> str:
        missing = tokens.requests - recorded if recorded else 0
        return number(total) + _aside(missing, "requests don't record it")

    ratio = tokens.payload_per_output_token
    reads, writes = tokens.cache_read_tokens, tokens.cache_write_tokens
    values = {
        "Uncached input": number(tokens.input_tokens),
        "Cache reads": cache(reads, tokens.requests_with_cache_reads_recorded),
        "Cache writes": cache(writes, tokens.requests_with_cache_writes_recorded),
        "Cache hit rate": percent(tokens.cache_hit_rate),
        "Model output": number(tokens.output_tokens),
        "Tool output": f"about {number(tokens.payload_tokens)}"
        + ("" if ratio is None else f", {number(ratio, 1)} times the model's"),
        "Largest context": number(tokens.largest_context),
        "Requests over 100k": part(tokens.requests_over_100k, tokens.requests),
    }
    notes = []
    if missing := tokens.turns_without_usage:
        notes.append(f"No usage is recorded for {counted(missing, 'model turn')}.")
    if "claude" in report.activity.formats:
        notes.append(
            "Claude Code may log a reply before it ends, so model output is a lower bound."
        )
    yield _labelled("tokens", "Tokens", values, *notes)


def _tools(report: Report) -> Iterator[Section]:
    rows = [
        [
            clipped(tool.name, 60),
            number(tool.calls),
            percent(tool.share),
            percent(tool.error_rate),
            seconds(tool.p50_seconds),
            seconds(tool.p90_seconds),
            number(tool.payload_tokens),
        ]
        for tool in report.calls.tools
    ]
    unused = report.unused_tools
    idle = "unknown (give the list with --tools)" if unused is None else ", ".join(unused) or "none"
    header = ["Tool", "Calls", "Share", "Errors", "p50", "p90", "Tokens"]
    yield Section("tools", "Tools", rows, header, "<>>>>>>", [f"Offered and never used: {idle}."])


def _waste(report: Report) -> Iterator[Section]:
    shell, reads, edits = report.shell, report.reads, report.edits
    jobs = f": {_listed(shell.by_native_tool)}" if shell.native else ""
    rows = [
        ["Shell for a native tool", part(shell.native, shell.calls) + jobs],
        ["Reads of a path again", part(reads.same_path, reads.calls)],
        ["Exact repeat reads", part(reads.exact, reads.calls)],
        ["Cacheable reads", part(reads.cacheable, reads.calls)],
        ["Failed edits", part(edits.failed, edits.calls)],
    ]
    if edits.failed:
        since = {
            "a command had run": edits.after_a_shell_command,
            "it had left the context": edits.file_had_left_the_context,
        }
        rows += [
            ["Their errors", _listed(edits.by_error)],
            ["Their files", _listed(edits.by_cause)],
            ["Since the file was seen", _listed(since)],
        ]
    if report.calls.tool_calls:
        yield Section("waste", "Shell, reads and edits", rows)


def _replay(report: Report) -> Iterator[Section]:
    found, loose = report.replay, report.replay.whitespace
    kinds = [
        (found.read_sieve, "read-sieve", "reads", "through its gate"),
        (found.context_economy, "context-economy", "calls", "repeated"),
        (found.anchor_recovery, "edit-anchor-recovery", "edits", "read again after a miss"),
        (found.batch_nudge, "batch-nudge", "turns", "added"),
    ]
    rows = [
        [name, f"{rule.fired:,} of {rule.of:,} {noun}", number(rule.tokens), what]
        for rule, name, noun, what in kinds
    ]
    note = (
        f"Normalising whitespace rescues {loose.rescued:,} of "
        f"{counted(loose.missed_anchors, 'missed anchor')}"
        f"{_aside(loose.unknown, 'unknown, as the file is never shown')}."
    )
    header = ["Extension", "Would fire on", "Tokens", ""]
    if report.calls.tool_calls:
        yield Section("replay", "Replay", rows, header, "<<><", [note] * bool(loose.missed_anchors))


def _sequences(report: Report) -> Iterator[Section]:
    found = report.sequences
    rows = [
        [
            " > ".join(clipped(name, 30) for name in entry.tools),
            number(entry.count),
            percent(entry.chance),
            number(entry.predicted),
        ]
        for entry in found.pairs[:5] + found.triples[:3]
    ]
    note = (
        "Chance: how often the last tool came next. Foreseen: its arguments, too, were those of "
        "the last call to follow the same tool."
    )
    if rows:
        header = ["Sequence", "Count", "Chance", "Foreseen"]
        yield Section("sequences", "Commonest next calls", rows, header, "<>>>", [note])


def _extensions(report: Report) -> Iterator[Section]:
    rows = []
    for entry in report.extensions or ():
        said = ", ".join(
            f"{action} {fact.count:,}" + (f" ({fact.tokens:,} tokens)" if fact.tokens else "")
            for action, fact in entry.decisions.items()
        )
        due = "" if entry.replay_fired is None else f"; {entry.replay_fired:,} due in replay"
        silence = f"ran and recorded nothing{due}"
        rows.append([entry.name, entry.mode, number(entry.conversations), said or silence])
    if rows:
        notes = [_nudges(report.nudges)] if report.nudges else []
        header = ["Extension", "Mode", "Conversations", "Decisions"]
        yield Section("extensions", "Extension logs", rows, header, "<<><", notes)


def _nudges(found: Nudges) -> str:
    joined = f"{found.joined:,} of {counted(found.nudges, 'nudge')} joined a latency row."
    if found.change_seconds is None:
        return f"{joined} Their effect is unknown: it takes latency-metrics and some other turns."
    interval = found.interval
    spread = f"95% interval {interval[0]:+.2f} to {interval[1]:+.2f}" if interval else "no interval"
    return (
        f"{joined} Within {counted(found.conversations, 'conversation')}, nudged turns took "
        f"{seconds(found.nudged_seconds)} and others {seconds(found.other_seconds)}: "
        f"{found.change_seconds:+.2f} s ({spread}). Nudges aren't given at random, so this "
        "shows no cause."
    )


def _prompt(report: Report) -> Iterator[Section]:
    if prompt := report.prompt:
        rows = [
            [
                str(entry.line),
                number(entry.tokens),
                clipped(entry.text, 160),
                ", ".join(f"{name} {n:,}" for name, n in entry.names.items()) or "-",
            ]
            for entry in prompt.instructions
        ]
        cost = (
            f"About {number(prompt.tokens)} tokens in each of "
            f"{counted(prompt.requests, 'request')}; {number(prompt.unused_tokens)} are in "
            'instructions whose names never came up. "-": it names no tool or command.'
        )
        header = ["Line", "Tokens", "Instruction", "Came up"]
        title = f"Instructions in {prompt.file}"
        yield Section("prompt", title, rows, header, ">><<", [cost, prompt.caveat])


def _comparison(report: Report) -> Iterator[Section]:
    found = report.comparison
    if not found:
        return
    rows = []
    for measure in found.measures:
        sides = [side.value if side else None for side in (measure.before, measure.after)]
        large = any(side and side >= 100 for side in sides)
        scale, places = (100, 1) if measure.is_share else (1, 0 if large else 2)
        shown = [percent(side) if measure.is_share else number(side, places) for side in sides]
        change, interval = UNKNOWN, UNKNOWN
        if measure.change:
            change = f"{measure.change.value * scale:+z,.{places}f}"
            if ends := measure.change.interval:
                interval = " to ".join(f"{end * scale:+z,.{places}f}" for end in ends)
        verdict = measure.verdict if measure.verdict in ("up", "down") else ""
        rows.append([measure.label, *shown, change, interval, verdict])
    notes = [
        f"{name.title()}: {side.label}; {counted(side.conversations, 'conversation')}, "
        f"{counted(side.tool_calls, 'call')}."
        for name, side in (("before", found.before), ("after", found.after))
    ]
    notes.append(
        "Shares change in points. Up or down: the interval excludes zero, as one in twenty will by "
        "chance. The work differed too, so a change shows no cause."
    )
    if found.unit == "turn":
        notes.append(
            "With so few conversations, intervals treat turns as independent, and are too narrow."
        )
    header = ["Measure", "Before", "After", "Change", "95% interval", ""]
    yield Section("comparison", "Before and after", rows, header, "<>>>><", notes)


def _skipped(report: Report) -> Iterator[Section]:
    notes = []
    skipped = report.skipped
    for reason, count, noun in (
        ("bad_lines", skipped.bad_lines, "torn or non-JSON line"),
        ("unknown_records", skipped.unknown_records, "unknown record"),
    ):
        if count:
            notes.append(f"{counted(count, noun)}, the first at {_first(report, reason)}")
    if copies := report.skipped.copied_turns:
        notes.append(f"{counted(copies, 'turn')} copied by a fork or resume, and counted once.")
    files = report.skipped.skipped_files
    notes += ["{file} is {reason}.".format(**entry) for entry in files[:_FILES_LISTED]]
    if more := len(files[_FILES_LISTED:]):
        notes.append(f"{counted(more, 'more file')}, which --json lists.")
    yield Section("skipped", "Skipped", [], notes=notes or ["Nothing."])
