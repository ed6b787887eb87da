"""Compiles llama-cpp-python in the background when it is missing, so the IDE can open first."""

import importlib
import os
import re
import sys
import tempfile
from collections.abc import Callable
from importlib import metadata
from pathlib import Path
from threading import Event, Lock, Thread

from webide.core.errors import Cancelled, WebideError
from webide.core.setup import EngineStatus
from webide.models.child import POLL_SECONDS, exclusively, python_module, run_child
from webide.models.install import EngineMissing
from webide.settings import Settings

PACKAGE = "llama-cpp-python"

_COMPILING = "Compiling llama.cpp for this machine. This happens once and takes a few minutes."
_NINJA_STEP = re.compile(r"\s*\[(\d+)/(\d+)\] ")
_MAKE_STEP = re.compile(r"\s*\[\s*(\d+)%\] ")
_COMPILERS = {
    "win32": "Install Visual Studio Build Tools with “Desktop development with C++”",
    "darwin": "Run `xcode-select --install`",
    "linux": "Run `sudo apt install build-essential` (Fedora: `sudo dnf install gcc-c++`)",
}
_NO_COMPILER = re.compile(
    r"No CMAKE_\w+_COMPILER could be found|CMAKE_\w+_COMPILER not set|is not a full path"
    r"|Could not find (the )?compiler|is not able to compile a simple test|'nmake' '-\?'"
)
_OTHER_CAUSES = (
    ("No space left on device", "the disk is full", "Free 1 GB"),
    ("Killed signal", "the compiler ran out of memory", "Set CMAKE_BUILD_PARALLEL_LEVEL=1"),
    ("No matching distribution", "its source could not be downloaded", "Check the connection"),
)


def is_installed() -> bool:
    importlib.invalidate_caches()  # Otherwise this process may not see what pip just added.
    return any(metadata.distributions(name=PACKAGE))


def in_virtual_environment() -> bool:
    return sys.prefix != sys.base_prefix


def pip_command() -> list[str]:
    pinned = next(item for item in metadata.requires("webide") or [] if item.startswith(PACKAGE))
    lean = Path(__file__).with_name("lean_build.cmake").as_posix()
    return [
        *python_module("pip"),
        *("install", "--verbose", "--no-input", pinned),
        # CMAKE_ARGS follows these on CMake's command line, so the user's options win.
        "--config-settings=cmake.define.LLAVA_BUILD=OFF",
        f"--config-settings=cmake.define.CMAKE_PROJECT_llama.cpp_INCLUDE={lean}",
        # pip would reuse a wheel that was built with other options.
        *(["--no-cache-dir"] if os.environ.get("CMAKE_ARGS") else []),
    ]


def explain_failure(output: str, platform: str) -> str:
    compiler = _COMPILERS.get(platform, "Install a C++17 compiler")
    if _NO_COMPILER.search(output):
        cause, cure = "no working C++ compiler was found", compiler
    else:
        first_error = re.search(r"(?im)^.*\berror\b[: ].*$", output)
        cause = first_error[0].strip()[:300] if first_error else "pip failed"
        cure = f"It needs a recent C++ compiler. {compiler}"
        for sign, known_cause, known_cure in _OTHER_CAUSES:
            if sign in output:
                cause, cure = known_cause, known_cure
    return f"The engine could not be built: {cause}. {cure}, then start webide again."


class EngineBuild:
    def __init__(
        self, settings: Settings, on_change: Callable[[EngineStatus], None] = lambda status: None
    ) -> None:
        self.status = EngineStatus(state="ready")
        self._log = settings.home / "engine-build.log"
        self._on_change = on_change
        self._cancel = Event()
        self._starting = Lock()
        self._thread: Thread | None = None

    def start(self) -> None:
        """Returns at once. After a failed build it tries again."""
        with self._starting:
            if self.status.state == "building":
                return
            if is_installed():
                self._set(EngineStatus(state="ready"))
                return
            self._set(EngineStatus(state="building", detail=_COMPILING))
            self._thread = Thread(target=self._run, name="engine-build", daemon=True)
            self._thread.start()

    def wait(self, cancel: Event) -> None:
        if self._thread is None:
            self.start()
        while self.status.state == "building":
            if cancel.wait(POLL_SECONDS):
                raise Cancelled("Cancelled.")
        if self.status.state == "missing":
            raise EngineMissing(self.status.detail)

    def close(self) -> None:
        self._cancel.set()
        if self._thread:
            self._thread.join()

    def _set(self, status: EngineStatus) -> None:
        self._on_change(status)  # First, so that whoever `wait` releases finds it published.
        self.status = status

    def _run(self) -> None:
        try:
            self._build()
        except Cancelled:
            self._set(EngineStatus(state="missing", detail="The engine's build was stopped."))
        except (WebideError, OSError) as error:
            print(error, file=sys.stderr)
            self._set(EngineStatus(state="missing", detail=str(error)))
        else:
            print("The engine is ready.", file=sys.stderr)
            self._set(EngineStatus(state="ready"))

    def _build(self) -> None:
        if not in_virtual_environment():  # A system's Python is not ours to install into.
            raise WebideError(f"{PACKAGE} is not installed. Use scripts/start, or `pip install .`")
        print(_COMPILING, file=sys.stderr)
        self._log.parent.mkdir(parents=True, exist_ok=True)
        with exclusively(self._log.with_suffix(".lock"), lambda: None, self._cancel):
            if not is_installed() and (self._run_pip() != 0 or not is_installed()):
                explanation = explain_failure(self._log.read_text("utf-8"), sys.platform)
                raise WebideError(f"{explanation} The full output is in {self._log}")

    def _run_pip(self) -> int:
        with (
            self._log.open("w", encoding="utf-8", buffering=1) as log,
            tempfile.TemporaryDirectory(prefix="webide-", ignore_cleanup_errors=True) as scratch,
        ):

            def on_line(line: str) -> None:
                print(line, file=log)
                if step := _NINJA_STEP.match(line):
                    self._advance(int(step[1]) / int(step[2]))
                elif step := _MAKE_STEP.match(line):
                    self._advance(int(step[1]) / 100)

            return run_child(pip_command(), Path(scratch), on_line, self._cancel)

    def _advance(self, progress: float) -> None:
        self._set(EngineStatus(state="building", detail=_COMPILING, progress=progress))


if __name__ == "__main__":
    try:
        EngineBuild(Settings()).wait(Event())
    except WebideError:
        sys.exit(1)  # The build has printed the cause.
