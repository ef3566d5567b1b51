"""The guards on versions and the history, and what happens once someone has removed them."""

import hashlib
import sqlite3
from contextlib import closing

import pytest
from sqlalchemy import inspect, make_url, select, text, update
from sqlalchemy.exc import IntegrityError

from scorewright.document import Document
from scorewright_service.store import versions
from scorewright_service.usecases.publishing import publish
from tests.service.console.visitor import Visitor, text_of
from tests.service.harness import SCORE, item, loan

GUARDED = ("versions", "history", "approvals")
MODEL = "/v1/models/loan"


def alter(database, number, *, hash_too=False):
    with database.writing() as connection:
        if database.is_sqlite:
            names = "SELECT name FROM sqlite_master WHERE type = 'trigger'"
            for name in connection.scalars(text(names)).all():
                connection.exec_driver_sql(f"DROP TRIGGER {name}")
        else:
            connection.exec_driver_sql("ALTER TABLE versions DISABLE TRIGGER USER")
        chosen = versions.table.c.version == number
        stored = connection.scalar(select(versions.table.c.document).where(chosen))
        changes = {"document": stored.replace("15000", "95000")}
        if hash_too:
            changes["content_hash"] = hashlib.sha256(changes["document"].encode()).hexdigest()
        connection.execute(update(versions.table).where(chosen).values(changes))


@pytest.mark.parametrize("hash_too", [False, True])
def test_an_altered_version_is_never_used(database, start_server, caplog, hash_too):
    publish(database, loan())
    publish(database, loan(610))
    alter(database, 2, hash_too=hash_too)
    server = start_server()
    admin = server.client("admin")
    assert admin.post(SCORE, json=item(amount=20000)).status_code == 503
    assert "version 2 of `loan` has been altered" in caplog.text
    page = Visitor(server, "approver").get("/console/models/loan/release")
    assert page.status_code == 200
    assert "has been altered" in text_of(page)
    assert admin.put(f"{MODEL}/active", json={"version": 1}).status_code == 200
    assert admin.post(SCORE, json=item(amount=20000)).json()["decision"] == "decline"
    for refused in (
        admin.get(f"{MODEL}/versions/2/document"),
        admin.put(f"{MODEL}/active", json={"version": 2}),
        admin.put(f"{MODEL}/challenger", json={"version": 2}),
    ):
        assert refused.status_code == 409
        assert "has been altered" in refused.json()["detail"]


def test_a_version_that_one_worker_still_has_in_memory_is_checked_at_activation(database, server):
    publish(database, loan(610))
    alter(database, 1)
    assert server.client("admin").put(f"{MODEL}/active", json={"version": 1}).status_code == 409


def test_publishing_the_file_again_replaces_an_altered_version(database, start_server):
    publish(database, loan())
    alter(database, 1)
    assert publish(database, loan()).version == 2
    admin = start_server().client("admin")
    assert admin.post(SCORE, json=item(amount=20000)).json()["decision"] == "decline"
    assert admin.get(f"{MODEL}/versions/2").status_code == 200


def test_the_check_does_not_depend_on_how_this_release_writes_documents(database, monkeypatch):
    publish(database, loan())
    monkeypatch.setattr(Document, "canonical_json", lambda _: "{}")
    with database.reading() as connection:
        assert versions.read_document(connection, "loan", 1).name == "loan"


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
@pytest.mark.parametrize("table", GUARDED)
def test_replace_is_refused_from_any_sqlite_client(database, database_url, table):
    publish(database, loan())
    with (
        closing(sqlite3.connect(make_url(database_url).database)) as client,
        pytest.raises(sqlite3.IntegrityError, match="cannot be changed"),
    ):
        client.execute(f"REPLACE INTO {table} SELECT * FROM {table}")


@pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)
def test_a_version_cannot_be_replaced_through_its_rowid(database, database_url):
    publish(database, loan())
    with database.writing() as connection:
        versions.add(connection, loan(610), ["ann"], "")
        columns = ", ".join(each["name"] for each in inspect(connection).get_columns("versions"))
    with closing(sqlite3.connect(make_url(database_url).database)) as client:
        for statement in (
            "UPDATE OR REPLACE versions SET rowid = 1 WHERE version = 2",
            f"REPLACE INTO versions (rowid, {columns}) "
            f"SELECT 1, {columns.replace('version', '9')} FROM versions LIMIT 1",
        ):
            with pytest.raises(sqlite3.IntegrityError, match="cannot be changed"):
                client.execute(statement)


@pytest.mark.parametrize("table", GUARDED)
def test_a_table_cannot_be_emptied(database, table):
    publish(database, loan())
    statement = f"DELETE FROM {table}" if database.is_sqlite else f"TRUNCATE {table} CASCADE"
    with pytest.raises(IntegrityError, match="cannot be changed"), database.writing() as writer:
        writer.exec_driver_sql(statement)
