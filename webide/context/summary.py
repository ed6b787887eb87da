"""The digest that stands in for compacted history. It is extracted, so it cannot invent."""

from collections.abc import Callable, Sequence

from webide.context.budget import most
from webide.context.prompt import todo_lines
from webide.core.history import FILE_TOOLS, Ask, Entry, Reply, Step
from webide.core.outcome import Todo

REPLY_CHARACTERS = 160


def digest(
    cut: Sequence[Entry],
    current: Ask,
    standing: Sequence[str],
    todos: Sequence[Todo],
    fits: Callable[[str], bool],
) -> str:
    """As much as fits, in this order: the current request, `standing` ones, todos, then facts."""
    cut_requests = {entry.text for entry in cut if isinstance(entry, Ask)}
    earlier = [text for text in standing if text in cut_requests]
    pinned = [current.text] if any(entry is current for entry in cut) else []
    to_do = [todo for todo in todos if todo.status != "done"]
    asked = next((number for number, entry in enumerate(cut) if entry is current), len(cut))
    before, since = _facts(cut[:asked]), _facts(cut[asked:])

    def render(requests: Sequence[str], open_todos: int, facts: int) -> str:
        sections = [
            _section("Earlier requests, which still apply:", requests),
            _section("Done earlier:", _last(before, facts - len(since))),
            *pinned,
            _section("Done so far:", _last(since, facts)),
            f"Still to do:\n{todo_lines(to_do[:open_todos])}" if open_todos else "",
        ]
        return "\n\n".join(filter(None, sections))

    # The newest fact comes first, or the model would do that step again.
    least = min(1, len(since)) if fits(render([], 0, 1)) else 0
    kept = _fitting(earlier, lambda requests: fits(render(requests, 0, least)))
    open_todos = most(len(to_do), lambda count: fits(render(kept, count, least)))
    facts = most(len(before) + len(since), lambda count: fits(render(kept, open_todos, count)))
    return render(kept, open_todos, facts)


def standing_requests(
    requests: Sequence[str], leaves: Callable[[list[str], float], bool]
) -> list[str]:
    """The earlier requests to pin. `leaves` says whether they leave that share of what is free.

    The task and its latest constraint may take twice the room that a list of older ones may.
    """
    earlier = [text for text in dict.fromkeys(requests[:-1]) if text != requests[-1]]
    return _fitting(earlier, lambda chosen: leaves(chosen, 0.6 if len(chosen) <= 2 else 0.8))


def _fitting(requests: Sequence[str], fits: Callable[[list[str]], bool]) -> list[str]:
    """Whole requests, in their order. The first sets the task; after it, newer ones win."""
    chosen: list[int] = []
    for number in [0, *range(len(requests) - 1, 0, -1)][: min(len(requests), 50)]:
        if fits([requests[each] for each in sorted([*chosen, number])]):
            chosen.append(number)
    return [requests[number] for number in sorted(chosen)]


def _facts(entries: Sequence[Entry]) -> list[str]:
    """The latest fact about each subject, oldest first."""
    facts: dict[object, str] = {}
    for entry in entries:
        key: object
        if isinstance(entry, Step) and (outcome := entry.outcome):
            key = ("file" if entry.call.tool in FILE_TOOLS else entry.call.tool, entry.call.subject)
            fact = outcome.summary
            if entry.problems:
                fact += f" Problem: {entry.problems[0].message}"
        elif isinstance(entry, Reply) and entry.text:
            key = "reply"
            more = "…" if len(entry.text) > REPLY_CHARACTERS else ""
            fact = f"You replied: {' '.join(entry.text[:REPLY_CHARACTERS].split())}{more}"
        else:
            continue
        facts.pop(key, None)
        facts[key] = fact
    return list(facts.values())


def _last(lines: list[str], count: int) -> list[str]:
    return lines[-count:] if count > 0 else []


def _section(title: str, lines: Sequence[str]) -> str:
    return "\n".join([title, *(f"- {line}" for line in lines)]) if lines else ""
