"""Measure what training and tuning achieve, beside the peers' recorded figures.

Usage: accuracy.py DATA_FOLDER [--only accuracy,tuning,cost] [--sets german,hmeq]

The folder holds one CSV file for each data set, with `bad` = 1 for a default, and `peers.tsv`,
the peers' results on the same folds: StratifiedKFold(5, shuffle=True, random_state=0), or its
first fold alone above 50,000 rows. Every set is trained with the defaults. Exit 1 is a miss.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

import numpy as np
import polars as pl
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import scorewright
from scorewright.formats.tables.reading import read_table
from scorewright.learning import train, tune

TARGET = "bad"
ONE_FOLD_ABOVE = 50_000
SECONDS = {"german": 5, "taiwan": 30}
MANY_ROWS = 300_000

Verdicts = Iterator[tuple[bool, str]]


def folds(frame: pl.DataFrame, bad: np.ndarray) -> Iterator[tuple[pl.DataFrame, ...]]:
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(bad, bad))
    for seen, held in splits[: 1 if len(frame) > ONE_FOLD_ABOVE else None]:
        yield frame[seen], frame[held], bad[held]


def measure(model: scorewright.Model, held: pl.DataFrame, bad: np.ndarray) -> dict[str, float]:
    """A row without a score stays in the figures, as an average applicant."""
    scored = model.score_table(held, reasons=False)

    def filled(column: str) -> np.ndarray:
        return scored[column].fill_null(scored[column].mean() or 0).to_numpy()

    return {
        "auc": roc_auc_score(bad, -filled("score")),
        "log_loss": log_loss(bad, filled("probability_of_default")),
        "rules_auc": roc_auc_score(bad, -filled("fuzzy_score")),
        "network_auc": roc_auc_score(bad, -filled("neural_score")),
        "unscored": scored["score"].null_count() / len(held),
        "match": filled("match_index").mean(),
        "coverage": (scored["match_index"].drop_nulls() > 0).mean(),
        "rules": len(model.document.rules),
        "share": model.document.network_share,
    }


def accuracy(folder: Path, sets: list[str]) -> Verdicts:
    peers = pl.read_csv(folder / "peers.tsv", separator="\t")
    peers = peers.filter(pl.col("dataset").is_in(sets)) if sets else peers
    results = []
    for (name,), theirs in peers.group_by("dataset", maintain_order=True):
        frame = read_table(folder / f"{name}.csv")
        bad = frame[TARGET].cast(pl.Int64).to_numpy()
        runs = [measure(train(seen, TARGET), *held) for seen, *held in folds(frame, bad)]
        results.append(ours := pl.DataFrame(runs).mean().row(0, named=True))
        print(name, *(f"{figure} {value:.4f}" for figure, value in ours.items()), sep="  ")
        by_peer = dict(theirs.select("model", "auc").rows())
        yield from set_verdicts(name, len(frame), ours, by_peer)

    mean = pl.DataFrame(results).mean().row(0, named=True)
    means = peers.group_by("model", maintain_order=True).agg(pl.mean("auc", "log_loss"))
    for peer, auc, loss in means.rows():
        yield mean["auc"] > auc, f"mean AUC {mean['auc']:.4f}, {peer} {auc:.4f}"
        if peer == "lightgbm":
            text = f"mean log loss {mean['log_loss']:.4f}, {peer} {loss:.4f}"
            yield mean["log_loss"] <= loss, text


def set_verdicts(name: str, rows: int, ours: dict[str, float], peers: dict[str, float]) -> Verdicts:
    best = max(peers, key=peers.__getitem__)
    auc, rules = ours["auc"], ours["rules_auc"]
    yield auc >= peers[best] - 0.005, f"{name}: AUC {auc:.4f}, {best} {peers[best]:.4f}"
    floor = peers["scorecard"] - 0.01 if rows > 4_000 else 0.76 if name == "german" else 0.5
    yield rules >= floor, f"{name}: the rules' AUC {rules:.4f}, to reach {floor:.4f}"
    yield ours["unscored"] < 0.01, f"{name}: {ours['unscored']:.2%} unscored"
    yield 0.2 <= ours["match"] <= 0.8, f"{name}: mean match index {ours['match']:.2f}"
    yield ours["coverage"] >= 0.99, f"{name}: a rule fires for {ours['coverage']:.2%}"


def tuning(folder: Path, sets: list[str]) -> Verdicts:
    demo = files("scorewright_service.demo")
    written = scorewright.load(str(demo / "consumer-loan.yaml"))
    frame = read_table(str(demo / "credit_data.csv"))
    aucs = []
    for seen, held, bad in folds(frame, (frame["status"] == "bad").to_numpy()):
        once = tune(written, seen, "status")
        models = written, once, tune(once, seen, "status")
        aucs.append([measure(model, held, bad)["rules_auc"] for model in models])
    before, after, again = np.mean(aucs, axis=0).round(4)
    yield after >= before + 0.01, f"tuning the demo's rules: AUC {before:.4f} to {after:.4f}"
    yield again >= after, f"tuning them again: AUC {after:.4f} to {again:.4f}"


def run_train(data: Path, scratch: Path) -> tuple[float, float, float]:
    """The command's wall and CPU seconds, start-up included, and its peak memory in GB."""
    program = Path(sys.executable).with_name("scorewright")
    command = [program, "train", data, "--target", TARGET, "-o", scratch / "model.yaml"]
    start = time.perf_counter()
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"training on {data.name} failed")
    return time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 2**20


