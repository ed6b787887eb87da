"""Where a model that can think does so."""

from typing import Literal

from pydantic import BaseModel, Field

Switch = Literal["default", "on", "off"]


class ThinkingSettings(BaseModel, title="Thinking"):
    thinking: Switch = Field(
        default="default",
        title="Before each of the agent's steps",
        description="Default is the model's own habit. A model that cannot think never does.",
    )
    thinking_in_editor: Switch = Field(
        default="default", title="For inline edits and commit messages"
    )
    thinking_in_extraction: Switch = Field(default="off", title="When noting follow-ups")
    thinking_in_judging: Switch = Field(default="off", title="When judging an eval")
    thinking_tokens: int = Field(
        default=2_000,
        ge=1,
        title="Tokens for a thought",
        description="At this budget, or at half of the window's free room, an answer is forced.",
    )
