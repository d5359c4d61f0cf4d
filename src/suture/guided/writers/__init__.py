"""One file for each kind of code that a model writes. Each makes one attempt, in a draft."""
