"""Turn a request into steps. The model names them, and code holds each to what is possible.

The model first answers freely, because a choice among the listed places would force it to take
one even where the request is about code that doesn't exist. A line that is no possible step is
asked for again, as a choice.
"""

import re

from suture.errors import Refused
from suture.guided import exact
from suture.guided.asking import Asker, Rejected, prompt_for
from suture.guided.listing import Listing
from suture.guided.placing import Impossible
from suture.guided.plan import Action, Plan
from suture.guided.resolving import UNCLEAR, Resolver
from suture.source.search import matches


def read(listing: Listing, asker: Asker, earlier: str = "", hint: str = "") -> Plan:
    """`earlier` is the request that this one follows up; `hint` corrects a rejected edit."""
    request = listing.request
    if line := exact.step_line(request.text):
        try:
            return Resolver(listing, asker, is_exact=True).plan([line])
        except Impossible:
            pass  # "delete duplicates" has the form of a command, and names nothing
    asker.progress.stage("Reading the request")
    question = "\n".join(filter(None, [listing.question(earlier), hint]))
    resolver = Resolver(listing, asker, is_exact=False)
    try:
        reply = asker.write(prompt_for("read", question, 120, stop=["\n"]))
        said = re.findall(r'(?:"[^"]*"|[^;])+', reply)
        plan = resolver.plan(lines := list(dict.fromkeys(filter(None, map(str.strip, said)))))
        if all(step.action is Action.ANNOTATE for step in plan.steps):
            # That writer writes only hints, and a small model chooses it for other requests too.
            asked = f"{earlier[:160]}\n{request.text[:600]}\n{hint}".strip()
            wanted = asker.choose("hints", asked, ("types", "docs", "code", "answer"))
            if wanted != "types":
                verb = "explain" if wanted == "answer" else "edit"
                return resolver.plan([re.sub(r"(?i)^annotate", verb, line) for line in lines])
        return plan
    except (Impossible, Rejected):
        choices = _every_step(listing)
    try:
        return resolver.plan([asker.choose("read", question, choices)])
    except Impossible:
        raise Refused(f"It isn't clear what to change. {UNCLEAR}") from None


def _every_step(listing: Listing) -> list[str]:
    """Of every kind, or the model would be forced into the one that is offered."""
    words, paths = listing.words, listing.found.files
    new = [name for name in listing.found.unknown if name.isidentifier()][:3]
    classes = [word for word, each in words.items() if matches.is_type(each.symbol)]
    return [
        *(f"{verb} {word}" for verb in ("edit", "explain") for word in (*words, *paths)),
        *(f"add function {name}" for name in new),
        *(f"add method {home}.{name}" for home in classes for name in new),
        *(f"append {path}" for path in paths),
        *(f"delete {word}" for word in words),
        *(f"rename {word} to {name}" for word in words for name in new),
        *(f"move {word} to {path}" for word in words for path in paths),
        "nothing",
    ]
