"""How llama.cpp uses this machine."""

from pydantic import BaseModel, Field

SMALLEST_WINDOW = 1024


class EngineSettings(BaseModel, title="Engine"):
    context: int | None = Field(
        default=None,
        ge=SMALLEST_WINDOW,
        title="Window, in tokens",
        description="Empty fits it to the model and the memory. Applies when a model is loaded.",
    )
    threads: int | None = Field(
        default=None,
        ge=1,
        title="Threads",
        description="Empty follows the free cores. Applies when a model is loaded.",
    )
    lanes: int = Field(
        default=4,
        ge=1,
        le=4,
        title="Parts written side by side",
        description="Fewer are used where memory is short. Applies when a model is loaded.",
    )
    silence_seconds: int | None = Field(
        default=None,
        ge=1,
        title="Time-out, in seconds",
        description="Counts only time in which the model neither reads nor writes. Empty waits on.",
    )
    tune: bool = True
    slide_cache: bool = True
    keep_cache: bool = Field(
        default=True,
        title="Keep the conversation's cache on disk",
        description="Takes up to 3 GB, and saves reading the conversation again after a restart.",
    )
