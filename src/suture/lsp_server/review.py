"""Let the user see a change first, in an editor that declares `sutureReview`."""

from dataclasses import dataclass, replace
from itertools import count
from typing import Literal

import msgspec

from suture.errors import Refused
from suture.guided.candidates import NO_OTHER, Candidates
from suture.guided.pipeline import Proposal
from suture.guided.write import Declined
from suture.lsp_server import delivery
from suture.lsp_server.actions import one_line
from suture.lsp_server.buffers import Edit
from suture.lsp_server.job import Job
from suture.lsp_server.steps import Task
from suture.source.model import Change

METHOD = "suture/review"


class Rejected(Refused):
    """The user said no."""


class _Decision(msgspec.Struct, frozen=True, rename="camel"):
    action: Literal["accept", "reject", "retry", "next", "previous"]
    left_out: list[int] = []
    """Hunks count from 0, through all of the files."""
    hint: str = ""


@dataclass(frozen=True)
class Candidate:
    change: Change
    edits: list[Edit]
    notes: tuple[str, ...] = ()
    """What the user has yet to be told."""


class Review:
    def __init__(self, job: Job, task: Task) -> None:
        self.job, self.task = job, task
        self._hints: list[str] = []
        self._seen = Candidates(self._edit, lambda it: it.edits)

    def run(self) -> Candidate | str:
        """What is to land, or else the answer to a question."""
        first = self._proposed()
        if isinstance(first, str) or not self.job.editor.can_review:
            return first
        self._seen.add(first)
        remark, left_out = "", list[int]()
        while True:
            decision = self._shown(remark, left_out)
            if decision.action == "reject":
                raise Rejected("Rejected.")
            remark, left_out = "", decision.left_out if decision.action == "accept" else []
            try:
                if decision.action == "accept":
                    return self._taken(self._seen.all[self._seen.at], set(left_out))
                self._step(decision)
            except Rejected:
                raise
            except Refused as refusal:
                remark = str(refusal)

    def _proposed(self, sample: int = 0) -> Candidate | str:
        try:
            proposal = self.task.propose("\n".join(self._hints), sample)
        except Declined as declined:
            if not (declined.candidate and self.job.editor.can_review):
                raise
            warnings = (str(declined), *declined.candidate.warnings)
            proposal = Proposal(declined.candidate, warnings=warnings)
        if not (change := proposal.change):
            return proposal.answer
        notes = (*proposal.warnings, *filter(None, [proposal.answer]))
        return Candidate(change, delivery.edits_of(change, self.job.buffers), notes)

    def _edit(self, sample: int = 0) -> Candidate:
        if isinstance(new := self._proposed(sample), str):
            raise Refused(new)
        return new

    def _step(self, decision: _Decision) -> None:
        if decision.action == "retry" and decision.hint.strip():
            self._hints.append(f"Hint: {decision.hint.strip()}")
            if not self._seen.add(self._edit()):
                raise Refused("With that hint, the model wrote an edit that you have seen.")
        elif not self._seen.step(-1 if decision.action == "previous" else 1):
            raise Refused(NO_OTHER)

    def _taken(self, whole: Candidate, left_out: set[int]) -> Candidate:
        numbers = count()
        parts = [
            replace(edit, hunks=[it for it in edit.hunks if next(numbers) not in left_out])
            for edit in whole.edits
        ]
        if parts == whole.edits:
            return replace(whole, notes=())
        if not (parts := [it for it in parts if it.hunks]):
            raise Rejected("Rejected.")
        self.job.meter.stage("Checking that part")
        try:
            change = delivery.checked(self.job.root, self.job.buffers, parts)
        except Refused as refusal:
            raise Refused(f"That part can't stand alone. {refusal}") from None
        notes = [it for it in change.warnings if it not in whole.notes]
        notes += ["The tests were run on the whole change, not on this part."] * self.task.is_tested
        return Candidate(change, parts, tuple(notes))

    def _shown(self, remark: str, left_out: list[int]) -> _Decision:
        candidate = self._seen.all[self._seen.at]
        files = [
            {
                "uri": edit.buffer.uri,
                "name": self.job.root.show(edit.buffer.path),
                "lines": edit.buffer.lines,
                "hunks": msgspec.to_builtins(edit.hunks),
            }
            for edit in candidate.edits
        ]
        shown = {
            "token": self.job.meter.token,
            "request": one_line(self.task.request),
            "notes": [one_line(it) for it in (remark, *candidate.notes) if it],
            "candidate": self._seen.at + 1,
            "candidates": len(self._seen.all),
            "canRetry": not self.task.is_tested,
            "files": files,
            "leftOut": left_out,
        }
        answer = self.job.meter.request(METHOD, shown)
        try:  # pygls makes a named tuple of an object that it doesn't know
            return msgspec.convert(getattr(answer, "_asdict", dict)(), _Decision)
        except msgspec.ValidationError as error:
            raise Refused(f"The editor's answer to {METHOD} makes no sense: {error}.") from None
