"""What sealing costs the scoring rate, and how long `audit` takes over a long log."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from random import Random
from statistics import harmonic_mean, stdev

from benchmarks import servers
from benchmarks.bench import DEMO, Bench
from benchmarks.parts import records
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.servers import Server
from benchmarks.timing import SCOREWRIGHT, run_command
from scorewright_service.runtime.sealer import seal_backlog
from scorewright_service.store.database import open_database

COMMAND = sys.executable, Path(__file__).parents[1] / "peers" / "optional_sealing.py"
TURN_SECONDS = 0.25  # Too short for the machine's drift to favour either side.
unsealed = partial(Peer, "Without sealing")


def sealing(bench: Bench) -> Lines:
    """One server takes both parts, since two of the same kind can differ by more than 5%."""
    case = bench.case(DEMO)
    with (
        bench.database(case.model) as url,
        servers.scorewright(bench, case, url, command=COMMAND) as server,
    ):
        yield f"{case}. The peer is the same server with sealing patched out."
        rates = partial(_rates_with_and_without, server, bench.size(300, 2))
        singles = rates(lambda: server.load(32, TURN_SECONDS, idempotent=True).per_second)
        yield from _rate("32 connections with idempotency keys, requests/s", *singles)
        batches = rates(partial(server.send_batches, bench.size(1000, 200), TURN_SECONDS))
        yield from _rate("Batches of 1,000, decisions/s", *batches)


def _rates_with_and_without(
    server: Server, rounds: int, measure: Callable[[], float]
) -> list[list[float]]:
    """What one turn leaves to be sealed waits for a later turn with sealing."""
    switch, random = server.folder / "unsealed", Random(0)
    rates: dict[bool, list[float]] = {True: [], False: []}
    measure()
    for _ in range(rounds):
        for is_sealed in random.sample([True, False], 2):
            if is_sealed:
                switch.unlink(missing_ok=True)
            else:
                switch.touch()
            rates[is_sealed].append(measure())
    return list(rates.values())


def _rate(figure: str, with_seals: list[float], without: list[float]) -> Lines:
    """Means, since a median would leave out checkpoints."""
    ours, theirs = harmonic_mean(with_seals), harmonic_mean(without)
    yield Line(figure, ours, unsealed(theirs), Target("over", 0.95 * theirs), more_is_better=True)
    gaps = [theirs / a - theirs / b for a, b in zip(with_seals, without, strict=True)]
    yield Line("The standard error of that ratio", stdev(gaps) / len(gaps) ** 0.5)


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