def enlarged(frame: pl.DataFrame, rows: int) -> pl.DataFrame:
    """Rows drawn again, with amounts jittered and some outcomes redrawn, so none is a twin."""
    random = np.random.default_rng(0)
    drawn = frame[random.integers(len(frame), size=rows)]
    amounts = [c for c in drawn if c.dtype.is_numeric() and c.n_unique() > 50]
    jittered = [(c * pl.Series(random.lognormal(0, 0.2, rows))).round() for c in amounts]
    bad = drawn[TARGET].to_numpy()
    redrawn = np.where(random.random(rows) < 0.1, random.permutation(bad), bad)
    return drawn.with_columns(*jittered, pl.Series(TARGET, redrawn))


def cost(folder: Path, sets: list[str]) -> Verdicts:
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        run_train(folder / "german.csv", scratch)  # Fills the cache of compiled code.
        for data, limit in SECONDS.items():
            wall, cpu, _ = run_train(folder / f"{data}.csv", scratch)
            yield wall <= limit, f"{data}: {wall:.1f} s ({cpu:.1f} s of CPU), limit {limit} s"
        taiwan = pl.read_csv(folder / "taiwan.csv", infer_schema_length=None)
        enlarged(taiwan, MANY_ROWS).write_csv(scratch / "many.csv")
        many, many_cpu, peak = run_train(scratch / "many.csv", scratch)
    growth, rows = many / wall, MANY_ROWS / len(taiwan)
    text = f"{many:.0f} s ({many_cpu:.0f} s of CPU), {growth:.1f} times taiwan's"
    yield growth <= rows, f"{MANY_ROWS:,} rows: {text} for {rows:.0f} times the rows"
    yield peak < 2, f"{MANY_ROWS:,} rows: {peak:.2f} GB at the peak"


def main() -> None:
    parts = {"accuracy": accuracy, "tuning": tuning, "cost": cost}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("folder", type=Path)
    parser.add_argument("--only", default=",".join(parts), help="%(default)s")
    parser.add_argument("--sets", default="", help="for accuracy; by default all in peers.tsv")
    arguments = parser.parse_args()
    missed = False
    for part in arguments.only.split(","):
        for met, text in parts[part](arguments.folder, [*filter(None, arguments.sets.split(","))]):
            print("  ok  " if met else "  MISS", text, flush=True)
            missed |= not met
    sys.exit(missed)


if __name__ == "__main__":
    main()
