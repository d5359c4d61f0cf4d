"""Many digests as one set of tables, with copied history removed and the filters applied."""

import math
import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime, timedelta
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from suture.audit import tables
from suture.audit.tables import Digest
from suture.errors import SutureError
from suture.transcripts.events import key_of
from suture.transcripts.readers import READERS

Column = NDArray[Any]
Columns = dict[str, Column]
_AGENT_NAMES = {"claude-code": "claude", "claude code": "claude", "codex-cli": "codex"}


class Example(Struct, frozen=True):
    file: str
    line: int


@dataclass(frozen=True)
class Filters:
    since: float = -math.inf
    until: float = math.inf
    """Exclusive."""
    project: str = ""
    agent: str = ""
    model: str = ""


def moment(text: str, option: str, end_of_day: bool = False) -> float:
    """A local day, an ISO time, or a number of days ago such as `7d`."""
    text = text.strip()
    try:
        if days := re.fullmatch(r"(\d+)d", text, re.IGNORECASE):
            text = str(date.today() - timedelta(days=int(days[1])))
        whole_day = len(text) <= len("2026-01-31")
        return (datetime.fromisoformat(text) + timedelta(days=end_of_day and whole_day)).timestamp()
    except (ValueError, OverflowError, OSError):
        raise SutureError(
            f"{option} can't use {text!r}. Write 2026-01-31, 2026-01-31T14:00 or 7d (days ago)."
        ) from None


def agent_named(name: str) -> str:
    agent = _AGENT_NAMES.get(name.strip().lower(), name.strip().lower())
    if agent not in READERS:
        raise SutureError(f"There is no agent {name!r}. Choose from {', '.join(READERS)}.")
    return agent


class Table:
    """The chosen rows of a table. A column is gathered when asked for, so rows are never copied."""

    def __init__(self, columns: Columns, chosen: Column | None = None) -> None:
        self._columns = columns
        self.index = np.arange(len(columns["step"])) if chosen is None else chosen

    def __len__(self) -> int:
        return len(self.index)

    def __getitem__(self, name: str) -> Column:
        return self._columns[name].take(self.index)

    def where(self, mask: Column | slice) -> "Table":
        return Table(self._columns, self.index[mask])

    def having(self, name: str, value: int = True) -> "Table":
        return self.where(self[name] == value)

    def total(self, name: str) -> int:
        return int(self[name].sum(dtype=np.int64))

    def groups(self, name: str) -> dict[int, "Table"]:
        column = self[name]
        order = np.argsort(column, kind="stable")
        values, starts = np.unique(column[order], return_index=True)
        parts = np.split(order, starts[1:])
        return {
            value: self.where(part) for value, part in zip(values.tolist(), parts, strict=False)
        }


@dataclass(frozen=True)
class Corpus:
    paths: list[Path]
    digests: list[Digest]
    names: Mapping[int, str]
    all_steps: Columns
    """Copies included. The `step` of any row is an index into it."""
    file_of: Column
    """For each of `all_steps`, an index into `paths`."""
    steps: Table
    actions: Table
    """The model's calls, and those nested in them."""
    notes: Table
    endings: Table
    stepless: list[int]
    """Transcripts in which nothing was said."""
    copies: int

    @cached_property
    def calls(self) -> Table:
        """Those that the model made."""
        nested = self.actions["nested"]
        return self.actions.where(~nested) if nested.any() else self.actions

    @cached_property
    def files(self) -> list[int]:
        """The files that count: neither mere copies nor filtered out."""
        present = np.flatnonzero(np.bincount(self.file_of[self.steps.index]))
        return sorted({*present.tolist(), *self.stepless})

    @property
    def conversations(self) -> int:
        return len(self.files) - len(self.stepless)

    def files_of(self, rows: Table) -> Column:
        files: Column = self.file_of[rows["step"]]
        return files

    def named(self, rows: Table, column: str, name: str) -> Table:
        return rows.where(rows[column] == np.uint64(key_of(name)))

    def example(self, rows: Table, by: str | None = None) -> Example | None:
        """Where the first of some rows stands, or the one with the most in a column."""
        if not len(rows):
            return None
        at = int(np.argmax(rows[by])) if by else 0
        return Example(str(self.paths[self.files_of(rows)[at]]), int(rows["line"][at]))

    def filtered(self, filters: Filters) -> "Corpus":
        if filters == Filters():
            return self
        wanted = np.array(
            [
                filters.agent in ("", digest.format)
                and _in_project(digest.project, filters.project)
                for digest in self.digests
            ]
        )
        keep = wanted[self.file_of]
        if (filters.since, filters.until) != (-math.inf, math.inf):
            time = self.all_steps["time"]
            keep &= (time >= filters.since) & (time < filters.until)
        if filters.model:
            model = filters.model.lower()
            keys = [key for key, name in self.names.items() if model in name.lower()]
            keep &= np.isin(self.all_steps["model"], np.array(keys, np.uint64))
        return replace(self._keeping(keep), stepless=[])

    def _keeping(self, steps: Column) -> "Corpus":
        """Only the steps marked in a mask over `all_steps`, with their calls and notes."""
        return replace(
            self,
            steps=self.steps.where(steps[self.steps.index]),
            actions=self.actions.where(steps[self.actions["step"]]),
            endings=self.endings.where(steps[self.endings["step"]]),
            notes=self.notes.where(steps[self.notes["step"]]),
        )


