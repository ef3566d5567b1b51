"""The same results, whatever PostgreSQL's settings, collation and encoding, and behind a pooler."""

import gzip
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from datetime import UTC, datetime, timedelta
from pathlib import Path

import psycopg
import pytest
from sqlalchemy import func, select, text
from sqlalchemy.exc import IntegrityError

from scorewright.errors import ScorewrightError
from scorewright_service.errors import Conflict
from scorewright_service.settings import Settings
from scorewright_service.store import (
    dataset_files,
    datasets,
    decision_search,
    decisions,
    holds,
    models,
    tallies,
)
from scorewright_service.store.database import open_database
from scorewright_service.store.schema import now
from scorewright_service.store.secure_delete import exclude_erasures
from scorewright_service.usecases import erasure
from scorewright_service.usecases.publishing import publish
from tests.service.audit.books import findings
from tests.service.faults.cluster import PGBOUNCER
from tests.service.harness import BATCH, SCORE, Server, count, eventually, item, loan
from tests.service.records.logbook import ADMIN, applicants, log

DANISH = "TEMPLATE template0 LOCALE_PROVIDER icu ICU_LOCALE 'da'"
LATIN1 = "TEMPLATE template0 ENCODING 'LATIN1' LOCALE 'C'"
RELEASED = Path(__file__).parents[2] / "released" / "0.1.1" / "postgresql.sql.gz"

# Its ids begin 065aa, which in Danish comes after 065b.
AA = datetime(1970, 1, 1, tzinfo=UTC) + timedelta(microseconds=0x065AA000000000)
STEP = timedelta(microseconds=0x1000000000)


def fill_as_released(url):
    with psycopg.connect(url, autocommit=True, client_encoding="utf8") as connection:
        connection.execute(gzip.decompress(RELEASED.read_bytes()))


@contextmanager
def serving(url):
    with open_database(url) as database:
        publish(database, loan())
    server = Server(Settings(database_url=url, database_timeout=20))
    try:
        yield server
    finally:
        server.stop()


@pytest.mark.parametrize("released", [False, True], ids=["new", "made by 0.1.1"])
def test_a_danish_collation_loses_no_decision_and_erases_none_early(cluster, released):
    url = cluster.new_database(DANISH)
    if released:
        fill_as_released(url)
    with serving(url) as server:
        database, admin = server.service.database, server.client("admin")
        version = admin.get("/v1/models/loan").json()["active_version"]
        moments = AA - STEP, AA, AA + STEP
        made = [log(server.service, applicants(5), at, version=version) for at in moments]
        period = decision_search.Filter("loan", since=moments[0], until=AA + 2 * STEP)
        paged = [id for page in decision_search.pages(database, period, 4) for id in page]
        assert paged == sorted((each.id for group in made for each in group), reverse=True)
        with database.reading() as connection:
            every = connection.scalars(select(decisions.table.c.id)).all()
        exported = admin.get("/v1/decisions/export").text
        assert [id for id in every if id not in exported] == []
        erasure.erase_older(database, AA)
        with database.reading() as connection:
            rows = [decisions.find(connection, group[0].id) for group in made]
        assert [row.erased_at is not None for row in rows] == [True, False, False]


def test_an_upgrade_orders_all_our_text_by_bytes_and_leaves_guards_and_other_tables(cluster):
    url = cluster.new_database(DANISH)
    fill_as_released(url)
    with psycopg.connect(url) as connection:
        connection.execute("CREATE TABLE theirs (name text)")
        connection.execute("INSERT INTO spans VALUES ('loan', 1, 'refer', '0b', '0aa', 7, NULL)")
    with open_database(url) as database:
        with database.writing() as connection:
            for name in ("b", "aa", "a_b", "a-c"):
                models.create(connection, name)
            names = [state.name for state in models.page(connection, "a", 100)]
            assert names == sorted(names)
            otherwise = text(
                "SELECT DISTINCT table_name::text FROM information_schema.columns "
                "WHERE table_schema = 'public' AND data_type = 'text' AND collation_name IS NULL"
            )
            assert connection.scalars(otherwise).all() == ["theirs"]
        assert count(database, tallies.spans) == 0
        with pytest.raises(IntegrityError, match="cannot be changed"), database.writing() as writer:
            writer.exec_driver_sql("UPDATE versions SET document = '{}'")


@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_an_erasure_sees_the_hold_that_it_waited_for(cluster, level):
    url = cluster.new_database()
    cluster.set_defaults(url, default_transaction_isolation=level)
    waiting = text("SELECT count(*) FROM pg_locks WHERE locktype = 'advisory' AND NOT granted")
    with serving(url) as server, ThreadPoolExecutor(1) as thread:
        [decision] = log(server.service, applicants(1))
        with server.service.database.writing() as connection:
            exclude_erasures(connection)
            erasing = thread.submit(
                erasure.erase_applicant, server.service, ADMIN, decision.reference
            )
            eventually(lambda: connection.scalar(waiting))
            holds.add(connection, holds.Hold("1", "admin", now(), decision.id, None, "a dispute"))
        with pytest.raises(Conflict, match="legal hold"):
            erasing.result()


