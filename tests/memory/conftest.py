from tests.support.agent import agent  # noqa: F401
