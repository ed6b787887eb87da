"""History as chat messages. Between compactions, each prompt extends the one before it."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

from webide.context.budget import Budget
from webide.core.backend import Message, Prompt
from webide.core.call_syntax import REPLY_HEAD, TOOL_CALL
from webide.core.events import ContextGiven, WorkChecked
from webide.core.history import Addition, Ask, Entry, History, Reply, Resumption, Step, TodoEdit
from webide.core.notices import PromptSection
from webide.core.outcome import Problem, Todo

PROBLEMS_SHOWN = 3
REPEATED_CHARACTERS = 120
_EXAMPLES_END = "Those were examples. This is the real request:\n"


def conversation_prompt(
    instructions: Sequence[Message], digest: str, entries: Sequence[Entry], prefill: str = ""
) -> Prompt:
    opening = [*instructions, *_summary(instructions, digest)]
    return Prompt((*opening, *entry_messages(entries, _reply_head(instructions))), prefill)


def _summary(instructions: Sequence[Message], digest: str) -> list[Message]:
    """Straight after the examples, a small model takes their task for the user's."""
    has_examples = any(each.role == "user" for each in instructions)
    return [Message("user", _EXAMPLES_END * has_examples + digest)] if digest else []


def _reply_head(instructions: Sequence[Message]) -> str:
    """A model that is taught native calls replies with no head."""
    return "" if any(TOOL_CALL in each.content for each in instructions[:1]) else REPLY_HEAD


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
        "Summary of earlier history": _summary(instructions, history.digest),
        "Conversation": list(entry_messages(history.visible, _reply_head(instructions))),
    }
    sections = [section(title, messages) for title, messages in parts.items() if messages]
    whole = conversation_prompt(instructions, history.digest, history.visible)
    markers = budget.counter.count_prompt(whole) - sum(each.tokens for each in sections)
    text = "The marks that the model's chat template puts around each turn."
    return [*sections, PromptSection(title="Chat template", text=text, tokens=markers)]


def entry_messages(entries: Sequence[Entry], reply_head: str = REPLY_HEAD) -> Iterator[Message]:
    """A call without a result is left out: it is the prefill of the turn in progress."""
    known: set[str] | None = None
    asked = ""
    request: list[Message] = []  # It waits for its context: a small model answers what is last.
    for last, entry in pairwise([None, *entries]):
        if not isinstance(entry, ContextGiven):
            yield from request
            request = []
        match entry:
            case ContextGiven():
                yield Message("user", entry.text)
            case Ask():
                if known is None or not known.issuperset(entry.files):
                    yield from _listing(entry, reply_head)
                known = {*(known or ()), *entry.files}
                request = [Message("user", entry.opening)]
                asked = entry.opening if len(entry.opening) <= REPEATED_CHARACTERS else ""
            case Addition():
                request, asked = [Message("user", entry.text)], ""
            case Reply():
                yield Message("assistant", entry.head + entry.text)
            case Step(call=call, outcome=outcome) if outcome:
                yield Message("assistant", entry.said)
                result = result_text(f"{outcome.for_model} {entry.how}".rstrip(" "), entry.problems)
                # After a file's text, a search or a failure, a small model has lost the question.
                is_failure = outcome.status == "failed" and not call.aside
                is_lost = outcome.view or is_failure or call.tool == "search"
                yield Message("user", f"{result}\n{asked}" if is_lost and asked else result)
                if known is not None:
                    known.add(call.subject)
            case WorkChecked():
                yield Message("user", _verdict(entry, last))
            case Resumption():
                yield Message("user", f"The work is not finished. {entry.reason} Go on with it.")
            case TodoEdit():
                yield Message("user", f"I changed the todo list to:\n{todo_lines(entry.todos)}")
    yield from request


def _listing(ask: Ask, reply_head: str) -> Iterator[Message]:
    """Its own exchange: inside the request, file names make a small model reach for a tool."""
    names = ", ".join([*ask.files, "and more"] if ask.more_files else ask.files)
    yield Message("user", "What files are there?")
    yield Message("assistant", reply_head + (names or "None yet."))


def _verdict(checked: WorkChecked, last: Entry | None) -> str:
    found = result_text(" ".join(checked.tried) or "The files were checked.")
    if checked.failure and isinstance(last, Step) and last.call.aside:
        # Its attempts are spent. Told to mend, a small model says that it has.
        return f"{found}\n{checked.failure}\nTell me what still does not work."
    if checked.failure:
        return f"{found}\n{checked.failure}\nMend that, or say plainly that it is not done."
    paths = ", ".join(checked.paths[:PROBLEMS_SHOWN])
    if isinstance(last, Reply) or not paths:
        return found
    # Asked what it changed in a new file, a small model makes a change up.
    is_new = isinstance(last, Step) and last.call.tool == "write_file" and not last.call.base
    question = f"What is {paths} for?" if is_new else f"What did you change in {paths}?"
    return f"{found}\n{question}"


def result_text(result: str, problems: Sequence[Problem] = ()) -> str:
    found = "".join(f"\nProblem{where(p)}: {p.message}" for p in problems[:PROBLEMS_SHOWN])
    return f"Result: {result}{found}"


def where(problem: Problem) -> str:
    return f" at line {problem.line}" if problem.line else ""


def todo_lines(todos: Sequence[Todo]) -> str:
    return "\n".join(f"- [{'x' if todo.status == 'done' else ' '}] {todo.text}" for todo in todos)
