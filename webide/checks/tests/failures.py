"""Words a failure for a small model, and tells a fault from something that the sandbox lacks."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import PurePosixPath

from webide.checks.tests.results import TestResult
from webide.processes.capped import Finished
from webide.processes.mirror import Overlay
from webide.processes.sandbox import Sandbox

MAX_MESSAGE = 600
NEVER_ENDS = "It never ends: it was still running here when it was stopped."

_MAX_LINE = 160
_MAX_FRAMES = 30
_ABSOLUTE_FOLDERS = re.compile(
    r"(?:file://)?/[^\s'\"()]*/(?:site-packages|node_modules|lib/python[\d.]+)/"
)
_NOISE = re.compile(r"\x1b\[[\d;]*m| at 0x[\da-f]{6,}|\n *Use -v to get (?:more|the full) diff")


@dataclass(frozen=True)
class Failure:
    text: str
    frames: Sequence[tuple[str, int]] = ()
    #: Shown in place of the outermost frame's line: a doctest's example.
    example: str = ""
    #: "module", "file", "variable" or "network", with its name.
    lacks: str = ""
    name: str = ""


def failed(sandbox: Sandbox, overlay: Overlay, id: str, file: str, failure: Failure) -> TestResult:
    frames = [(path, line) for path, line in failure.frames]
    if len(frames) > _MAX_FRAMES:
        frames[_MAX_FRAMES // 2 : -_MAX_FRAMES // 2] = []
    if sandbox.withholds and (need := _need(sandbox, overlay, failure)):
        message = f"{file} could not be run here: it needs {need}."
        return TestResult(id, file, "skipped", message, tuple(frames), unavailable=True)
    return TestResult(id, file, "failed", _message(sandbox, failure), tuple(frames))


def plain(sandbox: Sandbox, text: str, most: int = MAX_MESSAGE) -> str:
    """Without this machine's paths, or anything else that differs from run to run."""
    text = _ABSOLUTE_FOLDERS.sub("", _NOISE.sub("", text))
    for folder in (sandbox.folder, sandbox.root, sandbox.exchange.parent):
        text = re.sub(rf"(?:file://)?{re.escape(str(folder))}[/\\]", "", text)
        text = text.replace(str(folder), ".")
    lines = (_cut(line.rstrip(), most // 2) for line in text.splitlines() if line.strip())
    return _cut("\n".join(lines), most)


def last_words(sandbox: Sandbox, finished: Finished) -> str:
    """Why a process ended without a report."""
    if finished.exceeded:
        return f"It was stopped because it used {finished.exceeded}."
    output = plain(sandbox, (finished.stderr.strip() or finished.stdout)[-20_000:], 20_000)
    return output[-MAX_MESSAGE:] or f"The process ended with exit code {finished.exit_code}."


def _cut(text: str, most: int) -> str:
    """From the middle, since an expected value is usually at one end."""
    return text if len(text) <= most else f"{text[: most * 2 // 3]}…{text[-(most // 3) + 1 :]}"


def _message(sandbox: Sandbox, failure: Failure) -> str:
    def quote(path: str, line: int) -> str:
        lines = sandbox.source(path).split("\n")
        source = lines[line - 1].strip() if 0 < line <= len(lines) else ""
        return _cut(f"{path}:{line}: {source}", _MAX_LINE)

    ends = dict.fromkeys((path, line) for path, line in [*failure.frames[:1], *failure.frames[-1:]])
    places = [quote(*frame) for frame in ends]
    if failure.example:
        places[:1] = [_cut(failure.example, _MAX_LINE)]
    head = "".join(place + "\n" for place in places)
    return head + plain(sandbox, failure.text, MAX_MESSAGE - len(head))


def _need(sandbox: Sandbox, overlay: Overlay, failure: Failure) -> str:
    """What the test needs and cannot have here. Nothing if the code is at fault."""
    if not failure.lacks or _is_candidates_doing(sandbox, overlay, failure):
        return ""
    if failure.lacks == "module":
        package = failure.name if failure.name.startswith("@") else failure.name.split(".")[0]
        paths = map(PurePosixPath, [*sandbox.files, *overlay])
        is_own = any(package in (path.stem, *path.parts[:-1]) for path in paths)
        return "" if is_own else f"{failure.name}, which is not installed"
    if failure.lacks == "file":
        is_secret = failure.name in sandbox.listing.secrets
        return f"{failure.name}, a file of secrets" if is_secret else ""
    if failure.lacks == "variable":
        return f"the environment variable {failure.name}"
    return "a database or another server"


def _is_candidates_doing(sandbox: Sandbox, overlay: Overlay, failure: Failure) -> bool:
    """Whether the candidate brought in the absent thing's name, or the line that asked for it."""
    name = re.compile(rf"(?<!\w){re.escape(failure.name)}(?!\w)")
    for path, text in overlay.items():
        before = ""
        with suppress(OSError):
            before = (sandbox.root / path).read_text("utf-8-sig", "replace")
        old = set(map(str.strip, before.split("\n")))
        for number, line in enumerate((text or "").split("\n"), 1):
            is_innermost = (path, number) in map(tuple, failure.frames[-1:])
            is_named = failure.name and not failure.frames and name.search(line)
            if (is_innermost or is_named) and line.strip() not in old:
                return True
    return False
