"""Look-ups, monitoring and erasure in a long decision log, while scoring goes on.

Usage: python benchmarks/records.py [DECISIONS [EMPTY_DATABASE_URL]]

The log is a month of the demo's applications, a million by default: each is scored once, and its
record repeated under new ids and references. Half have an outcome, and nine in ten referrals a
review. A real server then answers over HTTP while another process sends it single applications on
eight connections. By default the database is a temporary SQLite file, of about 2 GB.
"""

import multiprocessing
import random
import statistics
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import timedelta
from http.client import HTTPConnection
from pathlib import Path

import msgspec
import polars as pl

from scorewright.portfolio.inputs import needed_columns
from scorewright_service.access import Role
from scorewright_service.demo import example
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.submission import Item, Submission, score_together
from scorewright_service.settings import Settings
from scorewright_service.store import decisions, outcomes, reviews
from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.database import open_database
from scorewright_service.store.schema import now
from scorewright_service.usecases.keys import create_key
from scorewright_service.usecases.publishing import publish

sys.path.insert(0, str(Path(__file__).parents[1]))
from tests.service.harness import http_client, server_process

START = now() - timedelta(days=30)
CONNECTIONS = 8


def reference(number):
    return f"A-{number:08}"


def score_demo(model):
    """Each of the demo's decisions, and whether its loan defaulted."""
    rows = pl.read_csv(example.DATA).to_dicts()
    inputs = needed_columns(model)
    items = [
        Item({name: row[name] for name in inputs}, None, {n: row[n] for n in example.PROTECTED})
        for row in rows
    ]
    submission = Submission(ActiveModel(model.name, 1, model, False), "benchmark", items)
    score_together([submission])
    scored = zip(submission.outcomes, (row[example.OUTCOME] == "bad" for row in rows), strict=True)
    return [pair for pair in scored if isinstance(pair[0], decisions.Decision)]


def fill(database, scored, total):
    for first in range(0, total, len(scored)):
        moment = START + timedelta(days=29) * first / total
        ids = decisions.new_ids(moment, min(len(scored), total - first))
        made, known, reviewed = [], [], []
        for number, (id, (old, bad)) in enumerate(zip(ids, scored, strict=False), first):
            new = old._replace(
                id=id,
                decided_at=moment,
                reference=reference(number),
                reference_bucket=decisions.bucket_of(reference(number)),
                answer=old.answer.replace(old.id, id),
                reviewed=old.decision == "refer" and number < 0.9 * total,
            )
            made.append(new)
            if new.reviewed:
                reviewed.append((id, old.model, 1, "refer", "approve", "u", moment, False, "Seen"))
            if number % 2:
                outcome = outcomes.Outcome(bad, moment.date(), "benchmark", moment)
                known.append((outcomes.Loan(id, old.model, 1, old.score), outcome))
        with database.writing() as connection:
            decisions.add_all(connection, made)
            outcomes.add_all(connection, known)
            insert_rows(connection, reviews.table, reviewed)


def count_log(url, total):
    """What a running service does as decisions arrive."""
    service = Service(Settings(database_url=url))
    started = time.process_time()
    service.counter.catch_up()
    print(f"counting: {(time.process_time() - started) / total * 1e6:.1f} us of CPU a decision")
    service.database.close()


def keep_scoring(address, key, name, stop, results):
    body = msgspec.json.encode({"application": example.APPLICATION})

    def send(_):
        connection, waits = HTTPConnection(address), []
        while not stop.is_set():
            started = time.perf_counter()
            headers = {"Authorization": f"Bearer {key}"}
            connection.request("POST", f"/v1/models/{name}/score", body, headers)
            answer = connection.getresponse()
            answer.read()
            waits.append((time.perf_counter() - started, answer.status))
        return waits

    with ThreadPoolExecutor(CONNECTIONS) as threads:
        waits = sorted(each for own in threads.map(send, range(CONNECTIONS)) for each in own)
    failed = sum(status != 200 for _, status in waits)
    results.put((len(waits), failed, waits[len(waits) * 99 // 100][0], waits[-1][0]))


def timed(label, request, repeats=21):
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = request().raise_for_status()
        times.append((time.perf_counter() - started) * 1000)
    print(f"{label:<42} median {statistics.median(times):7.1f} ms, worst {max(times):7.1f} ms")
    return answer.json()


def measure(client, name, total):
    def anyone():
        return {"reference": reference(random.randrange(total))}

    def get(path, **params):
        return lambda: client.get(path, params=params)

    middle, end = ((START + timedelta(days=days)).isoformat() for days in (15, 29.5))
    found = timed("by reference", lambda: client.post("/v1/decisions/search", json=anyone()))
    timed("by id", get(f"/v1/decisions/{found['items'][0]['decision_id']}"))
    timed("a page of 100", get("/v1/decisions"))
    narrow = {"model": name, "version": 1, "decision": "decline", "until": middle}
    timed("a page by version, result and date", get("/v1/decisions", **narrow))
    timed("a page of the review queue", get("/v1/review-queue"))
    month = get(f"/v1/models/{name}/monitoring", since=START.isoformat(), until=end)
    assert timed("the month's monitoring", month, 3)["volumes"]["decisions"] == total
    timed("an erasure", lambda: client.post("/v1/erasures", json=anyone()), 3)
    rows = range(0, total, 20)
    file = "reference,defaulted,observed_on\n"
    file += "".join(f"{reference(number)},0,2026-01-31\n" for number in rows)
    upload = f"a file of {len(rows):,} outcomes"
    timed(upload, lambda: client.post("/v1/outcomes/file", content=file), 1)


def peak_memory(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(status.split("VmHWM:")[1].split()[0]) // 1024


def main(total, url):
    model = example.train_example()
    with open_database(url) as database:
        publish(database, model.document)
        key = create_key(database, "benchmark", Role.ADMIN)
        fill(database, score_demo(model), total)
    count_log(url, total)
    stop, results = multiprocessing.Event(), multiprocessing.Queue()
    with server_process(url) as (server, address), http_client(address, key) as client:
        client.get("/v1/review-queue").raise_for_status()
        before = peak_memory(server)
        arguments = address.removeprefix("http://"), key, model.name, stop, results
        load = multiprocessing.Process(target=keep_scoring, args=arguments)
        load.start()
        started = time.perf_counter()
        try:
            measure(client, model.name, total)
        finally:
            stop.set()
        scored, failed, slow, worst = results.get()
        load.join()
        print(
            f"meanwhile: {scored / (time.perf_counter() - started):,.0f} decisions a second, "
            f"{failed} failed, 99% within {slow * 1000:.0f} ms, worst {worst * 1000:.0f} ms"
        )
        print(f"the server's peak memory: {before} MB before, {peak_memory(server)} MB after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        size = int(sys.argv[1]) if sys.argv[1:] else 1_000_000
        main(size, sys.argv[2] if sys.argv[2:] else f"sqlite:///{folder}/log.db")
