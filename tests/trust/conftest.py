import pytest

from tests.support.agent import agent as agent
from webide.conversation.trust import Trust


@pytest.fixture(autouse=True)
def as_users_open_it(monkeypatch):
    """The `agent` fixture trusts its folder. Here only the product's own rules do."""
    monkeypatch.setattr(Trust, "grant_for_process", lambda self: None)
