"""A project folder with its conversations: the object that the CLI and the browser drive."""

import secrets
from collections import ChainMap, deque
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from pathlib import Path
from threading import Lock, RLock
from weakref import WeakValueDictionary

from webide.code.catalog import kinds
from webide.code.servers import LanguageServers
from webide.conversation import drafts
from webide.conversation.client import Client
from webide.conversation.command_effects import CommandWatch
from webide.conversation.conversation import Conversation
from webide.conversation.runner import Runner
from webide.conversation.services import Services
from webide.conversation.trust import Trust, standing_approval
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
from webide.core.outcome import FileChange, Revision
from webide.core.project_events import (
    FileRemoved,
    FileWritten,
    ReviewEvent,
    RivalVersions,
    WriteOverlapped,
    WriteStarted,
)
from webide.core.setup import BackendSource, SetupStatus
from webide.files.paths import normalise
from webide.files.site_root import ChosenRoot
from webide.files.trash import Trash
from webide.files.watcher import Watcher
from webide.files.workspace import Author, Witness, Workspace
from webide.memory.project_memory import Memory
from webide.processes.jobs import Jobs
from webide.processes.terminals import Terminals
from webide.settings import Settings
from webide.store.conversations import ConversationStore
from webide.store.database import Database
from webide.store.log import PROJECT_STREAM, EventLog
from webide.store.permissions import StandingApproval
from webide.store.versions import VersionStore
from webide.tools.mcp.servers import McpTools

FIRST_SCAN_SECONDS = 2.0  # The page and its tree come first.
KEPT_CONVERSATIONS = 4  # In memory, besides those that are shown or running.