@pytest.mark.parametrize(
    "settings",
    [
        {"DateStyle": "SQL, DMY"},
        {"DateStyle": "German", "TimeZone": "Pacific/Chatham"},
        {"extra_float_digits": -3},
        {"bytea_output": "escape", "standard_conforming_strings": "off"},
    ],
    ids=lambda settings: "+".join(settings),
)
def test_values_read_back_exactly(cluster, settings):
    url = cluster.new_database()
    cluster.set_defaults(url, **settings)
    with serving(url) as server:
        items = [each._replace(reference="O'\\n%s\\") for each in applicants(20)]
        made, data = log(server.service, items), bytes(range(256))
        with server.service.database.writing() as connection:
            assert decisions.find_all(connection, [each.id for each in made]) == made
            id = datasets.begin(connection, "bytes", "admin")
        dataset_files.write(server.service.database, id, [data])
        assert dataset_files.read(server.service.database, id) == data
        found = server.client("auditor").get("/v1/decisions", params={"reference": "O'\\n%s\\"})
        assert len(found.json()["items"]) == 20
    with open_database(url) as database:
        assert findings(database) == set()


def test_the_servers_timeouts_cut_nothing_off(cluster):
    url = cluster.new_database()
    names = "statement_timeout", "idle_in_transaction_session_timeout", "idle_session_timeout"
    cluster.set_defaults(url, **dict.fromkeys(names, "500ms"))
    with open_database(url) as database:
        with database.writing() as connection:
            connection.execute(select(func.pg_sleep(0.7)))
            time.sleep(0.7)
            models.create(connection, "patient")
        time.sleep(0.7)
        assert count(database, models.table) == 1


def test_a_read_only_database_is_not_ready_until_that_is_lifted(cluster):
    url = cluster.new_database()
    with serving(url) as server:
        client, name = server.client("scorer"), url.rpartition("/")[2]
        cluster.set_defaults(url, default_transaction_read_only="on")
        cluster.execute(
            f"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '{name}'"
        )
        eventually(lambda: client.post(SCORE, json=item()).status_code == 503)
        assert client.get("/health/ready").status_code == 503
        cluster.set_defaults(url, default_transaction_read_only="off")  # only for new sessions
        eventually(lambda: client.get("/health/ready").status_code == 200)
        assert client.post(SCORE, json=item()).status_code == 200


@pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
@pytest.mark.parametrize(("default", "wanted"), [("off", "on"), ("remote_apply", "remote_apply")])
def test_behind_pgbouncer_every_commit_is_durable_and_nothing_stays_in_a_session(
    cluster, default, wanted
):
    direct = cluster.new_database()
    cluster.set_defaults(direct, synchronous_commit=default, standard_conforming_strings="off")
    with open_database(direct) as database, database.writing() as connection:
        connection.exec_driver_sql(
            "ALTER TABLE decisions ADD setting text DEFAULT current_setting('synchronous_commit')"
        )

    def in_many_sessions(query):
        with ExitStack() as stack:
            clients = [stack.enter_context(psycopg.connect(url)) for _ in range(15)]
            return {client.execute(query).fetchone() for client in clients}

    left = (
        "SELECT current_setting('synchronous_commit'), current_setting('lock_timeout'), "
        "(SELECT count(*) FROM pg_prepared_statements)"
    )
    with cluster.pooled(direct) as url:
        assert in_many_sessions(left) == {(default, "0", 0)}
        with serving(url) as server:
            admin, body = server.client("admin"), item() | {"reference": "A-1"}
            keys = [{"Idempotency-Key": str(number)} for number in range(40)]
            assert {admin.post(SCORE, json=body, headers=key).status_code for key in keys} == {200}
            assert admin.post("/v1/erasures", json={"reference": "A-1"}).json()["erased"] == 40
            assert findings(server.service.database) == set()
        settings = "SELECT array_agg(DISTINCT setting)::text FROM decisions"
        assert in_many_sessions(settings) == {(f"{{{wanted}}}",)}
        assert in_many_sessions(left) == {(default, "0", 0)}


def test_a_new_latin1_database_is_refused(cluster):
    url = cluster.new_database(LATIN1)
    with pytest.raises(ScorewrightError, match=r"LATIN1.*UTF8"), open_database(url):
        pass


def test_a_latin1_database_of_an_earlier_release_refuses_only_the_text_that_it_cannot_hold(cluster):
    url = cluster.new_database(LATIN1)
    fill_as_released(url)
    with serving(url) as server:
        admin = server.client("admin")
        danish, polish = (item() | {"reference": name} for name in ("Søren", "Łukasz"))
        refused = admin.post(SCORE, json=polish)
        assert (refused.status_code, refused.json()["errors"][0]["field"]) == (422, "reference")
        assert "encoding" in refused.json()["detail"]
        assert "ukasz" not in refused.text
        batch = admin.post(BATCH, json={"items": [danish, polish]}).json()["results"]
        assert ["error" in result for result in batch] == [False, True]
        [found] = admin.get("/v1/decisions", params={"reference": "Søren"}).json()["items"]
        assert found["reference"] == "Søren"
        assert admin.get("/v1/decisions", params={"reference": "Łukasz"}).status_code == 422
