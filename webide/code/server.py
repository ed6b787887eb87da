"""One running language server.

It is shared by every tab and by the agent, so each question brings the texts that differ from the
disk, and the server is told only what has changed since the question before.
"""

import os
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from itertools import count
from pathlib import Path
from posixpath import dirname
from threading import Condition, Lock
from typing import Any, Literal

from webide.code.catalog import language_id
from webide.code.connection import Connection, TooSlow
from webide.code.positions import Position, path_of
from webide.core.record import Record

PUSH_SECONDS = 2.0
_TSSERVER = "typescript.tsserverRequest"
_CHANGED, _CREATED, _DELETED = 2, 1, 3
_MARKUP = ["markdown", "plaintext"]
_CAPABILITIES = {
    "textDocument": {
        "completion": {
            "completionItem": {"snippetSupport": True, "documentationFormat": _MARKUP},
            "contextSupport": True,
        },
        "hover": {"contentFormat": _MARKUP},
        "signatureHelp": {
            "signatureInformation": {
                "documentationFormat": _MARKUP,
                "parameterInformation": {"labelOffsetSupport": True},
                "activeParameterSupport": True,
            },
        },
        **{name: {} for name in ("definition", "references", "rename", "formatting")},
        **{name: {} for name in ("diagnostic", "publishDiagnostics")},
    },
    "workspace": {
        "symbol": {},
        "workspaceFolders": True,
        "didChangeWatchedFiles": {"dynamicRegistration": True},
    },
}


class Diagnostic(Record):
    path: str
    message: str
    start: Position
    end: Position | None = None  # None where only the line is known.
    severity: Literal["error", "warning"] = "error"
    code: str = ""

    @property
    def is_missing_import(self) -> bool:
        return self.code in ("import-not-found", "unresolved-import", "2307")


