"""Look-ups, monitoring and erasure in a long decision log, while scoring goes on.

The log is a month of the demo's applications: each is scored once, and its record repeated under
new ids and references. Half have an outcome, and nine in ten referrals a review. A million take
about 1 GB.
"""

import random
import statistics
import time
from collections.abc import Callable, Generator
from datetime import timedelta

import httpx
import polars as pl

from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.report import Line, Lines, Target
from scorewright import Model
from scorewright_service.access import Role
from scorewright_service.demo import example
from scorewright_service.runtime.answers import dictionary_of
from scorewright_service.runtime.live_models import ActiveModel
from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.runtime.service import Service
from scorewright_service.runtime.submission import Item, Submission, score_together
from scorewright_service.settings import Settings
from scorewright_service.store import decisions, outcomes, reviews, seals
from scorewright_service.store.bulk import insert_rows
from scorewright_service.store.database import Database, open_database
from scorewright_service.store.digests import REVIEWS, pieces
from scorewright_service.store.schema import now

START = now() - timedelta(days=30)
CONNECTIONS = 8


def run(bench: Bench) -> Lines:
    case, total = bench.case(DEMO), bench.size(1_000_000, 5000)
    yield f"Among {total:,} decisions, while {CONNECTIONS} connections score as fast as they can."
    with bench.database(case.model) as url:
        with open_database(url) as database:
            fill(database, case.model, total)
            seal_backlog(database)
        yield Line("Counting for monitoring, CPU µs a decision", _count_log(url) / total * 1e6)
        with servers.scorewright(bench, case, url, Role.ADMIN) as server, server.client() as client:
            client.get("/v1/review-queue").raise_for_status()
            yield Line("The worker's peak memory before, MB", server.peak_megabytes())
            beside, lines = server.load_during(
                lambda: list(_measure(client, case.model.name, total)), CONNECTIONS, may_fail=True
            )
            yield from lines
            yield Line("Meanwhile: decisions/s", beside.per_second)
            yield Line("Meanwhile: failed requests", beside.failed)
            yield Line("Meanwhile: p99, ms", beside.p99)
            yield Line("Meanwhile: slowest, ms", beside.worst)
            alone = server.peak_megabytes(with_children=False)
            yield Line("The worker's peak memory after, MB", alone, target=Target("under", 400))
            yield Line("The same with the child that read the file, MB", server.peak_megabytes())


def _reference(number: int) -> str:
    return f"L-{number:08}"


def _score_demo(model: Model) -> list[tuple[decisions.Decision, bool]]:
    """Each of the demo's decisions, and whether its loan defaulted."""
    rows = pl.read_csv(example.DATA).to_dicts()
    inputs = list(model.document.asked_inputs)
    items = [
        Item({name: row[name] for name in inputs}, None, {n: row[n] for n in example.PROTECTED})
        for row in rows
    ]
    submission = Submission(ActiveModel(model.name, 1, model, False), "benchmark", items)
    score_together([submission])
    scored = zip(submission.outcomes, (row[example.OUTCOME] == "bad" for row in rows), strict=True)
    return [pair for pair in scored if isinstance(pair[0], decisions.Decision)]


def fill(database: Database, model: Model, total: int) -> None:
    scored = _score_demo(model)
    for first in range(0, total, len(scored)):
        moment = START + timedelta(days=29) * first / total
        ids = decisions.new_ids(moment, min(len(scored), total - first))
        made, known, reviewed = [], [], []
        for number, (id, (old, bad)) in enumerate(zip(ids, scored, strict=False), first):
            new = old._replace(
                id=id,
                decided_at=moment,
                reference=_reference(number),
                reference_bucket=decisions.bucket_of(_reference(number)),
                answer=old.answer.replace(old.id, id),
                reviewed=old.decision == "refer" and number < 0.9 * total,
            )
            made.append(new)
            if new.reviewed:
                review = "refer", "approve", "u", moment, False, "Seen", 1, None, None
                reviewed.append((id, old.model, 1, *review))
            if number % 2:
                outcome = outcomes.Outcome(bad, moment.date(), "benchmark", moment)
                known.append((outcomes.Loan(id, old.model, 1, old.score), outcome))
        with database.writing() as connection:
            decisions.add_all(connection, made, {(model.name, 1): dictionary_of(model)})
            insert_rows(connection, reviews.table, reviewed)
            outcomes.add_all(connection, known)
    with database.writing() as connection:
        for rows in pieces(connection, REVIEWS.query):
            seals.submit(connection, REVIEWS.name, REVIEWS.entries(rows))


def _count_log(url: str) -> float:
    """The CPU seconds of what a running service does as decisions arrive."""
    service = Service(Settings(database_url=url))
    started = time.process_time()
    service.rollups.catch_up()
    seconds = time.process_time() - started
    service.database.close()
    return seconds


def _timed(label: str, request: Callable, repeats: int = 21) -> Generator[Line, None, dict]:
    times = []
    for _ in range(repeats):
        started = time.perf_counter()
        answer = request().raise_for_status()
        times.append((time.perf_counter() - started) * 1000)
    yield Line(f"{label}, median of {repeats}, ms", statistics.median(times))
    if repeats > 1:
        yield Line("The same, slowest, ms", max(times))
    return answer.json()


def _measure(client: httpx.Client, name: str, total: int) -> Lines:
    def about_anyone(path: str) -> Callable:
        return lambda: client.post(path, json={"reference": _reference(random.randrange(total))})

    def get(path: str, **params: str | int) -> Callable:
        return lambda: client.get(path, params=params)

    middle, end = ((START + timedelta(days=days)).isoformat() for days in (15, 29.5))
    found = yield from _timed("By reference", about_anyone("/v1/decisions/search"))
    yield from _timed("By id", get(f"/v1/decisions/{found['items'][0]['decision_id']}"))
    yield from _timed("A page of 100", get("/v1/decisions"))
    narrow = {"model": name, "version": 1, "decision": "decline", "until": middle}
    yield from _timed("A page by version, result and date", get("/v1/decisions", **narrow))
    yield from _timed("A page by final decision", get("/v1/decisions", final_decision="refer"))
    yield from _timed("A page by time of review", get("/v1/decisions", reviewed_until=middle))
    yield from _timed("A page of the review queue", get("/v1/review-queue"))
    month = get(f"/v1/models/{name}/monitoring", since=START.isoformat(), until=end)
    counted = (yield from _timed("The month's monitoring", month, 3))["volumes"]["decisions"]
    if counted != total:
        raise RuntimeError(f"monitoring counted {counted} decisions of {total}")
    yield from _timed("An erasure", about_anyone("/v1/erasures"), 3)
    rows = [f"{_reference(number)},0,2026-01-31\n" for number in range(0, total, 20)]
    file = "".join(["reference,defaulted,observed_on\n", *rows])
    upload = f"A file of {len(rows):,} outcomes"
    yield from _timed(upload, lambda: client.post("/v1/outcomes/file", content=file), 1)
