"""Which model runs, and how it is called."""

from pydantic import BaseModel


class ModelSettings(BaseModel, title="Model"):
    model: str | None = None
