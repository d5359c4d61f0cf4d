"""What the sources of findings share."""

ENOUGH = 20
"""Among fewer cases than this, rarity shows nothing."""
