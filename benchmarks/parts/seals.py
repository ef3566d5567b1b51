"""What sealing costs the scoring rate, and how long `audit` takes over a long log."""

import sys
from functools import partial
from pathlib import Path

from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.parts import records
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.servers import Server, side_by_side
from benchmarks.timing import SCOREWRIGHT, run_command
from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.store.database import open_database

UNSEALED = sys.executable, Path(__file__).parents[1] / "peers" / "unsealed.py"
unsealed = partial(Peer, "Without sealing")


def sealing(bench: Bench) -> Lines:
    case, seconds = bench.case(DEMO), bench.size(3, 1)
    with (
        bench.database(case.model) as url,
        bench.database(case.model) as other_url,
        servers.scorewright(bench, case, url) as server,
        servers.scorewright(bench, case, other_url, command=UNSEALED) as other,
    ):
        yield f"{case}. The peer is the same service with sealing patched out."

        singles = partial(Server.load, connections=32, seconds=seconds, idempotent=True)
        side_by_side(bench, singles, server, other, rounds=1)
        ours, theirs = side_by_side(bench, singles, server, other, rounds=9)
        figure = "32 connections with idempotency keys, requests/s"
        yield _rate(figure, ours.per_second, theirs.per_second)
        cpu = ours.cpu_microseconds, unsealed(theirs.cpu_microseconds)
        yield Line("The same, the server's CPU µs a request", *cpu)
        batches = partial(Server.send_batches, size=bench.size(1000, 10), seconds=seconds)
        ours, theirs = side_by_side(bench, batches, server, other, rounds=9)
        yield _rate("Batches of 1,000, decisions/s", ours, theirs)


def _rate(figure: str, ours: float, theirs: float) -> Line:
    return Line(figure, ours, unsealed(theirs), Target("over", 0.95 * theirs), more_is_better=True)


def audit(bench: Bench) -> Lines:
    case, total = bench.case(DEMO), bench.size(1_000_000, 20_000)
    yield f"{total:,} decisions. Half have an outcome, and nine in ten referrals a review."
    with bench.database(case.model) as url:
        with open_database(url) as database:
            records.fill(database, case.model, total)
            latest = seal_backlog(database)
        used = run_command(
            SCOREWRIGHT, "audit", "--seal", latest.hash, SCOREWRIGHT_DATABASE_URL=url
        )
    yield Line("`audit`, s", used.seconds, target=Target("under", 60))
    yield Line("The same, CPU s", used.cpu_seconds)
    yield Line("The same, peak memory, MB", used.megabytes, target=Target("under", 400))
