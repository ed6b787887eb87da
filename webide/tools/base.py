"""What a tool is, and what it is given."""

import json
from collections.abc import Callable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field
from threading import Event
from typing import Any, Generic, Literal, TypeVar

from pydantic import BaseModel, ConfigDict

from webide.checks.steps import Step
from webide.checks.tests.bench import TestBench
from webide.core.outcome import Approval, Outcome, Question
from webide.core.project_events import FilesRevised
from webide.files.trash import Trash
from webide.files.workspace import Workspace
from webide.processes.jobs import Jobs
from webide.tools.mcp.servers import McpTools
from webide.tools.syntax import Syntax


class Arguments(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, defer_build=True)


A = TypeVar("A", bound=Arguments)


@dataclass(frozen=True)
class ToolContext:
    workspace: Workspace
    jobs: Jobs
    fits: Callable[[str], bool]  # Whether a result this long has room in the window.
    cancel: Event = field(default_factory=Event)
    # The version that the call was written against (None: no such file), where that is known.
    bases: Mapping[str, str | None] = field(default_factory=dict)
    on_output: Callable[[str], None] = lambda text: None
    drive_page: Callable[[str, Sequence[Step]], str] | None = None
    mcp: McpTools | None = None
    drive_server: Callable[[str, Sequence[Step]], str] | None = None
    trash: Trash | None = None
    asks_first: bool = False  # The user wants to approve each change to a file.
    on_revised: Callable[[FilesRevised], None] = lambda event: None
    bench: Callable[[], TestBench | None] = lambda: None  # None where tests may not run.
    ask: Callable[[Question], str] = lambda question: ""  # Empty where nobody answers.

    def base_of(self, path: str) -> str | None:
        """The version that a write to `path` replaces: its entry in `bases`, else the current."""
        path = self.workspace.relative(path)
        if path in self.bases:
            return self.bases[path]
        return self.workspace.read(path).hash if self.workspace.current_hash(path) else None


@dataclass(frozen=True)
class Tool(Generic[A]):
    """`run` and `approval` may raise `WebideError`, which becomes a failed outcome."""

    name: str
    description: str
    arguments: type[A]
    run: Callable[[A, ToolContext], Outcome]
    approval: Callable[[A, ToolContext], Approval | None] = lambda arguments, context: None
    when_denied: str = ""  # What the model should do instead.
    _: KW_ONLY
    syntax: Syntax
    order: int = 100  # In the instructions.
    # The instructions have a wording for each level from 0 to 2, and the fullest that fits the
    # window is used. This is the least one that names the tool. None: it is offered another way.
    level: int | None = 2
    needs: Literal["", "files", "mcp"] = ""  # Without any, the grammar leaves it out.
    read_only: bool = False  # It may run in plan mode, and its failure holds up no later call.
    shows_file: bool = False  # It quotes the files that its arguments name, so secrets need a yes.
    finds_files: bool = False  # Its result's lines start with paths, whose decisions are recalled.

    @property
    def schema(self) -> str:
        """As chat templates list a function, in as few tokens as JSON Schema allows."""
        whole = self.arguments.model_json_schema()
        parameters = _brief(whole, whole.get("$defs", {}))
        function = {"name": self.name, "description": self.description, "parameters": parameters}
        return json.dumps(function)


def _brief(schema: Mapping[str, Any], definitions: Mapping[str, Any]) -> dict[str, Any]:
    if "$ref" in schema or "anyOf" in schema:
        name = schema.get("$ref", "").rpartition("/")[2]
        return _brief(definitions[name] if name else schema["anyOf"][0], definitions)
    brief = {key: schema[key] for key in ("type", "enum", "required") if key in schema}
    if "items" in schema:
        brief["items"] = _brief(schema["items"], definitions)
    if fields := schema.get("properties"):
        brief["properties"] = {name: _brief(each, definitions) for name, each in fields.items()}
    return brief
