"""Fixtures for the tests that run the built product."""
import pytest

from harness import MPIS


@pytest.fixture(params=MPIS.values(), ids=MPIS.keys())
def mpi(request):
    return request.param


@pytest.fixture(autouse=True)
def own_folder(tmp_path, monkeypatch):
    """Every test works in an empty folder, with a cache of its own."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / ".cache"))
