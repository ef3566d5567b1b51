import pytest

from scorewright_service.settings import Settings
from scorewright_service.usecases.publishing import publish
from tests.service.console.conftest import browser  # noqa: F401
from tests.service.harness import Server, loan, migrated
from tests.service.sign_on.stand_in import StandIn


@pytest.fixture(scope="session")
def issuer():
    with StandIn() as issuer:
        yield issuer


@pytest.fixture(scope="session")
def site(issuer, tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('sign-on') / 'scorewright.db'}"
    with migrated(url) as database:
        publish(database, loan())
    server = Server(Settings(database_url=url, database_timeout=20, **issuer.settings))
    yield server
    server.stop()
