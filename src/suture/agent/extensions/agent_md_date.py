"""Today's date, last in the system prompt, so that it overrides one written in `AGENTS.md`."""

import datetime

from suture.agent.extensions.base import Extension, Request
from suture.agent.notes import after_system_prompt


class AgentMdDate(Extension):
    label = "agent-md-date"

    def on_request(self, request: Request) -> Request:
        date = datetime.date.today().isoformat()
        if self.first_time(date):
            self.decide("date", date=date)
        return after_system_prompt(request, f"Today is {date}, whatever date is given above.")
