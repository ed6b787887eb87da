"""The conversation as the model's prompt is built from it: a fold of the log."""

from dataclasses import dataclass, field

from webide.core import events
from webide.core.outcome import Outcome, Problem, Todo

DRAFT_TOOLS = ("write_file", "append_to_file")
FILE_TOOLS = (*DRAFT_TOOLS, "edit_file")


@dataclass
class Ask:
    text: str
    files: tuple[str, ...] = ()
    more_files: bool = False


@dataclass
class Reply:
    head: str
    text: str = ""


@dataclass
class Step:
    """A tool call, and its result once it has one."""

    call: events.CallStarted
    body: str = ""
    supplied: int = 0  # Characters of the body that the harness wrote.
    tail: str = ""
    outcome: Outcome | None = None
    unfinished: bool = False
    problems: tuple[Problem, ...] = ()


@dataclass
class TodoEdit:
    todos: tuple[Todo, ...]


Entry = Ask | Reply | Step | TodoEdit


@dataclass
class History:
    entries: list[Entry] = field(default_factory=list)
    kept_from: int = 0
    digest: str = ""
    todos: tuple[Todo, ...] = ()
    last_step: Step | None = None

    @property
    def visible(self) -> list[Entry]:
        return self.entries[self.kept_from :]

    @property
    def requests(self) -> list[Ask]:
        return [entry for entry in self.entries if isinstance(entry, Ask)]

    @property
    def since_request(self) -> list[Entry]:
        asked = max((i for i, e in enumerate(self.entries) if isinstance(e, Ask)), default=-1)
        return self.entries[asked + 1 :]

    @property
    def open_step(self) -> Step | None:
        return self.last_step if self.last_step and self.last_step.outcome is None else None

    @property
    def unfinished_draft(self) -> Step | None:
        step = self.last_step
        resumable = step and step.unfinished and step.call.tool in DRAFT_TOOLS
        return step if resumable and any(step is e for e in self.since_request) else None

    def apply(self, event: events.Event) -> None:
        step = self.last_step
        match event:
            case events.RunStarted(request=str(request)):
                self.entries.append(Ask(request, event.files, event.more_files))
                if all(todo.status == "done" for todo in self.todos):
                    self.todos = ()
            case events.ReplyStarted():
                self.entries.append(Reply(event.head))
            case events.ReplyGrew():
                next(e for e in reversed(self.entries) if isinstance(e, Reply)).text += event.text
            case events.CallStarted(resumes=True) if step:
                step.outcome, step.unfinished = None, False
            case events.CallStarted():
                self.last_step = Step(event)
                self.entries.append(self.last_step)
            case events.BodyGrew() if step:
                step.body += event.text
                step.supplied += 0 if event.by_model else len(event.text)
            case events.CallFinished() if step:
                step.outcome, step.tail = event.outcome, event.tail
                step.unfinished = event.unfinished
                if event.outcome.todos is not None:
                    self.todos = event.outcome.todos
            case events.FileChecked() if step:
                step.problems = event.problems
            case events.HistoryCompacted():
                self.kept_from, self.digest = event.kept_from, event.digest
            case events.TodosEdited():
                self.todos = event.todos
                self.entries.append(TodoEdit(event.todos))
