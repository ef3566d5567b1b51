import random
import re
import sqlite3
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from itertools import chain

import pytest
from sqlalchemy import MetaData, select

from scorewright_service.errors import Unavailable
from scorewright_service.runtime.submission import IdempotencyKey, Item
from scorewright_service.store import (
    decision_search,
    decisions,
    idempotency_records,
    outcomes,
    packing,
    tallies,
)
from scorewright_service.store.decision_search import Filter, Ids, Partition
from scorewright_service.store.schema import now
from scorewright_service.usecases import erasure
from scorewright_service.usecases.decisions import search
from scorewright_service.usecases.reviews import review_decision
from tests.service.harness import BATCH, SCORE, count, eventually, operate
from tests.service.records.logbook import ADMIN, APPROVED, REFERRED, START, applicants, log

on_sqlite = pytest.mark.parametrize("database_url", ["sqlite"], indirect=True)

MARKED = Item(REFERRED | {"home": "marker-home"}, "marker-reference", {"faith": "marker-faith"})


def everything(database, folder):
    """Every table's rows, what is compressed in them, and the bytes of SQLite's files."""
    tables = MetaData()
    with database.reading() as connection:
        tables.reflect(connection)
        rows = [connection.execute(select(table)).all() for table in tables.sorted_tables]
        rows.append(packing.unpack(connection, connection.execute(select(*decisions.TEXTS)).all()))
    text = "".join(str(tuple(row)) for table in rows for row in table)
    return text + "".join(map(bytes_of, folder.glob("scorewright.db*")))


def traces(database):
    """By id, the pieces that a search of the files would find of a salt and of compressed text."""
    with database.reading() as connection:
        rows = connection.execute(select(*decisions.table.c["id", "salt", "packed"])).all()
    return {
        id: [
            salt.decode("latin-1"),
            packed[12:44].decode("latin-1"),
            packed[-32:].decode("latin-1"),
        ]
        for id, salt, packed in rows
    }


def bytes_of(file):
    """Closing one of its files in this process would drop SQLite's locks on it."""
    return subprocess.run(["cat", file], capture_output=True).stdout.decode("latin-1")


@pytest.mark.usefixtures("short_spans")
def test_an_erasure_leaves_no_trace(database, server, tmp_path, caplog):
    admin, key = server.client("admin"), {"Idempotency-Key": "marker-key"}
    sent = {"application": MARKED[0], "reference": MARKED[1], "protected": MARKED[2]}
    batch = {"items": [sent, {"application": {"marker-field": 1}}, {"application": APPROVED}]}
    marked, _, other = admin.post(BATCH, json=batch, headers=key).json()["results"]
    log(server.service, [MARKED] + [Item(REFERRED)] * 30, START)
    server.service.rollups.catch_up()
    path = f"/v1/decisions/{marked['decision_id']}"
    verdict = {"decision": "approve", "reason": "marker-note"}
    admin.post(f"{path}/review", json=verdict)
    for defaulted in (True, False):
        outcome = {"defaulted": defaulted, "observed_on": "2026-09-30"}
        admin.put(f"{path}/outcome", json=outcome)
    named = {"reference": MARKED.reference}
    hold = admin.post("/v1/holds", json=named | {"reason": "marker-suit"}).json()
    assert admin.post("/v1/erasures", json=named).status_code == 409
    assert admin.get("/v1/holds").json()["items"] == [hold]
    stored = everything(database, tmp_path)
    kinds = {"home", "reference", "faith", "field", "note", "suit"}
    assert all(f"marker-{kind}" in stored for kind in kinds)
    [body_hash] = set(re.findall(r"'[0-9a-f]{32}', 0, '([0-9a-f]{32})'", stored))

    compressed = traces(database)[marked["decision_id"]]
    assert not database.is_sqlite or all(each in stored for each in compressed)

    assert admin.delete(f"/v1/holds/{hold['id']}").status_code == 204
    done = admin.post("/v1/erasures", json=named)
    assert (done.status_code, done.json()["erased"]) == (201, 2)

    stored = everything(database, tmp_path) + caplog.text
    assert "marker" not in stored
    assert not any(each in stored for each in (body_hash, *compressed))
    assert "applicant_erased" in stored
    left = [count(database, table) for table in (outcomes.table, outcomes.corrected)]
    assert left == [0, 0]
    stub = admin.get(path).json()
    assert (stub["decision"], stub["review"]["decision"]) == ("refer", "approve")
    refusals = [
        admin.post(BATCH, json=batch, headers=key),
        admin.post(f"{path}/replay"),
        admin.get(f"{path}/explanation"),
        admin.post(f"{path}/review", json=verdict),
        admin.put(f"{path}/outcome", json=outcome),
    ]
    assert {refusal.status_code for refusal in refusals} == {410}
    assert admin.post(f"/v1/decisions/{other['decision_id']}/replay").json()["identical"]
    nothing = {"erased": 0, "decisions": [], "datasets": []}
    assert admin.post("/v1/erasures", json=named).json() == nothing


