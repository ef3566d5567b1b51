"""Databases and servers.

A test that asks for `database_url`, or for a fixture built on it, runs on SQLite, and on PostgreSQL
too when SCOREWRIGHT_TEST_POSTGRES_URL is set. `shared_server` is for tests that change nothing but
the decision log, and do not depend on the kind of database: it saves starting a server for each.
"""

import os
import secrets

import pytest
from sqlalchemy import create_engine, make_url

from scorewright_service.settings import Settings
from scorewright_service.usecases.publishing import publish
from tests.service.harness import Server, loan, migrated

POSTGRES_URL = os.environ.get("SCOREWRIGHT_TEST_POSTGRES_URL")
KINDS = ["sqlite", "postgresql"] if POSTGRES_URL else ["sqlite"]


@pytest.fixture(scope="session")
def postgres():
    """A throw-away database: its URL, and a connection on which to make a schema for each test."""
    url = make_url(POSTGRES_URL).set(drivername="postgresql+psycopg")
    name = f"scorewright_test_{secrets.token_hex(6)}"
    server = create_engine(url, isolation_level="AUTOCOMMIT")
    scratch = create_engine(url.set(database=name), isolation_level="AUTOCOMMIT")
    with server.connect() as admin:
        admin.exec_driver_sql(f"CREATE DATABASE {name}")
        with scratch.connect() as connection:
            yield scratch.url, connection
        scratch.dispose()
        admin.exec_driver_sql(f"DROP DATABASE {name} WITH (FORCE)")
    server.dispose()


def empty_database(request, folder):
    """The URL of a new database of the kind that is the fixture's parameter."""
    if request.param == "sqlite":
        return f"sqlite:///{folder / 'scorewright.db'}"
    return empty_schema(request.getfixturevalue("postgres"))


def empty_schema(postgres):
    url, connection = postgres
    schema = f"test_{secrets.token_hex(6)}"
    connection.exec_driver_sql(f"CREATE SCHEMA {schema}")
    url = url.update_query_dict({"options": f"-csearch_path={schema}"})
    return url.render_as_string(hide_password=False)


@pytest.fixture(params=KINDS)
def database_url(request, tmp_path):
    return empty_database(request, tmp_path)


@pytest.fixture
def database(database_url):
    """A migrated database."""
    with migrated(database_url) as database:
        yield database


@pytest.fixture
def start_server(database, database_url):
    """Starts a server on `database` with the given settings; call it again for a replica."""
    servers = []

    def start(**settings):
        # A busy test machine must not pass for a database that is down.
        settings = {"database_timeout": 20, **settings}
        servers.append(Server(Settings(database_url=database_url, **settings)))
        return servers[-1]

    yield start
    for server in servers:
        server.stop(wait=False)
    for server in servers:
        server.stop()


@pytest.fixture
def server(database, start_server):
    """A server with the model `loan` published."""
    publish(database, loan())
    return start_server()


@pytest.fixture(scope="session")
def shared_server(tmp_path_factory):
    url = f"sqlite:///{tmp_path_factory.mktemp('shared') / 'scorewright.db'}"
    with migrated(url) as database:
        publish(database, loan())
    server = Server(Settings(database_url=url, database_timeout=20))
    yield server
    server.stop()


@pytest.fixture(scope="session")
def scorer(shared_server):
    return shared_server.client("scorer")
