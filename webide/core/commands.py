"""What a browser may ask for over the socket."""

from typing import Annotated, Literal

from pydantic import Field, TypeAdapter

from webide.core.message import MAX_REFERENCES, Mode, Reference
from webide.core.outcome import Answer, Todo
from webide.core.record import Record

MAX_MESSAGE_CHARACTERS = 1_000_000


class OpenConversation(Record):
    """Asks for a snapshot and the events after it. Without an id: the latest conversation."""

    type: Literal["open_conversation"] = "open_conversation"
    conversation: str | None = None


class NewConversation(Record):
    type: Literal["new_conversation"] = "new_conversation"


class SendMessage(Record):
    """During a run, it waits for the model's next step."""

    type: Literal["send_message"] = "send_message"
    text: str = Field(min_length=1, max_length=MAX_MESSAGE_CHARACTERS)
    references: tuple[Reference, ...] = Field(default=(), max_length=MAX_REFERENCES)
    mode: Mode = "apply"


class WithdrawMessage(Record):
    type: Literal["withdraw_message"] = "withdraw_message"
    id: int


class StopRun(Record):
    type: Literal["stop_run"] = "stop_run"


class ResumeRun(Record):
    type: Literal["resume_run"] = "resume_run"
    mode: Mode | None = None  # Without one, the run keeps the mode that it had.


class KeepAttempt(Record):
    type: Literal["keep_attempt"] = "keep_attempt"
    number: int
    mode: Mode = "apply"


class CompactHistory(Record):
    type: Literal["compact_history"] = "compact_history"


class AnswerApproval(Record):
    type: Literal["answer_approval"] = "answer_approval"
    id: str  # The approval card's id.
    answer: Answer


class AnswerQuestion(Record):
    type: Literal["answer_question"] = "answer_question"
    id: str  # The question card's id.
    text: str = Field(max_length=MAX_MESSAGE_CHARACTERS)


class SetTodos(Record):
    type: Literal["set_todos"] = "set_todos"
    todos: tuple[Todo, ...] = Field(max_length=500)


class StopJob(Record):
    type: Literal["stop_job"] = "stop_job"
    job: int


class CancelDownload(Record):
    type: Literal["cancel_download"] = "cancel_download"


Command = Annotated[
    OpenConversation
    | NewConversation
    | SendMessage
    | WithdrawMessage
    | StopRun
    | ResumeRun
    | KeepAttempt
    | CompactHistory
    | AnswerApproval
    | AnswerQuestion
    | SetTodos
    | StopJob
    | CancelDownload,
    Field(discriminator="type"),
]
COMMAND: TypeAdapter[Command] = TypeAdapter(Command)
