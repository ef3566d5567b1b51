"""Full decisions from one worker under default settings, beside MLServer."""

import json
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np

from benchmarks import servers
from benchmarks.bench import LARGE, SMALL, Bench, Case
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.servers import Scorewright, Server
from benchmarks.timing import in_turns
from scorewright_service.settings import Settings
from scorewright_service.store.database import open_database

mlserver = partial(Peer, "MLServer")


def single(bench: Bench) -> Lines:
    seconds = bench.size(5, 1)
    for case in bench.cases(*SMALL, LARGE):
        with _warm_pair(bench, case) as (url, server, peer):
            yield _title(case)
            ours, theirs = _side_by_side(bench, lambda each: each.load(32, seconds), server, peer)
            rates = ours.per_second, mlserver(theirs.per_second)
            twice = _stated(case, "at least", 2 * theirs.per_second)
            yield Line("32 connections, requests/s", *rates, twice, more_is_better=True)
            no_worse = _stated(case, "at most", theirs.p99)
            yield Line("The same, p99, ms", ours.p99, mlserver(theirs.p99), no_worse)
            cpu = ours.cpu_microseconds, mlserver(theirs.cpu_microseconds)
            yield Line("The same, the server's CPU µs a request", *cpu)

            ours, theirs = _side_by_side(
                bench, lambda each: each.load(1, seconds / 2), server, peer
            )
            medians = ours.median, mlserver(theirs.median)
            yield Line("One connection, median, ms", *medians, _stated(case, "under", 1.5))

            before = _bytes_and_decisions(url)
            keyed = server.load(32, seconds, idempotent=True)
            size, decisions = _bytes_and_decisions(url) - before
            yield Line("32 connections with idempotency keys, requests/s", keyed.per_second)
            yield Line("Stored bytes a decision, with reference and key", size / decisions)
            yield _peak(server, mlserver(peer.peak_megabytes()))


def batch(bench: Bench) -> Lines:
    seconds = bench.size(2, 0)
    for case in bench.cases(*SMALL, LARGE):
        with _warm_pair(bench, case) as (_, server, peer):
            yield _title(case)
            largest, enough = _largest_batch(bench, server), _stated(case, "at least", 10_000)
            for size in bench.size(1000, 10), largest:
                send = partial(Server.send_batches, size=size, seconds=seconds)
                ours, theirs = _side_by_side(bench, send, server, peer)
                figure = f"Batches of {size:,}, decisions/s"
                yield Line(figure, ours, mlserver(theirs), enough, more_is_better=True)

            # Once each, since a median would hide the slowest request. The peer puts nothing off.
            theirs, ours = (
                each.load_during(partial(each.send_batches, largest, bench.size(5, 1)), 1)[0]
                for each in (peer, server)
            )
            yield Line(
                "One connection beside those batches, p99, ms", ours.p99, mlserver(theirs.p99)
            )
            slowest = ours.worst, mlserver(theirs.worst)
            yield Line("The same, slowest, ms", *slowest, _stated(case, "at most", 50))
            yield _peak(server, mlserver(peer.peak_megabytes()))


def memory(bench: Bench) -> Lines:
    requests = bench.size(1_000_000, 100)
    for case in bench.cases(*SMALL):
        with bench.database(case.model) as url, servers.scorewright(bench, case, url) as server:
            yield f"{case}, 32 connections with idempotency keys, and then the largest batches."
            sent, sizes = 0, []
            while sent < requests or len(sizes) < 3:
                sent += server.load(32, bench.size(5, 1), idempotent=True).requests
                sizes.append(server.own_megabytes())
            tenth = max(len(sizes) // 10, 1)
            growth = max(sizes[-tenth:]) - max(sizes[tenth : 2 * tenth])
            # The allocator's own drift is a few megabytes; a leak of ten bytes a request shows.
            figure = f"Growth from the second tenth of {sent:,} requests to the last, MB"
            yield Line(figure, growth, target=Target("under", 5))
            yield Line("At the end, without the pages of libraries, MB", sizes[-1])
            server.send_batches(_largest_batch(bench, server), bench.size(5, 0))
            yield _peak(server)


def _title(case: Case) -> str:
    return f"{case}. MLServer serves a bare MLP on encoded rows, with no key, reasons or log."


def _stated(case: Case, relation: str, bound: float) -> Target | None:
    """The targets of speed are set for two models. Any other shows how far they carry."""
    return Target(relation, bound) if case.name in SMALL else None


def _peak(server: Server, peer: Peer | None = None) -> Line:
    return Line("Peak memory, MB", server.peak_megabytes(), peer, Target("under", 400))


@contextmanager
def _warm_pair(bench: Bench, case: Case) -> Iterator[tuple[str, Scorewright, Server]]:
    with (
        bench.database(case.model) as url,
        servers.scorewright(bench, case, url) as server,
        servers.mlserver(bench, case) as peer,
    ):
        _side_by_side(bench, lambda each: each.load(32, 1), server, peer, rounds=1)
        yield url, server, peer


def _side_by_side(
    bench: Bench, measure: Callable[[Server], Any], *pair: Server, rounds: int = 3
) -> list:
    def take_turn(server: Server) -> Any:
        figures = measure(server)
        if not bench.options.quick:
            server.await_idle()
        return figures

    return in_turns(bench.size(rounds, 1), *(partial(take_turn, server) for server in pair))


def _largest_batch(bench: Bench, server: Scorewright) -> int:
    limits, longest = Settings(), max(len(json.dumps(item)) + 2 for item in server.singles)
    return bench.size(min(limits.max_batch_items, limits.max_body_bytes // longest), 100)


def _bytes_and_decisions(url: str) -> np.ndarray:
    with open_database(url) as database, database.reading() as connection:
        size = "pg_database_size(current_database())"
        if database.is_sqlite:
            size = "(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)"
        return np.array(connection.exec_driver_sql(f"SELECT {size}, count(*) FROM decisions").one())
