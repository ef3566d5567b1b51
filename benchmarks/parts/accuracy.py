"""What training and tuning achieve on held-out rows, beside the peers' recorded figures.

DATA/peers.tsv holds the peers' results on the same folds: StratifiedKFold(5, shuffle=True,
random_state=0), or its first fold alone above 50,000 rows. Every set is trained with the defaults.
"""

from collections.abc import Iterator

import numpy as np
import polars as pl
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import scorewright
from benchmarks.bench import OUTCOME, Bench
from benchmarks.report import Line, Lines, Peer, Target
from scorewright.learning import train, tune
from scorewright.tables.reading import read_table
from scorewright_service.demo import example

ONE_FOLD_ABOVE = 50_000


def run(bench: Bench) -> Lines:
    peers = pl.read_csv(bench.options.data / "peers.tsv", separator="\t")
    if bench.options.sets:
        peers = peers.filter(pl.col("dataset").is_in(bench.options.sets))
    if peers.is_empty():
        raise ValueError("peers.tsv has no figures for these sets")
    results = []
    for (name,), theirs in peers.group_by("dataset", maintain_order=True):
        frame = read_table(bench.case(name).data)
        yield f"{name}, {len(frame):,} rows. The peers' figures are recorded, not measured again."
        folds = _folds(bench, frame, frame[OUTCOME].cast(pl.Int64).to_numpy())
        runs = [_measure(train(seen, OUTCOME), *held) for seen, *held in folds]
        results.append(ours := pl.DataFrame(runs).mean().row(0, named=True))
        yield from _one_set(name, len(frame), ours, dict(theirs.select("model", "auc").rows()))

    yield f"The mean of {len(results)} sets."
    mean = pl.DataFrame(results).mean().row(0, named=True)
    means = peers.group_by("model", maintain_order=True).agg(pl.mean("auc", "log_loss"))
    for peer, auc, loss in means.rows():
        yield Line("AUC", mean["auc"], Peer(peer, auc), Target("over", auc), more_is_better=True)
        if peer == "scorecard":
            yield Line("The rules' AUC", mean["rules_auc"], Peer(peer, auc), more_is_better=True)
        if peer == "lightgbm":
            yield Line("Log loss", mean["log_loss"], Peer(peer, loss), Target("at most", loss))


def tuning(bench: Bench) -> Lines:
    yield "The demo's written rules, held-out AUC."
    written, frame, aucs = scorewright.load(example.RULES), read_table(example.DATA), []
    for seen, held, bad in _folds(bench, frame, (frame[example.OUTCOME] == "bad").to_numpy()):
        once = tune(written, seen, example.OUTCOME)
        models = written, once, tune(once, seen, example.OUTCOME)
        aucs.append([_measure(model, held, bad)["rules_auc"] for model in models])
    before, after, again = np.mean(aucs, axis=0).round(4)
    yield Line("As written", before)
    yield Line("Tuned", after, target=Target("at least", before + 0.01))
    yield Line("Tuned again", again, target=Target("at least", after))


def _folds(bench: Bench, frame: pl.DataFrame, bad: np.ndarray) -> Iterator[tuple]:
    splits = list(StratifiedKFold(5, shuffle=True, random_state=0).split(bad, bad))
    for seen, held in splits[: 1 if len(frame) > ONE_FOLD_ABOVE else bench.size(5, 1)]:
        yield frame[seen], frame[held], bad[held]


def _measure(model: scorewright.Model, held: pl.DataFrame, bad: np.ndarray) -> dict[str, float]:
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


def _one_set(name: str, rows: int, ours: dict[str, float], peers: dict[str, float]) -> Lines:
    best = Peer(*max(peers.items(), key=lambda peer: peer[1]))
    scorecard = Peer("scorecard", peers["scorecard"])
    near_best = Target("at least", best.value - 0.005)
    yield Line("AUC", ours["auc"], best, near_best, more_is_better=True)
    least = scorecard.value - 0.01 if rows > 4000 else 0.76 if name == "german" else 0.5
    floor = Target("at least", least)
    yield Line("The rules' AUC", ours["rules_auc"], scorecard, floor, more_is_better=True)
    yield Line("The network's AUC", ours["network_auc"])
    yield Line("The network's share", ours["share"])
    yield Line("Log loss", ours["log_loss"])
    yield Line("Rules", ours["rules"])
    yield Line("Unscored, %", 100 * ours["unscored"], target=Target("under", 1))
    yield Line("A rule fires, %", 100 * ours["coverage"], target=Target("at least", 99))
    for bound in Target("at least", 0.2), Target("at most", 0.8):
        yield Line("Mean match index", ours["match"], target=bound)
