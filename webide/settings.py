"""Settings, from command-line flags and `WEBIDE_*` environment variables."""

import os
from pathlib import Path
from typing import Literal

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

Strategy = Literal["auto", "stream", "parts"]

SMALLEST_WINDOW = 1024


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="WEBIDE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("webide", False))
    model: str | None = None
    context: int | None = Field(default=None, ge=SMALLEST_WINDOW)
    seed: int | None = Field(default=None, ge=0, lt=2**31)
    strategy: Strategy = "auto"
    # False turns off continuation, compaction and plan-write-check: the baseline for evals.
    extend_window: bool = True
    threads: int | None = Field(default=None, ge=1)
    chromium: Path | None = None
    render_pages: bool = True  # Check the pages that the agent writes in a headless browser.

    # Budgets, in generated tokens. They are what ends a model that would go on for ever.
    reply_tokens: int = Field(default=4_000, ge=1)
    part_tokens: int = Field(default=2_000, ge=1)
    file_tokens: int = Field(default=40_000, ge=1)
    run_tokens: int = Field(default=120_000, ge=1)

    @field_validator("home")
    @classmethod
    def _expand_home(cls, home: Path) -> Path:
        """No shell expands `~` on Windows, within quotes or in a service's settings."""
        return Path(os.path.expanduser(home))  # noqa: PTH111 (pathlib raises on an unknown user)

    @property
    def models_dir(self) -> Path:
        return self.home / "models"
