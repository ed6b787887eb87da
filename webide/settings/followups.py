"""When the IDE comes back to loose ends."""

from datetime import time
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, Field, field_validator

WorkingWeek = Literal["Monday to Friday", "Monday to Saturday", "Sunday to Thursday", "Every day"]


class FollowupSettings(BaseModel, title="Follow-ups"):
    followups: bool = Field(
        default=True,
        title="Follow up on loose ends",
        description="When off, nothing is noted and no card appears.",
    )
    quiet_from: time = Field(default=time(22), title="Quiet hours start")
    quiet_until: time = Field(
        default=time(8),
        title="Quiet hours end",
        description="Cards wait until then. The same time twice means no quiet hours.",
    )
    followups_a_day: int = Field(
        default=5, ge=0, title="Cards a day", description="Reminders that you set do not count."
    )
    day_starts: time = Field(
        default=time(9),
        title="The working day starts",
        description="When a card appears if only its day is known.",
    )
    working_week: WorkingWeek = Field(default="Monday to Friday", title="Working days")
    time_zone: str | None = Field(
        default=None,
        title="Time zone",
        description="Such as Europe/Lisbon. Empty means this computer's.",
    )

    @field_validator("quiet_from", "quiet_until", "day_starts")
    @classmethod
    def _on_the_wall_clock(cls, clock: time) -> time:
        if clock.tzinfo:
            raise ValueError("give a time of day without a zone, such as 22:00")
        return clock

    @field_validator("time_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return None if name is None else ZoneInfo(name).key
        except (KeyError, ValueError, OSError):
            raise ValueError(f"there is no time zone called {name}") from None
