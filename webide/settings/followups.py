"""When the IDE comes back to loose ends."""

from pydantic import BaseModel, Field


class FollowupSettings(BaseModel, title="Follow-ups"):
    followups: bool = Field(default=True, title="Follow up on loose ends")
