"""What the model has before it, which model that is, and how it is made to call tools."""

from collections.abc import Callable

from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage

from suture.agent import backends, compaction
from suture.agent.backends import Backend
from suture.agent.constrained import ConstrainedChat
from suture.agent.history import History
from suture.agent.setup import Setup
from suture.agent.watching import Lent
from suture.agent.workspace import Workspace
from suture.errors import Refused
from suture.models.base import Model
from suture.models.recorded import RecordedModel
from suture.transcripts import records

_LONGEST_RESULT = 50_000


class Context:
    def __init__(
        self, made: Setup, history: History, space: Workspace, opened: dict[str, Backend]
    ) -> None:
        """`opened` holds the models in use, which nested runs share."""
        self._open, self._space = made.open_backend, space
        self.config, self.history, self.opened = made.config, history, opened
        self.overhead = 0
        """The tokens of the system prompt and the tools."""
        self.soon: list[Callable[[], object]] = []
        """What the model asked for that must wait until its turn's other calls have ended."""
        space.model = self.model
        self.switch_model(made.model)

    def between_turns(self) -> None:
        while self.soon:
            self.soon.pop(0)()
        if self.used() > self.backend.window * compaction.FULL:
            self.compact()

    def used(self) -> int:
        """About how many tokens the next request holds."""
        messages = self.history.messages()
        if not self.history.counted:
            return self.overhead + compaction.size(messages)
        last = max(i for i, message in enumerate(messages) if isinstance(message, AIMessage))
        return self.history.counted + compaction.size(messages[last + 1 :])

    def chat(self) -> BaseChatModel:
        if self.backend.calls == "native":
            return self.backend.native
        ask = Lent(self.backend, self._space).answer
        return ConstrainedChat(ask=ask, max_tokens=backends.reply_tokens(self.backend.window))

    def model(self) -> Model:
        """For side questions, such as a summary or a tool's."""
        lent = Lent(self.backend, self._space)
        return RecordedModel(self.backend.name, lent, self.history.transcript)

    def constrain(self) -> bool:
        """Give up on the model's own tool calls, unless the user asked for them."""
        if self.backend.calls != "native" or self.config.calls != "auto":
            return False
        self.backend.calls = "constrained"
        self._space.display.note("The model's own tool calls don't work. Using constrained ones.")
        return True

    def compact(self) -> bool:
        if len(self.history.messages()) < 2:
            return False
        self._space.display.note("Compacting the conversation.")
        return compaction.compact(
            self.history, self.model(), self.backend.window, self.config.pinned
        )

    def start_afresh(self, task: str = "") -> None:
        self.history.add(records.Compaction(summary=""))
        if task:
            self.tell(task)

    def tell(self, text: str) -> None:
        """Let the model know of something that is neither the user's word nor a tool's result."""
        self.history.add(records.Notice(text=text))

    def switch_model(self, name: str) -> None:
        self.backend = self._backend(name)
        self._space.brief = self.backend.small
        self._space.room = min(self.backend.window * 16 // 10, _LONGEST_RESULT)

    def chosen_by_the_model(self, name: str) -> str:
        """With no list, a model keeps to those the user opened: a new one may cost or download."""
        allowed = self.config.allowed_models or list(self.opened)
        if name not in allowed:
            raise Refused(f"{name} is not an allowed model. Use one of: {', '.join(allowed)}.")
        return self._backend(name).name

    def _backend(self, name: str) -> Backend:
        """The only place where a model is opened, so the allowed list holds for nested runs too."""
        backends.check_allowed(name, self.config.allowed_models)
        if name not in self.opened:
            self.opened[name] = self._open(name)
            if self.config.calls != "auto":
                self.opened[name].calls = self.config.calls
        return self.opened[name]
