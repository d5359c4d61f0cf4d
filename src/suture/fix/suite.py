"""A project's test command: run all of it or one test, and compare a run with the first."""

import math
import os
import re
import shlex
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from suture.errors import SutureError
from suture.fix import commands, output
from suture.running import processes

TIMEOUT = 600.0
SILENCE = 45.0
"""Unless the user sets a time limit, a test that prints nothing for so long counts as stuck."""


@dataclass(frozen=True)
class Run:
    done: processes.Finished

    @cached_property
    def text(self) -> str:
        return output.plain(self.done.output)

    @cached_property
    def failed(self) -> tuple[str, ...]:
        return output.failed(self.text)

    @property
    def ok(self) -> bool:
        # A pipe, as in `pytest | tail`, hides the runner's status.
        return self.done.status == 0 and not re.search(r"(?m)^[= ]*\d+ failed.* in \d", self.text)

    @property
    def reason(self) -> str:
        return self.done.limit or f"failed with status {self.done.status}"

    @property
    def normal_seconds(self) -> float:
        return self.done.last_output + 0.5 if self.done.limit else self.done.seconds

    def no_worse_than(self, before: "Run") -> bool:
        """Whether every test that passed still does, as far as the output can show it."""
        if self.ok:
            return True
        known = self.failed and not self.done.limit and {*self.failed} <= {*before.failed}
        return bool(known) and output.passed(self.text) >= output.passed(before.text)

    def mends(self, before: "Run", tests: Collection[str]) -> bool:
        """Whether `tests` now pass, rather than being skipped, and nothing else broke."""
        was, now = output.passed(before.text), output.passed(self.text)
        counted = now > was or not (was or re.search(r"\d+ failed", before.text))
        gone = self.ok or (all(tests) and {*tests}.isdisjoint(self.failed))
        return gone and counted and self.no_worse_than(before)


@dataclass(frozen=True)
class Suite:
    command: str
    folder: Path
    timeout: float | None = None
    check: Callable[[], None] | None = None
    """Called while a test runs; raises to stop it."""
    spent: list[float] = field(default_factory=list, compare=False)
    """The seconds that each run took."""

    def run(
        self, like: Run | None = None, env: Mapping[str, str] | None = None, build: float = 0
    ) -> Run:
        """With `like`, it may take only a few times that run's time, plus `build`, and memory."""
        timeout, memory = self.timeout or TIMEOUT, None
        if like:
            timeout = min(timeout, 4 * (like.normal_seconds + build) + 1.5)
            memory = None if build else 2**30 + (0 if like.done.limit else 3 * like.done.peak_bytes)
        done = processes.run(
            self.command,
            self.folder,
            timeout,
            self.check,
            memory=memory,
            silence=math.inf if self.timeout or like else SILENCE,
            env={**os.environ, "PYTHONUNBUFFERED": "1", **(env or {})},
        )
        self.spent.append(done.seconds)
        return Run(done)

    def first_run(self) -> Run:
        """A run of the code as it is. Tests that can't start are the user's to set up."""
        run = self.run()
        cause = run.text.strip()[-300:] if run.done.not_found else ""
        if not run.ok and (cause := cause or output.broken_setup(run.text, self.folder)):
            raise SutureError(
                f"The test could not be run, so nothing changed: {cause}\n"
                f"Make `{self.command}` work in {self.folder}, or give another command with --test."
            )
        return run

    @cached_property
    def words(self) -> list[str]:
        try:
            return shlex.split(self.command, posix=os.name != "nt")
        except ValueError:
            return []

    def only(self, test: str) -> "Suite":
        """The command for one test, where the runner is known. The caller checks that it fails."""
        words, name = self.words, output.short_name(test)
        if not test or not words or re.search(r"[|&;<>$`*=]", self.command):
            return self
        programs = [Path(word).stem for word in words]
        if "pytest" in programs:
            at = programs.index("pytest") + 1
            options = [
                word
                for before, word in zip(words[at - 1 :], words[at:], strict=False)
                if before in ("-c", "--rootdir")
                or not os.path.exists(  # noqa: PTH110
                    self.folder / word.partition("::")[0]
                )
            ]
            words = [*words[:at], *options, "-x", test]
        elif "unittest" in words:
            words = [*words, "-k", name]
        elif programs[:2] == ["go", "test"]:
            words = [*words, "-run", f"^{test.partition('/')[0]}$"]
        elif programs[:2] == ["cargo", "test"]:
            words = [*words, test]
        else:
            return self
        return replace(self, command=" ".join(map(commands.quote, words)))
