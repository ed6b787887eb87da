"""Turns a time phrase into a moment. Minutes and hours elapse; days follow the wall clock."""

import re
from calendar import monthrange
from datetime import UTC, date, datetime, time, timedelta, timezone, tzinfo
from typing import NamedTuple
from zoneinfo import ZoneInfo, available_timezones

from webide.followups.phrases import AMOUNT, ONES, TENS, WEEKDAYS, ZONES, pieces_of

END_OF_DAY = time(17)
# A date without a year that lies this little behind has passed. It is not next year's.
RECENT = timedelta(days=30)

_COUNTS = {"half": 0.5, "couple": 2, "few": 3}
_NUMBERS = {w: n for n, w in enumerate(ONES, 1)} | {w: 10 * n for n, w in enumerate(TENS, 2)}
_SECONDS = {"s": 1, "m": 60, "h": 3600}
_DAYS = {"yesterday": -1, "last night": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_PARTS = {"lunch": 13, "afternoon": 14, "evening": 18, "night": 20}
_STEPS = {"next": 1, "last": -1}


class When(NamedTuple):
    at: datetime  # In UTC.
    all_day: bool  # No time of day was given.


def resolve(phrase: str, now: datetime, morning: time) -> When | None:
    """`now` is in the user's zone. None for a time that does not exist, such as 30 February."""
    try:
        return _resolve(pieces_of(phrase), now, morning)
    except (ValueError, OverflowError):
        return None


def moment(day: date, clock: time, zone: tzinfo | None) -> datetime:
    """In UTC, where comparing and adding mean elapsed time."""
    return datetime.combine(day, clock, zone).astimezone(UTC)


def _resolve(pieces: dict[str, str], now: datetime, morning: time) -> When | None:
    if "zone" in pieces:
        now = now.astimezone(_zone(pieces["zone"]))
    days, elapsed = _span(pieces.get("span", ""), now.date())
    if elapsed:
        return When(moment(days or now.date(), now.time(), now.tzinfo) + elapsed, False)
    day, clocks = days or _day(pieces, now.date()), _clocks(pieces, morning)
    if not clocks:
        return When(moment(day, morning, now.tzinfo), True) if day else None
    if day and pieces.get("clock") == "midnight":
        day += timedelta(1)
    dates = [day] if day else [now.date(), now.date() + timedelta(1)]
    if pieces.get("weekday", "")[:3] == WEEKDAYS[now.weekday()] and day == now.date() + timedelta(
        7
    ):
        dates = dates if {"date", "nth", "period"} & pieces.keys() else [now.date(), *dates]
    options = [moment(each, clock, now.tzinfo) for each in dates for clock in clocks]
    return When(next((option for option in options if option > now), options[0]), False)


def _span(span: str, today: date) -> tuple[date | None, timedelta]:
    """The day that whole days lead to, and the time that elapses on top."""
    sign = -1 if span.endswith("ago") else 1
    day, seconds = None, 0.0
    for amount in re.finditer(AMOUNT, span):
        count, unit = _count(amount["count"]) + (0.5 if amount["half"] else 0), amount["unit"]
        if unit[0] in _SECONDS and not unit.startswith("mo"):
            seconds += count * _SECONDS[unit[0]]
        else:
            name = {"d": "days", "w": "weeks", "m": "months", "y": "years"}[unit[0]]
            words = f"{count:g} {name} ago" if sign < 0 else f"in {count:g} {name}"
            day = _read_date(words, day or today)
    return day, timedelta(seconds=sign * seconds)


def _count(text: str) -> float:
    if text[0].isdigit():
        return float(text)
    return sum((_COUNTS | _NUMBERS).get(word, 0) for word in re.findall(r"[a-z]+", text)) or 1


def _read_date(text: str, base: date) -> date:
    import dateparser  # It takes most of a second to load.

    found = dateparser.parse(
        text,
        languages=["en"],
        settings={
            "RELATIVE_BASE": datetime.combine(base, time()),
            "PREFER_DATES_FROM": "future",
            "DATE_ORDER": "DMY" if re.fullmatch(r"\d+\.\d+\.\d+", text) else "MDY",
            "TIMEZONE": "UTC",
        },
    )
    if found is None:
        raise ValueError(text)
    return found.date()


def _day(pieces: dict[str, str], today: date) -> date | None:
    if text := pieces.get("date"):
        day = _read_date(text, today - RECENT)
        if str(day.day) not in re.findall(r"[1-9]\d*", text) or (
            day.year > today.year + 4 and str(day.year) not in text
        ):
            raise ValueError(text)  # dateparser reads "February 30" as February 2030.
        return day
    if text := pieces.get("nth"):
        nth = int(text[4:-2])
        skip = nth < today.day or pieces.get("period") == "next month"
        return _month_start(today, skip).replace(day=nth)
    if "weekday" in pieces:
        return _weekday(pieces["weekday"], pieces.get("period", ""), today)
    if "day" in pieces:
        return today + timedelta(_DAYS.get(pieces["day"], 2))
    if "end" in pieces:
        return _end_of(pieces["end"], today)
    return _period(pieces["period"], today) if "period" in pieces else None


def _weekday(text: str, period: str, today: date) -> date:
    """ "Friday" is the next one to come, and "next Friday" is that of next week."""
    *before, name = text.split()
    ahead = WEEKDAYS.index(name[:3]) - today.weekday()
    which = [*before, *period.split(), ""][0]
    if which == "last":
        return today - timedelta(-ahead % 7 or 7)
    if which == "next":
        return today + timedelta(ahead + 7)
    return today + timedelta(ahead % 7 or (0 if which == "this" else 7))


def _period(text: str, today: date) -> date:
    """This week is named for its end, any other for its start."""
    which, unit = text.split()
    step, monday = _STEPS.get(which, 0), today - timedelta(today.weekday())
    if unit == "weekend":
        return max(monday + timedelta(5), today) + timedelta(7 * step)
    if not step:
        return _end_of(unit, today)
    if unit == "week":
        return monday + timedelta(7 * step)
    return _month_start(today, step) if unit == "month" else date(today.year + step, 1, 1)


def _end_of(text: str, today: date) -> date:
    unit, step = text.split()[-1], int("next" in text)
    if unit in ("day", "eod"):
        return today + timedelta(step)
    if unit in ("week", "eow"):
        return max(today, today + timedelta(4 - today.weekday() + 7 * step))
    months = {
        "month": step,
        "eom": 0,
        "quarter": -today.month % 3 + 3 * step,
        "year": 12 - today.month + 12 * step,
    }
    ahead = months[unit] if unit in months else _read_date(f"{unit} 1", today).month - today.month
    first = _month_start(today, ahead if unit in months else ahead % 12)
    return first.replace(day=monthrange(first.year, first.month)[1])


def _month_start(today: date, ahead: int) -> date:
    year, month = divmod(12 * today.year + today.month - 1 + ahead, 12)
    return date(year, month + 1, 1)


def _clocks(pieces: dict[str, str], morning: time) -> list[time]:
    """What the time of day may be, the likeliest first."""
    part = f"{pieces.get('part', '')} {pieces.get('day', '')}"
    later = next((hour for name, hour in _PARTS.items() if name in part), None)
    if not (text := pieces.get("clock")):
        if pieces.get("end", "").endswith(("day", "eod")):
            return [END_OF_DAY]
        return [time(later)] if later else [morning] if "part" in pieces else []
    if text in ("noon", "midday", "midnight"):
        return [time(0 if text == "midnight" else 12)]
    hour, minute, *_ = [*map(int, re.findall(r"\d+", text) or [int(_count(text))]), 0]
    if half := re.search(r"([ap])\.?m$", text):
        return [time(hour % 12 + (12 if half[1] == "p" else 0), minute)]
    if hour >= 12 or text.startswith("0") or "morning" in part:
        return [time(hour, minute)]
    # Nobody means the small hours by "at 3".
    return [time(h, minute) for h in ([hour + 12] if later or hour < 7 else [hour, hour + 12])]


def _zone(text: str) -> tzinfo:
    if offset := re.search(r"([+-])(\d+)(?::(\d+))?$", text):
        sign = -1 if offset[1] == "-" else 1
        return timezone(sign * timedelta(hours=int(offset[2]), minutes=int(offset[3] or 0)))
    names = (name for short, name in ZONES.items() if re.fullmatch(short, text))
    name = next(names, None) or {z.lower(): z for z in available_timezones()}.get(text)
    if name is None:
        raise ValueError(text)
    return ZoneInfo(name)
