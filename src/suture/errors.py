"""The errors that a user sees as a message and an exit status, never as a traceback."""


class SutureError(Exception):
    """Wrong usage or a broken environment. The message says what happened and what to do next."""

    exit_status = 2


class Refused(SutureError):
    """A request was declined or an edit refused, and nothing was written."""

    exit_status = 1


def describe(error: Exception) -> tuple[int, str]:
    """The exit status and message for an error."""
    if isinstance(error, SutureError):
        return error.exit_status, str(error)
    if isinstance(error, OSError):
        where = f"{error.filename}: " if error.filename else ""
        return SutureError.exit_status, f"{where}{error.strerror or error}"
    return SutureError.exit_status, (
        f"suture failed unexpectedly ({type(error).__name__}: {error}). "
        "Please report it; SUTURE_DEBUG=1 shows where it happened."
    )
