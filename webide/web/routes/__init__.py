"""The JSON routes under /api. A module here adds its own, in `register(api, project)`.

Files and panels travel here; everything about a conversation's run travels on the socket.
"""

import pkgutil
from importlib import import_module

from flask import Blueprint

from webide.conversation.project import Project


def create_api(project: Project) -> Blueprint:
    api = Blueprint("api", __name__, url_prefix="/api")
    for module in pkgutil.iter_modules(__path__):
        routes = Blueprint(module.name, __name__)
        import_module(f"{__name__}.{module.name}").register(routes, project)
        api.register_blueprint(routes)
    return api
