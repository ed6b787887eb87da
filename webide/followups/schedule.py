"""The four rules that give an item its phases."""

from datetime import date, datetime, time, timedelta, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo

from tzlocal import get_localzone

from webide.followups.items import Item, Kind, Phase
from webide.followups.times import END_OF_DAY, When, moment
from webide.settings.followups import FollowupSettings, WorkingWeek


class Leads(NamedTuple):
    """Zero means that there is no such phase."""

    days_before: int  # Working days.
    hours_before: int  # On the day itself, ahead of the event. Without a time of day: the morning.
    days_after: int


LEADS: dict[Kind, Leads] = {
    "release": Leads(1, 2, 1),
    "deadline": Leads(2, 4, 1),
    "expiry": Leads(5, 4, 0),
    "demo": Leads(0, 1, 1),
}
CHECK_DAYS = (2, 5, 10)  # Working days after something vague was said.
EXPIRY_DAYS = 15
DAYS_OFF: dict[WorkingWeek, tuple[int, ...]] = {
    "Monday to Friday": (5, 6),
    "Monday to Saturday": (6,),
    "Sunday to Thursday": (4, 5),
    "Every day": (),
}


class Calendar:
    """The user's zone and working week."""

    def __init__(self, settings: FollowupSettings) -> None:
        self.zone: tzinfo = ZoneInfo(settings.time_zone) if settings.time_zone else get_localzone()
        self.morning = settings.day_starts
        self._days_off = DAYS_OFF[settings.working_week]

    def local(self, at: datetime) -> datetime:
        return at.astimezone(self.zone)

    def day(self, at: datetime) -> date:
        return self.local(at).date()

    def on_day(self, at: datetime, clock: time) -> datetime:
        return moment(self.day(at), clock, self.zone)

    def working_day(self, start: datetime, count: int) -> datetime:
        """The morning that lies `count` working days after `start`, or before it."""
        day, step = self.day(start), timedelta(1 if count > 0 else -1)
        for _ in range(abs(count)):
            day += step
            while day.weekday() in self._days_off:
                day += step
        return moment(day, self.morning, self.zone)


def has_passed(when: When, now: datetime, calendar: Calendar) -> bool:
    return calendar.day(when.at) < calendar.day(now) if when.all_day else when.at < now


def plan(item: Item, when: When | None, now: datetime, calendar: Calendar) -> None:
    """`when` has not passed."""
    item.at, item.all_day = when or (None, False)
    if when and item.kind in LEADS:
        item.rule, item.phases = "event", _event_phases(LEADS[item.kind], when, now, calendar)
    elif when:
        item.rule, item.phases = "once", [Phase(name="once", due=_due(when, now, calendar))]
    elif item.kind == "ongoing":
        item.rule, item.expires = "spaced", calendar.working_day(now, EXPIRY_DAYS)
        item.phases = [
            Phase(name=f"check {number}", due=calendar.working_day(now, days))
            for number, days in enumerate(CHECK_DAYS, start=1)
        ]
    else:
        item.rule = "next_working_day"
        item.phases = [Phase(name="next day", due=calendar.working_day(now, 1))]


def _due(when: When, now: datetime, calendar: Calendar) -> datetime:
    """For "today", said after the morning, the end of the day stands in."""
    if when.at >= now:
        return when.at
    return max(calendar.on_day(now, END_OF_DAY), now + timedelta(hours=1))


def _event_phases(leads: Leads, when: When, now: datetime, calendar: Calendar) -> list[Phase]:
    ahead = when.at - timedelta(hours=0 if when.all_day else leads.hours_before)
    phases = [
        (leads.days_before, "before", calendar.working_day(when.at, -leads.days_before)),
        (leads.hours_before, "on", ahead if ahead > now else _due(when, now, calendar)),
        (leads.days_after, "after", calendar.working_day(when.at, leads.days_after)),
    ]
    return [Phase(name=name, due=due) for lead, name, due in phases if lead and due > now]
