"""Put a request more plainly, by settling in code what a small model would have to work out."""

import re
from collections.abc import Sequence

from suture.guided.grammar import PARAMETER

_PLACES = {
    "first": 0,
    "second": 1,
    "third": 2,
    "fourth": 3,
    "last": -1,
    "1st": 0,
    "2nd": 1,
    "3rd": 2,
}
_BY_PLACE = re.compile(
    rf"\b(?:(?:the|its) )?({'|'.join(_PLACES)}) (?:{PARAMETER})\b", re.IGNORECASE
)
_SAME_SIGNATURE = r"(?:with |taking |takes )?(?:the )?same (?:param\w*|arg\w*|signature)"


def with_names(text: str, parameters: Sequence[str]) -> str:
    """Each parameter that is given by its place, as in "the last argument", by its name."""
    names = [name for name in parameters if name not in ("self", "cls")]

    def named(found: re.Match[str]) -> str:
        place = _PLACES[found[1].lower()]
        return names[place] if names and place < len(names) else found[0]

    return _BY_PLACE.sub(named, text)


def without_place(text: str, anchor: str) -> str:
    """A request for new code, less what code sees to: where it goes, and a borrowed signature."""
    name = rf"(?:the )?[`'\"]?[\w.]*\b{re.escape(anchor)}(?:\(\))?[`'\"]?"
    place = r"(?:(?:right|just|directly|immediately) )?(?:after|before|below|above|next to)"
    text = re.sub(rf",? {place} {name}", "", text)
    return re.sub(rf"(?i){_SAME_SIGNATURE}(?: as {name})?[,.;]? *", "", text).strip()
