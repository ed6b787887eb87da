"""Where a model that can think does so."""

from typing import Literal

from pydantic import BaseModel, Field

Switch = Literal["default", "on", "off"]


class ThinkingSettings(BaseModel, title="Thinking"):
    thinking: Switch = Field(
        default="default",
        title="Before each of the agent's steps",
        description="By default a capable model that can think does so at a request's first step "
        "and after a failure.",
    )
    thinking_in_editor: Switch = Field(
        default="default", title="For inline edits and commit messages"
    )
    thinking_in_extraction: Switch = Field(default="off", title="When noting follow-ups")
    thinking_in_judging: Switch = Field(default="off", title="When judging an eval")
    thinking_seconds: int = Field(
        default=30,
        ge=1,
        title="Seconds for one of the agent's thoughts",
        description="On this machine, from its first word. Then an answer is forced.",
    )
    thinking_tokens: int = Field(
        default=2_000,
        ge=1,
        title="Tokens for a thought",
        description="At this budget, or at half of the window's free room, an answer is forced.",
    )
