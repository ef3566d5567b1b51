"""Here `database_url` is SQLite, then a PostgreSQL server that these tests start themselves."""

import tempfile
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from subprocess import CalledProcessError

import pytest

from tests.service.faults.cluster import Cluster, find_programs


@contextmanager
def running_cluster(primary=None):
    programs = find_programs()
    if programs is None:
        pytest.skip("PostgreSQL's server programs are not installed")
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(programs, Path(folder), primary)
        try:
            yield cluster
        finally:
            with suppress(CalledProcessError):  # a test may have left it down
                cluster.crash()


@pytest.fixture(scope="session")
def cluster():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def primary():
    with running_cluster() as cluster:
        yield cluster


@pytest.fixture
def start_standby(primary):
    with ExitStack() as stack:
        yield lambda: stack.enter_context(running_cluster(primary))


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'scorewright.db'}"
    return request.getfixturevalue("cluster").new_database()
