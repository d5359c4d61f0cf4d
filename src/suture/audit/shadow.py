"""What suture's extensions recorded, and what a nudge did to the wall clock."""

from dataclasses import dataclass

import numpy as np

from suture.audit import intervals, replay
from suture.audit.corpus import Column, Corpus, Table
from suture.audit.metrics import known_total

LATENCY_EXTENSION = "latency-metrics"


@dataclass(frozen=True)
class Decisions:
    count: int
    tokens: int | None


class Extension:
    """One extension in one mode."""

    def __init__(self, corpus: Corpus, name: str, mode: str, notes: Table) -> None:
        files = np.unique(corpus.files_of(notes))
        actions = {corpus.names[key]: rows for key, rows in notes.groups("action").items()}
        actions.pop("loaded", None)
        timed = _within(corpus, corpus.notes.having("mode", 0), files)
        if name == LATENCY_EXTENSION and len(timed):
            actions["latency"] = timed
        fired = replay.firings(corpus).get(name)
        self.name = name
        self.mode = mode
        self.conversations = len(files)
        self.decisions = {
            action: Decisions(len(rows), known_total(rows, "tokens"))
            for action, rows in sorted(actions.items())
        }
        self.silent = not actions
        self.replay_fired = None if fired is None else len(_within(corpus, fired, files))
        self.example = corpus.example(actions.get("crashed") or notes)


def extensions(corpus: Corpus) -> list[Extension] | None:
    """None where no transcript could hold such a log."""
    if all(corpus.digests[file].format != "suture" for file in corpus.files):
        return None
    found = [
        Extension(corpus, corpus.names[name], corpus.names[mode], notes)
        for name, own in corpus.notes.where(corpus.notes["mode"] > 0).groups("extension").items()
        for mode, notes in own.groups("mode").items()
    ]
    return sorted(found, key=lambda entry: (entry.name, entry.mode))


class Nudges:
    """Nudged turns against the other turns of the same conversation, so that load cancels out."""

    def __init__(self, corpus: Corpus, sent: Table) -> None:
        turns = corpus.named(corpus.notes.having("mode", 0), "action", "turn")
        turns = turns.where(~np.isnan(turns["seconds"]))
        nudged = np.isin(_turn_keys(corpus, turns), _turn_keys(corpus, sent))
        with_nudge, without = (_mean_seconds(corpus, turns.where(it)) for it in (nudged, ~nudged))
        paired = ~np.isnan(with_nudge - without)
        change = intervals.ratio((with_nudge - without)[paired], np.ones(paired.sum()))
        self.nudges = len(sent)
        self.joined = int(nudged.sum())
        self.conversations = int(paired.sum())
        self.nudged_seconds = float(with_nudge[paired].mean()) if change else None
        self.other_seconds = float(without[paired].mean()) if change else None
        self.change_seconds = change.value if change else None
        self.interval = change.interval if change else None


def nudges(corpus: Corpus) -> Nudges | None:
    own = corpus.named(corpus.notes, "extension", "batch-nudge")
    sent = corpus.named(corpus.named(own, "action", "nudge"), "mode", "on")
    return Nudges(corpus, sent) if len(sent) else None


def _within(corpus: Corpus, rows: Table, files: Column) -> Table:
    return rows.where(np.isin(corpus.files_of(rows), files))


def _turn_keys(corpus: Corpus, notes: Table) -> Column:
    keys: Column = corpus.files_of(notes).astype(np.int64) * 2**32 + notes["turn"]
    return keys


def _mean_seconds(corpus: Corpus, notes: Table) -> Column:
    """For each file; NaN for one that has none of these notes."""
    files, size = corpus.files_of(notes), len(corpus.paths)
    counts = np.bincount(files, minlength=size)
    return np.bincount(files, notes["seconds"], size) / np.where(counts, counts, np.nan)
