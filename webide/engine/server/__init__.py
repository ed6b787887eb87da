"""A model on a server that the user names. Each kind of server is one `Dialect`."""

from contextlib import ExitStack, closing
from threading import Event

from webide.core.errors import Cancelled, WebideError
from webide.core.setup import ServerChoice
from webide.engine.server.backend import ServerBackend
from webide.engine.server.cloud import CloudModel, require_confirmed
from webide.engine.server.connection import Connection, unexpected_answers
from webide.engine.server.dialect import Dialect
from webide.engine.server.llama_server import LlamaServer
from webide.engine.server.lm_studio import LmStudio
from webide.engine.server.ollama import Ollama
from webide.engine.server.vllm import Vllm
from webide.settings import SMALLEST_WINDOW, Settings

DIALECTS: tuple[type[Dialect], ...] = (LlamaServer, Ollama, LmStudio, Vllm)


def list_models(server: ServerChoice) -> tuple[str, dict[str, CloudModel | None]]:
    """The kind of server, and its models by name, each with the cloud that it runs in."""
    with closing(Connection(server)) as connection, unexpected_answers(server.url):
        dialect, models = _recognise(connection)
        return dialect.kind, {model: _in_cloud(dialect, model) for model in models}


def open_server(server: ServerChoice, settings: Settings, cancel: Event) -> ServerBackend:
    with ExitStack() as on_failure, unexpected_answers(server.url):
        connection = on_failure.enter_context(closing(Connection(server)))
        dialect, models = _recognise(connection)
        model = server.model or (models[0] if len(models) == 1 else "")
        if model not in models:
            lacks = f"has no model {model}" if model else "needs to be told which model to use"
            raise WebideError(f"{server.url} {lacks}. It has: {', '.join(models) or 'none'}.")
        if cloud := _in_cloud(dialect, model):
            require_confirmed(cloud, settings)
        served = dialect.open(model, settings.context)
        if served.info.window < SMALLEST_WINDOW:
            raise WebideError(
                f"{server.url} gives {model} a window of {served.info.window:,} tokens. "
                f"Start it with {SMALLEST_WINDOW:,} or more."
            )
        if cancel.is_set():
            raise Cancelled("Cancelled.")
        on_failure.pop_all()
        return ServerBackend(dialect, served)


def _in_cloud(dialect: Dialect, model: str) -> CloudModel | None:
    host = dialect.cloud_of(model)
    return CloudModel(server=dialect.connection.url, model=model, host=host) if host else None


def _recognise(connection: Connection) -> tuple[Dialect, list[str]]:
    for kind in DIALECTS:
        dialect = kind(connection)
        if (models := dialect.models()) is not None:
            return dialect, models
    kinds = ", ".join(kind.kind for kind in DIALECTS)
    raise WebideError(f"{connection.url} answers, but is none of these: {kinds}.")
