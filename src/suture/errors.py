"""The errors that a user sees as a message and an exit status, never as a traceback."""


class SutureError(Exception):
    """Wrong usage or a broken environment. The message says what happened and what to do next."""

    exit_status = 2


class Refused(SutureError):
    """A request was declined or an edit refused, and nothing was written."""

    exit_status = 1
