"""What the JavaScript frameworks share: a package's test command, and the reading of a report."""

import json
import re
import shlex
from collections.abc import Callable, Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import unquote

from webide.checks.tests.failures import NEVER_ENDS, Failure, plain
from webide.processes.sandbox import Sandbox

SOURCE = re.compile(r".*\.[cm]?[jt]sx?")

_TEST_NAME = re.compile(r"(tests?|test[-_].*|.*[._-](test|spec))\.[cm]?[jt]sx?")
_SHELL_SYNTAX = re.compile(r"[&|;<>$`]")
_ASSIGNMENT = re.compile(r"[A-Za-z_]\w*=.*")
_FRAME = re.compile(r"^\s+at (?:async )?(?:.*? \()?(.+?):(\d+):\d+\)?(?: \{)?$", re.MULTILINE)
# Where Node, Babel, esbuild and Rollup say that a syntax error is.
_ORIGINS = [
    re.compile(pattern, re.MULTILINE)
    for pattern in (
        r"^((?:file://|/|\w:\\).+):(\d+)$",
        r"^\s*SyntaxError: (.+?): .*\((\d+):\d+\)$",
        r"^(.+):(\d+):\d+: ERROR: ",
        r"^At file: /(.+):(\d+):\d+$",
    )
]
_NOT_THE_MESSAGE = re.compile(r"^\s+at [\s\S]*|^Node\.js v.*|^\s*>? *\d* \|.*", re.MULTILINE)
_PREAMBLE = re.compile(r"\A[\s\S]*?^\s*\^+\s*$\s+(?=\w*Error\b)", re.MULTILINE)
_TIMED_OUT = re.compile(r"Test timed out in|Exceeded timeout of|resolution is still pending")
_NO_PACKAGE = re.compile(
    r"(?:Cannot find (?:module|package)|Failed to (?:resolve import|load url)) "
    r"['\"]?((?:@[\w.-]+/)?\w[\w.-]*)(?![\w:])"
)
_NO_NETWORK = re.compile(
    r"\b(ECONNREFUSED|ENETDOWN|ENETUNREACH|EAI_AGAIN|ENOTFOUND)\b|fetch failed"
)
_NO_FILE = re.compile(r"ENOENT: .*'(.+)'")


def is_test_file(path: str) -> bool:
    return bool(_TEST_NAME.fullmatch(PurePosixPath(path).name))


@dataclass(frozen=True)
class Package:
    """A folder with tests of its own."""

    #: Empty for the project's root, and otherwise ending in a slash.
    prefix: str
    #: Every file in it, relative to it.
    files: Sequence[str]
    #: The words of its test script, or none if only a shell can run that.
    words: Sequence[str]
    variables: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Command:
    """How to run a package's tests with a reporter of `guest`."""

    #: For `node`.
    arguments: Sequence[str]
    #: The package whose folder the first argument is in.
    needs: str = ""
    #: Texts to put in the package's folder first.
    files: Mapping[str, str] = field(default_factory=dict)


#: Given a package, the test files wanted (or none, for all) and where to write the report.
Framework = Callable[[Package, Sequence[str], Path], Command | None]


def find_packages(files: Collection[str], read: Callable[[str], str]) -> list[Package]:
    """The root if it has a test script, else each folder that has, else tests for Node's runner."""
    found: list[Package] = []
    for path in sorted((path for path in files if path.endswith("package.json")), key=len):
        prefix = path.removesuffix("package.json")
        is_covered = any(prefix.startswith(package.prefix) for package in found)
        is_fixture = re.search(r"(^|/)(tests?|fixtures|examples?)/", prefix)
        if prefix[-1:] in ("", "/") and not is_covered and not is_fixture:
            inside = [each.removeprefix(prefix) for each in files if each.startswith(prefix)]
            found += _scripted(prefix, inside, read(path))
    if found:
        return found
    likely = (p for p in files if is_test_file(p) or (SOURCE.fullmatch(p) and "test" in p))
    own = [path for path in likely if re.search(r"""["']node:test["']""", read(path))]
    return [Package("", list(files), ["node", "--test", *own])] if own else []


def _scripted(prefix: str, files: Sequence[str], manifest: str) -> list[Package]:
    try:
        scripts = json.loads(manifest.removeprefix("\ufeff"))["scripts"]
        script, has_set_up = scripts["test"], "pretest" in scripts
        if not script.strip() or "no test specified" in script:
            return []
    except (ValueError, LookupError, TypeError, AttributeError):
        return []
    words: list[str] = []
    variables: dict[str, str] = {}
    if not (has_set_up or _SHELL_SYNTAX.search(script)):
        with suppress(ValueError):
            words = shlex.split(script)
    while words and (words[0] in ("npx", "cross-env") or _ASSIGNMENT.fullmatch(words[0])):
        name, is_assignment, value = words.pop(0).partition("=")
        variables |= {name: value} if is_assignment else {}
    return [Package(prefix, files, words, variables)]


def project_path(sandbox: Sandbox, place: str) -> str:
    """Nothing if the place is not a file of the project."""
    place = unquote(place) if place.startswith("file://") else place
    path = plain(sandbox, place, 10_000).replace("\\", "/")
    return path if path in sandbox.files and "node_modules" not in place else ""


def read_failure(sandbox: Sandbox, case: Mapping[str, Any]) -> Failure:
    text, stack = (re.sub(r"\x1b\[[\d;]*m", "", case.get(key, "")) for key in ("text", "stack"))
    places = _FRAME.findall(stack)[::-1]
    places += [place for origin in _ORIGINS for place in origin.findall(f"{text}\n{stack}")[:1]]
    if not any(project_path(sandbox, file) for file, _ in places):
        places = [(case.get("file", ""), case.get("line") or 0)]
    frames = [(project_path(sandbox, file), int(line)) for file, line in places]
    frames = [frame for frame in dict.fromkeys(frames) if all(frame)]
    text = _NOT_THE_MESSAGE.sub("", _PREAMBLE.sub("", text)).strip()
    if NEVER_ENDS in text or _TIMED_OUT.search(text):
        return Failure(NEVER_ENDS, frames)
    if "expected" in case and "actual" in case:
        return Failure(f"{text}\nExpected: {case['expected']}\nGot: {case['actual']}", frames)
    if package := _NO_PACKAGE.search(text):
        return Failure(text, frames, lacks="module", name=package[1])
    if file := _NO_FILE.search(text):
        return Failure(text, frames, lacks="file", name=plain(sandbox, file[1]).removeprefix("./"))
    return Failure(text, frames, lacks="network" if _NO_NETWORK.search(text) else "")
