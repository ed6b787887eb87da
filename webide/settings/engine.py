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
