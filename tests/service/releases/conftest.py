"""One server on each kind of database for all these tests, and a model of its own for each test.

Most of them need the server's child process, which takes a second or two to start.
"""

import secrets

import pytest

from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database
from tests.service.conftest import POSTGRES_URL
from tests.service.harness import Server
from tests.service.releases.desk import Desk, People


@pytest.fixture(scope="session", params=["sqlite", "postgresql"] if POSTGRES_URL else ["sqlite"])
def people(request, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('releases') / 'scorewright.db'}"
    if request.param == "postgresql":
        scratch, connection = request.getfixturevalue("postgres")
        connection.exec_driver_sql("CREATE SCHEMA releases")
        scratch = scratch.update_query_dict({"options": "-csearch_path=releases"})
        url = scratch.render_as_string(hide_password=False)
    with open_database(url):
        server = Server(Settings(database_url=url, database_timeout=20, max_upload_bytes=2**21))
    yield People(server)
    server.stop()


@pytest.fixture
def desk(people):
    return Desk(people, f"loan-{secrets.token_hex(4)}")
