"""The λ-cuts and the operator, by search: the loss is flat or jumps along them."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy.optimize import differential_evolution

from scorewright.analysis.statistics.metrics import fit_logistic, log_losses
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.document.blocks import RuleBlock
from scorewright.document.inference import Operator
from scorewright.document.syntax import is_on
from scorewright.learning.tuning.variant import Variant

_LOWEST_CUT = 0.2  # A lower ceiling would all but turn a conclusion off.
_FACTOR_CUTS = (0.3, 0.5, 0.75, 1.0)
_COMPENSATORY = ("werners", "gamma")
_POPULATION = 12
_WORTH_A_SETTING = 1.0  # In log-likelihood; a setting that gains less is put back.


def tune_lambda_cuts(variant: Variant, sample: Sample, seed: int) -> Variant:
    if variant.factors:
        return _tune_factors_cuts(variant, sample)
    start, free = _ceilings(*variant.blocks.values())

    def with_cuts(cuts: Sequence[float] | Floats) -> Variant:
        ceilings = start | {
            term: round(float(cut), 2) for term, cut in zip(free, cuts, strict=True)
        }
        if ceilings == start:
            return variant
        return variant.with_settings(lambda_cut=_below_one(ceilings))

    if not free:
        return variant
    first = np.array([start[term] for term in free])
    best = _evolve(lambda cuts: with_cuts(cuts).loss(sample), first, _LOWEST_CUT, 12, seed)
    for index in range(len(free)):
        put_back = np.where(np.arange(len(free)) == index, first, best)
        if with_cuts(put_back).loss(sample) < with_cuts(best).loss(sample) + _WORTH_A_SETTING:
            best = put_back
    return with_cuts(best)


def _tune_factors_cuts(variant: Variant, sample: Sample) -> Variant:
    """A term at a time and on one line, since a genetic search of each factor takes too long."""
    risk = variant.risk(sample.values)
    intercept, slope = fit_logistic(risk[np.newaxis], sample)[0]
    centre = intercept + slope * sample.mean(risk)

    def loss(tried: Variant) -> float:
        risk = tried.risk(sample.values)
        return float(
            sample.weights @ log_losses(centre + slope * (risk - sample.mean(risk)), sample)
        )

    present = loss(variant)
    for name, block in variant.blocks.items():
        for term in _ceilings(block)[1]:
            ceilings, _ = _ceilings(variant.blocks[name])
            others = (ceilings | {term: cut} for cut in _FACTOR_CUTS if cut != ceilings[term])
            tried = [variant.with_factor(name, lambda_cut=_below_one(cuts)) for cuts in others]
            losses = list(map(loss, tried))
            if min(losses) < present - _WORTH_A_SETTING:
                variant, present = tried[np.argmin(losses)], min(losses)
    return variant


def _ceilings(block: RuleBlock) -> tuple[dict[str, float], list[str]]:
    """Each term's λ-cut, and the terms whose cuts may be tuned."""
    concluded = {rule.term for rule in block.rules.values() if is_on(rule)}
    cuts = {term: block.inference.ceiling(term) for term in block.output.terms}
    return cuts, [term for term in cuts if term in concluded and cuts[term] >= _LOWEST_CUT]


def _below_one(ceilings: dict[str, float]) -> dict[str, float]:
    return {term: cut for term, cut in ceilings.items() if cut < 1}


def tune_operator(variant: Variant, sample: Sample, seed: int) -> Variant:
    def with_operator(genes: Floats) -> Variant:
        name = _COMPENSATORY[int(genes[0] > 0.5)]
        return variant.with_settings(and_=Operator(name, round(float(genes[1]), 2)))

    as_min = np.array([0.0, 1.0])
    best = with_operator(_evolve(lambda g: with_operator(g).loss(sample), as_min, 0.0, 3, seed))
    return best if best.loss(sample) < variant.loss(sample) - _WORTH_A_SETTING else variant


def _evolve(
    loss: Callable[[Floats], float], first: Floats, least: float, generations: int, seed: int
) -> Floats:
    """Differential evolution, with crossover, of genes from `least` to 1."""
    random = np.random.default_rng(seed)
    population = random.uniform(least, 1, (_POPULATION, len(first)))
    # Half start as mutants of the present setting, which is seldom far from the best.
    keeps = random.random(population.shape) < 0.7
    population[::2] = np.where(keeps, first, population)[::2]
    population[0] = first
    bounds = [(least, 1.0)] * len(first)
    found = differential_evolution(
        loss, bounds, init=population, maxiter=generations, tol=0, polish=False, rng=random
    )
    return np.array(found.x)
