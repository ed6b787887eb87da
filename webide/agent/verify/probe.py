"""Runs in the sandbox, on the project's Python: loads a module and calls its functions.

It reads one JSON object, and prints one marked line of JSON for each thing that it tried.
"""

import ast
import importlib
import io
import json
import math
import os
import sys
from types import FrameType
from typing import Any

MARK = "webide-probe "
MOST_STEPS = 2_000_000


class Endless(BaseException):
    pass


def same(found: Any, wanted: Any) -> bool:
    if isinstance(wanted, float) and isinstance(found, (int, float)):
        return math.isclose(found, wanted, rel_tol=1e-6, abs_tol=1e-9)
    if isinstance(wanted, (list, tuple)) and isinstance(found, type(wanted)):
        return len(found) == len(wanted) and all(map(same, found, wanted))
    return bool(found == wanted)


def call(module: Any, source: str, wanted: "str | None") -> "dict[str, Any]":
    lines: set[int] = set()
    steps = 0

    def trace(frame: FrameType, event: str, _: object) -> Any:
        nonlocal steps
        if frame.f_code.co_filename != module.__file__:
            return None
        steps += 1
        if steps > (MOST_STEPS if wanted else MOST_STEPS // 20):
            raise Endless
        if event == "line":
            lines.add(frame.f_lineno)
        return trace

    try:
        sys.settrace(trace)
        value = eval(source, vars(module))
        sys.settrace(None)
        right = wanted is not None and same(value, ast.literal_eval(wanted))
        return {"gave": repr(value)[:300], "right": right, "lines": sorted(lines)}
    except Endless:
        return {"raised": "never ends"}
    except BaseException as error:
        return {"raised": "raises " + described(error)}
    finally:
        sys.settrace(None)


def described(error: BaseException) -> str:
    return f"{type(error).__name__}: {error}"[:300]


def load(path: str) -> Any:
    """By its name within its package, so that relative imports work."""
    folder, name = os.path.split(os.path.abspath(path)[: -len(".py")])  # noqa: PTH100
    names = [] if name == "__init__" else [name]
    while os.path.exists(folder + "/__init__.py"):  # noqa: PTH110
        folder, package = os.path.split(folder)
        names.insert(0, package)
    sys.path.insert(0, folder)
    sys.modules.pop(".".join(names), None)  # A file may be named like a module that is loaded.
    return importlib.import_module(".".join(names))


def main() -> None:
    job, out = json.load(sys.stdin), sys.stdout
    sys.stdout = printed = io.StringIO()
    sys.argv = [job["path"]]

    def tell(**facts: Any) -> None:
        print("\n" + MARK + json.dumps(facts), file=out, flush=True)

    try:
        module = load(job["path"])
        tell(loaded=True, prints=bool(printed.getvalue()))
    except ModuleNotFoundError as error:
        tell(cannot=f"it needs {error.name}, which is not installed", missing=error.name)
    except (EOFError, OSError, SystemExit):
        tell(cannot="it is a script that needs its own input")
    except Exception as error:
        tell(error=described(error))
    else:
        for source, wanted in job["calls"]:
            tell(**call(module, source, wanted))


if __name__ == "__main__":
    main()
