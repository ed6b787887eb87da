"""The JSON routes under /api. A module here adds its own, in `register(api, project, access)`.

Files and panels travel here; everything about a conversation's run travels on the socket.
"""

import pkgutil
from importlib import import_module
from typing import TypeVar

from flask import Blueprint, request
from pydantic import BaseModel
from werkzeug.exceptions import RequestEntityTooLarge

from webide.conversation.project import Project
from webide.web.access import Access

MAX_BODY_BYTES = 64 * 2**20

Body = TypeVar("Body", bound=BaseModel)


def create_api(project: Project, access: Access) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    for module in pkgutil.iter_modules(__path__):
        routes = Blueprint(module.name, __name__)
        import_module(f"{__name__}.{module.name}").register(routes, project, access)
        api.register_blueprint(routes)
    return api


def body(model: type[Body]) -> Body:
    if (request.content_length or 0) > MAX_BODY_BYTES:
        raise RequestEntityTooLarge(f"A request may be {MAX_BODY_BYTES // 2**20} MB at most.")
    return model.model_validate_json(request.get_data())
