"""The model manager. Progress and the model in use travel on the socket, as the set-up status."""

from typing import Any

from flask import Blueprint
from pydantic import BaseModel, Field

from webide.conversation.project import Project
from webide.core.errors import WebideError
from webide.core.setup import ServerChoice
from webide.engine.provider import ModelProvider
from webide.web.bodies import body


class Named(BaseModel):
    model: str = Field(min_length=1, max_length=4096)


def register(api: Blueprint, project: Project) -> None:
    def provider() -> ModelProvider:
        if not isinstance(project.backends, ModelProvider):
            raise WebideError("This instance has one fixed model.")
        project.backends.settings = project.settings
        return project.backends

    @api.get("/models/found")
    def found() -> Any:
        library = provider().library
        found = [choice.model_dump() for choice in library.found()]
        return {"found": found, "unfinished": library.unfinished()}

    @api.get("/models/running-servers")
    def running() -> Any:
        from webide.engine.server.discovery import running_servers

        servers = running_servers(project.settings.offer_servers)
        return {"servers": [server.model_dump() for server in servers]}

    @api.post("/models/retry")
    def retry() -> Any:
        provider().retry()
        return {}

    @api.post("/models/retry-install")
    def retry_install() -> Any:
        provider().transfers.retry()
        return {}

    @api.post("/models/keep")
    def keep() -> Any:
        provider().keep()
        return {}

    @api.post("/models/use")
    def use() -> Any:
        source = provider() if isinstance(project.backends, ModelProvider) else project.backends
        source.choose(body(Named).model)
        return {}

    @api.post("/models/install")
    def install() -> Any:
        provider().transfers.start(body(Named).model)
        return {}

    @api.post("/models/cancel-install")
    def cancel_install() -> Any:
        provider().transfers.cancel()
        return {}

    @api.post("/models/remove")
    def remove() -> Any:
        provider().remove(body(Named).model)
        return {}

    @api.post("/models/discard-download")
    def discard_download() -> Any:
        provider().discard_download(body(Named).model)
        return {}

    @api.post("/models/server/list")
    def list_server() -> Any:
        from webide.engine.server import list_models
        from webide.engine.server.cloud import is_confirmed

        kind, models = list_models(provider().with_known_key(body(ServerChoice)))
        listed = [
            {
                "name": name,
                "cloud": cloud and cloud.model_dump(),
                "confirmed": not cloud or is_confirmed(cloud, project.settings),
            }
            for name, cloud in models.items()
        ]
        return {"kind": kind, "models": listed}

    @api.post("/models/server/confirm")
    def confirm_cloud() -> Any:
        from webide.engine.server.cloud import CloudModel, confirm

        confirm(body(CloudModel), project.settings.home)
        return {}

    @api.post("/models/server/use")
    def use_server() -> Any:
        provider().connect(body(ServerChoice))
        return {}