class LanguageServer:
    def __init__(
        self,
        command: Sequence[str],
        root: Path,
        environment: Mapping[str, str],
        on_diagnostics: Callable[[], None],
    ) -> None:
        self.capabilities: dict[str, Any] = {}
        self._root = root
        self._folders = [{"uri": root.as_uri(), "name": root.name}]
        self._on_diagnostics = on_diagnostics
        self._turn = Lock()
        self._deadline = 0.0
        self._open: dict[str, str] = {}
        self._unsaved: set[str] = set()  # Opened while they were not on the disk.
        self._versions = count(1)
        self._pushed: dict[str, list[Any]] = {}
        self._awaited: set[str] = set()  # Changed since the server last pushed their diagnostics.
        self._pushing = Condition()
        self.connection = Connection(command, root, environment, self._heard)

    def initialize(self, options: Mapping[str, Any], seconds: float) -> None:
        params = {
            "processId": os.getpid(),
            "rootUri": self._root.as_uri(),
            "workspaceFolders": self._folders,
            "capabilities": _CAPABILITIES,
            "initializationOptions": options,
        }
        self.capabilities = self.connection.request("initialize", params, seconds)["capabilities"]
        self.connection.notify("initialized", {})

    @property
    def answers_for_diagnostics(self) -> bool:
        """Other servers push them when they please, so silence is no verdict."""
        return "diagnosticProvider" in self.capabilities or self._is_typescript

    @contextmanager
    def seeing(self, texts: Mapping[str, str], seconds: float) -> Iterator["LanguageServer"]:
        """Has the server to itself for that long, with `texts` laid over the disk."""
        deadline = time.monotonic() + seconds
        if not self._turn.acquire(timeout=max(seconds, 0)):
            raise TooSlow("The language server is busy.")
        try:
            self._deadline = deadline
            self.show(texts)
            yield self
        finally:
            self._turn.release()

    def show(self, texts: Mapping[str, str]) -> None:
        for path, text in texts.items():
            if self._open.get(path) != text:
                self._tell(path, text)
        # Closed last, since a server may unload a project that has no open file.
        for path in self._open.keys() - texts.keys():
            self.connection.notify("textDocument/didClose", {"textDocument": self._document(path)})
        self._open = dict(texts)

    def disk_changed(self, paths: Sequence[str]) -> None:
        changes = [
            self._document(path) | {"type": kind}
            for path in paths
            for kind in ((_CREATED, _CHANGED) if (self._root / path).exists() else (_DELETED,))
        ]
        # ty holds such a file for missing, whatever it hears of it, until it rereads the folder.
        saved = {path for path in paths if path in self._unsaved and (self._root / path).exists()}
        self._unsaved -= saved
        changes += [self._document(dirname(path)) | {"type": _CREATED} for path in sorted(saved)]
        self.connection.notify("workspace/didChangeWatchedFiles", {"changes": changes})

    def ask(self, method: str, path: str, **params: Any) -> Any:
        """A request about one of the texts that it is seeing."""
        params["textDocument"] = self._document(path)
        return self.request(f"textDocument/{method}", params)

    def request(self, method: str, params: Any) -> Any:
        return self.connection.request(method, params, self._deadline - time.monotonic())

    def diagnostics(self, path: str) -> list[Diagnostic]:
        """Errors and warnings. Hints are left out."""
        if self._is_typescript:
            found = self._from_tsserver(path)
        elif self.answers_for_diagnostics:
            found = (self.ask("diagnostic", path) or {}).get("items", [])
        else:
            with self._pushing:
                self._pushing.wait_for(lambda: path not in self._awaited, PUSH_SECONDS)
                self._awaited.discard(path)
                found = self._pushed.get(path, [])
        # A `type: ignore[...]` that was written for another checker still means what it says.
        lines = self._open.get(path, "").split("\n")
        ignored = {n for n, line in enumerate(lines) if "# type: ignore" in line}
        return [
            Diagnostic(
                path=path,
                message=each["message"].partition("\n\n")[0],
                start=each["range"]["start"],
                end=each["range"]["end"],
                severity="warning" if each.get("severity") == 2 else "error",
                code=str(each.get("code") or ""),
            )
            for each in found
            if (each.get("severity") or 1) <= 2 and each["range"]["start"]["line"] not in ignored
        ]

    @property
    def _is_typescript(self) -> bool:
        return _TSSERVER in self.capabilities.get("executeCommandProvider", {}).get("commands", ())

    def _from_tsserver(self, path: str) -> list[Any]:
        def position(at: Mapping[str, int]) -> Position:
            return {"line": at["line"] - 1, "character": at["offset"] - 1}

        found = []
        for command in ("syntacticDiagnosticsSync", "semanticDiagnosticsSync"):
            arguments = [command, {"file": self._document(path)["uri"]}]
            params = {"command": _TSSERVER, "arguments": arguments}
            found += (self.request("workspace/executeCommand", params) or {}).get("body", [])
        return [
            {
                "message": each["text"],
                "range": {side: position(each[side]) for side in ("start", "end")},
                "severity": {"error": 1, "warning": 2}.get(each["category"], 4),
                "code": each.get("code"),
            }
            for each in found
        ]

    def _document(self, path: str) -> dict[str, Any]:
        return {"uri": (self._root / path).as_uri()}

    def _tell(self, path: str, text: str) -> None:
        with self._pushing:
            self._awaited.add(path)
        document = self._document(path) | {"version": next(self._versions)}
        if path in self._open:
            change = {"textDocument": document, "contentChanges": [{"text": text}]}
            self.connection.notify("textDocument/didChange", change)
        else:
            if not (self._root / path).exists():
                self._unsaved.add(path)
            document |= {"languageId": language_id(path), "text": text}
            self.connection.notify("textDocument/didOpen", {"textDocument": document})

    def _heard(self, method: str, params: Any) -> Any:
        if method == "workspace/workspaceFolders":
            return self._folders
        if method == "workspace/configuration":
            return [None] * len(params["items"])
        if method == "textDocument/publishDiagnostics" and not self.answers_for_diagnostics:
            path, found = path_of(self._root, params["uri"]), params["diagnostics"]
            with self._pushing:
                is_late = path not in self._awaited and self._pushed.get(path, []) != found
                self._pushed[path] = found
                self._awaited.discard(path)
                self._pushing.notify_all()
            if is_late and path in self._open:
                self._on_diagnostics()
        return None
