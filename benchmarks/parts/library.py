"""Scoring from Python, beside scikit-learn and LightGBM."""

from collections.abc import Callable
from functools import partial
from itertools import cycle, islice

import numpy as np

from benchmarks.bench import LARGE, SMALL, Bench, Case
from benchmarks.peers.jobs import seconds_each
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.timing import in_turns, peer_jobs

MLP = "scikit-learn MLP pipeline, no reasons"
TREES = "LightGBM `predict`"
SHAP = "LightGBM `pred_contrib`"


def run(bench: Bench) -> Lines:
    for case in bench.cases(*SMALL, LARGE):
        with (
            peer_jobs("scikit-learn", "sklearn_library.py", case.encoded) as sklearn,
            peer_jobs("lightgbm", "lightgbm_library.py", case.encoded) as lightgbm,
        ):
            yield f"{case}. We validate raw values and decide; the peers get an encoded matrix."
            peers = {
                MLP: partial(sklearn, "predict_proba"),
                TREES: partial(lightgbm, "predict"),
                SHAP: partial(lightgbm, "pred_contrib"),
            }
            yield from _compare(bench, case, peers)


def _compare(bench: Bench, case: Case, peers: dict[str, Callable]) -> Lines:
    def beside(names: list[str], call: Callable, arguments: list, rows: int) -> list[tuple]:
        """Our seconds a call, with each peer's name and its seconds for as many rows."""
        jobs = [partial(peers[name], len(arguments), rows) for name in names]
        ours, *theirs = in_turns(bench.size(5, 1), partial(seconds_each, call, arguments), *jobs)
        return [(ours, *peer) for peer in zip(names, theirs, strict=True)]

    def applications(count: int) -> list[dict]:
        return list(islice(cycle(case.applications), count))

    model, singles = case.model, applications(bench.size(1000, 10))
    model.warm_up()
    for reasons, names in (True, [MLP, SHAP]), (False, [MLP, TREES]):
        figure = f"`score` {'with' if reasons else 'without'} reasons, µs"
        for ours, name, theirs in beside(names, partial(model.score, reasons=reasons), singles, 1):
            target = (
                Target("at most", theirs * 1e6) if name == (MLP if reasons else TREES) else None
            )
            yield Line(figure, ours * 1e6, Peer(name, theirs * 1e6), target)

    few, many = bench.size(5000, 20), bench.size(100_000, 100)
    table = case.frame[np.arange(many) % len(case.frame)]
    for label, names, call, rows in (
        ("`score_many` with reasons", [SHAP], model.score_many, applications(few)),
        ("`score_table` with reasons", [SHAP], model.score_table, table[:few]),
        ("`score_table` without", [MLP, TREES], partial(model.score_table, reasons=False), table),
    ):
        count = len(rows)
        for ours, name, theirs in beside(names, call, [rows], count):
            figure = f"{label}, {count:,} rows, rows/s"
            yield Line(figure, count / ours, Peer(name, count / theirs), more_is_better=True)
