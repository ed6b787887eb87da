"""The five gates that a due phase must pass, in order."""

from datetime import UTC, datetime, time, timedelta
from typing import Literal

from webide.core.record import Record
from webide.followups import topics
from webide.followups.items import Item, Kind
from webide.followups.schedule import Calendar
from webide.followups.store import Store
from webide.settings.followups import FollowupSettings

Gate = Literal["quiet hours", "muted topic", "turn in flight", "daily limit", "low engagement"]

BYPASSED: dict[Kind, tuple[Gate, ...]] = {
    "reminder": ("daily limit", "low engagement"),
    "promise": ("low engagement",),
    "failure": ("low engagement",),
}
# Engagement is low while this many cards of the last week have gone a day without any answer.
MAX_IGNORED = 3
IGNORED_AFTER = timedelta(days=1)
FORGOTTEN_AFTER = timedelta(days=7)


class Inputs(Record):
    """Everything that the gates look at, as it goes into the audit row."""

    kind: Kind
    local_time: time
    quiet_from: time
    quiet_until: time
    muted_topic: str | None
    turn_in_flight: bool
    cards_today: int
    daily_limit: int
    ignored_cards: int
    bypassed: tuple[Gate, ...]


def gather(
    item: Item, now: datetime, busy: bool, store: Store, settings: FollowupSettings
) -> Inputs:
    calendar = Calendar(settings)
    today = store.fires_since(calendar.on_day(now, time()))
    answered = datetime.fromtimestamp(store.last_answer(), UTC)
    ignored = (
        row
        for row in store.fires_since(now - FORGOTTEN_AFTER)
        if answered < row.time <= now - IGNORED_AFTER
    )
    # A time that the user set by hand is as explicit as a reminder.
    kind: Kind = "reminder" if item.phases[0].name.startswith("snooze") else item.kind
    return Inputs(
        kind=kind,
        local_time=calendar.local(now).time().replace(microsecond=0),
        quiet_from=settings.quiet_from,
        quiet_until=settings.quiet_until,
        muted_topic=next((topic for topic in store.muted() if topics.covers(topic, item)), None),
        turn_in_flight=busy,
        cards_today=sum(row.inputs["kind"] != "reminder" for row in today),
        daily_limit=settings.followups_a_day,
        ignored_cards=len(list(ignored)),
        bypassed=BYPASSED.get(kind, ()),
    )


def first_closed(inputs: Inputs) -> Gate | None:
    closed: dict[Gate, bool] = {
        "quiet hours": is_quiet(inputs.local_time, inputs.quiet_from, inputs.quiet_until),
        "muted topic": inputs.muted_topic is not None,
        "turn in flight": inputs.turn_in_flight,
        "daily limit": inputs.cards_today >= inputs.daily_limit,
        "low engagement": inputs.ignored_cards >= MAX_IGNORED,
    }
    return next((gate for gate in closed if closed[gate] and gate not in inputs.bypassed), None)


def is_quiet(clock: time, start: time, end: time) -> bool:
    return start <= clock < end if start <= end else clock >= start or clock < end
