"""Evidence by running: the project's tests, examples, and the search for a fix."""

from suture.guided.trial.testing import FailedTest, commit_if_passing, feedback

__all__ = ["FailedTest", "commit_if_passing", "feedback"]
