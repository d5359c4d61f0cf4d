"""The agent's work as a terminal shows it, and the questions that it asks there."""

import asyncio
import json
import os
import shutil
import sys
import threading
from collections.abc import Mapping
from typing import Any, TextIO

from suture.agent.approvals import Action, Answer
from suture.agent.control import Display
from suture.cli import terminal

_DIM, _RED, _BOLD, _YELLOW = "2", "31", "1", "33"
_RESULT_LINES = 4
_ALWAYS = {"write": "file", "read": "file", "shell": "command", "fetch": "host", "mcp": "tool"}


class TerminalDisplay(Display):
    def __init__(self, stream: TextIO, *, streams_text: bool) -> None:
        self._stream, self._streams_text = stream, streams_text
        self.can_ask = sys.stdin.isatty() and stream.isatty()
        self._live = stream.isatty() and os.environ.get("TERM") != "dumb"
        self._colour = self._live and not os.environ.get("NO_COLOR")
        self._lock = threading.RLock()
        self._status = self._mid_line = False
        self._reviewed = ""
        self.streamed = ""
        """The text of the model's latest reply that has been shown."""
        self.interrupted = threading.Event()

    def waiting(self) -> None:
        self.streamed = ""
        with self._lock:
            self.settle()
            if self._live:
                self._write(self._styled("thinking...", _DIM))
                self._status = True

    def text(self, piece: str) -> None:
        if not self._streams_text or not (self.streamed or piece.strip()):
            return
        with self._lock:
            if self._status:
                self.settle()
            self.streamed += piece
            self._write(terminal.plain(piece))
            self._mid_line = not piece.endswith("\n")

    def call(self, name: str, arguments: Mapping[str, Any]) -> None:
        values = (v if isinstance(v, str) else f"{k}={json.dumps(v)}" for k, v in arguments.items())
        self.line(self._fitted(" ".join(f"* {name} {' '.join(values)}".split())), _BOLD)

    def result(self, name: str, text: str, error: bool) -> None:
        lines = text.strip().split("\n")
        if name in ("change", "apply", "edit", "write") and not error:
            lines = [line for line in lines if line.startswith(("Changed", "Warning"))] or lines
        shown = [self._fitted(f"  {line}") for line in lines[:_RESULT_LINES]]
        if len(lines) > _RESULT_LINES:
            shown[-1] = f"  ... {len(lines) - _RESULT_LINES + 1} more lines"
        self.line("\n".join(shown), _RED if error else _DIM)

    def wrote(self, diff: str) -> None:
        if diff != self._reviewed:
            self.diff(diff)
        self._reviewed = ""

    def note(self, text: str) -> None:
        self.line(text, _YELLOW)

    def diff(self, diff: str) -> None:
        with self._lock:
            self.settle()
            shown = terminal.coloured(diff) if self._colour else terminal.plain(diff).rstrip("\n")
            self._write(f"{shown}\n")

    def line(self, text: str, style: str = "") -> None:
        with self._lock:
            self.settle()
            self._write(self._styled(terminal.plain(text), style) + "\n")

    def settle(self) -> None:
        """Leave the cursor at the start of an empty line."""
        self._write(terminal.CLEAR_LINE if self._status else "\n" * self._mid_line)
        self._status = self._mid_line = False

    def approve(self, action: Action) -> Answer:
        with self._lock:  # other calls' output waits, so that the question stays under its subject
            if action.kind == "write":
                self.diff(action.detail)
                self._reviewed = action.detail
                question = f"Write {', '.join(action.subjects)}?"
            elif action.kind == "read":
                self.line(f"{action.subjects[0]} is ignored by git, or may hold credentials.")
                question = "Show it to the model?"
            elif action.kind == "shell":
                self.line(f"$ {action.subjects[0]}")
                question = "Run it?"
            else:
                self.line(action.detail)
                question = "Fetch it?" if action.kind == "fetch" else f"Call {action.subjects[0]}?"
            always = f"always for this {_ALWAYS[action.kind]}"
            self.line(f"{question} y, n, a ({always}), or say what to do")
            said = self.ask("? ")
        if said.lower() in ("y", "yes", "a", "always"):
            return Answer(True, always=said.lower().startswith("a"))
        return Answer(False, instead="" if said.lower() in ("n", "no") else said)

    def ask(self, label: str) -> str:
        """One line from the keyboard. Keys typed before the question was shown don't count."""
        from prompt_toolkit import PromptSession
        from prompt_toolkit.input.typeahead import clear_typeahead
        from prompt_toolkit.output import create_output

        session: PromptSession[str] = PromptSession(output=create_output(self._stream))

        async def give_up_when_interrupted() -> None:
            while not self.interrupted.is_set():
                await asyncio.sleep(0.1)
            session.app.exit(exception=KeyboardInterrupt())

        def start() -> None:
            session.app.create_background_task(give_up_when_interrupted())

        clear_typeahead(session.input)
        if sys.platform != "win32":
            import termios

            termios.tcflush(sys.stdin, termios.TCIFLUSH)
        try:
            return session.prompt(label, pre_run=start, handle_sigint=False).strip()
        except EOFError:
            return "n"

    def _fitted(self, line: str) -> str:
        width = max(shutil.get_terminal_size((120, 24)).columns - 1, 20)
        return line if len(line) <= width else f"{line[: width - 3]}..."

    def _styled(self, text: str, style: str) -> str:
        return f"\x1b[{style}m{text}\x1b[0m" if style and self._colour else text

    def _write(self, text: str) -> None:
        terminal.put(text, self._stream)
