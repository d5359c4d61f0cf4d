"""The model alone: the whole file goes in, and the whole file comes out, with no check.

Unlike `control`, it starts and ends the reply's code block, so prose never counts as a wrong edit.
"""

from suture.bench import tools
from suture.bench.attempt import Attempt, Finish
from suture.models.base import Message, Prompt

_SYSTEM = "You edit code. Make the change that is asked for, and reply with the whole new file."
_LANGUAGES = {".py": "python", ".js": "javascript"}


def condition(attempt: Attempt) -> Finish:
    brief = attempt.brief
    fence = f"```{_LANGUAGES.get(brief.file.suffix, brief.file.suffix[1:])}\n"
    asked = Message("user", f"{fence}{tools.read(brief.file).rstrip()}\n```\n\n{brief.request}")
    if brief.question:
        return Finish(attempt.model.ask(Prompt("alone", (asked,), attempt.max_tokens)).text)
    messages = (Message("system", _SYSTEM), asked)
    reply = attempt.model.ask(
        Prompt("alone", messages, attempt.max_tokens, prefill=fence, stop=("\n```",))
    )
    attempt.cut_off = reply.cut_off
    code = reply.text.rstrip()
    if code and not reply.cut_off and code != tools.read(brief.file).rstrip():
        tools.write(brief.file, code + "\n")
    return Finish(fence + reply.text)
