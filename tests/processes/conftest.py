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
