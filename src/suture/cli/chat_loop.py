"""The conversation at the prompt: reading requests, and the slash commands."""

import difflib
import os
import re
import sys
from collections.abc import Callable, Iterator

from suture import folders, trust
from suture.agent import tools
from suture.agent.extensions.base import MODES, Extension
from suture.agent.session import Session
from suture.cli.chat_display import TerminalDisplay
from suture.errors import SutureError
from suture.transcripts.writer import record_undo

COMMANDS = {
    "/undo": "Take back the last change.",
    "/diff": "Show what the last request changed.",
    "/compact": "Replace the earlier messages with a summary.",
    "/new": "Start afresh.",
    "/model": "Show the model, or switch: /model NAME.",
    "/tools": "List the tools, or change them: /tools +fetch -shell.",
    "/extensions": "List the extensions. Set one with /batch-nudge on, off or shadow.",
    "/status": "Show the conversation's id, size and transcript.",
    "/untrust": "Stop trusting this project's suture.toml, from the next start.",
    "/help": "Show this list.",
    "/quit": "Leave. So does Ctrl-D.",
}
_COMMAND = re.compile(r"/([\w-]+)(?:\s+(.*))?", re.DOTALL)


class Chat:
    def __init__(self, session: Session, display: TerminalDisplay) -> None:
        self._session, self._display = session, display

    def converse(self) -> None:
        session, display = self._session, self._display
        display.line(f"suture, with {session.context.backend.name}. /help lists the commands.")
        if earlier := session.history.request:
            display.line(f"Resumed {session.history.id}. You last asked: {earlier[:200]}")
        for line in self._lines():
            if line.lower() in ("/quit", "/exit"):
                break
            try:
                self._take(line)
            except KeyboardInterrupt:
                display.note("Stopped.")
            except (SutureError, OSError) as error:
                display.note(str(error))
            session.space.halt = None
            session.space.interrupted.clear()
        if session.history.request:
            display.line(f"To go on later: suture chat --resume {session.history.id}")

    def _lines(self) -> Iterator[str]:
        if not sys.stdin.isatty():
            yield from filter(None, (line.lstrip("\ufeff").strip() for line in sys.stdin))
            return
        read = _keyboard([*COMMANDS, *(f"/{name}" for name in self._session.extensions)])
        while True:
            try:
                if line := read().strip():
                    yield line
            except KeyboardInterrupt:
                self._display.line("Ctrl-D or /quit leaves.")
            except EOFError:
                return

    def _take(self, line: str) -> None:
        if command := _COMMAND.fullmatch(line):
            self._display.line(self._command(command[1].lower(), (command[2] or "").strip()))
            return
        outcome = self._session.ask(line)
        self._display.settle()
        if not outcome.ok:
            if outcome.answer != self._display.streamed.strip() and outcome.answer:
                self._display.line(outcome.answer)
            self._display.note(outcome.message)
        elif outcome.message != self._display.streamed.strip():
            self._display.line(outcome.message)

    def _command(self, name: str, argument: str) -> str:
        if extension := self._session.extensions.get(name):
            return _set(extension, argument.lower())
        if f"/{name}" not in COMMANDS or name == "quit":
            known = [*COMMANDS, *(f"/{it}" for it in self._session.extensions)]
            guess = difflib.get_close_matches(f"/{name}", known, n=1)
            raise SutureError(f"There is no command /{name}. Try {(guess or ['/help'])[0]}.")
        handle: Callable[[str], str] = getattr(self, f"_{name}")
        return handle(argument)

    def _help(self, _: str) -> str:
        rows = [f"{name:12} {text}" for name, text in COMMANDS.items()]
        return "\n".join([*rows, "Ctrl-C stops a turn. Alt-Enter starts a new line."])

    def _undo(self, _: str) -> str:
        space = self._session.space
        step = space.project.undo()
        record_undo(step.transcript, step.time)
        space.writes.made = [made for made in space.writes.made if made[1] != step]
        files = ", ".join(space.project.paths.show(file.path) for file in step.files)
        self._session.context.tell(f"The user took back the last change to {files}.")
        return f"Undid in {files}: {step.label}"

    def _diff(self, _: str) -> str:
        if not (diff := self._session.space.writes.diff):
            return "The last request changed nothing."
        self._display.diff(diff)
        return "/undo takes back one write at a time."

    def _compact(self, _: str) -> str:
        if not self._session.context.compact():
            return "There is nothing to compact yet."
        return f"The conversation now takes about {self._session.context.used():,} tokens."

    def _new(self, _: str) -> str:
        self._session.context.start_afresh()
        return "Started afresh."

    def _model(self, name: str) -> str:
        if name:
            self._session.context.switch_model(name)
        backend = self._session.context.backend
        return f"{backend.name}, with {backend.calls} tool calls."

    def _tools(self, wanted: str) -> str:
        session = self._session
        if names := wanted.replace(",", " ").split():
            session.on = tools.chosen(names, list(session.tools), list(session.on))
        usable = tools.usable(session.on)
        on = ", ".join(name for name in session.tools if name in usable)
        off = ", ".join(name for name in session.tools if name not in usable)
        return f"On: {on or 'none'}\nOff: {off or 'none'}"

    def _extensions(self, _: str) -> str:
        return "\n".join(f"{n:22} {it.mode}" for n, it in sorted(self._session.extensions.items()))

    def _status(self, _: str) -> str:
        session, context = self._session, self._session.context
        return (
            f"Conversation {session.history.id}: {session.history.turns} turns, about "
            f"{context.used():,} of {context.backend.window:,} tokens.\n"
            f"Transcript: {session.history.transcript.path}"
        )

    def _untrust(self, _: str) -> str:
        trust.revoke(self._session.space.project.root)
        return "This project is no longer trusted. That takes effect at the next start."


def _set(extension: Extension, wanted: str) -> str:
    if mode := next((mode for mode in MODES if mode == wanted), None):
        extension.set_mode(mode)
    elif wanted:
        raise SutureError(f"Write /{extension.label} on, off or shadow.")
    return f"{extension.label} is {'in ' * (extension.mode == 'shadow')}{extension.mode}."


def _keyboard(commands: list[str]) -> Callable[[], str]:
    from prompt_toolkit import PromptSession
    from prompt_toolkit.completion import WordCompleter
    from prompt_toolkit.history import FileHistory
    from prompt_toolkit.key_binding import KeyBindings
    from prompt_toolkit.shortcuts import CompleteStyle

    path = folders.state() / "chat-history"
    os.close(os.open(path, os.O_CREAT | os.O_APPEND, 0o600))
    keys = KeyBindings()
    keys.add("escape", "enter")(lambda event: event.current_buffer.insert_text("\n"))
    session: PromptSession[str] = PromptSession(
        history=FileHistory(path),
        completer=WordCompleter(commands, sentence=True),
        complete_while_typing=False,
        key_bindings=keys,
        complete_style=CompleteStyle.READLINE_LIKE,
    )
    return lambda: session.prompt("\n> ")
