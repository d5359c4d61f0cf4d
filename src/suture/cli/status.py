"""Progress on stderr: one live line in a terminal, and a line a stage in a log."""

import shutil
import sys
import threading
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from suture.cli import terminal
from suture.guided.asking import Progress


class Status(Progress):
    def __init__(self, confirm: Callable[[str], bool] | None = None) -> None:
        """`confirm` puts a question to the user, if there is one to ask."""
        self._confirm = confirm
        self._live = sys.stderr.isatty()
        self._stage = self._written = ""
        self._since = 0.0
        self._ticker: threading.Thread | None = None
        self._stop = threading.Event()

    def stage(self, text: str) -> None:
        self.clear()
        was, self._stage, self._written, self._since = self._stage, text, "", time.monotonic()
        if not self._live:
            if text != was:  # a log needs no line for each of many tries
                terminal.note(text)
            return
        self._stop.clear()
        self._ticker = threading.Thread(target=self._tick, daemon=True)
        self._ticker.start()

    def wrote(self, text: str) -> None:
        self._written += text

    def plan(self, steps: Sequence[str]) -> None:
        self.clear()
        terminal.note("\n".join(["Plan:", *(f"  {n}. {it}" for n, it in enumerate(steps, 1))]))

    def confirm(self, question: str) -> bool:
        if not self._confirm:
            return False
        with self.paused():
            return self._confirm(f"{terminal.plain(question)} [y]es, [n]o: ")

    @contextmanager
    def paused(self) -> Iterator[None]:
        """For a question or a download, which need the terminal."""
        self.clear()
        yield
        if self._live:
            self.stage(self._stage)

    def clear(self) -> None:
        """Give the line back, before anything else is printed."""
        if self._ticker:
            self._stop.set()
            self._ticker.join()
            self._ticker = None
            self._show("")

    def _tick(self) -> None:
        while True:
            last = self._written.strip().rpartition("\n")[2].strip()
            self._show(f"{self._stage}  {time.monotonic() - self._since:.0f} s  {last}")
            if self._stop.wait(0.2):
                return

    def _show(self, text: str) -> None:
        line = " ".join(terminal.plain(text).expandtabs().split("\n"))
        width = shutil.get_terminal_size().columns - 1
        terminal.put(terminal.CLEAR_LINE + line[:width], sys.stderr)
