import gc
import os
from pathlib import Path

import pytest

# Starting them for every test would take minutes. Those that need them ask for them.
os.environ["WEBIDE_LANGUAGE_SERVERS"] = "false"
# No test may reach a server that it did not start.
os.environ["WEBIDE_OFFER_SERVERS"] = "[]"
os.environ["WEBIDE_ENGINE_INDEX"] = "no index"


def pytest_collection_finish():
    """Or every collection of garbage would walk all the modules and tests."""
    gc.freeze()
    gc.set_threshold(10_000)


@pytest.fixture(scope="session")
def real_model():
    """The 135M model's GGUF file. Without it the test fails: it is never skipped."""
    path = os.environ.get("WEBIDE_TEST_MODEL")
    assert path, "Run scripts/test, or set WEBIDE_TEST_MODEL to the 135M model's GGUF file."
    return Path(path)


@pytest.fixture(scope="session")
def checker():
    """One page checker for all tests. Its browser starts when the first page needs it."""
    from webide.checks.page import PageChecker
    from webide.settings import Settings

    with PageChecker(Settings()) as checker:
        yield checker
