"""A token count that needs no model, so that the agent and the audit's replay agree."""

CHARACTERS_PER_TOKEN = 4


def estimate(text: str) -> int:
    return -(-len(text) // CHARACTERS_PER_TOKEN)
