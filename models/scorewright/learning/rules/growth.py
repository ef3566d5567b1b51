"""Growing a rule base, one rule at a time, against what the earlier rules leave unexplained."""

from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats
from scorewright.learning.rules.candidates import Candidates
from scorewright.learning.rules.conditions import least_support
from scorewright.learning.rules.partial import (
    BASELINE,
    SIDE,
    Outlook,
    PartialRuleBase,
    Plan,
    Sketch,
)

MAX_RULES = 29  # With ALWAYS, 30: about what an officer can review at one sitting.
MAX_CONDITIONS = 3
_KEPT_FOR_COVER = 2
_MAX_STEPS = 40  # More than the rules, since a later rule can push out an earlier one.

# In log-likelihood. A further condition is the best of thousands, and gains this much by chance.
_CONDITION_COST = 12.0
_SLACK = 3.0  # Grow a little past what pays, and leave the verdict to held-out rows.

# A wider search finds rules that fit better and hold no better.
_BEAM, _LEADS_PER_LENGTH, _TRIALS = 3, 4, 3
_WEIGHTS = (0.07, 0.15, 0.3, 0.55, 1.0)
_LEAST_WEIGHT = 0.04

_UNCOVERED = 0.002  # On the training rows, so that under 1% of new ones go without a rule.
_HEALTHY_MATCH = (0.23, 0.77)  # Inside the band of 0.2 to 0.8, with room for new rows.

# The centroid cannot get further from the middle than this many terms. So a rule that concludes
# at least so far out always moves the score its own way, and keeps a declared direction.
_REACH = max(
    total / (count + BASELINE * (2 - BASELINE))
    for count, total in enumerate(accumulate(range(SIDE, 0, -1)), start=1)
)


class Lead(NamedTuple):
    """Conditions that look promising. `sign` is 1 where they mark risk, and -1 for safety."""

    gain: float
    conditions: tuple[int, ...]
    sign: int
    cost: float


class Proposal(NamedTuple):
    gain: float
    rule: Sketch
    strength: Floats
    weight: float


def grow(candidates: Candidates, defaulted: Floats) -> Iterator[Plan]:
    """Ever larger rule bases, from one without rules."""
    rate = defaulted.mean()
    partial_base = Plan((), np.empty(0), float(np.log(rate / (1 - rate)))).at_work(
        candidates, defaulted
    )
    yield partial_base.plan
    for _ in range(_MAX_STEPS):
        outlook = Outlook(partial_base)
        leads = _leads(candidates, partial_base, outlook)
        if not leads or len(partial_base.plan.rules) == MAX_RULES - _KEPT_FOR_COVER:
            return
        grown = _with_best(candidates, partial_base, outlook, leads).refitted(2)
        grown = grown.keeping(grown.plan.weights >= _LEAST_WEIGHT)
        stuck = grown.plan.rules == partial_base.plan.rules and grown.loss > partial_base.loss - 0.1
        if stuck or _price(candidates, grown) > _price(candidates, partial_base) + _SLACK:
            return
        partial_base = grown
        yield partial_base.plan


def finish(candidates: Candidates, partial_base: PartialRuleBase) -> PartialRuleBase:
    """Give nearly everyone a rule, make the largest weight 1, and round the weights."""
    partial_base = _covering(candidates, partial_base)
    weights = partial_base.plan.weights
    if not len(weights):
        return partial_base
    top = np.arange(len(weights)) == weights.argmax()
    baseline = min(round(partial_base.plan.baseline / weights.max(), 1), 1.0)
    partial_base = partial_base.with_plan(weights=weights / weights.max(), baseline=baseline)
    partial_base = partial_base.refitted(3, np.where(top, 1, _LEAST_WEIGHT))
    for _ in range(20):
        match_index = partial_base.heights.max(axis=0).mean()
        if _HEALTHY_MATCH[0] <= match_index <= _HEALTHY_MATCH[1]:
            break
        scaled = partial_base.plan.weights * (1.1 if match_index < _HEALTHY_MATCH[0] else 0.9)
        partial_base = partial_base.with_plan(
            weights=np.where(top, 1, scaled.clip(_LEAST_WEIGHT, 1))
        )
    return partial_base.with_plan(weights=partial_base.plan.weights.round(2))


def _price(candidates: Candidates, partial_base: PartialRuleBase) -> float:
    used = partial_base.plan.conditions
    further = len(used) - len(partial_base.plan.rules)
    return partial_base.loss + _CONDITION_COST * further + candidates.cost_of(used)


