"""Full decisions from one worker under default settings, beside MLServer and the last release."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial

import numpy as np
from sqlalchemy import NullPool, create_engine

from benchmarks import servers
from benchmarks.bench import LARGE, SMALL, Bench, Case
from benchmarks.environments import RELEASE
from benchmarks.report import Line, Lines, Peer, Target, against
from benchmarks.servers import Run, Scorewright, Server, side_by_side
from scorewright_service.settings import Settings

mlserver = partial(Peer, "MLServer")


def single(bench: Bench) -> Lines:
    seconds = bench.size(5, 1)
    for case in bench.cases(*SMALL, LARGE):
        with _warm_pair(bench, case) as (server, peer):
            yield _title(case)
            ours, theirs = side_by_side(bench, partial(_busy, seconds=seconds), server, peer)
            figure, rate = "32 connections with idempotency keys, requests/s", theirs.per_second
            yield against(figure, ours.per_second, mlserver(rate), 3, more_is_better=True)
            yield against("The same, p99, ms", ours.p99, mlserver(theirs.p99), 1)
            cpu = ours.cpu_microseconds, mlserver(theirs.cpu_microseconds)
            yield Line("The same, the server's CPU µs a request", *cpu)

            ours, theirs = side_by_side(bench, lambda each: each.load(1, seconds / 2), server, peer)
            medians = ours.median, mlserver(theirs.median)
            yield Line("One connection, median, ms", *medians, _stated(case, "under", 1.5))
            yield _peak(server, mlserver(peer.peak_megabytes()))


def batch(bench: Bench) -> Lines:
    seconds = bench.size(2, 0)
    for case in bench.cases(*SMALL, LARGE):
        with _warm_pair(bench, case) as (server, peer):
            yield _title(case)
            largest, enough = _largest_batch(bench, server), _stated(case, "at least", 10_000)
            for size in bench.size(1000, 10), largest:
                send = partial(Server.send_batches, size=size, seconds=seconds)
                ours, theirs = side_by_side(bench, send, server, peer)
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


def decision_log(bench: Bench) -> Lines:
    seconds, size = bench.size(2, 0), bench.size(1000, 10)
    for case in bench.cases(*SMALL, LARGE):
        with (
            bench.database(case.model) as url,
            servers.scorewright(bench, case, url) as server,
            servers.released(bench, case) as (released_url, released),
        ):
            yield f"{case}. The peer has its own model: {case.released}."
            ours, theirs = _stored_bytes(url, server), _stored_bytes(released_url, released)
            figure = "Stored bytes a decision, with reference and idempotency key"
            yield against(figure, ours, Peer(RELEASE, theirs), 2)
            send = partial(Server.send_batches, size=size, seconds=seconds)
            ours, theirs = side_by_side(bench, send, server, released)
            figure = f"Batches of {size:,} with reasons, decisions/s"
            yield against(figure, ours, Peer(RELEASE, theirs), 2.5, more_is_better=True)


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


def _busy(server: Server, seconds: float) -> Run:
    return server.load(32, seconds, idempotent=isinstance(server, Scorewright))


def _stated(case: Case, relation: str, bound: float) -> Target | None:
    """Absolute targets are set for two models. Any other shows how far they carry."""
    return Target(relation, bound) if case.name in SMALL else None


def _peak(server: Server, peer: Peer | None = None) -> Line:
    return Line("Peak memory, MB", server.peak_megabytes(), peer, Target("under", 400))


@contextmanager
def _warm_pair(bench: Bench, case: Case) -> Iterator[tuple[Scorewright, Server]]:
    with (
        bench.database(case.model) as url,
        servers.scorewright(bench, case, url) as server,
        servers.mlserver(bench, case) as peer,
    ):
        side_by_side(bench, partial(_busy, seconds=1), server, peer, rounds=1)
        yield server, peer


def _largest_batch(bench: Bench, server: Scorewright) -> int:
    limits, longest = Settings(), max(len(json.dumps(item)) + 2 for item in server.singles)
    return bench.size(min(limits.max_batch_items, limits.max_body_bytes // longest), 100)


def _stored_bytes(url: str, server: Server) -> float:
    before = _bytes_and_decisions(url)
    _busy(server, 2)
    server.await_idle()
    size, decisions = _bytes_and_decisions(url) - before
    return size / decisions


def _bytes_and_decisions(url: str) -> np.ndarray:
    size = "pg_database_size(current_database())"
    if url.startswith("sqlite"):
        size = "(SELECT page_count * page_size FROM pragma_page_count, pragma_page_size)"
    with create_engine(url, poolclass=NullPool).connect() as connection:
        return np.array(connection.exec_driver_sql(f"SELECT {size}, count(*) FROM decisions").one())
