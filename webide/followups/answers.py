"""What the buttons on an item do."""

from typing import Literal

from webide.core.errors import Conflict
from webide.followups.agenda import Agenda
from webide.followups.capture import read_time
from webide.followups.items import Item

Response = Literal["done", "snooze", "continue", "never", "dismiss", "move", "reopen"]


def respond(agenda: Agenda, id: int, response: Response, when: str = "") -> None:
    """`when` is a time in words, for `snooze` and `move`."""
    item = agenda.store.item(id)
    if (item.state == "open") == (response == "reopen"):
        raise Conflict(f"That follow-up is already {item.state}.")
    if item.card:
        agenda.store.note_answer(agenda.now)
    match response:
        case "done":
            agenda.close(item, "done", "you marked it done")
        case "dismiss":
            agenda.close(item, "dismissed", "you dismissed it")
        case "never":
            agenda.store.mute(item.subject)
            agenda.close(item, "dismissed", "you muted the topic")
        case "snooze":
            agenda.snooze(item, read_time(agenda, when).at)
        case "move":
            agenda.move(item, read_time(agenda, when), "you changed the time", phrase=when)
        case "continue":
            _take_up(agenda, item)
        case "reopen":
            _reopen(agenda, item)


def _take_up(agenda: Agenda, item: Item) -> None:
    """Only the card goes, where later phases are still to come."""
    item.card = None
    agenda.store.save(item)
    if not item.phases:
        agenda.close(item, "done", "you took it up in the chat")


def _reopen(agenda: Agenda, item: Item) -> None:
    item.state, item.ending, item.changed = "open", "", agenda.now
    item.markers, item.key, item.expires = (), "", None  # The same fact must not close it again.
    agenda.store.unmute(item.subject)
    agenda.store.save(item)
    agenda.note("reopen", item, "you asked for it")
    if not item.phases:
        agenda.snooze(item, agenda.calendar.working_day(agenda.now, 1))
