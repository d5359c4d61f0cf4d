"""Evidence by running: the project's tests, examples, and the search for a fix."""
