"""Scoring with an access token, beside a key on the same worker."""

from dataclasses import replace
from functools import partial

from benchmarks import servers
from benchmarks.bench import SMALL, Bench
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.timing import in_turns
from tests.service.sign_on.stand_in import StandIn

key = partial(Peer, "A key")


def run(bench: Bench) -> Lines:
    def turn(server: servers.Server) -> servers.Run:
        figures = server.load(32, bench.size(3, 1))
        if not bench.options.quick:
            server.await_idle()
        return figures

    for case in bench.cases(*SMALL):
        with StandIn() as issuer, bench.database(case.model) as url:
            settings = {f"SCOREWRIGHT_{name.upper()}": v for name, v in issuer.settings.items()}
            with servers.scorewright(bench, case, url, **settings) as keyed:
                # Providers add claims of their own, and the whole token comes with each request.
                bearer = replace(keyed, key=issuer.token("scorer", other="x" * 600))
                yield f"{case}. 32 connections, with a token of {len(bearer.key):,} bytes."
                bearer.load(32, 1)
                asked = len(issuer.asked)
                turns = partial(turn, bearer), partial(turn, keyed)
                ours, theirs = in_turns(bench.size(5, 1), *turns)
                calls = len(issuer.asked) - asked
        yield Line("Requests/s", ours.per_second, key(theirs.per_second), more_is_better=True)
        yield Line(
            "The server's CPU µs a request", ours.cpu_microseconds, key(theirs.cpu_microseconds)
        )
        yield Line("Calls to the issuer meanwhile", calls, target=Target("at most", 0))
