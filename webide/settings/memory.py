"""What the model is told of the project."""

from typing import Literal

from pydantic import BaseModel, Field

Recall = Literal["off", "passive", "in-loop"]


class MemorySettings(BaseModel, title="Project memory"):
    decisions: Recall = Field(
        default="in-loop",
        title="Give the model decisions",
        description="Passive gives the best few for a request. In-loop adds those of each file.",
    )
    project_rules: bool = Field(default=True, title="Follow AGENTS.md")
    code_index: bool = Field(
        default=True,
        title="Find code for requests that name no file",
        description="Keeps a full-text index of the source. A small project is shown whole.",
    )
