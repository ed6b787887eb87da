"""Alarms, speed and memory of a Python language server, on a copy of Werkzeug.

python benchmarks/language_servers.py ty server
"""

import os
import shutil
import sys
import time
from collections import Counter
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import werkzeug

from webide.code.positions import position_at
from webide.code.server import LanguageServer

EDITED = "werkzeug/wrappers/response.py"
KEYS = 8
TEN_MISTAKES = """import os
from flask import Flask
def area(w: int, h: int) -> int:
    return w * h
a = area("3", 4)
b = area(3)
c: str = area(1, 2)
d = os.getcdw()
e = "a" + 1
def f() -> int:
    return "x"
Flask(__name__).rout("/")
g = area(1, 2, depth=3)
def untyped(x):
    return area(x) + "s".uper()
"""


def codes(server: LanguageServer, path: str, text: str) -> list[str]:
    with server.seeing({path: text}, 60):
        return [each.code for each in server.diagnostics(path)]


def time_keys(server: LanguageServer, text: str) -> None:
    completions, diagnostics = [], []
    for key in range(KEYS):
        typed, began = f"{text}\ndef f{key}(r: Response):\n    r.", time.perf_counter()
        with server.seeing({EDITED: typed}, 60):
            server.ask("completion", EDITED, position=position_at(typed, len(typed)))
            completions.append(time.perf_counter() - began)
            server.diagnostics(EDITED)
            diagnostics.append(time.perf_counter() - began)
    print(f"completion {median(completions):.3f} s, diagnostics {median(diagnostics):.3f} s")


def measure(command: list[str], root: Path) -> None:
    shutil.copytree(Path(werkzeug.__file__).parent, root / "werkzeug")
    texts = {p.relative_to(root).as_posix(): p.read_text("utf-8") for p in root.rglob("*.py")}
    (root / "mistakes.py").write_text(TEN_MISTAKES)
    server = LanguageServer(command, root, os.environ | {"VIRTUAL_ENV": sys.prefix}, lambda: None)
    try:
        server.initialize({}, 60)
        alarms = Counter(
            code for path in sorted(texts) for code in codes(server, path, texts[path])
        )
        print(f"{alarms.total()} alarms: {dict(alarms.most_common())}")
        print(f"{len(codes(server, 'mistakes.py', TEN_MISTAKES))} of 10 mistakes found")
        time_keys(server, texts[EDITED])
        living = server.connection.processes.living()
        print(f"{sum(each.memory_info().rss for each in living) // 2**20} MB")
    finally:
        server.connection.close()


if __name__ == "__main__":
    with TemporaryDirectory() as folder:
        measure(sys.argv[1:], Path(folder).resolve())
