"""What the extensions would have done. Their rules ran on each call as it was digested."""

from collections import Counter

import numpy as np

from suture.audit import tables
from suture.audit.corpus import Corpus, Table
from suture.audit.figures import (
    AnchorFirings,
    Firings,
    PreRunning,
    Replay,
    Sequences,
    Succession,
    Whitespace,
)
from suture.audit.metrics import share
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


def replay(corpus: Corpus) -> Replay:
    sieved, repeated, missed, nudged = firings(corpus).values()
    calls, rereads = corpus.calls, corpus.calls.having("after_miss")

    def fired(rows: Table, among: int, size: int) -> Firings:
        return Firings(
            fired=len(rows),
            of=among,
            tokens=size,
            conversations=len(np.unique(corpus.files_of(rows))),
        )

    edits = len(corpus.actions.having("kind", tables.EDIT))
    recovery = fired(missed, edits, rereads.total("tokens"))
    turns = len(corpus.steps.having("kind", tables.TURN))
    return Replay(
        read_sieve=fired(sieved, calls.total("read"), sieved.total("tokens")),
        context_economy=fired(repeated, len(calls), repeated.total("tokens")),
        anchor_recovery=AnchorFirings(
            recovery.fired, recovery.of, recovery.tokens, recovery.conversations, len(rereads)
        ),
        batch_nudge=fired(nudged, turns, len(nudged) * tokens.estimate(batch_nudge.TEXT)),
        whitespace=Whitespace(
            missed_anchors=len(missed),
            rescued=len(missed.having("rescue", tables.RESCUED)),
            not_rescued=len(missed.having("rescue", tables.NOT_RESCUED)),
            unknown=len(missed.having("rescue", tables.UNDECIDED)),
        ),
    )


def sequences(corpus: Corpus) -> Sequences:
    calls = corpus.calls
    following = calls.where(calls["previous"] > 0)
    predicted = calls.having("predicted")
    timed = not np.isnan(calls["seconds"]).all()
    return Sequences(
        transitions=len(following),
        pairs=_commonest(corpus, following, ("previous", "tool")),
        triples=_commonest(
            corpus, following.where(following["earlier"] > 0), ("earlier", "previous", "tool")
        ),
        pre_running=PreRunning(
            guesses=calls.total("guessed"),
            hits=len(predicted),
            hit_rate=share(len(predicted), calls.total("guessed")),
            seconds=float(np.nansum(predicted["seconds"])) if timed else None,
            tool_seconds=float(np.nansum(calls["seconds"])) if timed else None,
        ),
    )


def _commonest(corpus: Corpus, rows: Table, columns: tuple[str, ...]) -> list[Succession]:
    counts: Counter[tuple[str, ...]] = Counter()
    hits: Counter[tuple[str, ...]] = Counter()
    starts: Counter[tuple[str, ...]] = Counter()

    def descend(rows: Table, names: tuple[str, ...]) -> None:
        if len(names) == len(columns):
            counts[names], hits[names] = len(rows), rows.total("predicted")
            starts[names[:-1]] += len(rows)
            return
        for key, group in rows.groups(columns[len(names)]).items():
            descend(group, (*names, corpus.names[key]))

    descend(rows, ())
    return [
        Succession(
            tools=list(names),
            count=counts[names],
            chance=counts[names] / starts[names[:-1]],
            predicted=hits[names],
        )
        for names in sorted(counts, key=lambda names: (-counts[names], names))[:SEQUENCES_LISTED]
    ]
