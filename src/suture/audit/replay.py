"""What the extensions would have done. Their rules ran on each call as it was digested."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from suture.audit import tables
from suture.audit.corpus import Corpus, Table
from suture.audit.metrics import known_seconds, share
from suture.rules import batch_nudge, tokens

SEQUENCES_LISTED = 8


def firings(corpus: Corpus) -> dict[str, Table]:
    """For each extension, the calls (or for the nudge, the turns) on which it would have fired."""
    return {
        "read-sieve": corpus.calls.having("sieved"),
        "context-economy": corpus.calls.having("duplicate"),
        "edit-anchor-recovery": corpus.actions.having("failure", tables.ANCHOR_MISSING),
        "batch-nudge": corpus.steps.having("nudged"),
    }


class Firings:
    def __init__(self, corpus: Corpus, rows: Table, among: int, size: int) -> None:
        self.fired = len(rows)
        self.of = among
        self.tokens = size
        self.conversations = len(np.unique(corpus.files_of(rows)))


class AnchorFirings(Firings):
    def __init__(self, corpus: Corpus, missed: Table) -> None:
        edits, again = corpus.actions.having("kind", tables.EDIT), corpus.calls.having("after_miss")
        super().__init__(corpus, missed, len(edits), again.total("tokens"))
        self.rereads = len(again)


class Whitespace:
    def __init__(self, missed: Table) -> None:
        self.missed_anchors = len(missed)
        self.rescued = len(missed.having("rescue", tables.RESCUED))
        self.not_rescued = len(missed.having("rescue", tables.NOT_RESCUED))
        self.unknown = len(missed.having("rescue", tables.UNDECIDED))


class Replay:
    def __init__(self, corpus: Corpus) -> None:
        sieved, repeated, missed, nudged = firings(corpus).values()
        calls, turns = corpus.calls, len(corpus.steps.having("kind", tables.TURN))
        nudges = len(nudged) * tokens.estimate(batch_nudge.TEXT)
        self.read_sieve = Firings(corpus, sieved, calls.total("read"), sieved.total("tokens"))
        self.context_economy = Firings(corpus, repeated, len(calls), repeated.total("tokens"))
        self.anchor_recovery = AnchorFirings(corpus, missed)
        self.batch_nudge = Firings(corpus, nudged, turns, nudges)
        self.whitespace = Whitespace(missed)


class PreRunning:
    def __init__(self, calls: Table) -> None:
        predicted, total = calls.having("predicted"), known_seconds(calls["seconds"])
        self.guesses = calls.total("guessed")
        self.hits = len(predicted)
        self.hit_rate = share(self.hits, self.guesses)
        self.seconds = None if total is None else float(np.nansum(predicted["seconds"]))
        self.tool_seconds = total


class Sequences:
    def __init__(self, corpus: Corpus) -> None:
        second = corpus.calls.where(corpus.calls["previous"] > 0)
        third = second.where(second["earlier"] > 0)
        self.transitions = len(second)
        self.pairs = _commonest(corpus, second, ("previous", "tool"))
        self.triples = _commonest(corpus, third, ("earlier", "previous", "tool"))
        self.pre_running = PreRunning(corpus.calls)


@dataclass(frozen=True)
class Succession:
    tools: tuple[str, ...]
    count: int
    chance: float
    predicted: int


def _commonest(corpus: Corpus, rows: Table, columns: tuple[str, ...]) -> list[Succession]:
    def descend(rows: Table, before: tuple[str, ...]) -> Iterator[Succession]:
        for key, group in rows.groups(columns[len(before)]).items():
            tools = (*before, corpus.names[key])
            if len(tools) < len(columns):
                yield from descend(group, tools)
            else:
                chance = len(group) / len(rows)
                yield Succession(tools, len(group), chance, group.total("predicted"))

    return sorted(descend(rows, ()), key=lambda it: (-it.count, it.tools))[:SEQUENCES_LISTED]
