"""Reads a suite. A fault is reported with its file and field before any model is loaded."""

from collections.abc import Hashable
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from webide.core.errors import NotFound, WebideError
from webide.evals.fixture import Case, FixtureFile, SeedFiles
from webide.workspace.text import decode

SUITES = Path(__file__).with_name("suites")
MAX_FAULTS = 10


class _Loader(yaml.SafeLoader):
    """PyYAML keeps only the last of two equal keys, which would drop an expectation unseen."""

    def construct_mapping(self, node: yaml.MappingNode, deep: bool = False) -> dict[Hashable, Any]:
        seen = set()
        for key, _ in node.value:
            if str(key.value) in seen:
                problem = f"the key {key.value} is given twice"
                raise yaml.MarkedYAMLError(problem=problem, problem_mark=key.start_mark)
            seen.add(str(key.value))
        return super().construct_mapping(node, deep)


def built_in_suites() -> list[str]:
    return sorted(path.stem for path in SUITES.glob("*.yaml"))


def load_suite(suite: str) -> list[Case]:
    """`suite` is a built-in suite's name, a folder of YAML files, or one file."""
    fixtures = {path: _read(path) for path in _files(suite)}
    projects: dict[str, SeedFiles] = {}
    for path, fixture in fixtures.items():
        for name, files in fixture.projects.items():
            if name in projects:
                raise WebideError(f"{path}: projects.{name}: another file defines it too")
            projects[name] = files
    cases: dict[str, Case] = {}
    for path, fixture in fixtures.items():
        for number, case in enumerate(fixture.cases):
            place = f"{path}: cases.{number}"
            if case.name in cases:
                raise WebideError(f"{place}.name: another case is called {case.name}")
            if case.project and case.project not in projects:
                raise WebideError(f"{place}.project: there is no project {case.project}")
            files = projects.get(case.project or "", {}) | case.files
            cases[case.name] = case.model_copy(update={"files": files})
    if not cases:
        raise NotFound(f"{suite} holds no cases. They are read from .yaml and .yml files.")
    return list(cases.values())


def _files(suite: str) -> list[Path]:
    if suite in built_in_suites():
        return [SUITES / f"{suite}.yaml"]
    path = Path(suite)
    if path.is_dir():
        return sorted(file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml"))
    if path.is_file():
        return [path]
    names = ", ".join(built_in_suites())
    raise NotFound(f"{suite} is not a folder, a file or a built-in suite ({names}).")


def _read(path: Path) -> FixtureFile:
    try:
        return FixtureFile.model_validate(
            yaml.load(decode(str(path), path.read_bytes()).text, _Loader)
        )
    except OSError as error:
        raise WebideError(f"Cannot read {path}: {error.strerror}.") from error
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise WebideError(f"{path}: line {line}: {error.problem}") from error
    except ValidationError as error:
        raise WebideError("\n".join(f"{path}: {fault}" for fault in _faults(error))) from error
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise WebideError(f"{path}: {error}") from error


def _faults(error: ValidationError) -> list[str]:
    # A list whose only item is faulty is also called too short, which would mislead.
    faults = [f for f in error.errors() if not (f["type"] == "too_short" and f["input"])]
    return [
        f"{'.'.join(map(str, fault['loc'])) or 'top level'}: "
        + fault["msg"].removeprefix("Value error, ")
        for fault in faults[:MAX_FAULTS]
    ]
