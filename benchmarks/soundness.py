"""Whether a learned model behaves as its rules read, tried on held-out applicants."""

from collections import defaultdict

import numpy as np
import polars as pl

import scorewright
from benchmarks.report import Line, Lines, Target
from scorewright import Model, Result

HARSHER = 10  # Points.
ROUNDING = 0.011  # Of the difference between two scores, which have two decimals.
SAMPLE = 1000  # Applicants for the checks that need each one's reasons or fired rules.
QUANTILES = np.linspace(0, 1, 9)
DECLINED_SHARES = 0.1, 0.2, 0.3, 0.5


def soundness(model: Model, held: pl.DataFrame) -> Lines:
    none, sample = Target("at most", 0), held.head(SAMPLE)
    applicants = sample.select(*model.document.asked_inputs).to_dicts()
    results = dict(enumerate(model.score_many(applicants)))
    results = {row: result for row, result in results.items() if isinstance(result, Result)}
    yield Line("Applicants who gain from a worse value", _gainers(model, held), target=none)
    errors = _harsher_rule_errors(model, sample, results)
    yield Line(f"Rules made {HARSHER} points harsher", len(errors), target=Target("over", 0))
    wrong = sum(not error <= ROUNDING for error in errors)
    yield Line("Those that cost a full match another amount", wrong, target=none)
    lingering = sum(_outlives_its_rules(model, sample, n) for n in model.document.scored_inputs)
    yield Line("Inputs that count after their rules are deleted", lingering, target=none)
    true = _true_reasons(model, sample, results)
    yield Line("Directed reasons of the declined", len(true))
    yield Line("Those that are true, %", 100 * np.mean(true), target=Target("at least", 99))


def disagreement(one: Model, other: Model, held: pl.DataFrame) -> float:
    """The share of decisions that differ, at the worst of a few cut-offs that both models use."""
    first, second = scores(one, held), scores(other, held)
    cut_offs = np.nanquantile(first, DECLINED_SHARES)
    return max(np.mean((first < cut_off) != (second < cut_off)) for cut_off in cut_offs)


def scores(model: Model, frame: pl.DataFrame) -> np.ndarray:
    return model.score_table(frame, reasons=False)["score"].to_numpy()


def _changes(model: Model, frame: pl.DataFrame, name: str) -> tuple[np.ndarray, np.ndarray]:
    """[quantiles, rows]: how far an input moves to each of its quantiles, and the score with it."""
    own = frame[name].cast(float).to_numpy()
    own = np.where(np.isin(own, list(model.document.inputs[name].special.values())), np.nan, own)
    values = np.unique(np.nanquantile(own, QUANTILES, method="nearest"))
    moved = pl.concat(frame.with_columns(pl.lit(value).alias(name)) for value in values)
    gains = scores(model, moved).reshape(len(values), -1) - scores(model, frame)
    return values[:, None] - own, gains


def _gainers(model: Model, held: pl.DataFrame) -> int:
    gained = np.zeros(len(held), bool)
    for name, spec in model.document.inputs.items():
        if spec.monotone:
            moves, gains = _changes(model, held, name)
            is_worse = moves > 0 if spec.monotone == "riskier" else moves < 0
            gained |= (is_worse & (gains > 0)).any(axis=0)
    return int(gained.sum())


def _harsher_rule_errors(
    model: Model, sample: pl.DataFrame, results: dict[int, Result]
) -> list[float]:
    """For each rule that someone fully matches: by how much the score's fall misses HARSHER."""
    matches, before, errors = defaultdict(list), scores(model, sample), []
    for row, result in results.items():
        for fired in result.fired_rules:
            if fired.strength == 1:
                matches[fired.id].append(row)
    for id, rule in model.document.fuzzy_rules.items():
        if rows := matches[id]:
            data = model.document.to_data()
            data["factors"][rule.output]["terms"][rule.term]["singleton"] -= HARSHER
            falls = before[rows] - scores(scorewright.load(data), sample[rows])
            errors.append(np.abs(falls - HARSHER).max())
    return errors


def _outlives_its_rules(model: Model, sample: pl.DataFrame, name: str) -> bool:
    document = model.document
    deleted = {id for b in document.blocks.values() if name in b.inputs for id in b.rules}
    rules = {id: rule for id, rule in document.rules.items() if id not in deleted}
    edited = Model(document.replace(rules=rules))
    shuffled = sample.with_columns(pl.col(name).shuffle(seed=0))
    changes = scores(edited, shuffled) - scores(edited, sample)
    return bool(np.nanmax(np.abs(changes)) > 0)


def _true_reasons(model: Model, sample: pl.DataFrame, results: dict[int, Result]) -> list[bool]:
    """For each "too low" or "too high": does a move the other way raise the score?

    The worst-scoring 30% count as declined, since a bare `train` may set no cut-off.
    """
    own, cited = scores(model, sample), defaultdict(list)
    for row in np.flatnonzero(own < np.nanquantile(own, 0.3)):
        for reason in results[row].reasons:
            if reason.direction in ("low", "high"):
                cited[reason.code].append((row, 1 if reason.direction == "low" else -1))
    true = []
    for name, reasons in cited.items():
        moves, gains = _changes(model, sample, name)
        true += [((way * moves[:, row] > 0) & (gains[:, row] > 0)).any() for row, way in reasons]
    return true
