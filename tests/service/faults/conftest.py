"""Here `database_url` is SQLite, then a PostgreSQL server that these tests start themselves."""

import tempfile
from pathlib import Path

import pytest

from tests.service.faults.cluster import Cluster, find_programs


@pytest.fixture(scope="session")
def cluster():
    programs = find_programs()
    if programs is None:
        pytest.skip("PostgreSQL's server programs are not installed")
    # Not under pytest's own folder, which another user cannot enter.
    with tempfile.TemporaryDirectory() as folder:
        cluster = Cluster(programs, Path(folder))
        yield cluster
        cluster.crash()


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request, tmp_path):
    if request.param == "sqlite":
        return f"sqlite:///{tmp_path / 'scorewright.db'}"
    return request.getfixturevalue("cluster").new_database()
