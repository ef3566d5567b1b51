"""One server on each kind of database for all these tests, and a model of its own for each test.

Most of them need the server's child process, which takes a second or two to start.
"""

import secrets

import pytest

from scorewright_service.settings import Settings
from tests.service.conftest import KINDS, empty_database
from tests.service.harness import Server, migrated
from tests.service.releases.desk import Desk, People


@pytest.fixture(scope="session", params=KINDS)
def people(request, tmp_path_factory):
    url = empty_database(request, tmp_path_factory.mktemp("releases"))
    with migrated(url):
        server = Server(Settings(database_url=url, database_timeout=20, max_upload_bytes=2**21))
    yield People(server)
    server.stop()


@pytest.fixture
def desk(people):
    return Desk(people, f"loan-{secrets.token_hex(4)}")
