import pytest

from webide.checks.page import PageChecker
from webide.settings import Settings


@pytest.fixture(scope="session")
def checker():
    with PageChecker(Settings()) as checker:
        yield checker