@on_sqlite
def test_no_copy_survives_in_pages_that_have_split_and_shrunk(service, database, tmp_path):
    draw, made = random.Random(1), []

    def text():
        return f"marker{draw.getrandbits(64):x}" * draw.choice([1, 1, 2, 8])

    for _ in range(150):
        items = [Item(REFERRED | {"home": text()}, text(), {"a": text()}) for _ in range(20)]
        made += log(
            service,
            items,
            START,
            idempotency_key=IdempotencyKey(f"{draw.getrandbits(128):032x}", 0, text()),
        )
    for decision in draw.sample(made, 150):
        review_decision(service, ADMIN, decision.id, "approve", text() * draw.choice([1, 20]))
    service.rollups.catch_up()
    compressed = set(chain.from_iterable(traces(database).values()))
    for decision in draw.sample(made, 30):
        erasure.erase_applicant(service, ADMIN, decision.reference)
    assert erasure.erase_older(database, now()).erased == len(made) - 30
    stored = everything(database, tmp_path)
    assert stored.count("marker") == 0
    starts, written = {each[:16] for each in compressed}, re.sub("\0{32,}", "\0" * 32, stored)
    assert not any(written[at : at + 16] in starts for at in range(len(written)))


@on_sqlite
def test_a_reader_delays_the_erasure_but_not_scoring(service, database, tmp_path, monkeypatch):
    log(service, [MARKED])
    monkeypatch.setattr(erasure, "PATIENCE_SECONDS", 0.1)
    with closing(sqlite3.connect(tmp_path / "scorewright.db")) as backup:
        backup.execute("BEGIN")
        backup.execute("SELECT * FROM decisions").fetchall()
        with pytest.raises(Unavailable, match="not finished"):
            erasure.erase_applicant(service, ADMIN, MARKED.reference)
        assert "marker" in everything(database, tmp_path)
        monkeypatch.setattr(erasure, "PATIENCE_SECONDS", 60)
        with ThreadPoolExecutor(1) as thread:
            again = thread.submit(erasure.erase_applicant, service, ADMIN, MARKED.reference)
            log(service, applicants(5))
            assert not again.done()
            backup.rollback()
            again.result()
    assert "marker" not in everything(database, tmp_path)


@on_sqlite
def test_an_erasure_finishes_amid_scoring_and_searching(database, server, tmp_path):
    log(server.service, [MARKED])
    stop, scorer, auditor = threading.Event(), server.client("scorer"), server.client("auditor")

    def keep(request):
        while not stop.is_set():
            request().raise_for_status()

    with ThreadPoolExecutor(2) as threads:
        scoring = threads.submit(keep, lambda: scorer.post(SCORE, json={"application": APPROVED}))
        reading = threads.submit(keep, lambda: auditor.get("/v1/decisions/export"))
        try:
            eventually(lambda: len(search(server.service, ADMIN, Filter(), "", 20).items) == 20)
            erasure.erase_applicant(server.service, ADMIN, MARKED.reference)
            assert "marker" not in everything(database, tmp_path)
        finally:
            stop.set()
        scoring.result(), reading.result()


@on_sqlite
def test_a_deleted_data_set_leaves_no_trace(database, server, tmp_path):
    editor = server.client("editor")
    path = editor.post("/v1/datasets", content="name,bad\nmarker-name,1\nx,0\n").headers["location"]
    assert "marker-name" in everything(database, tmp_path)
    assert editor.delete(path).status_code == 204
    assert "marker-name" not in everything(database, tmp_path)


def test_retention_does_not_make_the_database_that_it_cannot_find(tmp_path):
    run = operate(f"sqlite:///{tmp_path}/none.db", "retention", "--older-than", "7y")
    assert (run.returncode, "no database" in run.stderr) == (2, True)
    assert list(tmp_path.iterdir()) == []


