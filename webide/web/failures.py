"""How a failure is put to a browser."""

from typing import NamedTuple

from flask import current_app
from pydantic import ValidationError
from werkzeug.exceptions import HTTPException

from webide.core.errors import WebideError

_STATUS = {
    "refused": 403,
    "untrusted": 403,
    "not_found": 404,
    "conflict": 409,
    "markers": 409,
    "busy": 409,
}
_CODE = {401: "unauthorized", 403: "refused", 404: "not_found", 413: "too_large"}


class Failure(NamedTuple):
    status: int
    code: str
    message: str


def describe(error: Exception) -> Failure:
    match error:
        case WebideError():
            return Failure(_STATUS.get(error.code, 400), error.code, str(error))
        case ValidationError():
            return Failure(400, "bad_request", first_fault(error))
        case HTTPException(code=int(status)):
            return Failure(status, _CODE.get(status, "bad_request"), error.description or "")
    current_app.logger.error("A request failed", exc_info=error)
    return Failure(500, "internal", f"webide failed: {error}. Its terminal has the details.")


def first_fault(error: ValidationError) -> str:
    fault = error.errors()[0]
    field = ".".join(map(str, fault["loc"]))
    return f"{field}: {fault['msg']}" if field else fault["msg"]
