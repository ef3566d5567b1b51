"""For each rule, applicants for whom it fires strongly and other rules do not hide it."""

from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

import numpy as np

from scorewright.analysis.and_only import branches, count_branches
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.probing.conditions import AT_ALL
from scorewright.analysis.probing.search import RULE_BUDGET, Box, Search
from scorewright.compiled import Floats, Integers
from scorewright.document.syntax import And, Condition, atoms, is_on
from scorewright.model import Model

_MOST_BRANCHES = 16  # A rule with more is taken whole.
_TRIES = 24  # For each branch in each round.
_MOST_ROUNDS = 8  # Of keeping the best applicant and varying it; more hardly quiets the rivals.
_MOST_STRENGTHS = 60_000_000  # Over all rounds, about half a second; a huge rule base has one.
_BRANCHES_AT_ONCE = 32  # Their strengths take 30 MB for 5,000 rules.


class Witness(NamedTuple):
    """`inputs` are those that the branch of the rule reads."""

    rule: str
    inputs: frozenset[str]
    values: Floats


class _Aim(NamedTuple):
    rule: int
    inputs: frozenset[str]
    box: Box


@lru_cache(maxsize=1)  # Several checks of one model ask in turn.
def witnesses(model: Model) -> tuple[Witness, ...]:
    """One for each branch of each fuzzy rule, where one is found."""
    applicants = Applicants(model.document)
    aims, ids = list(_aims(applicants)), list(model.document.fuzzy_rules)
    rounds = min(_MOST_ROUNDS, 1 + _MOST_STRENGTHS // (len(aims) * _TRIES * len(ids) + 1))
    found = []
    for start in range(0, len(aims), _BRANCHES_AT_ONCE):
        group = aims[start : start + _BRANCHES_AT_ONCE]
        best, merits = _climb(model, applicants, group, rounds)
        found += [
            Witness(ids[aim.rule], aim.inputs, values)
            for aim, values, merit in zip(group, best.T, merits, strict=True)
            if merit > -np.inf
        ]
    return tuple(found)


def witnesses_for(model: Model, name: str) -> Floats:
    """Applicants [inputs, rows] for whom a rule fires that reads this input, or a formula of it."""
    moved = model.document.with_formulas_over([name])
    rows = [witness.values for witness in witnesses(model) if witness.inputs & moved]
    return np.array(rows).reshape(len(rows), len(model.document.inputs)).T


def _aims(applicants: Applicants) -> Iterator[_Aim]:
    for index, rule in enumerate(applicants.document.fuzzy_rules.values()):
        if rule.condition is None or not is_on(rule):
            continue
        parts: Sequence[Condition] = [rule.condition]
        if count_branches(rule.condition) <= _MOST_BRANCHES:
            parts = [And(branch) for branch in branches(rule.condition)]
        for part in parts:
            search = Search(RULE_BUDGET)
            levels = (applicants.conditions.reaches(part, level) for level in (1.0, 0.5, AT_ALL))
            boxes = (box for high in levels for box in search.boxes([high], applicants.everything))
            inputs = frozenset(atom.input for atom in atoms(part))
            yield from (_Aim(index, inputs, box) for box in islice(boxes, 1))


def _climb(
    model: Model, applicants: Applicants, aims: list[_Aim], rounds: int
) -> tuple[Floats, Floats]:
    """The best applicant [inputs, aims] for each aim, and its merit."""
    pinned = np.repeat(np.array([applicants.pinned(aim.box) for aim in aims]).T, _TRIES, axis=1)
    owners = np.repeat([aim.rule for aim in aims], _TRIES)
    fresh = np.stack([applicants.targets(aim.box, _TRIES * rounds) for aim in aims], axis=1)
    best, merits = np.zeros((len(pinned), len(aims))), np.full(len(aims), -np.inf)
    for drawn in np.split(fresh, rounds, axis=2):
        share_kept = np.repeat(np.where(merits > -np.inf, 0.8, 0.0), _TRIES)
        kept = applicants.random.random(pinned.shape) < share_kept
        targets = np.where(kept, np.repeat(best, _TRIES, axis=1), drawn.reshape(pinned.shape))
        values = applicants.real(targets, pinned)
        tried = np.where(applicants.accepted(values), _merits(model, values, owners), -np.inf)
        winners = tried.reshape(-1, _TRIES).argmax(axis=1) + np.arange(len(aims)) * _TRIES
        better = tried[winners] > merits
        best[:, better], merits[better] = values[:, winners[better]], tried[winners[better]]
    return best, merits


def _merits(model: Model, values: Floats, owners: Integers) -> Floats:
    """How far each row's own rule stands above the others of its conclusion."""
    strengths, rows = model.rules.strengths(values), np.arange(len(owners))
    own = strengths[owners, rows]
    strengths[owners, rows] = 0
    rules = model.document.fuzzy_rules.values()
    outputs, terms = np.array([(rule.output, rule.term) for rule in rules]).T
    rivals, others = np.empty((2, len(owners)))
    for owner in np.unique(owners):
        in_block, alike, owned = outputs == outputs[owner], terms == terms[owner], owners == owner
        rivals[owned] = strengths[np.ix_(in_block & alike, owned)].max(axis=0)
        others[owned] = strengths[np.ix_(in_block & ~alike, owned)].max(axis=0, initial=0)
    # A symmetric term that fires alone has one centroid at every height, which would hide the rule.
    contrast = np.minimum(others, 0.1)
    fires = own >= max(model.document.inference.alpha_cut, AT_ALL)
    return np.where(fires, own - rivals + contrast, -np.inf)
