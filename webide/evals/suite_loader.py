"""Reads a suite. A fault is reported with its file and field before any model is loaded."""

import json
from collections.abc import Hashable
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from webide.core.errors import NotFound, WebideError
from webide.evals.fixture import Case, FixtureFile, SeedFiles
from webide.evals.timeline import Timeline
from webide.files.text import decode

SUITES = Path(__file__).with_name("suites")
MAX_FAULTS = 10

Model = TypeVar("Model", bound=BaseModel)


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
    return sorted(path.stem for path in SUITES.iterdir())


def load_suite(suite: str) -> list[Case | Timeline]:
    """`suite` is a built-in suite's name, a folder of YAML files, or one file."""
    fixtures = {path: read_as(FixtureFile, path) for path in _files(suite)}
    projects: dict[str, SeedFiles] = {}
    for path, fixture in fixtures.items():
        for name, files in fixture.projects.items():
            if name in projects:
                raise WebideError(f"{path}: projects.{name}: another file defines it too")
            projects[name] = files
    cases: dict[str, Case | Timeline] = {}
    for path, fixture in fixtures.items():
        for number, case in enumerate(fixture.cases):
            place = f"{path}: cases.{number}"
            if case.name in cases:
                raise WebideError(f"{place}.name: another case is called {case.name}")
            if case.project and case.project not in projects:
                raise WebideError(f"{place}.project: there is no project {case.project}")
            files = projects.get(case.project or "", {}) | case.files
            cases[case.name] = case.model_copy(update={"files": files})
        for number, timeline in enumerate(fixture.timelines):
            if cases.setdefault(timeline.name, timeline) is not timeline:
                place = f"{path}: timelines.{number}"
                raise WebideError(f"{place}.name: another case is called {timeline.name}")
    if not cases:
        raise NotFound(f"{suite} holds no cases. They are read from .yaml and .yml files.")
    return list(cases.values())


def _files(suite: str) -> list[Path]:
    path = next((own for own in SUITES.iterdir() if own.stem == suite), Path(suite))
    if path.is_dir():
        return sorted(file for file in path.iterdir() if file.suffix.lower() in (".yaml", ".yml"))
    if path.is_file():
        return [path]
    names = ", ".join(built_in_suites())
    raise NotFound(f"{suite} is not a folder, a file or a built-in suite ({names}).")


def read_as(model: type[Model], path: Path) -> Model:
    """A YAML or JSON file."""
    try:
        text = decode(str(path), path.read_bytes()).text
        is_json = path.suffix == ".json"  # YAML would refuse its tabs.
        return model.model_validate(json.loads(text) if is_json else yaml.load(text, _Loader))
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
