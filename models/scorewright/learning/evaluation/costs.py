"""What the network's limit and the directions cost in AUC, found by training without each."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from scorewright.analysis.statistics.metrics import auc
from scorewright.analysis.statistics.sample import Sample
from scorewright.compiled import Floats
from scorewright.errors import DataError
from scorewright.learning.directions import with_directions
from scorewright.learning.factors.learner import learn_factors
from scorewright.learning.networks import Scorers, Trainer
from scorewright.learning.start import Start

# Three more trainings on every row of a large table would be too dear for two figures.
_ROWS, _CASES = 10_000, 1_000
_NO_LIMIT = 50  # Doublings of the odds.


class Costs(NamedTuple):
    limit: float | None = None
    directions: float | None = None


def measure_costs(
    start: Start,
    directions: Mapping[str, str],
    scorers: Scorers,
    trainer: Trainer,
    progress: Callable[[float], None],
) -> Costs:
    """`scorers` are what `trainer` made of `start`, with these `directions` for the network."""
    limit_cost, directions_cost, binds = None, None, scorers.binds
    if scorers.unlimited is not None:
        limit_cost = _gain(scorers.score, scorers.unlimited, start.sample)
    lifted = dict.fromkeys(name for name, spec in start.document.inputs.items() if spec.monotone)
    if not (binds or lifted or directions):
        return Costs(limit_cost)

    def run(start: Start, directions: Mapping[str, str], trainer: Trainer, turn: int) -> Floats:
        return trainer.fit(start, directions, lambda done: progress((turn + done) / 3)).score

    try:
        bound, part = scorers.score, _part_of(start, trainer.options.seed)
        if part is not start:
            part = _relearned(part)
            bound = run(part, directions, trainer, 0)
        if binds:
            unlimited = trainer._replace(limit=_NO_LIMIT * start.document.scale.pdo)
            limit_cost = _gain(bound, run(part, directions, unlimited, 1), part.sample)
        if lifted or directions:
            free = part._replace(
                document=with_directions(part.document, lifted), free=set(part.document.inputs)
            )
            free = _relearned(free)
            directions_cost = _gain(bound, run(free, {}, trainer, 2), part.sample)
    except DataError:  # A weak input may stand out only on every row, or with its direction.
        return Costs(None if binds else limit_cost)
    return Costs(limit_cost, directions_cost)


def _part_of(start: Start, seed: int) -> Start:
    sample = start.sample
    size = max(_ROWS, len(sample) * _CASES // min(sample.defaults, sample.repayments))
    if 2 * size > len(sample):
        return start
    rows = np.sort(np.random.default_rng(seed).choice(len(sample), size, replace=False))
    return start._replace(sample=sample.part(rows), held_out=start.held_out[rows])


def _relearned(start: Start) -> Start:
    """Written rules stay as they are."""
    if start.learned is None:
        return start
    document, sample = start.document, start.sample
    specs = {name: spec for name, spec in document.inputs.items() if name not in start.excluded}
    read = replace(sample, values=sample.values[[name in specs for name in document.inputs]])
    learned = learn_factors(specs, read, free=start.free, scale=document.scale)
    inputs = {**document.inputs, **learned.sections["inputs"]}
    return start._replace(
        document=document.replace(**learned.sections | {"inputs": inputs, "locked": None}),
        held_out=document.scale.log_odds(learned.held_out),
        learned=learned,
    )


def _gain(bound: Floats, unbound: Floats, sample: Sample) -> float:
    scored = ~np.isnan(bound + unbound)
    sample = sample.outcomes[scored]
    return auc(unbound[scored], sample).value - auc(bound[scored], sample).value
