"""Settings, from command-line flags, `WEBIDE_*` environment variables and the settings page.

Each group is a module. A field with a `title` is on the settings page, under its group's title.
"""

import os
from pathlib import Path

import platformdirs
from pydantic import Field, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from webide.settings.agent import AgentSettings, Effort, Strategy
from webide.settings.code import CodeSettings
from webide.settings.editor import EditorSettings
from webide.settings.engine import SMALLEST_WINDOW, EngineSettings
from webide.settings.followups import FollowupSettings
from webide.settings.memory import MemorySettings
from webide.settings.model import ModelSettings
from webide.settings.thinking import ThinkingSettings

__all__ = ["GROUPS", "SMALLEST_WINDOW", "Effort", "Settings", "Strategy"]

GROUPS = (
    EditorSettings,
    CodeSettings,
    AgentSettings,
    ModelSettings,
    ThinkingSettings,
    EngineSettings,
    MemorySettings,
    FollowupSettings,
)


class Settings(
    EditorSettings,
    CodeSettings,
    AgentSettings,
    ModelSettings,
    ThinkingSettings,
    EngineSettings,
    MemorySettings,
    FollowupSettings,
    BaseSettings,
):
    model_config = SettingsConfigDict(
        title="Settings", env_prefix="WEBIDE_", env_ignore_empty=True, extra="forbid", frozen=True
    )

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("webide", False))
    chromium: Path | None = None

    @field_validator("home")
    @classmethod
    def _expand_home(cls, home: Path) -> Path:
        """No shell expands `~` on Windows, within quotes or in a service's settings."""
        return Path(os.path.expanduser(home))  # noqa: PTH111 (pathlib raises on an unknown user)

    @property
    def models_dir(self) -> Path:
        return self.home / "models"
