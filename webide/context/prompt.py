"""History as chat messages. Between compactions, each prompt extends the one before it."""

from collections.abc import Iterator, Sequence

from webide.context.budget import Budget
from webide.core.backend import Message, Prompt
from webide.core.history import Ask, Entry, History, Reply, Step, TodoEdit
from webide.core.notices import PromptSection
from webide.core.outcome import Problem, Todo

PROBLEMS_SHOWN = 3


def conversation_prompt(
    instructions: Sequence[Message], digest: str, entries: Sequence[Entry], prefill: str = ""
) -> Prompt:
    opening = [*instructions, Message("user", digest)] if digest else instructions
    return Prompt((*opening, *entry_messages(entries)), prefill)


def prompt_sections(
    instructions: Sequence[Message], history: History, budget: Budget
) -> list[PromptSection]:
    """The conversation prompt, labelled for the user."""

    def section(title: str, messages: Sequence[Message]) -> PromptSection:
        text = "\n\n".join(f"[{message.role}]\n{message.content}" for message in messages)
        tokens = sum(budget.counter.count_text(message.content) for message in messages)
        return PromptSection(title=title, text=text, tokens=tokens)

    parts = {
        "Instructions and examples": instructions,
        "Summary of earlier history": [Message("user", history.digest)] if history.digest else [],
        "Conversation": list(entry_messages(history.visible)),
    }
    sections = [section(title, messages) for title, messages in parts.items() if messages]
    whole = conversation_prompt(instructions, history.digest, history.visible)
    markers = budget.counter.count_prompt(whole) - sum(each.tokens for each in sections)
    text = "The marks that the model's chat template puts around each turn."
    return [*sections, PromptSection(title="Chat template", text=text, tokens=markers)]


def entry_messages(entries: Sequence[Entry]) -> Iterator[Message]:
    """A call without a result is left out: it is the prefill of the turn in progress."""
    listed: tuple[str, ...] | None = None
    for entry in entries:
        match entry:
            case Ask():
                yield Message("user", ask_text(entry) if entry.files != listed else entry.text)
                listed = entry.files
            case Reply():
                yield Message("assistant", entry.head + entry.text)
            case Step(outcome=outcome) if outcome:
                yield Message("assistant", entry.call.head + entry.body + entry.tail)
                yield Message("user", result_text(outcome.for_model, entry.problems))
            case TodoEdit():
                yield Message("user", f"I changed the todo list to:\n{todo_lines(entry.todos)}")


def ask_text(ask: Ask) -> str:
    names = ", ".join([*ask.files, "..."] if ask.more_files else ask.files)
    return f"Files: {names or 'none'}\n{ask.text}"


def result_text(result: str, problems: Sequence[Problem] = ()) -> str:
    found = "".join(f"\nProblem{where(p)}: {p.message}" for p in problems[:PROBLEMS_SHOWN])
    return f"Result: {result}{found}"


def where(problem: Problem) -> str:
    return f" at line {problem.line}" if problem.line else ""


def todo_lines(todos: Sequence[Todo]) -> str:
    return "\n".join(f"- [{'x' if todo.status == 'done' else ' '}] {todo.text}" for todo in todos)
