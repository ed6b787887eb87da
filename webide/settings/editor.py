"""The editor."""

from pydantic import BaseModel, Field


class EditorSettings(BaseModel, title="Editor"):
    word_wrap: bool = Field(default=True, title="Wrap long lines")
    ghost_text: bool = Field(
        default=True,
        title="Suggest code as you type",
        description="Only for models that can fill in the middle. Tab accepts.",
    )
