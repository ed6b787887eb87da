"""Errors whose message is written for the user, or for the model, to read as it is."""


class WebideError(Exception):
    """An expected failure. The message names the cause and, where there is one, the way out."""

    code = "error"


class NotFound(WebideError):
    code = "not_found"


class Refused(WebideError):
    """Something outside what the user allowed, such as a path that leaves the project."""

    code = "refused"


class Conflict(WebideError):
    """The file on disk is not the version that the writer started from."""

    code = "conflict"


class Busy(WebideError):
    code = "busy"


class Cancelled(WebideError):
    code = "cancelled"


class Unreachable(WebideError):
    """A server is down, still starting or overloaded. Asking again later may work."""


class OutOfMemory(WebideError):
    """A model or its cache could not be allocated. A smaller plan may be."""


class ContextLost(WebideError):
    """The model's cache is gone. Reading the prompt again may bring it back."""