class Project:
    def __init__(
        self, root: Path, settings: Settings, database: Database, backends: BackendSource
    ) -> None:
        witness = Witness(self._before_write, self._overlapped, self._file_removed)
        self.versions = VersionStore(database)
        self.workspace = Workspace(root, self.versions, self._file_written, witness)
        self.conversations = ConversationStore(database)
        self.name = self.workspace.root.name
        self.jobs = Jobs(self.workspace.root, self.announce_status)
        self.backends = backends
        self.state_folder = database.path.parent  # For what is kept outside the project itself.
        self.closing = ExitStack()  # What lives as long as the project, such as its terminals.
        self.terminals = Terminals(self.workspace.root, lambda: self.announce("terminals"))
        self.closing.callback(self.terminals.close)
        self._followers: list[Callable[[str, events.Event], None]] = []
        self._database = database
        self._log = EventLog(database)
        locks = database.path.with_name("locks")
        self.memory = Memory(self.workspace, self.state_folder)
        self.site_root = ChosenRoot(self.state_folder)
        self.trust = Trust(
            self.workspace.root,
            self.state_folder,
            settings.home,
            self._permissions_changed,
            self._trust_granted,
        )
        self.language_servers = LanguageServers(
            self.workspace,
            lambda: self.settings,
            self.trust.is_trusted,
            lambda: self.announce("language_servers"),
        )
        self.closing.callback(self.language_servers.close)
        self._services = Services(
            settings,
            self._log,
            self.workspace,
            self.jobs,
            self.terminals,
            backends,
            self.memory,
            McpTools(self.workspace, settings.home),
            self.trust,
            Trash(self.workspace.root, self.state_folder),
            CommandWatch(self.workspace, self.versions, self.jobs),
            locks,
            self.language_servers,
            self.site_root,
        )
        self._runners: WeakValueDictionary[str, Runner] = WeakValueDictionary()
        self._recent: deque[Runner] = deque(maxlen=KEPT_CONVERSATIONS)
        self._runners_lock = Lock()
        self._listeners: list[Callable[[Notice], None]] = []
        self._publishing = RLock()
        self._watcher: Watcher | None = None
        self._model_ready = False
        self._unsubscribe = backends.subscribe(self._setup_changed)
        self._left = False

    @property
    def settings(self) -> Settings:
        return self._services.settings

    @settings.setter
    def settings(self, settings: Settings) -> None:
        had, self._services.settings = self.settings, settings
        if kinds(had) != kinds(settings):
            self.language_servers.restart()
        self.announce("settings")

    @property
    def busy(self) -> bool:
        """Whether a turn is in flight, in any conversation."""
        return any(runner.running for runner in self._loaded())

    def announce(self, topic: str) -> None:
        self._broadcast(TopicChanged(topic=topic))

    def tree_changed(self, *paths: str) -> None:
        """The user has made, moved, deleted or replaced these files or folders."""
        self._services.commands.moved([normalise(path) for path in paths])
        self.announce("tree")

    def announce_status(self) -> None:
        with self._publishing:
            if self._listeners:
                self._broadcast(self._status())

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
        if id is None or not (id in self._runners or self.conversations.exists(id)):
            unused = (runner.conversation.id for runner in self._loaded())
            id = next(iter(self.conversations.titles()), None) or next(unused, None)
        runner = self._runner(id) if id else self.new_conversation()
        runner.refresh()
        return runner

    def existing(self, id: str) -> Runner:
        if not (id in self._runners or self.conversations.exists(id)):
            raise NotFound("There is no such conversation. It may have been deleted.")
        return self.conversation(id)

    def fork(self, id: str, before: int) -> Runner:
        """A new conversation that starts with another's events, up to event `before`."""
        copy = secrets.token_hex(8)
        self.conversations.copy(id, copy, before)
        return self._runner(copy)

    def delete_conversation(self, id: str) -> None:
        """Its earlier versions go with it."""
        runner = self.existing(id)
        with runner.idle():
            for gone in self.conversations.delete(id):
                with self._runners_lock:
                    if loaded := self._runners.pop(gone, None):
                        loaded.conversation.deleted = True
        self.announce_status()

    def draft(self, path: str) -> str | None:
        """The whole file so far, while the agent is writing it or has left it unfinished."""
        for runner in self._loaded():
            if (text := drafts.growing(runner, self.workspace, path)) is not None:
                return text
        return self.unfinished_drafts().get(path)

    def unfinished_drafts(self) -> dict[str, str]:
        """Those of the conversations that a tab shows."""
        shown = (each for each in self._loaded() if each.conversation.is_watched)
        return dict(ChainMap(*(drafts.unfinished(each, self.workspace) for each in shown)))

    def own_ports(self) -> dict[int, str]:
        return self._services.own_ports()

    def take_back(self, key: str | None) -> None:
        """A standing approval, or with None the folder's trust. A server that had it is stopped."""
        self._services.mcp.stop(
            lambda asked: asked.from_project if key is None else asked.standing_key == key
        )
        self.trust.take_back(key)
        if key is None:
            self.language_servers.restart()

    def running_servers(self) -> dict[str, StandingApproval]:
        return {
            asked.standing_key: standing_approval(self.workspace.root, asked)
            for asked in self._services.mcp.running()
        }

    def model_view(self, id: str) -> list[PromptSection]:
        return self.existing(id).model_view()

    def start_watching(self) -> None:
        def changed(paths: Iterable[str]) -> None:
            self._broadcast(notice := FilesChanged(paths=tuple(paths)))
            self.memory.code.notice(notice.paths)

        self._watcher = Watcher(self.workspace, changed)
        self._watcher.start()
        if self.settings.code_index:
            self.memory.code.scan_after(FIRST_SCAN_SECONDS)

    def close(self) -> None:
        self.leave()
        self.backends.close()

    def leave(self) -> None:
        """Closes all but the model, which another project may go on with."""
        if self._left:
            return
        self._left = True
        self.closing.close()
        self._unsubscribe()
        for runner in self._loaded():
            runner.close()
        self.jobs.stop_all()
        if self._watcher:
            self._watcher.close()
        self._services.mcp.close()
        self.memory.close()
        self._database.close()

    def _runner(self, id: str) -> Runner:
        with self._runners_lock:
            runner = self._runners.get(id)
            if runner is None:
                conversation = Conversation(id, self._log)
                conversation.follow(lambda event: self._pass_on(id, event))
                runner = self._runners[id] = Runner(
                    conversation, self._services, self.announce_status
                )
            if runner not in self._recent:
                self._recent.append(runner)
            return runner

    def _loaded(self) -> list[Runner]:
        return [runner for ref in self._runners.valuerefs() if (runner := ref())]

    def _pass_on(self, id: str, event: events.Event) -> None:
        if isinstance(event, ReviewEvent | events.RunFinished):
            self.announce("turns")
        for follower in self._followers:
            follower(id, event)

    def _listing(self) -> tuple[ConversationInfo, ...]:
        running = {runner.conversation.id for runner in self._loaded() if runner.running}
        return tuple(
            ConversationInfo(id=id, title=title, running=id in running)
            for id, title in self.conversations.titles().items()
        )

    def _status(self) -> ProjectStatus:
        return ProjectStatus(
            name=self.name,
            root=str(self.workspace.root),
            conversations=self._listing(),
            jobs=self.jobs.infos(),
        )

    def _setup_changed(self, status: SetupStatus) -> None:
        self._broadcast(status)
        was_ready, self._model_ready = self._model_ready, status.model.state == "ready"
        if self._model_ready and not was_ready and not self.busy:
            for runner in [each for each in self._loaded() if each.conversation.is_watched][:1]:
                runner.warm()

    def _permissions_changed(self) -> None:
        self.announce("permissions")

    def _trust_granted(self) -> None:
        """Wherever it was given, it answers every run that is waiting on the same question."""
        self._services.mcp.forget_refusals()
        for runner in self._loaded():
            runner.trust_granted()

    def _own_call(self) -> str | None:
        return next(filter(None, map(Runner.own_call, self._loaded())), None)

    def _before_write(self, change: FileChange) -> None:
        if call := self._own_call():
            self._log.append(PROJECT_STREAM, WriteStarted(change=change, call=call))

    def _file_written(self, change: FileChange, author: Author) -> None:
        self._services.commands.saved(Revision.of(change))
        if author == "user":
            self.trust.saved_by_user(change)
        written = FileWritten(change=change, author=author, call=self._own_call())
        self._log.append(PROJECT_STREAM, written)
        self._broadcast(FilesChanged(paths=(change.path,), saved=True))

    def _file_removed(self, path: str, hash: str) -> None:
        self._services.commands.saved(Revision(path=path, previous_hash=hash, hash=None))
        self._log.append(PROJECT_STREAM, FileRemoved(path=path, hash=hash))
        self._broadcast(FilesChanged(paths=(path,)))

    def _overlapped(self, versions: RivalVersions) -> None:
        for runner in filter(Runner.own_call, self._loaded()):
            runner.commit(WriteOverlapped(versions=versions))

    def _broadcast(self, notice: Notice) -> None:
        if isinstance(notice, FilesChanged):
            self.language_servers.disk_changed(notice.paths)
        with self._publishing:
            for listener in self._listeners:
                listener(notice)
