"""What sealing costs the scoring rate, and how long `audit` takes over a long log."""

import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.parts import records
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.timing import SCOREWRIGHT, in_turns, run_command
from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.store.database import open_database

COMMAND = sys.executable, Path(__file__).parents[1] / "peers" / "optional_sealing.py"
unsealed = partial(Peer, "Without sealing")


def sealing(bench: Bench) -> Lines:
    """One server takes both parts, since two of the same kind can differ by more than 5%."""
    case, seconds = bench.case(DEMO), bench.size(2, 1)
    with (
        bench.database(case.model) as url,
        servers.scorewright(bench, case, url, command=COMMAND) as server,
    ):
        yield f"{case}. The peer is the same server with sealing patched out."

        def take_turn(measure: Callable[[], Any], *, sealed: bool) -> Any:
            if not sealed:
                (server.folder / "unsealed").touch()
            figures = measure()
            (server.folder / "unsealed").unlink(missing_ok=True)
            time.sleep(1)  # The last seal must not fall into the next turn.
            return figures

        def with_and_without(measure: Callable[[], Any]) -> list[Any]:
            take_turn(measure, sealed=True)
            turns = (partial(take_turn, measure, sealed=each) for each in (True, False))
            return in_turns(bench.size(30, 1), *turns)

        ours, theirs = with_and_without(partial(server.load, 32, seconds, idempotent=True))
        figure = "32 connections with idempotency keys, requests/s"
        yield _rate(figure, ours.per_second, theirs.per_second)
        cpu = ours.cpu_microseconds, unsealed(theirs.cpu_microseconds)
        yield Line("The same, the server's CPU µs a request", *cpu)
        ours, theirs = with_and_without(partial(server.send_batches, bench.size(1000, 10), seconds))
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
