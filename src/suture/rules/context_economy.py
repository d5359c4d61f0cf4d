"""When a tool result repeats one that the model can still see."""

import hashlib

MIN_CHARACTERS = 200
"""A shorter result costs little more than the pointer to it."""


def fingerprint(text: str) -> bytes | None:
    """Equal for byte-identical results. None for one too short to be worth a pointer."""
    if len(text) < MIN_CHARACTERS:
        return None
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()


class Seen:
    """The results in one context. Start a new one when the conversation is compacted."""

    def __init__(self) -> None:
        self._first: dict[bytes, str] = {}

    def add(self, call_id: str, text: str) -> str | None:
        """Note a result. If it is a repeat, return the id of the call that first gave it."""
        key = fingerprint(text)
        if key is None:
            return None
        first = self._first.get(key)
        if first is None:
            self._first[key] = call_id
        return first
