"""`suture run`: one request, all or nothing."""

import sys
import time

from suture.agent import history
from suture.cli import terminal
from suture.cli.chat_display import TerminalDisplay
from suture.cli.chat_session import open_session
from suture.cli.options import Run
from suture.errors import Refused, SutureError
from suture.transcripts.records import ModelCall


def run_task(task: str, options: Run) -> int:
    """Returns the exit status."""
    started, clock = time.time(), time.monotonic()
    display = TerminalDisplay(sys.stderr, streams_text=False)
    try:
        with open_session("run", options, display) as session:
            try:
                outcome = session.ask(task, all_or_nothing=not options.keep)
            finally:
                display.settle()
    except SutureError as error:
        if options.as_json:
            terminal.say_json({"ok": False, "message": str(error)})
        raise
    if not outcome.ok:
        said = f"\nThe model said: {outcome.answer}" if outcome.answer else ""
        display.note(outcome.message + said)
    if options.as_json:
        records = history.read(session.history.transcript.path)
        calls = [it for it in records if isinstance(it, ModelCall) and it.time >= started]
        terminal.say_json(
            {
                "ok": outcome.ok,
                "message": outcome.message,
                "diff": session.space.writes.diff,
                "turns": outcome.turns,
                "model_calls": len(calls),
                "tokens_in": sum(call.tokens_in or 0 for call in calls),
                "tokens_out": sum(call.tokens_out or 0 for call in calls),
                "seconds": round(time.monotonic() - clock, 3),
                "conversation": session.history.id,
                "transcript": str(session.history.transcript.path),
            }
        )
    elif outcome.ok:
        terminal.say(outcome.message)
    return 0 if outcome.ok else Refused.exit_status
