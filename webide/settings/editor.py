"""The editor."""

from pydantic import BaseModel, Field


class EditorSettings(BaseModel, title="Editor"):
    word_wrap: bool = Field(default=False, title="Wrap long lines")
