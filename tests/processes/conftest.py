import pytest

from tests.support.sandboxes import holding, write
from webide.processes import sandbox


@pytest.fixture
def project(tmp_path):
    return write(tmp_path / "my project é", {"app.py": "VALUE = 1\n"})


@pytest.fixture(params=sandbox.KINDS)
def confined(request, project):
    with sandbox.Sandbox(project, using=holding(request.param)) as box:
        yield box


@pytest.fixture(params=[*sandbox.KINDS, None])
def any_kind(request):
    return holding(request.param)


@pytest.fixture(params=["best", None])
def best_or_none(request):
    """For what is done from outside the sandbox, where Landlock changes nothing."""
    return request.param
