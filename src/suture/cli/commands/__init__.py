"""A file holds the command of its name, which imports what it needs only when it runs."""
