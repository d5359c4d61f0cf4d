"""Raw Prompt: the whole file goes in, and the reply is written back as the file."""

import re

from langchain_core.messages import HumanMessage

from suture.bench import tools
from suture.bench.attempt import Attempt, Finish

_FENCED = re.compile(r"```[^\n`]*\n(.*\n)[ \t]*```", re.DOTALL)


def condition(attempt: Attempt) -> Finish:
    brief = attempt.brief
    prompt = f"Code:\n{tools.read(brief.file)}\nTask: {brief.request}"
    if not brief.question:
        prompt += "\nReturn the entire rewritten file."
    reply = attempt.chat([HumanMessage(prompt)]).text
    if reply.strip() and not brief.question:
        tools.write(brief.file, unfenced(reply))
    return Finish(reply)


def unfenced(reply: str) -> str:
    """The design's only repair: one pair of fences around the whole reply is taken off."""
    found = _FENCED.fullmatch(reply.strip())
    return found[1] if found else reply
