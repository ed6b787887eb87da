"""Python loads this as it starts in the sandbox, also in a process that a test starts.

It points editable installs at the copy, and notes which of the project's code is run.
Like the rest of this folder, it is written for Python 3.8.
"""

# ruff: noqa: PTH100, PTH123 (pathlib would slow the start of every process)

from __future__ import annotations

import atexit
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Container
    from types import FrameType
    from typing import Any

ROOT = os.environ.get("WEBIDE_ROOT", "")
COPY = os.environ.get("WEBIDE_COPY", "")

_paths: dict[str, str] = {}


def project_path(file: str) -> str:
    """The file's path in the project, or nothing for a library or for generated code."""
    if file not in _paths:
        place = os.path.abspath(file)
        is_own = place.startswith(COPY + os.sep) and not file.startswith("<")
        is_own = is_own and "site-packages" not in place[len(COPY) :]
        _paths[file] = place[len(COPY) + 1 :].replace(os.sep, "/") if is_own else ""
    return _paths[file]


def loaded_files() -> list[str]:
    # Not getattr, which would wake a lazy module.
    modules = [each for each in list(sys.modules.values()) if type(each) is type(sys)]
    files = (vars(module).get("__file__") for module in modules)
    return [path for file in files if isinstance(file, str) and (path := project_path(file))]


class Tracer:
    """Lines that run while a module is being imported are kept apart from a test's own."""

    def __init__(self, scripts: Container[str] = ()) -> None:
        """`scripts` are tests that run as they are imported."""
        self._scripts = scripts
        self.lines: dict[str, set[int]] = {}
        self.import_lines: dict[str, set[int]] = {}
        self._imports = 0

    def start(self) -> None:
        import threading

        self._imports = 0
        threading.settrace(self._on_call)
        sys.settrace(self._on_call)

    def stop(self) -> None:
        sys.settrace(None)

    def take(self) -> dict[str, Any]:
        taken = {"lines": self.lines, "import_lines": self.import_lines}
        self.lines, self.import_lines = {}, {}
        return {
            name: {path: sorted(filter(None, lines)) for path, lines in list(found.items())}
            for name, found in taken.items()
        }

    def _on_call(self, frame: FrameType, event: str, argument: object) -> Any:
        code = frame.f_code
        path = _paths.get(code.co_filename)
        if path is None:
            path = project_path(code.co_filename)
        if not path:
            return None
        is_import = code.co_name == "<module>" and frame.f_globals.get("__name__") != "__main__"
        is_import = is_import and path not in self._scripts
        self._imports += is_import
        note = (self.import_lines if self._imports else self.lines).setdefault(path, set()).add

        def on_line(frame: FrameType, event: str, argument: object) -> Any:
            if event == "line":
                note(frame.f_lineno)
            elif is_import and event == "return":
                self._imports -= 1
            return on_line

        return on_line


def _point_editable_installs_at_the_copy() -> None:
    def moved(path: str) -> str:
        return COPY + path[len(ROOT) :] if (path + os.sep).startswith(ROOT + os.sep) else path

    sys.path[:] = [
        path if "site-packages" in path or path.startswith(sys.base_prefix) else moved(path)
        for path in sys.path
    ]
    for name, module in list(sys.modules.items()):
        if name.startswith("__editable__"):  # The finder that setuptools installs.
            mapping = getattr(module, "MAPPING", {})
            mapping.update({package: moved(path) for package, path in mapping.items()})


def _report_to_the_test(report: str) -> None:
    tracer = Tracer()

    def write() -> None:
        tracer.stop()
        import json

        with open(report, "a", encoding="utf-8") as file:
            file.write(
                json.dumps({"event": "ran", "loaded": loaded_files(), **tracer.take()}) + "\n"
            )

    atexit.register(write)
    if os.environ.get("WEBIDE_TRACE"):
        tracer.start()


if __name__ == "sitecustomize":
    if COPY != ROOT:
        _point_editable_installs_at_the_copy()
    if "WEBIDE_REPORT" in os.environ:
        _report_to_the_test(os.environ["WEBIDE_REPORT"])
