"""What the model is told of the project."""

from pydantic import BaseModel, Field


class MemorySettings(BaseModel, title="Project memory"):
    project_rules: bool = Field(default=True, title="Follow AGENTS.md")
