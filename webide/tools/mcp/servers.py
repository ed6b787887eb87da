"""A project's MCP servers. None is started or contacted until the user has allowed it."""

import re
import sys
from collections.abc import Callable
from dataclasses import dataclass
from importlib.util import find_spec
from pathlib import Path
from threading import Event, Lock
from typing import TYPE_CHECKING, Any

from webide.core.errors import Cancelled, NotFound, WebideError
from webide.core.outcome import Approval
from webide.files.workspace import Workspace
from webide.tools.mcp.config import PROJECT_FILE, ServerConfig, read_servers

if TYPE_CHECKING:
    from webide.tools.mcp.session import Session

_FROM_PROJECT = f"It comes from this project's {PROJECT_FILE}. Allow it only if you trust that."


@dataclass(frozen=True)
class McpTool:
    name: str  # `server.tool`, with no space in it.
    description: str
    schema: dict[str, Any]
    scope: str
    own_name: str
    session: "Session"
    from_project: bool


class McpTools:
    def __init__(self, workspace: Workspace, home: Path) -> None:
        self.tools: dict[str, McpTool] = {}
        self._workspace = workspace
        self._home = home
        self._sessions: dict[str, Session | None] = {}  # By digest. None: refused.
        self._questions: dict[str, Approval] = {}  # By digest.
        self._lock = Lock()

    def connect(self, approve: Callable[[Approval], bool], cancel: Event) -> list[str]:
        """Brings the servers in line with the configuration. Returns what went wrong."""
        servers, faults = read_servers(self._workspace, self._home), []
        if servers and not find_spec("mcp"):
            raise WebideError(f"MCP needs a package. Run: {sys.executable} -m pip install mcp")
        self._close_all_but({config.digest for config in servers.values()})
        for name, config in servers.items():
            try:
                if config.digest not in self._sessions:
                    self._start(name, config, approve, cancel)
            except Cancelled:
                raise
            except WebideError as error:
                faults.append(f"{name} could not be used: {error}")
        self.tools = {t.name: t for pair in servers.items() for t in self._tools_of(*pair)}
        return faults

    def find(self, name: str) -> McpTool:
        if name not in self.tools:
            raise NotFound(f"No server has a tool {name}.")
        return self.tools[name]

    def close(self) -> None:
        self._close_all_but(set())

    def running(self) -> list[Approval]:
        """The question that each running server was allowed by."""
        sessions = list(self._sessions.items())
        return [self._questions[digest] for digest, each in sessions if each and each.is_alive]

    def stop(self, which: Callable[[Approval], bool]) -> None:
        """The next run asks about them again."""
        self._close_all_but({d for d, asked in list(self._questions.items()) if not which(asked)})
        sessions = list(self._sessions.values())
        self.tools = {name: tool for name, tool in self.tools.items() if tool.session in sessions}

    def forget_refusals(self) -> None:
        with self._lock:
            self._sessions = {digest: each for digest, each in self._sessions.items() if each}

    def _start(
        self, name: str, config: ServerConfig, approve: Callable[[Approval], bool], cancel: Event
    ) -> None:
        expanded = config.expanded(self._workspace.root)
        self._questions[config.digest] = question = Approval(
            kind="server",
            subject=name,
            reason="\n".join([config.describe(), *[_FROM_PROJECT] * config.from_project]),
            scope=config.digest,
            from_project=config.needs_trust,
        )
        allowed = approve(question)
        if cancel.is_set():
            raise Cancelled
        with self._lock:
            if config.digest in self._sessions:  # Another conversation has started it meanwhile.
                return
            from webide.tools.mcp.session import Session  # The SDK is slow to import.

            # Started in a project, the user's own `python -m server` would run that project's file.
            folder = self._workspace.root if config.from_project else self._home
            self._sessions[config.digest] = Session(expanded, folder, cancel) if allowed else None

    def _tools_of(self, server: str, config: ServerConfig) -> list[McpTool]:
        session = self._sessions.get(config.digest)
        return [
            McpTool(
                name := re.sub(r"[^\w.-]", "_", f"{server}.{tool.name}"),
                tool.description or "",
                tool.input_schema,
                f"{config.digest}/{name}",
                tool.name,
                session,
                config.from_project,
            )
            for tool in (session.tools if session else ())
            if session
        ]

    def _close_all_but(self, wanted: set[str]) -> None:
        with self._lock:
            for digest, session in list(self._sessions.items()):
                if digest not in wanted or (session and not session.is_alive):
                    del self._sessions[digest]
                    if session:
                        session.close()
