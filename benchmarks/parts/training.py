"""`scorewright train` beside scripts of CatBoost and LightGBM, from a CSV file to a model file."""

import numpy as np
import polars as pl

from benchmarks.bench import DEMO, LARGE, OUTCOME, Bench, Case
from benchmarks.environments import peer_command
from benchmarks.report import Line, Lines, Peer, Target, against
from benchmarks.timing import run_command

SECONDS = {"german": Target("at most", 5), "taiwan": Target("at most", 30)}
MAX_MEGABYTES = 2 * 2**30 / 1e6


def run(bench: Bench) -> Lines:
    _warm_up(bench)
    for case in bench.cases("german", "credit_data", "hmeq", "heloc", "taiwan", LARGE):
        if case.name != DEMO:
            yield from _beside_peers(bench, case, SECONDS.get(case.name))


def large(bench: Bench) -> Lines:
    """Time must grow no faster than the rows."""
    _warm_up(bench)
    taiwan, folder, rows = bench.case("taiwan"), bench.folder(), bench.size(300_000, 1000)
    enlarged(taiwan.frame, rows).write_csv(data := folder / "taiwan_enlarged.csv")
    linear = Target("at most", taiwan.training.seconds * rows / len(taiwan.frame))
    yield from _beside_peers(bench, Case(data, folder), linear, Target("under", MAX_MEGABYTES))


def _warm_up(bench: Bench) -> None:
    """The first training after an install compiles the kernels, so this one is thrown away."""
    _ = Case(bench.case("german").data, bench.folder()).training


def _beside_peers(
    bench: Bench, case: Case, seconds: Target | None, megabytes: Target | None = None
) -> Lines:
    yield f"{case.name}, {len(case.frame):,} rows, start-up included, all with their defaults."
    ours, lightgbm = case.training, case.lightgbm_training
    script = peer_command("catboost", "catboost_train.py")
    trees = ["10"] if bench.options.quick else []
    catboost = run_command(*script, case.data, case.folder / "catboost", *trees)
    yield against("Seconds", ours.seconds, Peer("CatBoost", catboost.seconds), 2)
    yield Line("Seconds", ours.seconds, Peer("LightGBM", lightgbm.seconds), seconds)
    yield Line("CPU seconds", ours.cpu_seconds, Peer("CatBoost", catboost.cpu_seconds))
    yield Line("Peak MB", ours.megabytes, Peer("CatBoost", catboost.megabytes), megabytes)


def enlarged(frame: pl.DataFrame, rows: int) -> pl.DataFrame:
    """Rows drawn again, with amounts jittered and some outcomes redrawn, so none is a twin."""
    random = np.random.default_rng(0)
    drawn = frame[random.integers(len(frame), size=rows)]
    amounts = [c for c in drawn if c.dtype.is_numeric() and c.n_unique() > 50]
    jittered = [(c * pl.Series(random.lognormal(0, 0.2, rows))).round() for c in amounts]
    bad = drawn[OUTCOME].to_numpy()
    redrawn = np.where(random.random(rows) < 0.1, random.permutation(bad), bad)
    return drawn.with_columns(*jittered, pl.Series(OUTCOME, redrawn))