def test_a_tally_counted_before_an_erasure_is_not_stored_after_it(service, database):
    log(service, [MARKED], START)
    partition = Partition("loan", 1, "refer")
    erasure.erase_applicant(service, ADMIN, MARKED.reference)
    with database.writing() as connection:
        assert decision_search.count(connection, partition, Ids()) == (0, 1)
        assert not tallies.put(connection, partition, Ids(), 1, "marker-faith")


def test_retention_erases_the_old_except_under_a_hold(service, database_url):
    old = log(service, applicants(250), now() - timedelta(days=800))
    young = log(service, applicants(3, 1), now() - timedelta(days=730))
    erasure.place_hold(service, ADMIN, "A complaint", reference=old[0].reference)
    erasure.place_hold(service, ADMIN, "An inquiry", decision_id=old[1].id)

    def run(*arguments):
        return operate(database_url, "retention", *arguments)

    def kept():
        records = search(service, ADMIN, Filter(), "", 1000).items
        return {record.decision.id for record in records if record.decision.application}

    assert run().returncode == run("--older-than", "7").returncode == 2
    assert erasure.count_older(service.database, now()) == erasure.Retention(251, 2)
    assert len(kept()) == 253
    assert run("--older-than", "2y").stdout.startswith("Erased 248 ")
    assert kept() == {each.id for each in old[:2] + young}


def key_hashes(database):
    """The hashes that lead from a key to a decision."""
    keys = select(idempotency_records.table.c.key_hash)
    linked = select(decisions.table.c.id).where(decisions.table.c.idempotency_key_hash.in_(keys))
    with database.reading() as connection:
        return set(connection.scalars(linked))


def test_no_idempotency_key_leads_to_a_stub_or_to_the_rest_of_its_batch(database, server):
    admin, sent = server.client("admin"), {"application": APPROVED, "reference": "A-1"}
    batch = {"items": [{"application": APPROVED}] * 201 + [sent]}
    requests = [(SCORE, sent, "A-1"), (BATCH, batch, "A-1 and others")]

    def send(path, body, key):
        return admin.post(path, json=body, headers={"Idempotency-Key": key})

    _, others = (send(*request).json() for request in requests)
    unrelated = SCORE, {"application": APPROVED}, "B-2"
    kept = send(*unrelated).json()
    assert len(key_hashes(database)) == 204
    assert admin.post("/v1/erasures", json={"reference": "A-1"}).json()["erased"] == 2
    assert key_hashes(database) == {kept["decision_id"]}
    assert [send(*request).status_code for request in requests] == [410, 410]
    assert send(*unrelated).json() == kept
    other = {"decision_id": others["results"][0]["decision_id"]}
    assert admin.post("/v1/erasures", json=other).json()["erased"] == 1
    assert count(database, decisions.table) == 204


def test_one_decision_is_erased_by_its_id(database, server, tmp_path):
    admin = server.client("admin")
    unnamed, first, second = log(
        server.service, [MARKED._replace(reference=None), *[Item(APPROVED, "A-1")] * 2]
    )

    def erase(**body):
        return admin.post("/v1/erasures", json=body)

    done = erase(decision_id=unnamed.id)
    assert (done.status_code, done.json()["decisions"]) == (201, [unnamed.id])
    assert "marker" not in everything(database, tmp_path)
    again = erase(decision_id=unnamed.id)
    assert (again.status_code, again.json()["erased"]) == (200, 0)
    assert erase(decision_id="0" * 32).status_code == 404
    assert erase().status_code == erase(decision_id=first.id, reference="A-1").status_code == 422
    hold = admin.post("/v1/holds", json={"reference": "A-1", "reason": "A complaint"}).json()
    assert erase(decision_id=first.id).status_code == 409
    admin.delete(f"/v1/holds/{hold['id']}")
    assert erase(decision_id=first.id).json()["decisions"] == [first.id]
    assert admin.get(f"/v1/decisions/{second.id}").json()["reference"] == "A-1"


def test_a_batch_that_goes_on_after_an_erasure_keeps_no_link_or_hash(service, database, tmp_path):
    idempotency_key = IdempotencyKey("e" * 32, 0, "marker-body")
    log(service, [MARKED], idempotency_key=idempotency_key)
    erasure.erase_applicant(service, ADMIN, MARKED.reference)
    assert (
        len(log(service, [Item(APPROVED)], idempotency_key=idempotency_key._replace(slice=1))) == 1
    )
    assert key_hashes(database) == set()
    assert "marker" not in everything(database, tmp_path)
