"""Today's date, last in the system prompt, so that it overrides one written in `AGENTS.md`."""

import datetime
from collections.abc import Callable
from typing import Any

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import after_system_prompt


class AgentMdDate(Extension):
    label = "agent-md-date"

    def __init__(
        self, today: Callable[[], datetime.date] = datetime.date.today, **common: Any
    ) -> None:
        super().__init__(**common)
        self._today = today

    def on_request(self, request: Request) -> Request:
        date = self._today().isoformat()
        if self.first_time(date):
            self.decide("date", date=date)
        return after_system_prompt(request, f"Today is {date}, whatever date is given above.")
