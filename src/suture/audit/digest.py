"""One pass over one transcript's events, leaving only its rows."""

import bisect
import math
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from suture.audit import shell, tables
from suture.audit.context import Context
from suture.audit.files import Files
from suture.audit.steps import Steps
from suture.audit.tables import UNKNOWN, CallRow, Digest, Note, Step
from suture.rules import context_economy, read_sieve, tokens, tool_choice
from suture.transcripts import events, readers
from suture.transcripts.events import Action, key_of
from suture.transcripts.readers.recent import remember

_READS_THROUGH_THE_SHELL = {"codex"}
_SHOW = key_of("show")
"""It reads one symbol, and read-sieve leaves it alone."""
_LATEST_TIME = 3e10
_LARGEST_COUNT = 2**31 - 1


def digest(path: Path, commands: bool = False) -> Digest:
    """With `commands`, also keep each command's first words, which only prompt mining needs."""
    with readers.reading(path) as reading:
        builder = _Builder(reading, commands)
        handlers = builder.handlers()
        for event in reading.events:
            handlers[type(event)](event)
        return builder.finish()


@dataclass(slots=True)
class _Thread:
    """One model's view. An inline subagent shares a file with its parent, but nothing else."""

    number: int
    context: Context
    files: Files
    results: dict[bytes, int] = field(default_factory=dict)
    previous: int = 0
    earlier: int = 0
    followed_by: dict[int, object] = field(default_factory=dict)


