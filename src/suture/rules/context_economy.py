"""When a tool result repeats one that the model can still see."""

import hashlib

MIN_CHARACTERS = 200
"""A shorter result costs little more than the pointer to it."""


def fingerprint(text: str) -> bytes | None:
    """Equal for byte-identical results. None for one too short to be worth a pointer."""
    if len(text) < MIN_CHARACTERS:
        return None
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=16).digest()
