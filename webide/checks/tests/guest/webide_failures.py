"""An exception as plain data: its words, its place in the project, and what it lacked."""

from __future__ import annotations

import errno
import sys
import traceback
from typing import Any

from sitecustomize import project_path

_NO_NETWORK = {errno.ECONNREFUSED, errno.ENETDOWN, errno.ENETUNREACH, errno.EHOSTUNREACH}
_DATABASE_DRIVERS = {"psycopg", "psycopg2", "MySQLdb", "pymysql"}


class NeverEnds(BaseException):
    """Not an Exception, so that the code under test does not catch it."""


def describe(error: BaseException) -> dict[str, Any]:
    if type(error).__name__ == "MultipleDoctestFailures":
        error = error.failures[0]  # type: ignore[attr-defined]
    doctest = sys.modules.get("doctest")
    if doctest and isinstance(error, (doctest.DocTestFailure, doctest.UnexpectedException)):
        return _describe_example(error)
    if type(error).__name__ in ("CollectError", "ConftestImportFailure"):
        error = error.__cause__ or error.__context__ or error
    walked = traceback.walk_tb(error.__traceback__)
    places = [(frame.f_code.co_filename, line) for frame, line in walked]
    text = "".join(traceback.format_exception_only(type(error), error)).strip()
    if isinstance(error, SyntaxError) and error.filename:
        places.append((error.filename, error.lineno or 1))
        text = f"{type(error).__name__}: {error.msg}"
    elif isinstance(error, NeverEnds):
        text = str(error)
    elif type(error).__name__ == "FixtureLookupError":
        text = f"There is no fixture named {vars(error)['argname']}."
    frames = [(project_path(file), line) for file, line in places if project_path(file) and line]
    return {"text": text, "frames": frames, **_lack(error)}


def _describe_example(failure: Any) -> dict[str, Any]:
    test, example = failure.test, failure.example
    if hasattr(failure, "exc_info"):
        described = describe(failure.exc_info[1])
    else:
        described = {"text": f"Got: {failure.got.strip() or 'nothing'}", "frames": []}
    described["example"] = f">>> {example.source.strip()}"
    described["text"] = f"Expected: {example.want.strip() or 'nothing'}\n{described['text']}"
    if path := project_path(test.filename or ""):
        described["frames"].insert(0, (path, (test.lineno or 0) + example.lineno + 1))
    return described


def _lack(error: BaseException) -> dict[str, str]:
    """What the error, or one behind it, says is absent. The bench judges whose fault that is."""
    if isinstance(error, ModuleNotFoundError) and error.name:
        return {"lacks": "module", "name": error.name}
    if isinstance(error, FileNotFoundError) and isinstance(error.filename, str):
        return {"lacks": "file", "name": project_path(error.filename)}
    if isinstance(error, KeyError) and error.args:
        *_, (innermost, _) = traceback.walk_tb(error.__traceback__)
        if innermost.f_globals.get("__name__") == "os":
            return {"lacks": "variable", "name": str(error.args[0])}
    cause: BaseException | None = error
    for _ in range(10):
        if cause is None or isinstance(cause, AssertionError):
            break
        kind = type(cause)
        is_driver = kind.__module__.partition(".")[0] in _DATABASE_DRIVERS
        if (
            (isinstance(cause, OSError) and cause.errno in _NO_NETWORK)
            or kind.__name__ in ("gaierror", "ServerSelectionTimeoutError")
            or (is_driver and kind.__name__ == "OperationalError")
        ):
            return {"lacks": "network", "name": ""}
        cause = cause.__cause__ or cause.__context__
    return {}
