"""Files as bytes, their symbols, gated edits and undo. Knows nothing of models."""
