"""Builds a project's objects. Only this module picks a backend."""

import os
from hashlib import sha256
from pathlib import Path

from webide.conversation.project import Project
from webide.core.setup import BackendSource
from webide.engine.provider import ModelProvider
from webide.settings import Settings
from webide.store.database import Database


def open_project(root: Path, settings: Settings, source: BackendSource | None = None) -> Project:
    """Returns at once. Without a source, a model is fetched and loaded in the background."""
    key = sha256(os.fsencode(os.path.normcase(root.resolve()))).hexdigest()[:16]
    database = Database(settings.home / "projects" / key / "history.sqlite3")
    if source is None:
        source = provider = ModelProvider(settings)
        provider.start()
    return Project(root, settings, database, source)
