"""Fixtures for the tests that run the built product."""
import pytest

from harness import BUILD, MPIS, Trace, run
from viewer import Server


@pytest.fixture(params=MPIS.values(), ids=MPIS.keys())
def mpi(request):
    return request.param


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Every test works in an empty folder, with a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    """A random trace with every oddity in it."""
    path = tmp_path_factory.mktemp("served") / "odd.weft"
    run(BUILD / "tests" / "random_trace", 3, path, 3000, "odd")
    return Trace(path)


@pytest.fixture(scope="module")
def server(served):
    with Server(served.path) as started:
        yield started
