import pytest


@pytest.fixture
def guided(agent):
    """The `agent` fixture, with a model small enough to be led."""

    def guided(*replies, **options):
        defaults = {"strategy": "auto", "parameters": 1_000_000_000, "window": 2048}
        return agent(*replies, **defaults | options)

    return guided
