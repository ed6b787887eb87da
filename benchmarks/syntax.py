"""False alarms and catches of the syntax checks, on the packages that are installed here.

python benchmarks/syntax.py [--files 3000] [--against CHECKOUT]

Half of the files are Python from this environment, and half are from node_modules, spread evenly
over their suffixes. Each is checked as it is, and again with one bracket dropped or doubled.
Exits with 1 on an alarm, or if the webide in CHECKOUT catches more of the planted errors.
"""

import argparse
import json
import os
import random
import subprocess
import sys
import sysconfig
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from itertools import islice, zip_longest
from pathlib import Path

from pygments.lexer import Lexer
from pygments.lexers import get_lexer_by_name
from pygments.token import Comment, Literal

ROOT = Path(__file__).resolve().parents[1]
MAX_BYTES = 50_000
FIRST_BRACKETS = 30
SPARE_FILES = 50
LEXERS = {"py": "python", "pyi": "python", "json": "json", "css": "css", "html": "html"}
LEXERS |= {"svg": "xml", "yml": "yaml", "yaml": "yaml"}
LEXERS |= dict.fromkeys(("js", "mjs", "cjs", "ts", "mts", "cts"), "typescript")
# Published, but not valid: the line that uses the name raises NameError when it runs.
BUGS = {
    "numpy/distutils/command/build_clib.py": "cxx_compiler",
    "numpy/distutils/npy_pkg_config.py": "meta_d",
    "_vendor/jaraco/functools.py": "more_itertools",
}
# Run with a checkout as its folder, so that it imports that checkout's webide.
CHECK = """import json, sys
from webide.checks.syntax import check_syntax
found = (check_syntax(*file) for file in json.load(sys.stdin))
json.dump([[(p.kind, p.line, p.message) for p in problems] for problems in found], sys.stdout)
"""
# Some published declaration files do not parse. TypeScript itself says which.
REFUSED_BY_TYPESCRIPT = """const { createSourceFile, ScriptTarget } = require("typescript");
const refused = (file) => createSourceFile(...file, ScriptTarget.Latest).parseDiagnostics.length;
const files = JSON.parse(require("fs").readFileSync(0, "utf8"));
console.log(JSON.stringify(files.filter(refused).map(([path]) => path)));
"""


def shuffled(folder: Path, wanted: set[str], *, evenly: bool) -> Iterator[Path]:
    groups: dict[str, list[Path]] = {}
    for path in sorted(Path(at, name) for at, _, names in os.walk(folder) for name in names):
        if path.suffix[1:] in wanted and path.stat().st_size <= MAX_BYTES:
            groups.setdefault(path.suffix * evenly, []).append(path)
    for group in groups.values():
        random.Random(0).shuffle(group)
    return (path for turn in zip_longest(*groups.values()) for path in turn if path)


@cache
def lexer(suffix: str) -> Lexer:
    return get_lexer_by_name(LEXERS[suffix[1:]])


def planted(path: Path, text: str) -> str | None:
    """None if it has no bracket outside its strings and comments."""
    marks = "<" if path.suffix in (".html", ".svg") else "()[]{}"
    brackets = (
        at
        for at, kind, token in lexer(path.suffix).get_tokens_unprocessed(text)
        if token and token[0] in marks and kind not in Literal and kind not in Comment
    )
    if not (places := list(islice(brackets, FIRST_BRACKETS))):
        return None
    chance = random.Random(text)
    at = chance.choice(places)
    return text[:at] + text[at] * chance.choice((0, 2)) + text[at + 1 :]


def cases(paths: Iterator[Path]) -> Iterator[tuple[str, str, str]]:
    for path in paths:
        with suppress(UnicodeDecodeError):
            if broken := planted(path, text := path.read_text("utf-8")):
                yield path.as_posix(), text, broken


def valid_npm_cases(count: int) -> list[tuple[str, str, str]]:
    paths = shuffled(ROOT / "node_modules", set(LEXERS) - {"py", "pyi"}, evenly=True)
    found = list(islice(cases(paths), count + SPARE_FILES))
    typed = json.dumps([(path, text) for path, text, _ in found if path.endswith("ts")])
    command = ["node", "-e", REFUSED_BY_TYPESCRIPT]
    refused = json.loads(subprocess.check_output(command, input=typed, cwd=ROOT, text=True))
    print(f"{len(refused)} files are left out, since TypeScript cannot parse them.")
    return [case for case in found if case[0] not in refused][:count]


def check(checkout: Path, files: list[tuple[str, str]]) -> list[list[tuple[str, int, str]]]:
    environment = os.environ | {"PYTHONPATH": str(checkout)}
    command = [sys.executable, "-c", CHECK]
    printed = subprocess.check_output(
        command, input=json.dumps(files), cwd=checkout, env=environment, text=True
    )
    return json.loads(printed)


def measure(checkout: Path, files: list[tuple[str, str, str]]) -> tuple[list[str], set[str]]:
    """The alarms, and the files whose planted error brought a problem that they had not had."""
    valid = check(checkout, [(path, text) for path, text, _ in files])
    broken = check(checkout, [(path, text) for path, _, text in files])
    alarms, caught = [], set()
    for (path, *_), before, after in zip(files, valid, broken, strict=True):
        is_bug = any(path.endswith(end) and f"`{BUGS[end]}`" in str(before) for end in BUGS)
        if before and is_bug:
            print(f"  a real bug: {path}:{before[0][1]}: {before[0][2]}")
        elif before:
            alarms.append(f"{path}:{before[0][1]}: {before[0][2][:100]}")
        if any(problem not in before for problem in after):
            caught.add(path)
    print(f"{checkout}: {len(alarms)} alarms, {len(caught)} caught: {by_suffix(caught)}")
    return alarms, caught


def by_suffix(paths: set[str]) -> str:
    counts = Counter(Path(path).suffix for path in paths)
    return ", ".join(f"{count} {suffix}" for suffix, count in sorted(counts.items())) or "none"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--files", type=int, default=3000)
    parser.add_argument("--against", type=Path, help="a checkout of another version of webide")
    asked = parser.parse_args()
    python = shuffled(Path(sysconfig.get_path("purelib")), {"py", "pyi"}, evenly=False)
    files = [*islice(cases(python), asked.files // 2), *valid_npm_cases(asked.files // 2)]
    print(f"{len(files)} files: {by_suffix({path for path, *_ in files})}")
    alarms, caught = measure(ROOT, files)
    print(*(f"  {alarm}\n" for alarm in alarms), sep="", end="")
    theirs = measure(asked.against.resolve(), files)[1] if asked.against else set()
    for path in sorted(theirs - caught):
        print(f"  caught only there: {path}")
    return int(bool(alarms) or len(theirs) > len(caught) or len(files) < asked.files - 1)


if __name__ == "__main__":
    sys.exit(main())
