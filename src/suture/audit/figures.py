"""All the figures of an audit, as the one object that every kind of report is drawn from."""

from collections.abc import Sequence
from typing import Any

import msgspec

from suture.audit import metrics, replay, shadow
from suture.audit.compare import Comparison
from suture.audit.corpus import Corpus
from suture.audit.finding import Finding
from suture.audit.prompts import MinedPrompt

FORMAT = 1


class Report:
    def __init__(
        self,
        corpus: Corpus,
        offered: Sequence[str],
        skipped: metrics.Skipped,
        prompt: MinedPrompt | None,
        comparison: Comparison | None,
    ) -> None:
        self.incomplete = skipped.unknown_records_with_tokens > 0
        self.activity = metrics.Activity(corpus)
        self.turns = metrics.Turns(corpus)
        self.tokens = metrics.Tokens(corpus)
        self.calls = metrics.Calls(corpus)
        self.unused_tools = metrics.unused_tools(corpus, offered)
        self.shell = metrics.Shell(corpus)
        self.reads = metrics.Reads(corpus)
        self.edits = metrics.Edits(corpus)
        self.days = metrics.days(corpus)
        self.outcomes = metrics.Outcomes(corpus) if len(corpus.endings) else None
        self.skipped = skipped
        self.replay = replay.Replay(corpus)
        self.sequences = replay.Sequences(corpus)
        self.extensions = shadow.extensions(corpus)
        self.nudges = shadow.nudges(corpus)
        self.prompt = prompt
        self.comparison = comparison
        self.findings: list[Finding] = []

    def as_json(self) -> dict[str, Any]:
        """The figures of the main groups stand at the top level."""
        flat: dict[str, Any] = {"version": FORMAT}
        for name, value in _rounded(msgspec.to_builtins(self, enc_hook=vars)).items():
            is_group = name in ("activity", "turns", "tokens", "calls", "skipped")
            flat |= value if is_group else {name: value}
        return flat


def _rounded(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _rounded(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_rounded(item) for item in value]
    return round(value, 6) if isinstance(value, float) else value
