import pytest
from sqlalchemy import select

from scorewright.errors import ScorewrightError
from scorewright_service.access import OPERATOR, Role
from scorewright_service.errors import NotFound
from scorewright_service.store import history, keys, versions
from scorewright_service.usecases.keys import create_key, revoke_keys
from scorewright_service.usecases.publishing import publish
from tests.service.harness import count, loan


def rows(database, table):
    with database.reading() as connection:
        return connection.execute(select(table).order_by(*table.primary_key)).all()


def test_publishing_is_recorded_as_the_operators_own_approval(database):
    publish(database, loan(), "first")
    entries = rows(database, history.table)
    actions = ["model_created", "version_created", "version_approved", "version_activated"]
    assert [(entry.actor, entry.action) for entry in entries] == [(OPERATOR, a) for a in actions]
    assert entries[2].details == {"version": 1, "own_approval": True}
    with database.reading() as connection:
        version = versions.find(connection, "loan", 1)
        assert versions.read_document(connection, "loan", 1) == loan()
    assert (version.authors, version.approved_by) == ([OPERATOR], OPERATOR)
    assert (version.comment, version.content_hash) == ("first", loan().content_hash)


def test_an_identical_document_makes_no_new_version(database):
    published = [publish(database, loan(points)) for points in (600, 600, 700, 600)]
    assert [each[:2] for each in published] == [(1, True), (1, False), (2, True), (1, False)]
    assert count(database, versions.table) == 2
    assert rows(database, history.table)[-1].details == {"version": 1, "previous": 2}


def test_keys_are_stored_hashed_and_revoked_by_id_or_name(database):
    secrets = [create_key(database, name, Role.EDITOR) for name in ("Zoë", "Zoë", "Zoë", "Ann")]
    first = database.read(keys.every)[0]
    assert [key.id for key in revoke_keys(database, first.id)] == [first.id]
    assert len(revoke_keys(database, "Zoë")) == 2
    assert [key.name for key in database.read(keys.every) if not key.revoked_at] == ["Ann"]
    with pytest.raises(NotFound):
        revoke_keys(database, "Zoë")
    entries = rows(database, history.table)
    assert [entry.action for entry in entries] == ["key_created"] * 4 + ["key_revoked"] * 3
    stored = str([rows(database, keys.table), entries])
    assert not any(secret[3:15] in stored for secret in secrets)


def test_names_that_could_pass_for_others_are_refused(database):
    for name in ("", " ann", "ann ", "ann\n", "a\0", OPERATOR, "a" * 101):
        with pytest.raises(ScorewrightError, match="key's name"):
            create_key(database, name, Role.ADMIN)
