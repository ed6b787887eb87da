"""What the editor asks of language servers and formatters."""

from pathlib import Path
from threading import Event, Lock
from typing import Any, Literal

from flask import Blueprint
from pydantic import BaseModel
from pydantic_core import to_jsonable_python

from webide.code import navigation, problems
from webide.code.catalog import install_node_servers
from webide.code.connection import NoAnswer
from webide.code.formatters import formatted
from webide.code.rename import rename
from webide.conversation.project import Project
from webide.web.bodies import body

TYPING_SECONDS = 5  # A later answer is of no use to someone who is typing.


class Unsaved(BaseModel):
    unsaved: dict[str, str] = {}  # The text of other tabs, by path.


class Document(Unsaved):
    path: str
    text: str

    @property
    def texts(self) -> dict[str, str]:
        return self.unsaved | {self.path: self.text}


class Point(BaseModel):
    line: int
    character: int


class Cursor(Document):
    position: Point


class Assist(Cursor):
    method: Literal["completion", "hover", "signatureHelp"]
    context: dict[str, Any] | None = None


class Query(Document):
    query: str


class Format(Document):
    indent: str = "    "


class Rename(BaseModel):
    path: str
    position: Point
    old: str
    name: str


def register(api: Blueprint, project: Project) -> None:
    servers = project.language_servers
    installing, closed = Lock(), Event()
    project.closing.callback(closed.set)

    @api.get("/code/servers")
    def statuses() -> Any:
        return {"servers": to_jsonable_python(servers.statuses())}

    @api.post("/code/install")
    def install() -> Any:
        with installing:
            install_node_servers(project.settings.home)
        return restart()

    @api.post("/code/restart")
    def restart() -> Any:
        servers.restart()
        return statuses()

    @api.post("/code/assist")
    def assist() -> Any:
        asked = body(Assist)
        params = asked.model_dump(include={"position", "context"}, exclude_none=True)
        try:
            with servers.seeing(asked.path, asked.texts, TYPING_SECONDS) as server:
                return {"result": server.ask(asked.method, asked.path, **params)}
        except NoAnswer:
            return {"result": None}

    @api.post("/code/definitions")
    def definitions() -> Any:
        asked = body(Cursor)
        position = asked.position.model_dump()
        return _listed(navigation.definitions(servers, asked.path, position, asked.texts))

    @api.post("/code/references")
    def references() -> Any:
        asked = body(Cursor)
        position = asked.position.model_dump()
        found = navigation.references(servers, asked.path, position, asked.texts)
        return _listed([each for each in found if not Path(each.path).is_absolute()])

    @api.post("/code/symbols")
    def symbols() -> Any:
        asked = body(Query)
        return _listed(navigation.symbols(servers, asked.path, asked.query, asked.texts))

    @api.post("/code/rename")
    def renamed() -> Any:
        asked = body(Rename)
        position = asked.position.model_dump()
        return rename(servers, asked.path, position, asked.old, asked.name).model_dump()

    @api.post("/code/format")
    def format() -> Any:
        asked = body(Format)
        return {"text": formatted(servers, asked.path, asked.text, asked.indent)}

    @api.post("/code/diagnostics")
    def diagnostics() -> Any:
        asked = body(Document)
        return problems.of_file(servers, asked.path, asked.texts, TYPING_SECONDS).model_dump()

    @api.post("/code/problems")
    def survey() -> Any:
        return to_jsonable_python(problems.of_project(servers, body(Unsaved).unsaved, closed))


def _listed(places: list[navigation.Place]) -> Any:
    """The editor cannot open a file outside the project, so its text comes along."""
    outside = {each.path for each in places if Path(each.path).is_absolute()}
    libraries = {path: navigation.library_text(path) for path in outside}
    return {"places": to_jsonable_python(places), "libraries": libraries}
