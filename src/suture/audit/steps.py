"""A transcript's steps. Only the latest can still change, so the others are packed away."""

from suture.audit import tables
from suture.audit.tables import Step
from suture.rules import batch_nudge

SINGLE_CALL_RUN = 3
OPEN_STEPS = 1000
"""How far apart the lines of one reply may lie."""


class Steps:
    def __init__(self) -> None:
        self.count = 0
        self.open: dict[int, tuple[int, Step]] = {}
        """By key, each with its number."""
        self._packed = bytearray()
        self._last: Step | None = None
        self._events = 0
        self.preamble = 0

    def add(self, step: Step, events_before: int) -> None:
        self._count_events(events_before)
        if len(self.open) >= 4 * OPEN_STEPS:
            # A mark depends on both neighbours, so marking overlaps from one round to the next.
            steps = [step for _, step in self.open.values()]
            _mark(steps[:-OPEN_STEPS])
            for old in steps[: -2 * OPEN_STEPS]:
                self._packed += tables.pack_step(old)
                del self.open[old.key]
        self.open[step.key], self._last = (self.count, step), step
        self.count += 1

    def finish(self, events: int) -> bytearray:
        self._count_events(events)
        steps = [step for _, step in self.open.values()]
        _mark(steps)
        self._packed += b"".join(map(tables.pack_step, steps))
        return self._packed

    def _count_events(self, so_far: int) -> None:
        if self._last:
            self._last.events = so_far - self._events
        else:
            self.preamble = so_far
        self._events = so_far


def _mark(steps: list[Step]) -> None:
    by_thread: dict[int, list[Step]] = {}
    for step in steps:
        by_thread.setdefault(step.thread, []).append(step)
    for thread in by_thread.values():
        _mark_runs(thread)
        _give_prompts_a_model(thread)


def _mark_runs(steps: list[Step]) -> None:
    sizes: list[int] = []
    turns: list[Step] = []
    for step in steps:
        if step.kind == tables.TURN:
            step.nudged = step.nudged or batch_nudge.due(sizes)
            sizes.append(step.calls)
            turns.append(step)
            if sizes[-SINGLE_CALL_RUN:] == [1] * SINGLE_CALL_RUN:
                for turn in turns[-SINGLE_CALL_RUN:]:
                    turn.in_run = True
        elif step.kind != tables.SPENDING:
            sizes, turns = [], []


def _give_prompts_a_model(steps: list[Step]) -> None:
    """A filter by model keeps the prompts that the model answered."""
    model = next((step.model for step in reversed(steps) if step.model), 0)
    for step in reversed(steps):
        model = step.model = step.model or model
