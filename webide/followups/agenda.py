"""Every change to an item, each with its audit row. An agenda lives for one transaction."""

from datetime import datetime
from typing import Any

from webide.core.errors import WebideError
from webide.followups.items import MAX_SUBJECT_CHARACTERS, Action, AuditRow, Item, Phase, State
from webide.followups.schedule import Calendar, has_passed, plan
from webide.followups.store import Store
from webide.followups.times import When
from webide.settings.followups import FollowupSettings

_ENDINGS: dict[State, Action] = {"superseded": "supersede", "expired": "expire"}


class Agenda:
    def __init__(self, store: Store, settings: FollowupSettings, now: datetime) -> None:
        self.store = store
        self.settings = settings
        self.calendar = Calendar(settings)
        self.now = now

    def note(self, action: Action, item: Item | None, reason: str, **more: Any) -> None:
        about = {"item": item.id, "text": item.subject} if item else {}
        self.store.note(AuditRow(time=self.now, action=action, reason=reason, **about | more))

    def add(self, item: Item, when: When | None) -> Item:
        item.subject = item.subject[:MAX_SUBJECT_CHARACTERS]
        plan(item, when, item.created, self.calendar)
        self.store.save(item)
        self.note("capture", item, item.rule)
        return item

    def keyed(self, key: str) -> Item | None:
        return next((item for item in self.store.open_items() if item.key == key), None)

    def close(self, item: Item, state: State, reason: str) -> None:
        item.state, item.ending, item.changed = state, reason, self.now
        item.card, item.held = None, ""
        self.store.save(item)
        self.note(_ENDINGS.get(state, "close"), item, reason)

    def move(self, item: Item, when: When, reason: str, **changes: Any) -> Item:
        """A new date makes a new item, whose phases can each fire once again."""
        fresh = {"id": 0, "created": self.now, "card": None, "held": "", "expires": None}
        successor = item.model_copy(update=fresh | changes)
        self.close(item, "superseded", reason)
        return self.add(successor, when)

    def require_future(self, when: When) -> None:
        if has_passed(when, self.now, self.calendar):
            raise WebideError(f"{self.calendar.local(when.at):%d %B %Y, %H:%M} has passed.")

    def snooze(self, item: Item, until: datetime) -> None:
        """Phases that would come sooner are dropped: the user asked for peace until then."""
        self.require_future(When(until, False))
        item.snoozes += 1
        for phase in item.phases:
            if phase.due <= until:
                self.note("skip", item, "snoozed", phase=phase.name)
        later = [phase for phase in item.phases if phase.due > until]
        item.phases = [Phase(name=f"snooze {item.snoozes}", due=until), *later]
        item.card, item.held = None, ""
        if item.expires:
            item.expires = max(item.expires, self.calendar.working_day(until, 2))
        self.store.save(item)
        self.note("snooze", item, f"until {self.calendar.local(until):%Y-%m-%d %H:%M}")

    def unmute(self, topic: str) -> None:
        self.store.unmute(topic)
        self.note("unmute", None, "you asked for it", text=topic)
