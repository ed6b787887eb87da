"""What a card says. Its words are the user's and this module's, never the model's own."""

from datetime import datetime

from webide.followups.items import Evidence, Item, Kind
from webide.followups.schedule import Calendar

MAX_LISTED = 8

_OPENINGS: dict[Kind, str] = {
    "reminder": "Reminder",
    "promise": "You left this for later",
    "ongoing": "Still on your mind?",
    "todos": "A run stopped with todos open",
    "failure": "This was failing when last seen",
    "job": "This job is still running",
}


def heading(item: Item, now: datetime, calendar: Calendar) -> str:
    """An event is placed from `now`, so that a late card still tells the truth."""
    if item.kind in _OPENINGS or item.at is None:
        return _OPENINGS[item.kind]
    days = (calendar.day(item.at) - calendar.day(now)).days
    day = {0: "today", 1: "tomorrow", -1: "yesterday"}.get(days)
    when = day or (f"in {days} days" if days > 0 else f"{-days} days ago")
    when += "" if item.all_day else f" at {calendar.local(item.at):%H:%M}"
    if days < 0:
        return f"The {item.kind} was {when}. How did it go?"
    return f"{item.kind.capitalize()} {when}"


def full_text(heading: str, item: Item) -> str:
    return f"{heading}{'' if heading.endswith('?') else ':'} {item.subject}"


def listed(lines: list[str]) -> tuple[str, ...]:
    more = len(lines) - MAX_LISTED
    return (*lines[:MAX_LISTED], f"and {more} more") if more > 0 else tuple(lines)


def changed_files(paths: list[str]) -> tuple[Evidence, ...]:
    count = f" ({MAX_LISTED} of {len(paths)})" if len(paths) > MAX_LISTED else ""
    shown = Evidence(label=f"Changed since{count}", paths=tuple(paths[:MAX_LISTED]))
    return (shown,) if paths else ()
