"""The report in words and tables, shared by the terminal and the page."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from suture.audit.metrics import Figures
from suture.audit.wording import UNKNOWN, clipped, counted, number, part, percent, seconds

AGENTS = {"suture": "suture", "pi": "pi", "claude": "Claude Code", "codex": "Codex"}
_SKIPS = {"bad_lines": "torn or non-JSON line", "unknown_records": "unknown record"}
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


def headline(report: Figures) -> str:
    if not report["formats"]:
        return "Nothing matches the filters. Leave them out to see the days, agents and models."
    agents = ", ".join(AGENTS[name] for name in report["formats"])
    days = [entry["day"] for entry in report["days"]]
    period = "" if not days else f", {days[0]}" + (f" to {days[-1]}" if len(days) > 1 else "")
    return f"{counted(report['conversations'], 'conversation')} with {agents}{period}"


def sections(report: Figures) -> list[Section]:
    makers = (_comparison, _activity, _tokens, _tools, _waste, _replay, _sequences, _extensions)
    return [section for make in (*makers, _prompt, _skipped) for section in make(report)]


def _listed(counts: dict[str, int]) -> str:
    return ", ".join(f"{name.replace('_', ' ')} {n:,}" for name, n in counts.items() if n) or "none"


def _activity(report: Figures) -> Iterator[Section]:
    calling = report["turns_with_calls"]
    models = [f"{clipped(name, 50)} {n:,}" for name, n in report["turns_per_model"].items()]
    rows = [
        [
            "Conversations",
            number(report["conversations"]) + _aside(report["subagents"], "by subagents"),
        ],
        ["Events", number(report["events"])],
        [
            "User turns",
            number(report["user_turns"])
            + _aside(report["mid_turn_prompts"], "more prompts typed mid-turn"),
        ],
        ["Model turns", f"{number(report['assistant_turns'])} ({number(calling)} with calls)"],
        [
            "Turns by model",
            ", ".join(models[:6]) + _aside(len(models[6:]), "more models") or "none",
        ],
        [
            "Tool calls",
            number(report["tool_calls"]) + _aside(report["calls_without_result"], "with no result"),
        ],
        [
            "Tool errors",
            part(report["tool_errors"], report["tool_calls"])
            + _aside(report["refused_calls"], "refused by the user or a hook"),
        ],
        ["Calls a turn", number(report["calls_per_turn"], 2) if calling else "no calls"],
        ["Batched turns", part(report["batched_turns"], calling)],
        ["In runs of 3+ single calls", part(report["turns_in_runs"], calling)],
    ]
    yield Section("activity", "Activity", rows)


def _aside(count: int | None, words: str) -> str:
    return f"; {count:,} {words}" if count else ""


def _tokens(report: Figures) -> Iterator[Section]:
    def cache(kind: str) -> str:
        recorded = report[f"requests_with_cache_{kind}s_recorded"]
        missing = report["requests"] - recorded if recorded else 0
        return number(report[f"cache_{kind}_tokens"]) + _aside(missing, "requests don't record it")

    ratio = report["payload_per_output_token"]
    rows = [
        ["Uncached input", number(report["input_tokens"])],
        ["Cache reads", cache("read")],
        ["Cache writes", cache("write")],
        ["Cache hit rate", percent(report["cache_hit_rate"])],
        ["Model output", number(report["output_tokens"])],
        [
            "Tool output",
            f"about {number(report['payload_tokens'])}"
            + ("" if ratio is None else f", {number(ratio, 1)} times the model's"),
        ],
        ["Largest context", number(report["largest_context"])],
        ["Requests over 100k", part(report["requests_over_100k"], report["requests"])],
    ]
    notes = []
    if missing := report["turns_without_usage"]:
        notes.append(f"No usage is recorded for {counted(missing, 'model turn')}.")
    if "claude" in report["formats"]:
        notes.append(
            "Claude Code may log a reply before it ends, so model output is a lower bound."
        )
    yield Section("tokens", "Tokens", rows, notes=notes)


def _tools(report: Figures) -> Iterator[Section]:
    rows = [
        [
            clipped(tool["name"], 60),
            number(tool["calls"]),
            percent(tool["share"]),
            percent(tool["error_rate"]),
            seconds(tool["p50_seconds"]),
            seconds(tool["p90_seconds"]),
            number(tool["payload_tokens"]),
        ]
        for tool in report["tools"]
    ]
    unused = report["unused_tools"]
    idle = "unknown (give the list with --tools)" if unused is None else ", ".join(unused) or "none"
    header = ["Tool", "Calls", "Share", "Errors", "p50", "p90", "Tokens"]
    yield Section("tools", "Tools", rows, header, "<>>>>>>", [f"Offered and never used: {idle}."])


def _waste(report: Figures) -> Iterator[Section]:
    shell, reads, edits = report["shell"], report["reads"], report["edits"]
    jobs = f": {_listed(shell['by_native_tool'])}" if shell["native"] else ""
    rows = [
        ["Shell for a native tool", part(shell["native"], shell["calls"]) + jobs],
        ["Reads of a path again", part(reads["same_path"], reads["calls"])],
        ["Exact repeat reads", part(reads["exact"], reads["calls"])],
        ["Cacheable reads", part(reads["cacheable"], reads["calls"])],
        ["Failed edits", part(edits["failed"], edits["calls"])],
    ]
    if edits["failed"]:
        since = {
            "a command had run": edits["after_a_shell_command"],
            "it had left the context": edits["file_had_left_the_context"],
        }
        rows += [
            ["Their errors", _listed(edits["by_error"])],
            ["Their files", _listed(edits["by_cause"])],
            ["Since the file was seen", _listed(since)],
        ]
    if report["tool_calls"]:
        yield Section("waste", "Shell, reads and edits", rows)


def _replay(report: Figures) -> Iterator[Section]:
    found, loose = report["replay"], report["replay"]["whitespace"]
    kinds = {
        "read_sieve": ("read-sieve", "reads", "through its gate"),
        "context_economy": ("context-economy", "calls", "repeated"),
        "anchor_recovery": ("edit-anchor-recovery", "edits", "read again after a miss"),
        "batch_nudge": ("batch-nudge", "turns", "added"),
    }
    rows = [
        [
            name,
            f"{found[key]['fired']:,} of {found[key]['of']:,} {noun}",
            number(found[key]["tokens"]),
            what,
        ]
        for key, (name, noun, what) in kinds.items()
    ]
    note = (
        f"Normalising whitespace rescues {loose['rescued']:,} of "
        f"{counted(loose['missed_anchors'], 'missed anchor')}"
        f"{_aside(loose['unknown'], 'unknown, as the file is never shown')}."
    )
    header, notes = (
        ["Extension", "Would fire on", "Tokens", ""],
        [note] * bool(loose["missed_anchors"]),
    )
    if report["tool_calls"]:
        yield Section("replay", "Replay", rows, header, "<<><", notes)


def _sequences(report: Figures) -> Iterator[Section]:
    found = report["sequences"]
    rows = [
        [
            " > ".join(clipped(name, 30) for name in entry["tools"]),
            number(entry["count"]),
            percent(entry["chance"]),
            number(entry["predicted"]),
        ]
        for entry in found["pairs"][:5] + found["triples"][:3]
    ]
    note = (
        "Chance: how often the last tool came next. Foreseen: its arguments, too, were those of "
        "the last call to follow the same tool."
    )
    if rows:
        header = ["Sequence", "Count", "Chance", "Foreseen"]
        yield Section("sequences", "Commonest next calls", rows, header, "<>>>", [note])


def _extensions(report: Figures) -> Iterator[Section]:
    rows = []
    for entry in report["extensions"] or ():
        said = ", ".join(
            f"{action} {fact['count']:,}"
            + (f" ({fact['tokens']:,} tokens)" if fact["tokens"] else "")
            for action, fact in entry["decisions"].items()
        )
        due = "" if entry["replay_fired"] is None else f"; {entry['replay_fired']:,} due in replay"
        silence = f"ran and recorded nothing{due}"
        rows.append([entry["name"], entry["mode"], number(entry["conversations"]), said or silence])
    if rows:
        notes = [_nudges(report["nudges"])] if report["nudges"] else []
        header = ["Extension", "Mode", "Conversations", "Decisions"]
        yield Section("extensions", "Extension logs", rows, header, "<<><", notes)


def _nudges(found: Figures) -> str:
    joined = f"{found['joined']:,} of {counted(found['nudges'], 'nudge')} joined a latency row."
    if found["change_seconds"] is None:
        return f"{joined} Their effect is unknown: it takes latency-metrics and some other turns."
    interval = found["interval"]
    spread = f"95% interval {interval[0]:+.2f} to {interval[1]:+.2f}" if interval else "no interval"
    return (
        f"{joined} Within {counted(found['conversations'], 'conversation')}, nudged turns took "
        f"{seconds(found['nudged_seconds'])} and others {seconds(found['other_seconds'])}: "
        f"{found['change_seconds']:+.2f} s ({spread}). Nudges aren't given at random, so this "
        "shows no cause."
    )


def _prompt(report: Figures) -> Iterator[Section]:
    if prompt := report["prompt"]:
        rows = [
            [
                str(entry["line"]),
                number(entry["tokens"]),
                clipped(entry["text"], 160),
                ", ".join(f"{name} {n:,}" for name, n in entry["names"].items()) or "-",
            ]
            for entry in prompt["instructions"]
        ]
        cost = (
            f"About {number(prompt['tokens'])} tokens in each of "
            f"{counted(prompt['requests'], 'request')}; {number(prompt['unused_tokens'])} are in "
            'instructions whose names never came up. "-": it names no tool or command.'
        )
        header = ["Line", "Tokens", "Instruction", "Came up"]
        title = f"Instructions in {prompt['file']}"
        yield Section("prompt", title, rows, header, ">><<", [cost, prompt["caveat"]])


def _comparison(report: Figures) -> Iterator[Section]:
    found = report["comparison"]
    if not found:
        return
    rows = []
    for measure in found["measures"]:
        sides = [measure[side] and measure[side]["value"] for side in ("before", "after")]
        large = any(side and side >= 100 for side in sides)
        scale, places = (100, 1) if measure["is_share"] else (1, 0 if large else 2)
        shown = [percent(side) if measure["is_share"] else number(side, places) for side in sides]
        change, interval = UNKNOWN, UNKNOWN
        if measure["change"]:
            change = f"{measure['change']['value'] * scale:+z,.{places}f}"
            if ends := measure["change"]["interval"]:
                interval = " to ".join(f"{end * scale:+z,.{places}f}" for end in ends)
        verdict = measure["verdict"] if measure["verdict"] in ("up", "down") else ""
        rows.append([measure["label"], *shown, change, interval, verdict])
    notes = [
        f"{name.title()}: {side['label']}; {counted(side['conversations'], 'conversation')}, "
        f"{counted(side['tool_calls'], 'call')}."
        for name, side in (("before", found["before"]), ("after", found["after"]))
    ]
    notes.append(
        "Shares change in points. Up or down: the interval excludes zero, as one in twenty will by "
        "chance. The work differed too, so a change shows no cause."
    )
    if found["unit"] == "turn":
        notes.append(
            "With so few conversations, intervals treat turns as independent, and are too narrow."
        )
    header = ["Measure", "Before", "After", "Change", "95% interval", ""]
    yield Section("comparison", "Before and after", rows, header, "<>>>><", notes)


def _skipped(report: Figures) -> Iterator[Section]:
    notes = []
    for reason, noun in _SKIPS.items():
        if report[reason]:
            first = next(entry for entry in report["skipped_lines"] if entry["reason"] == reason)
            where = f"{first['file']}:{first['first_line']}"
            notes.append(f"{counted(report[reason], noun)}, the first at {where}")
    if copies := report["copied_turns"]:
        notes.append(f"{counted(copies, 'turn')} copied by a fork or resume, and counted once.")
    files = report["skipped_files"]
    notes += [f"{entry['file']} is {entry['reason']}." for entry in files[:_FILES_LISTED]]
    if more := len(files[_FILES_LISTED:]):
        notes.append(f"{counted(more, 'more file')}, which --json lists.")
    yield Section("skipped", "Skipped", [], notes=notes or ["Nothing."])
