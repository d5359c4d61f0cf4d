"""Raw Prompt: the whole file goes in, and the reply is written back as the file."""

import re

from langchain_core.messages import HumanMessage

from suture.bench import tools
from suture.bench.attempt import Attempt, Finish
from suture.models.base import Overflow

_MOST_CHARACTERS_A_TOKEN = 6
_FENCED = re.compile(r"```[^\n`]*\n(.*\n)[ \t]*```", re.DOTALL)


def condition(attempt: Attempt) -> Finish:
    brief = attempt.brief
    source = tools.read(brief.file)
    prompt = f"Code:\n{source}\nTask: {brief.request}"
    if not brief.question:
        # Left to try, a slow machine would time out, and be blamed for what can't fit.
        if 2 * len(source) / _MOST_CHARACTERS_A_TOKEN > attempt.window:
            raise Overflow("The window can't hold the file twice.")
        prompt += "\nReturn the entire rewritten file."
    reply = attempt.chat([HumanMessage(prompt)]).text
    if reply.strip() and not brief.question:
        tools.write(brief.file, unfenced(reply))
    return Finish(reply)


def unfenced(reply: str) -> str:
    """The design's only repair: one pair of fences around the whole reply is taken off."""
    found = _FENCED.fullmatch(reply.strip())
    return found[1] if found else reply