def _in_project(folder: str, wanted: str) -> bool:
    """A whole path matches that folder and those inside it; any other text, a part of a path."""
    folder, wanted = (path.lower().replace("\\", "/").rstrip("/") for path in (folder, wanted))
    return f"{folder}/".startswith(f"{wanted}/") if wanted.startswith("/") else wanted in folder


def merge(found: Mapping[Path, Digest]) -> Corpus:
    """Join digests, taking their rows away from them so that memory holds each row once."""
    digests = list(found.values())
    names = {0: ""}
    for digest in digests:
        names.update(digest.names)
        digest.names = {}
        if not digest.steps:
            digest.notes.clear()
            digest.endings.clear()
    steps, sizes = _joined(digests, "steps", tables.Step)
    steps["step"] = np.arange(sizes.sum(), dtype=np.uint32)
    starts = (np.cumsum(sizes) - sizes).astype(np.uint32)

    def table(part: str, row: type[Struct]) -> Table:
        columns, counts = _joined(digests, part, row)
        columns["step"] += np.repeat(starts, counts)
        return Table(columns)

    file_of = np.repeat(np.arange(len(digests), dtype=np.int32), sizes)
    original = _originals(steps, file_of, digests, starts + sizes - 1)
    return Corpus(
        list(found),
        digests,
        names,
        steps,
        file_of,
        Table(steps),
        table("calls", tables.CallRow),
        table("notes", tables.Note),
        table("endings", tables.Ending),
        stepless=np.flatnonzero(sizes == 0).tolist(),
        copies=int((~original & (steps["kind"] != tables.SPENDING)).sum()),
    )._keeping(original)


def _joined(digests: list[Digest], part: str, kind: type[Struct]) -> tuple[Columns, Column]:
    row, joined, sizes = np.dtype(tables.columns(kind)), bytearray(), []
    for digest in digests:
        sizes.append(len(getattr(digest, part)) // row.itemsize)
        joined += getattr(digest, part)
        getattr(digest, part).clear()
    rows = np.frombuffer(joined, row)
    return {name: rows[name].copy() for name in row.names or ()}, np.array(sizes, np.int64)


def _originals(steps: Columns, file_of: Column, digests: list[Digest], last: Column) -> Column:
    """Of the steps that share a key, mark the fullest; of equals, the one in the oldest file."""
    keys = steps["key"] ^ _families(digests)[file_of]
    _, group, counts = np.unique(keys, return_inverse=True, return_counts=True)
    original: Column = counts[group] == 1
    shared = np.flatnonzero(~original)
    files = file_of[shared]
    forked = np.array([digest.forked for digest in digests])[files]
    fullness = [-steps[name][shared].astype(np.int64) for name in ("output", "answered", "calls")]
    ranked = shared[np.lexsort((steps["time"][last[files]], forked, *fullness, keys[shared]))]
    original[ranked[np.unique(keys[ranked], return_index=True)[1]]] = True
    return original


def _families(digests: list[Digest]) -> Column:
    """For each file, a number that it shares with its relatives alone; 0 if its keys are global."""
    leaders: dict[str, str] = {}

    def leader(name: str) -> str:
        while (above := leaders.setdefault(name, name)) != name:
            leaders[name], name = leaders[above], above
        return name

    for digest in digests:
        for relative in digest.family[1:]:
            leaders[leader(digest.family[0])] = leader(relative)
    salts = [key_of(leader(digest.family[0])) if digest.family else 0 for digest in digests]
    return np.array(salts, np.uint64)
