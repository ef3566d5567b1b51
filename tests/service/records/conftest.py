import pytest

from scorewright_service.runtime import rollups
from scorewright_service.runtime.service import Service
from scorewright_service.settings import Settings
from scorewright_service.usecases.publishing import publish
from tests.service.harness import loan


@pytest.fixture
def service(database, database_url):
    """Use cases without a server or its threads, with the model `loan` published."""
    publish(database, loan())
    service = Service(Settings(database_url=database_url, database_timeout=20))
    yield service
    service.tasks.close()
    service.database.close()


@pytest.fixture
def short_spans(monkeypatch):
    monkeypatch.setattr(rollups, "SPAN_DECISIONS", 20)
    monkeypatch.setattr(rollups, "_SPANS_AT_ONCE", 3)
