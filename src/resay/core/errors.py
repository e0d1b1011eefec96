"""Errors that a user can mend. Each message is one line: the cause, then the remedy."""


class ResayError(Exception):
    """A mistake in a call, a file or a model. The command reports it and exits with status 2."""


class InvalidRequest(ResayError, ValueError):
    """An option's value is wrong, or past a limit."""


class FileError(ResayError):
    """A file is missing or cannot be understood."""


class ModelError(ResayError):
    """A model cannot be found, downloaded or opened."""


class ResayWarning(UserWarning):
    """Something that does not stop the work, but that the user should know."""
