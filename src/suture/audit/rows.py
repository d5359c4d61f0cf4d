"""One row for each tool call, for the user's own queries."""

import math
from collections.abc import Iterator
from datetime import UTC, datetime
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np

from suture.audit import tables
from suture.audit.corpus import Corpus, Table
from suture.errors import SutureError
from suture.transcripts import events, readers

FORMAT = 1
_AT_ONCE = 2000


def calls_in(path: Path) -> Iterator[events.Call]:
    """Read a transcript again, for the text that digests don't keep."""
    if not path.is_file():
        raise SutureError(f"--text must read {path} twice. Save it to a file, and name that.")
    with readers.reading(path) as reading:
        yield from (event for event in reading.events if isinstance(event, events.Call))


def rows(corpus: Corpus, text: bool) -> Iterator[dict[str, object]]:
    calls = corpus.calls.where(np.lexsort((corpus.calls["order"], corpus.files_of(corpus.calls))))
    parts = (calls.where(np.s_[at : at + _AT_ONCE]) for at in range(0, len(calls), _AT_ONCE))
    plain = (call for part in parts for call in _plain(corpus, part))
    for file, own in groupby(plain, lambda call: call["file"]):
        originals = enumerate(calls_in(corpus.paths[file]))
        for call in own:
            found = (it.arguments for number, it in originals if number == call["order"])
            yield _row(corpus, call) | ({"arguments": next(found, None)} if text else {})


def _plain(corpus: Corpus, calls: Table) -> Iterator[dict[str, Any]]:
    steps = Table(corpus.all_steps, calls["step"])
    columns = {name: calls[name] for name in tables.CallRow.__struct_fields__}
    columns |= {name: steps[name] for name in ("time", "model", "calls")}
    columns |= {"file": corpus.files_of(calls), "turn_line": steps["line"]}
    for values in zip(*(column.tolist() for column in columns.values()), strict=True):
        yield dict(zip(columns, values, strict=True))


def _row(corpus: Corpus, call: dict[str, Any]) -> dict[str, object]:
    digest, answered = corpus.digests[call["file"]], bool(call["result_line"])
    time = None if math.isnan(call["time"]) else datetime.fromtimestamp(call["time"], UTC)
    return {
        "version": FORMAT,
        "file": str(corpus.paths[call["file"]]),
        "line": call["line"],
        "result_line": call["result_line"] or None,
        "turn_line": call["turn_line"],
        "time": time.isoformat(timespec="milliseconds") if time else None,
        "agent": digest.format,
        "project": digest.project or None,
        "model": corpus.names[call["model"]] or None,
        "tool": corpus.names[call["tool"]],
        "kind": tables.KINDS[call["kind"]],
        "target": f"{call['target']:016x}" if call["target"] else None,
        "calls_in_turn": call["calls"],
        "error": call["error"] if answered else None,
        "refused": call["refused"] if answered else None,
        "seconds": None if math.isnan(call["seconds"]) else round(call["seconds"], 3),
        "payload_characters": call["characters"] if answered else None,
        "payload_tokens": call["tokens"] if answered else None,
        "native_tool": tables.JOBS[call["job"]],
        "same_path_read": call["same_path"],
        "exact_repeat_read": call["exact"],
        "cacheable_read": call["cacheable"],
        "passes_sieve_gate": call["sieved"],
        "identical_result": call["duplicate"],
        "predicted": call["predicted"],
        "edit_error": tables.FAILURES[call["failure"]],
        "edit_cause": tables.HISTORIES[call["history"]],
        "whitespace": tables.RESCUES[call["rescue"]],
    }
