"""Turn a request into steps. The model names them, and code holds each to what is possible.

The model first answers freely, because a choice among the listed places would force it to take
one even where the request is about code that doesn't exist. A line that is no possible step is
asked for again, as a choice.
"""

import re

from suture.errors import Refused
from suture.guided import exact
from suture.guided.asking import Asker, Rejected
from suture.guided.listing import Listing
from suture.guided.placing import Impossible
from suture.guided.plan import Plan
from suture.guided.resolving import UNCLEAR, Resolver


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
        reply = asker.write("read", question, start="", stop=["\n"], max_tokens=120)
        lines = re.findall(r'(?:"[^"]*"|[^;])+', reply)
        return resolver.plan(list(dict.fromkeys(filter(None, map(str.strip, lines)))))
    except (Impossible, Rejected):
        choices = [f"edit {word}" for word in (*listing.words, *listing.found.files)]
    try:
        return resolver.plan([asker.choose("read", question, [*choices, "nothing"])])
    except Impossible:
        raise Refused(f"It isn't clear what to change. {UNCLEAR}") from None
