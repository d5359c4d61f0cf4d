import signal
import sys
from pathlib import Path

from suture.cli import terminal
from suture.cli.options import Chat, from_fields

_LISTED = 20


@from_fields
def chat(options: Chat) -> None:
    """Talk to the agent, which explores, edits and runs tests."""
    if options.show_list:
        return _list()
    from suture.cli import chat_loop
    from suture.cli.chat_display import TerminalDisplay
    from suture.cli.chat_session import open_session

    # Here Ctrl-C only stops a turn, so a polite kill must not look like one.
    signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    display = TerminalDisplay(sys.stdout, streams_text=True)
    with open_session("chat", options, display) as session:
        chat_loop.Chat(session, display).converse()


def _list() -> None:
    from itertools import islice

    from suture.agent import history
    from suture.source.root import Root

    found = list(islice(history.saved(Root.around(Path.cwd()).path), _LISTED))
    for path, opening in found:
        terminal.say(f"{path.stem}  {' '.join(opening.split())[:70]}")
    if not found:
        terminal.note("This project has no saved conversation.")
