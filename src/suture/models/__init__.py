"""Open a model by name and ask it questions."""