class _Builder:
    def __init__(self, reading: readers.Reading, commands: bool) -> None:
        self.keep_commands = commands
        self.lines = reading.lines
        self.digest = Digest(reading.format)
        self.started = False
        self.steps = Steps()
        self.endings: list[tuple[float, tables.Ending]] = []
        self.undone: list[float] = []
        self.call_count = 0
        self.open: dict[str, tuple[events.Call, CallRow, Step, _Thread]] = {}
        self.held: list[CallRow] = []
        self.keys: dict[str, int] = {}
        self.jobs: dict[int, int] = {}
        self.threads: dict[str, _Thread] = {}
        self._switch(events.Thread(""))
        self.time = math.nan

    def handlers(self) -> dict[type, Callable[[Any], object]]:
        return {
            events.Start: self._start,
            events.Prompt: self._prompt,
            events.Reply: self._reply,
            events.Call: self._call,
            events.Result: self._result,
            events.Thread: self._switch,
            events.Compaction: lambda event: self.thread.context.compact(
                self.lines.number, event.kept_from
            ),
            events.Branch: lambda event: self.thread.context.branch(event.line, event.parent),
            events.Dropped: lambda event: self.thread.context.drop(event.line, event.target),
            events.Ending: self._ending,
            events.Undone: lambda event: self.undone.append(event.written),
            events.Offered: self._offered,
            events.Note: self._note,
        }

    def finish(self) -> Digest:
        for row in self.held + [row for _, row, _, _ in self.open.values()]:
            self.digest.calls += tables.pack_call(row)
        digest, lines = self.digest, self.lines
        digest.skipped = lines.skipped
        digest.names = {key: name for name, key in self.keys.items()}
        digest.steps, digest.preamble = self.steps.finish(lines.events), self.steps.preamble
        digest.endings = self._packed_endings()
        return digest

    def _packed_endings(self) -> bytearray:
        """A change belongs to the first request that ended after it was written."""
        by_time = sorted(self.endings, key=lambda each: each[0])
        for written in self.undone:
            at = bisect.bisect_left(by_time, written, key=lambda each: each[0])
            if at < len(by_time):
                by_time[at][1].undone = True
        return bytearray().join(tables.pack_ending(row) for _, row in self.endings)

    def _name(self, name: str) -> int:
        return self.keys.get(name) or self.keys.setdefault(name, key_of(name))

    def _start(self, start: events.Start) -> None:
        digest = self.digest
        if not self.started:
            digest.project, digest.subagent = start.project, start.subagent
            self.thread.files.project = start.project
        digest.forked = digest.forked or start.forked or self.started
        digest.family += start.family
        self.started = True

    def _switch(self, event: events.Thread) -> None:
        if event.name not in self.threads:
            context = Context()
            files = Files(self.digest.project, context)
            self.threads[event.name] = _Thread(len(self.threads), context, files)
        self.thread: _Thread = self.threads[event.name]

    def _offered(self, offered: events.Offered) -> None:
        self.digest.offered = sorted({*(self.digest.offered or ()), *offered.tools})

    def _step(self, key: int, kind: int, line: int, time: float) -> Step:
        if 1e5 < time < _LATEST_TIME:
            self.time = time
        step = Step(key, kind, line, self.time, self.thread.number)
        self.steps.add(step, self.lines.events - 1)
        return step

    def _prompt(self, prompt: events.Prompt) -> None:
        if prompt.key not in self.steps.open:
            kind = tables.MID_TURN_PROMPT if prompt.mid_turn else tables.PROMPT
            self._step(prompt.key, kind, prompt.line, prompt.time)
            self.thread.previous = self.thread.earlier = 0

    def _reply(self, reply: events.Reply) -> None:
        known = self.steps.open.get(reply.key)
        if known is None:
            kind = tables.TURN if reply.turn else tables.SPENDING
            step = self._step(reply.key, kind, reply.line, reply.time)
            step.model = self._name(reply.model)
        else:
            step = known[1]
        usage = reply.usage
        # The count of output tokens grows over a reply's lines, so the largest is the last word.
        if usage and (usage.output or 0) >= step.output:
            step.input, step.output = _known(usage.input), _known(usage.output)
            step.cache_read, step.cache_write = _known(usage.cache_read), _known(usage.cache_write)
            if usage.input is not None and not reply.aside:
                cached = (usage.cache_read or 0) + (usage.cache_write or 0)
                step.context = min(reply.context or usage.input + cached, _LARGEST_COUNT)

    def _call(self, call: events.Call) -> None:
        if call.reply not in self.steps.open:
            self._step(call.reply, tables.TURN, call.line, call.time)
        (index, step), thread = self.steps.open[call.reply], self.thread
        row = CallRow(self.call_count, index, call.line, self._name(call.tool))
        self.call_count += 1
        self._classify(row, call.action)
        if not step.calls and thread.previous:
            _guess(thread, row, call)
        thread.earlier, thread.previous = row.previous, row.tool
        step.calls += 1
        if call.id in self.open:  # some providers number each reply's calls from 0
            self.digest.calls += tables.pack_call(self.open[call.id][1])
        self.open[call.id] = (call, row, step, thread)

    def _classify(self, row: CallRow, action: Action | None) -> None:
        if isinstance(action, events.Shell):
            row.kind, row.target = tables.SHELL, key_of(action.command)
            if row.target not in self.jobs:
                job = tool_choice.native_job(action.command)
                remember(self.jobs, row.target, tables.JOBS.index(job))
            row.job = self.jobs[row.target]
            if self.keep_commands:
                row.commands = self._name("\n".join(shell.commands(action.command)))
        elif isinstance(action, events.Read):
            row.kind = tables.READ
        elif action is not None:
            row.kind = tables.EDIT if isinstance(action, events.Edit) else tables.WRITE

    def _result(self, result: events.Result) -> None:
        if result.id not in self.open:
            return
        call, row, step, thread = self.open.pop(result.id)
        step.answered += 1
        row.result_line, row.error, row.refused = result.line, result.error, result.refused
        row.characters, row.tokens = len(result.text), tokens.estimate(result.text)
        seconds = result.time - call.time if result.seconds is None else result.seconds
        row.seconds = _duration(seconds)
        if (fingerprint := context_economy.fingerprint(result.text)) is not None:
            first = thread.results.get(fingerprint)
            row.duplicate = first is not None and thread.context.holds(first)
            if not row.duplicate:
                remember(thread.results, fingerprint, result.line)
        if result.action:
            self._classify(row, result.action)
        if action := result.action or call.action:
            self._follow(row, action, result, thread.files)
        for nested in result.nested:
            self._nested(row, nested, result, thread.files)
        self._keep(row)

    def _nested(
        self, outer: CallRow, call: events.Nested, result: events.Result, files: Files
    ) -> None:
        """The model never saw its output, so a nested read is not among the reads."""
        row = CallRow(outer.order, outer.step, outer.line, self._name(call.tool), result.line)
        row.nested, row.error = True, call.error
        self._classify(row, call.action)
        if isinstance(call.action, events.Edit | events.Write):
            own = events.Result("", result.line, call.text, call.error, math.nan)
            self._follow(row, call.action, own, files)
        elif isinstance(call.action, events.Shell) and not row.job:
            files.ran_command(result.line)
        self._keep(row)

    def _keep(self, row: CallRow) -> None:
        if row.rescue:
            self.held.append(row)  # a later sight of the file may yet change its verdict
        else:
            self.digest.calls += tables.pack_call(row)

    def _follow(self, row: CallRow, action: Action, result: events.Result, files: Files) -> None:
        if isinstance(action, events.Shell):
            read = shell.reading(action) if tables.JOBS[row.job] == "read" else None
            if read and not result.error:
                row.read = self.digest.format in _READS_THROUGH_THE_SHELL
                files.read(row, read, result)
            elif not row.job and not result.refused:
                files.ran_command(result.line)
        elif isinstance(action, events.Read):
            if not result.error:
                row.read = True
                files.read(row, action, result)
        elif not result.error:
            changes = action.changes if isinstance(action, events.Edit) else (action.change,)
            files.changed(row, changes, result)
        elif isinstance(action, events.Edit):
            files.failed(row, action.changes, result)
        if row.read and row.tool != _SHOW:
            row.sieved = read_sieve.eligible(result.text)

    def _note(self, event: events.Note) -> None:
        note = Note(
            step=max(self.steps.count - 1, 0),
            line=event.line,
            extension=self._name(event.extension),
            mode=self._name(event.mode) if event.mode else 0,
            action=self._name(event.action),
            turn=_known(event.turn),
            tokens=_known(event.tokens),
            seconds=_duration(event.seconds),
        )
        self.digest.notes += tables.pack_note(note)

    def _ending(self, event: events.Ending) -> None:
        if not self.digest.subagent:  # a nested run's request is the agent's, not the user's
            spent = event.model_seconds, event.read_seconds, event.write_seconds, event.test_seconds
            step = max(self.steps.count - 1, 0)
            status, cause = self._name(event.status), self._name(event.cause or "unknown")
            model, read, write, test = map(_duration, spent)
            row = tables.Ending(step, status, cause, model, read, write, test)
            self.endings.append((event.time, row))


def _known(count: int | None) -> int:
    return UNKNOWN if count is None else count


def _duration(seconds: float) -> float:
    return seconds if 0 <= seconds < _LATEST_TIME else math.nan


def _guess(thread: _Thread, row: CallRow, call: events.Call) -> None:
    """Would pre-running whatever last followed the same tool have hit this very call?"""
    row.previous, row.earlier = thread.previous, thread.earlier
    guess = thread.followed_by.get(thread.previous)
    writes = row.kind in (tables.EDIT, tables.WRITE)
    this = None if writes else (row.tool, call.action or call.arguments)
    row.guessed, row.predicted = guess is not None, guess is not None and guess == this
    thread.followed_by[thread.previous] = this
