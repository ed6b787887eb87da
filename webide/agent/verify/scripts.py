"""Runs one of the checks' own scripts in the sandbox, and reads the facts that it prints."""

import json
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any

from webide.agent.run import Run
from webide.processes.capped import Finished

Facts = dict[str, Any]


def facts_from(
    run: Run, files: Mapping[str, str | None], script: ModuleType, job: Facts, seconds: float
) -> tuple[list[Facts], Finished]:
    """The project's code prints too, so the script starts its own lines with its `MARK`."""
    source = Path(str(script.__file__)).read_text("utf-8")
    finished = run.bench.run_python(files, source, stdin=json.dumps(job), seconds=seconds)
    marked = (line for line in finished.stdout.split("\n")[:-1] if line.startswith(script.MARK))
    return [json.loads(line.removeprefix(script.MARK)) for line in marked], finished
