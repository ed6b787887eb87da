"""Builds a project's objects."""

from pathlib import Path

from webide.conversation.project import Project
from webide.conversation.upgrade import state_folder_of
from webide.core.setup import BackendSource
from webide.engine.provider import ModelProvider
from webide.settings import Settings
from webide.store.database import Database
from webide.store.projects import HISTORY


def open_project(root: Path, settings: Settings, source: BackendSource | None = None) -> Project:
    """Returns at once. Without a source, a model is fetched and loaded in the background."""
    database = Database(state_folder_of(root, settings.home) / HISTORY)
    if source is None:
        source = provider = ModelProvider(settings)
        provider.start()
    return Project(root, settings, database, source)
