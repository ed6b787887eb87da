"""Builds a project's objects. Only this module picks a backend."""

from pathlib import Path

from webide.conversation.project import Project
from webide.conversation.upgrade import migrate_permissions, recent_paths
from webide.core.setup import BackendSource
from webide.engine.provider import ModelProvider
from webide.settings import Settings
from webide.store.database import Database
from webide.store.projects import HISTORY, StateFolders


def open_project(root: Path, settings: Settings, source: BackendSource | None = None) -> Project:
    """Returns at once. Without a source, a model is fetched and loaded in the background."""
    folders = StateFolders(settings.home)
    folders.upgrade(lambda: recent_paths(settings.home), migrate_permissions)
    database = Database(folders.of(root.resolve(), migrate_permissions) / HISTORY)
    if source is None:
        source = provider = ModelProvider(settings)
        provider.start()
    return Project(root, settings, database, source)
