"""One job's progress and questions in the editor, and how Cancel reaches the job."""

import threading
import time
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from suture.errors import Refused
from suture.guided.asking import Progress
from suture.lsp_server.actions import one_line
from suture.lsp_server.editor import Editor

REPORT_SECONDS = 0.25


class Cancelled(BaseException):
    """Like Ctrl-C, it passes through whatever retries on an error."""


class Meter(Progress):
    def __init__(self, editor: Editor, title: str | None) -> None:
        """It shows from the moment the job is queued. A job with no title shows nothing."""
        self.token = str(uuid.uuid4())
        self._editor = editor
        self._bar = editor.server.work_done_progress
        self._title = title or ""
        self._state = threading.Condition()
        self._begun = self._ended = self._left = False
        self._waits = 0
        self._hang_up: Callable[[], None] = lambda: None
        self.current, self._written, self._reported = "Starting", 0, 0.0
        window = editor.server.client_capabilities.window
        self._is_shown = bool(title and window and window.work_done_progress)
        if self._is_shown:
            self._bar.create(self.token, self._begin)

    def _begin(self, *_: object) -> None:
        with self._state:
            self._begun = True
            begin = types.WorkDoneProgressBegin(self._title, cancellable=True, message=self.current)
            self._bar.begin(self.token, begin)
            if self._ended:
                self._bar.end(self.token, types.WorkDoneProgressEnd(message=self.current))
            self._state.notify_all()

    def check(self) -> None:
        if self._ended:
            raise Cancelled

    def stage(self, text: str) -> None:
        self.check()
        self.current, self._written = one_line(text), 0
        self._report(self.current)

    def wrote(self, text: str) -> None:
        self.check()
        self._written += len(text)
        if time.monotonic() - self._reported > REPORT_SECONDS:
            self._report(f"{self.current} ({self._written} characters)")

    def _report(self, message: str) -> None:
        with self._state:
            self.check()
            self._reported = time.monotonic()
            if self._begun:
                report = types.WorkDoneProgressReport(cancellable=True, message=message)
                self._bar.report(self.token, report)

    def end(self, message: str) -> None:
        """The editor hears at once. A job that is still running stops at its next step."""
        with self._state:
            if not self._ended:
                self._ended, self.current = True, message
                self._hang_up()
                if self._begun:
                    self._bar.end(self.token, types.WorkDoneProgressEnd(message=message))
            self._state.notify_all()

    def flush(self) -> None:
        """Before a last message: Helix shows it on the line that progress then overwrites."""
        with self._state:
            self._state.wait_for(lambda: self._begun or not self._is_shown, REPORT_SECONDS)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Around a wait for another program. If the job is cancelled, the next needn't wait too."""
        with self._state:
            self.check()
            self._waits += 1
        try:
            yield
        finally:
            with self._state:
                self._waits -= 1
                self.check()

    def connected(self, hang_up: Callable[[], None]) -> None:
        """A model that is left to read a cancelled prompt would keep the next one waiting."""
        with self._state:
            self._hang_up = hang_up
            if self._ended:
                hang_up()
                raise Cancelled

    def confirm(self, question: str, yes: str = "Yes", no: str = "No") -> bool:
        """An editor that can't ask says no."""
        if not self._editor.can_ask:
            return False
        choices = [types.MessageActionItem(yes), types.MessageActionItem(no)]
        asked = types.ShowMessageRequestParams(types.MessageType.Info, one_line(question), choices)
        stage = self.current
        chosen = self.request(types.WINDOW_SHOW_MESSAGE_REQUEST, asked)
        self.stage(stage)
        return bool(chosen and chosen.title == yes)

    def text(self, title: str, prompt: str, value: str) -> str:
        """A line that the user types or accepts, in an editor that `can_review`."""
        asked = {"title": title, "prompt": one_line(prompt), "value": value}
        typed = self.request("suture/input", asked)
        return typed.strip() if isinstance(typed, str) else ""

    def request(self, method: str, params: object) -> Any:
        """The user's answer, however long it takes."""
        self.stage("Waiting for your answer")
        answer = self._editor.server.protocol.send_request(method, params)
        answer.add_done_callback(self._wake)
        with self._state:
            self._state.wait_for(lambda: self._ended or answer.done())
        self.check()
        try:
            return answer.result()
        except JsonRpcException as error:
            raise Refused(f"The editor couldn't ask you: {error}.") from None

    def leave(self) -> None:
        """The job's thread is done."""
        self._left = True
        self._wake()

    def wait_for_turn(self) -> None:
        """Until another job may run. The engine's parsers and caches serve one thread at a time."""
        with self._state:
            self._state.wait_for(lambda: self._left or (self._ended and self._waits > 0))

    def _wake(self, *_: object) -> None:
        with self._state:
            self._state.notify_all()
