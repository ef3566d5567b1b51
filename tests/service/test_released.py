"""A database that an earlier release made must open, whole, and replay."""

import gzip
import json
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url, select, text

from scorewright_service.settings import Settings
from scorewright_service.store import decisions, seals
from scorewright_service.store.database import open_database
from scorewright_service.usecases.erasure import erase_older
from tests.service.audit.books import findings, tampering
from tests.service.harness import Server, count

RELEASES = sorted((Path(__file__).parents[1] / "released").glob("[0-9]*"))

pytestmark = pytest.mark.parametrize("release", RELEASES, ids=lambda folder: folder.name)


def kept(release, name):
    return gzip.decompress((release / f"{name}.gz").read_bytes())


def holds(now, then):
    """Whether an answer has all that it had; a later release may add fields."""
    if isinstance(then, dict):
        return all(key in now and holds(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(holds, now, then))
    return now == then


def restore(release, database_url):
    """Returns the kind of database."""
    url = make_url(database_url)
    kind = url.get_backend_name()
    if kind == "sqlite":
        Path(url.database).write_bytes(kept(release, "sqlite.db"))
    else:
        address = url.set(drivername=kind).render_as_string(hide_password=False)
        with closing(psycopg.connect(address, autocommit=True)) as connection:
            connection.execute(kept(release, "postgresql.sql"))
    return kind


def assert_retry_is_answered_as_at_first(server):
    database, reference = server.service.database, "A-83"  # also its idempotency key
    with database.reading() as connection:
        own = select(decisions.table.c.id).where(decisions.table.c.reference == reference)
        row = decisions.find(connection, connection.scalars(own).one())
    sent = {"application": json.loads(row.application), "protected": json.loads(row.protected)}
    shown = server.client("admin").get(f"/v1/decisions/{row.id}").json()
    sent |= {"metadata": shown["metadata"]} if "metadata" in shown else {}
    retry = server.client("admin", "ann").post(
        "/v1/models/demo-loan/score",
        json=sent | {"reference": reference},
        headers={"Idempotency-Key": reference},
    )
    assert retry.text == row.answer


def test_its_database_is_sealed_when_it_is_upgraded(release, database_url):
    restore(release, database_url)
    with open_database(database_url) as database:
        first = database.read(seals.latest)
        assert (count(database, seals.unsealed), findings(database, first)) == (0, set())
        with tampering(database) as connection:
            ids = connection.scalars(text("UPDATE decisions SET caller = 'x' RETURNING id")).all()
            assert findings(connection) == {("decision", id, "altered") for id in ids} != set()
        done = erase_older(database, datetime.max.replace(tzinfo=UTC))
        with database.reading() as connection:
            salts = connection.scalars(select(decisions.earlier_salts.c.salt)).all()
        if release.name.startswith("0.1."):  # Later decisions hold their own salts.
            assert (salts.count(None), len(set(salts) - {None})) == (done.erased, done.held)
        assert findings(database, first) == set()


def test_its_database_reads_back_and_replays(release, database_url):
    kind = restore(release, database_url)
    with open_database(database_url):
        server = Server(Settings(database_url=database_url, database_timeout=20))
    try:
        admin, answers = server.client("admin"), json.loads(kept(release, f"{kind}.json"))
        for path, then in answers.items():
            now = admin.get(path).json()
            if path == "/v1/history":
                assert now["items"].pop(0)["action"] == "key_created"
            assert holds(now, then), path
        for decision in answers["/v1/decisions"]["items"]:
            replay = admin.post(f"/v1/decisions/{decision['decision_id']}/replay")
            if "erased_at" in decision:
                assert replay.status_code == 410
            else:
                assert replay.json()["identical"]
        if release.name != "0.1.0":  # whose fixture has no such request
            assert_retry_is_answered_as_at_first(server)
    finally:
        server.stop()
