import pytest

from tests.support.agent import agent as agent
from tests.support.code import plant


@pytest.fixture
def servers(agent):
    """Plants the files, and returns the language servers of the opened project."""

    def servers(files, **settings):
        plant(agent.root, files)
        agent.project = agent(**{"language_servers": True} | settings).project
        return agent.project.language_servers

    return servers
