"""One-Shot Structured: the function map and the target go in, and one edit is applied once."""

import re

from langchain_core.messages import HumanMessage

from suture.bench import functions, predicates, tools
from suture.bench.attempt import Attempt, Finish

_EDIT_FORM = """
Reply with one JSON object and nothing else: {"op": ..., "name": ..., "body": ...}
op is "replace", "insert_after" or "delete". name is the existing function that op applies to. \
body is the complete source of one function, or null for "delete"."""


def condition(attempt: Attempt) -> Finish:
    brief = attempt.brief
    words = set(re.findall(r"\w+", brief.request))
    named = [f.name for f in functions.listed(tools.read(brief.file)) if f.name in words]
    sources = "\n".join(tools.get_function(brief.file, name) for name in dict.fromkeys(named))
    prompt = (
        f"Signatures:\n{tools.list_functions(brief.file)}\n"
        f"Target Source:\n{sources}\nTask: {brief.request}"
    )
    reply = attempt.chat([HumanMessage(prompt if brief.question else prompt + _EDIT_FORM)]).text
    if not brief.question and (edit := next(predicates.json_objects(reply), None)):
        attempt.use_tool("apply_edit", edit)
    return Finish(reply)
