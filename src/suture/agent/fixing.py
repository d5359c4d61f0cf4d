"""Keep a model on course while it fixes a failing test. Every push is bounded."""

import json
import re
from collections import Counter
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field

from suture.agent.constrained import Menu
from suture.agent.failures import Failure, is_test_file
from suture.agent.leads import Lead
from suture.errors import Refused

ATTEMPTS = 7
ATTEMPTS_ON_LEADS = 6
OBJECTIONS = 2
MAKE_IT_PASS = "make the test pass"
"""A small model's request to `change`. Left to word it, the model quotes the bug as the cure."""

_FIX = re.compile(r"\b(fix|repair|pass|green)\b", re.IGNORECASE)
_RED = re.compile(r"\b(fail\w*|pass|red|broken)\b", re.IGNORECASE)


@dataclass
class Fixing:
    """The state of one request. It steers only if the request asks for a fix."""

    request: str = ""
    failure: Failure | None = None
    leads: list[Lead] = field(default_factory=list)
    shown: set[Lead] = field(default_factory=set)
    tried: Counter[Lead] = field(default_factory=Counter)
    edited: bool = False
    """Since the tests last ran."""
    attempts: int = 0
    turns: int = 0
    objections: int = 0
    warned: bool = False

    @property
    def active(self) -> bool:
        return self.failure is not None and bool(_FIX.search(self.request))

    @property
    def spent(self) -> bool:
        """The model has had its tries, and may now give up."""
        return max(self.attempts, self.tried.total()) >= ATTEMPTS

    def tested(self, failure: Failure | None, leads: list[Lead]) -> str:
        """Note a test run, and say what to do next."""
        fixed = self.active and failure is None and self.edited
        self.attempts += self.edited
        if failure or self.edited or not self.active:
            self.failure, self.leads = failure, leads
        self.edited = False
        if fixed:
            return "\nThe tests pass now. Next: answer, saying what you changed."
        if failure is None or not leads:
            return ""
        places = ", ".join(f"{lead.name} in {lead.path}" for lead in leads)
        return f"\nThe test runs {places}."

    def trying(self, lead: Lead) -> int:
        """Note a try at fixing this definition, and return how many came before it."""
        self.tried[lead] += 1
        return self.tried[lead] - 1

    def draws_again(self, name: str, arguments: Mapping[str, object]) -> bool:
        """Whether a call samples a new fix, so that making it again is no repeat."""
        is_draw = name == "change" and arguments.get("request") == MAKE_IT_PASS
        return is_draw and self.active and not self.spent

    def no_progress(self, failure: Failure) -> bool:
        """Whether a change has left the same tests failing, or more of them."""
        before = self.failure
        if not (before and self.active and self.edited and before.command == failure.command):
            return False
        if before.headline == failure.headline:
            return failure.headline[:1].isdigit()
        was, now = (re.match(r"(\d+) failed", each.headline) for each in (before, failure))
        return bool(was and now and int(now[1]) > int(was[1]))

    def wrote(self) -> str:
        self.edited = True
        if self.failure is None or not self.active:
            return ""
        return f"\nNext: shell(command={json.dumps(self.failure.command)})"

    def guard(self, path: str) -> None:
        """Weakening the test is the shortest way to make it pass, and the wrong one."""
        if self.active and is_test_file(path) and not self.warned:
            self.warned = True
            raise Refused(
                f"Not written: {path} is a test. Fix the code that it tests. "
                "Only if the test itself is wrong, make this call again."
            )

    def objection(self) -> str | None:
        """Why the model shouldn't stop yet."""
        if self.failure is None or not self.active or self.objections >= OBJECTIONS:
            return None
        if self.edited:
            self.objections += 1
            return f"You have not checked your change. Run: {self.failure.command}"
        if self.spent:
            return None
        self.objections += 1
        return f"`{self.failure.command}` still fails. Change the code, then run it again."

    def menu(self, offered: Collection[str], small: bool) -> Menu | None:
        """For a constrained model, the calls that make sense now. None: any."""
        self.turns += 1
        if "shell" not in offered or not _FIX.search(self.request):
            return None
        if self.failure is None:
            red = "test" in self.request.lower() and _RED.search(self.request)
            return {"shell": {}} if red and self.turns == 1 else None
        if self.edited:
            return {"shell": {"command": [self.failure.command]}}
        if self.spent:
            return None
        narrow = small and self.leads and {"show", "change"} <= {*offered}
        if narrow and self.tried.total() < ATTEMPTS_ON_LEADS:
            return self._on_the_leads()
        return {name: {} for name in offered}

    def _on_the_leads(self) -> Menu:
        """Change a definition that the test runs; if there are several, after looking at it."""
        fresh = [lead for lead in self.leads if self.tried[lead] < 2] or self.leads
        unseen = [lead for lead in fresh if lead not in self.shown and len(fresh) > 1]
        menu = {"show": _places(unseen)} if unseen else {}
        if ready := [lead for lead in fresh if lead not in unseen]:
            menu["change"] = {**_places(ready), "request": [MAKE_IT_PASS]}
        return menu


def _places(leads: list[Lead]) -> dict[str, list[str]]:
    return {
        "path": list(dict.fromkeys(lead.path for lead in leads)),
        "name": list(dict.fromkeys(lead.name for lead in leads)),
    }
