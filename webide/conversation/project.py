"""A project folder with its conversations: the object that the CLI and the browser drive."""

import secrets
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from threading import Lock, RLock

from webide.conversation.client import Client
from webide.conversation.conversation import Conversation
from webide.conversation.runner import Runner
from webide.conversation.services import Services
from webide.core import events
from webide.core.errors import NotFound
from webide.core.notices import (
    ConversationInfo,
    FilesChanged,
    Notice,
    ProjectStatus,
    PromptSection,
    TopicChanged,
)
from webide.core.outcome import FileChange
from webide.core.project_events import FileWritten
from webide.core.setup import BackendSource
from webide.settings import Settings
from webide.store.database import Database
from webide.store.log import PROJECT_STREAM, EventLog
from webide.store.versions import VersionStore
from webide.tools.append_to_file import appended
from webide.workspace.files import Author, Workspace
from webide.workspace.jobs import Jobs
from webide.workspace.watcher import Watcher

TITLE_CHARACTERS = 80


class Project:
    def __init__(
        self, root: Path, settings: Settings, database: Database, backends: BackendSource
    ) -> None:
        self.workspace = Workspace(root, VersionStore(database), self._file_written)
        self.name = self.workspace.root.name
        self.jobs = Jobs(self.workspace.root, self._announce)
        self.backends = backends
        self.state_folder = database.path.parent  # For what is kept outside the project itself.
        self.closing = ExitStack()  # What lives as long as the project, such as its terminals.
        self._followers: list[Callable[[str, events.Event], None]] = []
        self._database = database
        self._log = EventLog(database)
        locks = database.path.with_name("locks")
        self._services = Services(settings, self._log, self.workspace, self.jobs, backends, locks)
        self._runners: dict[str, Runner] = {}
        self._runners_lock = Lock()
        self._listeners: list[Callable[[Notice], None]] = []
        self._publishing = RLock()
        self._watcher: Watcher | None = None
        self._unsubscribe = backends.subscribe(self._broadcast)

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        self._services.settings = settings
        self.announce("settings")

    @property
    def busy(self) -> bool:
        """Whether a turn is in flight, in any conversation."""
        return any(runner.running for runner in list(self._runners.values()))

    def announce(self, topic: str) -> None:
        self._broadcast(TopicChanged(topic=topic))

    def follow(self, follower: Callable[[str, events.Event], None]) -> None:
        """Hands over each new event with its conversation's id, under that conversation's lock."""
        self._followers.append(follower)

    def listen(self, listener: Callable[[Notice], None]) -> None:
        """Hands over what every tab is told of the project. `listener` must not block."""
        with self._publishing:
            self._listeners.append(listener)

    def connect(self, send: Callable[[Notice], None]) -> Client:
        """`send` is called under locks, so it must only enqueue."""
        with self._publishing:
            self._listeners.append(send)
            send(self._status())
            send(self.backends.status())

        def disconnect() -> None:
            with self._publishing:
                self._listeners.remove(send)

        return Client(self, send, disconnect)

    def new_conversation(self) -> Runner:
        return self._runner(secrets.token_hex(8))

    def conversation(self, id: str | None = None) -> Runner:
        """The latest conversation, without an id or with one that never had a message."""
        known = [info.id for info in self._conversations()]
        if id is None or not (id in known or id in self._runners):
            id = known[0] if known else next(iter(self._runners), None)
        runner = self._runner(id) if id else self.new_conversation()
        runner.refresh()
        return runner

    def draft(self, path: str) -> str | None:
        """The whole file so far, while the agent is writing it."""
        for runner in list(self._runners.values()):
            step = runner.state.history.open_step
            if runner.running and step and step.call.subject == path:
                if step.call.replaces_file:
                    return step.body
                if step.call.tool == "append_to_file":
                    base = self.workspace.version_text(step.call.base) if step.call.base else ""
                    return appended(base, step.body)
        return None

    def model_view(self, id: str) -> list[PromptSection]:
        runner = self._runners.get(id)
        if runner is None:
            raise NotFound("That conversation is not open.")
        return runner.model_view()

    def start_watching(self) -> None:
        self._watcher = Watcher(
            self.workspace, lambda paths: self._broadcast(FilesChanged(paths=tuple(paths)))
        )
        self._watcher.start()

    def close(self) -> None:
        self.closing.close()
        self._unsubscribe()
        for runner in list(self._runners.values()):
            runner.stop()
            runner.wait()
        self.jobs.stop_all()
        if self._watcher:
            self._watcher.close()
        self.backends.close()
        self._database.close()

    def _runner(self, id: str) -> Runner:
        with self._runners_lock:
            if id not in self._runners:
                conversation = Conversation(id, self._log)
                conversation.follow(lambda event: self._pass_on(id, event))
                self._runners[id] = Runner(conversation, self._services, self._announce)
            return self._runners[id]

    def _pass_on(self, id: str, event: events.Event) -> None:
        for follower in self._followers:
            follower(id, event)

    def _conversations(self) -> tuple[ConversationInfo, ...]:
        titles: dict[str, str] = {}
        for id, started in self._log.find(events.RunStarted):
            request = " ".join((started.request or "")[: 2 * TITLE_CHARACTERS].split())
            titles[id] = titles.pop(id, request[:TITLE_CHARACTERS])
        return tuple(
            ConversationInfo(
                id=id, title=title, running=id in self._runners and self._runners[id].running
            )
            for id, title in reversed(titles.items())
        )

    def _status(self) -> ProjectStatus:
        return ProjectStatus(
            name=self.name,
            root=str(self.workspace.root),
            conversations=self._conversations(),
            jobs=self.jobs.infos(),
        )

    def _file_written(self, change: FileChange, author: Author) -> None:
        call = next(filter(None, map(Runner.own_call, list(self._runners.values()))), None)
        self._log.append(PROJECT_STREAM, FileWritten(change=change, author=author, call=call))
        self._broadcast(FilesChanged(paths=(change.path,)))

    def _announce(self) -> None:
        with self._publishing:
            if self._listeners:
                self._broadcast(self._status())

    def _broadcast(self, notice: Notice) -> None:
        with self._publishing:
            for listener in self._listeners:
                listener(notice)
