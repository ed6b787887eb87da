"""The git panel."""

from collections.abc import Callable
from threading import Event, Lock
from typing import Any

from flask import Blueprint, request
from pydantic import BaseModel, Field
from pydantic_core import to_jsonable_python

from webide.agent.commit_message import suggest_message
from webide.agent.side_call import ready_backend
from webide.conversation.project import Project
from webide.core.errors import Busy
from webide.files.trash import Trash
from webide.git import branches, history, remotes
from webide.git.command import Git
from webide.git.repository import Repository
from webide.git.watcher import GitWatcher
from webide.web.bodies import body


class Chosen(BaseModel):
    paths: list[str] | None  # null for every change.


class Discard(BaseModel):
    paths: list[str]


class Commit(BaseModel):
    message: str = Field(max_length=1_000_000)
    with_markers: bool = False  # The user has been asked about conflict markers.


class Switch(BaseModel):
    name: str = Field(min_length=1, max_length=250)
    create: bool = False


class Log(BaseModel):
    path: str = ""
    limit: int = Field(default=100, ge=1, le=10_000)


def register(api: Blueprint, project: Project) -> None:
    trash = Trash(project.workspace.root, project.state_folder)
    repository = Repository(project.workspace, trash, project.trust.is_trusted)
    watcher, closed = GitWatcher(lambda: project.announce("git")), Event()
    project.closing.callback(watcher.close)
    project.closing.callback(closed.set)

    @api.get("/git")
    def status() -> Any:
        current = repository.status()
        if current.state == "ready" and not closed.is_set():
            watcher.follow(repository.folder())
        return to_jsonable_python(current)

    @api.get("/git/diff")
    def diff() -> Any:
        path, staged = request.args.get("path", ""), request.args.get("staged") == "true"
        if commit := request.args.get("commit"):
            before, after = repository.compare_commit(commit, path)
        else:
            before, after = repository.compare(path, staged=staged)
        return {"before": before, "after": after}

    @api.get("/git/log")
    def log() -> Any:
        asked = Log.model_validate(request.args.to_dict())
        path = asked.path and project.workspace.relative(asked.path)
        return {"commits": to_jsonable_python(history.commits(repository.git, asked.limit, path))}

    @api.get("/git/log/<id>")
    def details(id: str) -> Any:
        return to_jsonable_python(history.details(repository.git, id))

    @api.get("/git/branches")
    def list_branches() -> Any:
        return {"branches": to_jsonable_python(branches.branches(repository.git))}

    @api.post("/git/suggest")
    def suggest() -> Any:
        backend = ready_backend(project.backends)
        return {"message": suggest_message(backend, project.settings, repository, closed)}

    one_at_a_time = Lock()  # Git fails, and does not wait, while another holds the index.
    _register_changes(api, project, repository, one_at_a_time)
    _register_remotes(api, project, repository.git, one_at_a_time)


def _require_agent_at_rest(project: Project) -> None:
    if project.busy:
        raise Busy("The agent is working on these files. Stop it or let it finish first.")


def _register_remotes(api: Blueprint, project: Project, git: Git, one_at_a_time: Lock) -> None:
    """The network is waited for outside the lock, so that staging and committing go on."""
    stops: set[Event] = set()

    @api.post("/git/<any(pull, push):name>")
    def exchange(name: str) -> Any:
        project.trust.require("reach its remote")
        stops.add(stop := Event())
        try:
            if name == "push":
                return {"message": remotes.push(git, stop)}
            remotes.fetch(git, stop)
            with one_at_a_time:
                _require_agent_at_rest(project)
                return {"message": remotes.take_in(git)}
        finally:
            stops.remove(stop)
            project.announce("git")

    @api.post("/git/stop")
    def stop_all() -> Any:
        for stop in list(stops):
            stop.set()
        return {}

    project.closing.callback(stop_all)


def _register_changes(
    api: Blueprint, project: Project, repository: Repository, one_at_a_time: Lock
) -> None:
    def switch(asked: Switch) -> None:
        if not asked.create:
            _require_agent_at_rest(project)
        (branches.create if asked.create else branches.switch)(repository.git, asked.name)

    def discard(paths: list[str]) -> object:
        trashed = repository.discard(paths)
        project.tree_changed(*paths)
        return trashed

    def init() -> None:
        repository.init()
        project.trust.repository_made()

    changes: dict[str, Callable[[], object]] = {
        "init": init,
        "stage": lambda: repository.stage(body(Chosen).paths),
        "unstage": lambda: repository.unstage(body(Chosen).paths),
        "discard": lambda: discard(body(Discard).paths),
        "commit": lambda: repository.commit(**body(Commit).model_dump()),
        "switch": lambda: switch(body(Switch)),
    }

    @api.post(f"/git/<any({', '.join(changes)}):name>")
    def change(name: str) -> Any:
        with one_at_a_time:
            project.trust.require("change its repository")
            return {"trashed": to_jsonable_python(changes[name]() or [])}
