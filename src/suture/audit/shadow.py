"""What suture's extensions recorded, and what a nudge did to the wall clock."""

import numpy as np

from suture.audit import intervals, replay
from suture.audit.corpus import Column, Corpus, Table
from suture.audit.digest import LATENCY_EXTENSION
from suture.audit.figures import Decisions, Extension, Nudges
from suture.audit.metrics import known_total


def extensions(corpus: Corpus) -> list[Extension] | None:
    """One entry for each extension and mode. None where no transcript could hold such a log."""
    if all(corpus.digests[file].format != "suture" for file in corpus.files):
        return None
    firings = replay.firings(corpus)
    latencies = corpus.notes.having("mode", 0)
    found = []
    for key, own in corpus.notes.where(corpus.notes["mode"] > 0).groups("extension").items():
        name = corpus.names[key]
        for mode, notes in own.groups("mode").items():
            files = np.unique(corpus.files_of(notes))
            actions = {corpus.names[key]: rows for key, rows in notes.groups("action").items()}
            actions.pop("loaded", None)
            if name == LATENCY_EXTENSION and len(timed := _within(corpus, latencies, files)):
                actions["latency"] = timed
            fired = firings.get(name)
            found.append(
                Extension(
                    name=name,
                    mode=corpus.names[mode],
                    conversations=len(files),
                    decisions={
                        action: Decisions(count=len(rows), tokens=known_total(rows, "tokens"))
                        for action, rows in sorted(actions.items())
                    },
                    silent=not actions,
                    replay_fired=None if fired is None else len(_within(corpus, fired, files)),
                    example=corpus.example(actions.get("crashed") or notes),
                )
            )
    return sorted(found, key=lambda entry: (entry.name, entry.mode))


def nudges(corpus: Corpus) -> Nudges | None:
    """Nudged turns against the other turns of the same conversation, so that load cancels out."""
    decided = corpus.named(
        corpus.named(corpus.notes, "extension", "batch-nudge"), "action", "nudge"
    )
    sent = corpus.named(decided, "mode", "on")
    if not len(sent):
        return None
    turns = corpus.named(corpus.notes.having("mode", 0), "action", "turn")
    turns = turns.where(~np.isnan(turns["seconds"]))
    nudged = np.isin(_turn_keys(corpus, turns), _turn_keys(corpus, sent))
    with_nudge, without = (_mean_seconds(corpus, turns.where(mask)) for mask in (nudged, ~nudged))
    paired = ~np.isnan(with_nudge - without)
    change = intervals.ratio((with_nudge - without)[paired], np.ones(paired.sum()))
    return Nudges(
        nudges=len(sent),
        joined=int(nudged.sum()),
        conversations=int(paired.sum()),
        nudged_seconds=float(with_nudge[paired].mean()) if change else None,
        other_seconds=float(without[paired].mean()) if change else None,
        change_seconds=change.value if change else None,
        interval=change.interval if change else None,
    )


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
