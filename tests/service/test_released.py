"""A database that an earlier release made must open, whole, and replay."""

import gzip
import json
from contextlib import closing
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import make_url

from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database
from tests.service.harness import Server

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


def test_its_database_reads_back_and_replays(release, database_url):
    url = make_url(database_url)
    kind = url.get_backend_name()
    if kind == "sqlite":
        Path(url.database).write_bytes(kept(release, "sqlite.db"))
    else:
        address = url.set(drivername=kind).render_as_string(hide_password=False)
        with closing(psycopg.connect(address, autocommit=True)) as connection:
            connection.execute(kept(release, "postgresql.sql"))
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
    finally:
        server.stop()
