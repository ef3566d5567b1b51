"""What training and tuning achieve on held-out rows, beside the peers.

DATA/peers.tsv holds the free peers' results on the same folds: StratifiedKFold(5, shuffle=True,
random_state=0), or its first fold alone above 50,000 rows. The directed peers are trained here.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np
import polars as pl
from sklearn.metrics import log_loss, roc_auc_score
from sklearn.model_selection import StratifiedKFold

import scorewright
from benchmarks.bench import OUTCOME, Bench
from benchmarks.directed_peers import PEERS, directed_aucs
from benchmarks.report import Line, Lines, Peer, Target
from benchmarks.soundness import disagreement, soundness
from scorewright import tune
from scorewright.tables.reading import read_table
from scorewright_service.demo import example
from tests.models import ONE_OUTPUT

ONE_FOLD_ABOVE = 50_000
STABLE_FROM = 4000  # Rows, from which two seeds must agree.
FREE_BLEND = {"no_directions": True, "network_share": 0.8}
# In these, a model that adds up its inputs' effects comes close to any other.
ADDITIVE = {"german", "credit_data", "heloc", "taiwan"}
# The targets for a mean AUC hold only for the sets that they were set on.
ALL_SETS = ADDITIVE | {"hmeq", "polish_5year"}

train = partial(scorewright.train, keep_protected=True)  # The peers have every column too.


def run(bench: Bench) -> Lines:
    peers = pl.read_csv(bench.options.data / "peers.tsv", separator="\t")
    if bench.options.sets:
        peers = peers.filter(pl.col("dataset").is_in(bench.options.sets))
    if peers.is_empty():
        raise ValueError("peers.tsv has no figures for these sets")
    results = {}
    for name in peers["dataset"].unique(maintain_order=True):
        frame = bench.case(name).frame
        folds = list(_folds(bench, frame, frame[OUTCOME].to_numpy()))
        models = [train(seen, OUTCOME) for seen, *_ in folds]
        runs = [_compare(bench, model, *fold) for model, fold in zip(models, folds, strict=True)]
        ours = results[name] = pl.DataFrame(runs).mean().row(0, named=True)
        yield f"{name}, {len(frame):,} rows. The free peers' figures are recorded, not measured."
        yield from _aucs({name: ours}, peers)
        yield from _one_set(name, ours)

        yield f"{name}, the first fold's default model on its held-out rows."
        seen, held, _ = folds[0]
        yield from soundness(models[0], held)
        differing = 100 * disagreement(models[0], train(seen, OUTCOME, seed=1), held)
        stable = Target("at most", 3) if len(frame) >= STABLE_FROM else None
        yield Line("Decisions on which two seeds disagree, %", differing, target=stable)

    if results.keys() > ADDITIVE:
        yield f"The mean of {' and '.join(sorted(ADDITIVE))}."
        yield from _aucs({name: results[name] for name in ADDITIVE}, peers)
    if len(results) > 1:
        yield f"The mean of {len(results)} sets."
        yield from _aucs(results, peers)


def tuning(bench: Bench) -> Lines:
    yield "Written rules with one output, on the demo's data: held-out AUC."
    trained = scorewright.load(ONE_OUTPUT).document
    rules = trained.replace(network=None, blend=None, calibration=None, training=None)
    written, frame, aucs = scorewright.Model(rules), read_table(example.DATA), []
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


def _compare(
    bench: Bench, model: scorewright.Model, seen: pl.DataFrame, held: pl.DataFrame, bad: np.ndarray
) -> dict[str, float]:
    blend = _measure(train(seen, OUTCOME, **FREE_BLEND), held, bad)
    return {
        **_measure(model, held, bad),
        **directed_aucs(model, seen, held, bench.folder()),
        "blend_auc": blend["auc"],
        "factors": len(model.document.factors),
        "rules": len(model.document.rules),
        "limit": model.document.network_limit or 0,
    }


def _measure(model: scorewright.Model, held: pl.DataFrame, bad: np.ndarray) -> dict[str, float]:
    """A row without a score stays in the figures, as an average applicant."""
    scored = model.score_table(held, reasons=False)

    def filled(column: str) -> np.ndarray:
        return scored[column].fill_null(scored[column].mean() or 0).to_numpy()

    score, rules = filled("score"), filled("fuzzy_score")
    return {
        "auc": roc_auc_score(bad, -score),
        "log_loss": log_loss(bad, filled("probability_of_default")),
        "rules_auc": roc_auc_score(bad, -rules),
        # Stricter than a squared correlation, which would credit the rules with what echoes them.
        "explained": 1 - np.var(score - rules) / np.var(score),
        "unscored": scored["score"].null_count() / len(held),
        "match": filled("match_index").mean(),
    }


def _aucs(results: dict[str, dict[str, float]], peers: pl.DataFrame) -> Lines:
    """The means over these sets."""
    ours = pl.DataFrame(list(results.values())).mean().row(0, named=True)
    recorded = peers.filter(pl.col("dataset").is_in(list(results)))
    theirs = dict(recorded.group_by("model").agg(pl.mean("auc")).rows())
    best = Peer(*max(theirs.items(), key=lambda peer: peer[1]))
    is_whole, least = results.keys() == ALL_SETS, {}
    if is_whole:
        least = {"rules_auc": 0.846, "auc": 0.853, "blend_auc": 0.860}
    elif results.keys() == ADDITIVE:
        least = {"auc": 0.806}
    for figure, key, peer in (
        ("The rules' AUC", "rules_auc", Peer("scorecard", theirs["scorecard"])),
        ("The free blend's AUC", "blend_auc", best),
        ("The default's AUC", "auc", best),
    ):
        target = Target("at least", least[key]) if key in least else None
        yield Line(figure, ours[key], peer, target, more_is_better=True)
    for name in PEERS:
        peer = Peer(f"directed {name}", ours[name])
        target = Target("over", peer.value) if is_whole else None
        yield Line("The default's AUC", ours["auc"], peer, target, more_is_better=True)


def _one_set(name: str, ours: dict[str, float]) -> Lines:
    least = Target("at least", 95 if name in ADDITIVE else 85)
    yield Line("Variance that the rules explain, %", 100 * ours["explained"], target=least)
    yield Line("Log loss", ours["log_loss"])
    yield Line("Factors", ours["factors"], target=Target("at most", 20))
    yield Line("Rules", ours["rules"], target=Target("at most", 80))
    yield Line("The network's limit", ours["limit"], target=Target("at most", 40))
    yield Line("Unscored, %", 100 * ours["unscored"], target=Target("under", 1))
    yield Line("Mean match index", ours["match"])