def _with_best(
    candidates: Candidates, partial_base: PartialRuleBase, outlook: Outlook, leads: list[Lead]
) -> PartialRuleBase:
    """Gains are estimates, so the best few proposals are tried in earnest."""
    proposals = [_best_conclusion(candidates, outlook, lead) for lead in leads]
    proposals.sort(key=lambda proposal: -proposal.gain)
    tried = (partial_base.adding(*proposal[1:]) for proposal in proposals[:_TRIALS])
    return min(tried, key=lambda grown: _price(candidates, grown))


def _best_conclusion(candidates: Candidates, outlook: Outlook, lead: Lead) -> Proposal:
    strength = candidates.strength(lead.conditions)
    directed = candidates.directions[list(lead.conditions)].any()
    options = []
    for distance in range(int(np.ceil(_REACH)) if directed else 1, SIDE + 1):
        rule, last = Sketch(lead.conditions, SIDE + lead.sign * distance), -np.inf
        for weight in _WEIGHTS:
            if (gain := outlook.gain(strength, rule.term, weight)) < last:
                break
            options.append(Proposal(gain - lead.cost, rule, strength, weight))
            last = gain
    return max(options, key=lambda option: option.gain)


def _leads(candidates: Candidates, partial_base: PartialRuleBase, outlook: Outlook) -> list[Lead]:
    """A beam search, which rates conditions as if the rules simply added up."""
    costs = candidates.costs_beside(partial_base.plan.conditions)
    # The same conditions with a second conclusion would be a conflict.
    taken = {frozenset(rule.conditions) for rule in partial_base.plan.rules}
    leads, beam = [], [Lead(0.0, (), 0, -_CONDITION_COST)]
    for _ in range(MAX_CONDITIONS):
        found: dict[frozenset[int], Lead] = {}
        for parent in beam:
            for lead in _extensions(candidates, partial_base, outlook, parent, costs):
                found.setdefault(frozenset(lead.conditions), lead)
        ranked = sorted(found.values(), reverse=True)
        fresh = [lead for lead in ranked if frozenset(lead.conditions) not in taken]
        leads += fresh[:_LEADS_PER_LENGTH]
        beam = ranked[:_BEAM]
    return leads


def _extensions(
    candidates: Candidates,
    partial_base: PartialRuleBase,
    outlook: Outlook,
    parent: Lead,
    costs: Floats,
) -> Iterator[Lead]:
    """The best conditions to add to a lead: for each input, one of each sign at most."""
    strength = candidates.strength(parent.conditions)
    pull, mass, square, support = candidates.sums(
        strength, outlook.residual, partial_base.curvature
    )
    spread = (
        square - mass**2 / partial_base.curvature.sum() + 2
    )  # The 2 damps what rests on few rows.
    costs = costs + (parent.cost + _CONDITION_COST)
    gains = pull**2 / spread / 2 - costs
    barred = (support < least_support(len(strength))) | (pull * candidates.directions < 0)
    for condition in parent.conditions:
        barred |= candidates.inputs == candidates.inputs[condition]
        barred |= pull * candidates.directions[condition] < 0
    gains[barred | (pull == 0)] = -np.inf
    risky = pull > 0
    for _ in range(_LEADS_PER_LENGTH):
        best = int(gains.argmax())
        if gains[best] == -np.inf:
            return
        yield Lead(gains[best], (*parent.conditions, best), 1 if risky[best] else -1, costs[best])
        gains[(candidates.inputs == candidates.inputs[best]) & (risky == risky[best])] = -np.inf


def _covering(candidates: Candidates, partial_base: PartialRuleBase) -> PartialRuleBase:
    """Add the most useful of the conditions that speak to the rows for which no rule fires."""
    while len(partial_base.plan.rules) < MAX_RULES:
        silent = (partial_base.heights.max(axis=0) == 0).astype(float)
        if silent.mean() <= _UNCOVERED:
            break
        outlook = Outlook(partial_base)
        reach = candidates.sums(silent, outlook.residual, partial_base.curvature)[3]
        costs = candidates.costs_beside(partial_base.plan.conditions)
        reach[np.isinf(costs)] = 0
        if not reach.any():
            break
        costs[reach < 0.9 * reach.max()] = np.inf
        leads = list(_extensions(candidates, partial_base, outlook, Lead(0.0, (), 0, 0.0), costs))
        if not leads:
            widest = int(reach.argmax())
            leads = [Lead(0.0, (widest,), int(candidates.directions[widest]) or -1, 0.0)]
        partial_base = _with_best(candidates, partial_base, outlook, leads).refitted(
            1, _LEAST_WEIGHT
        )
    return partial_base
