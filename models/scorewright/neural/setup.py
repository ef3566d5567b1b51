"""A training problem laid out for the kernels, and the way back to a stored network."""

from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from scorewright.compiled import Floats, Integers
from scorewright.document.inputs import Input, NumberInput
from scorewright.document.network import MAX_WEIGHTS, Layer, Network, Singles, pack
from scorewright.errors import DataError
from scorewright.neural.backprop import Plan, evaluate, gradient_of, layer_of
from scorewright.neural.encoding import encode, make_encoder
from scorewright.neural.layers import ACTIVATIONS, LOGISTIC, activated, aligned
from scorewright.neural.options import NetworkOptions
from scorewright.neural.ramps import accumulate, choose_encodings, measure_ramps
from scorewright.neural.simd import padded

_DIRECTIONS = {"riskier": 1, "safer": -1, None: 0}
# An adjustment starts near zero, so that stopping at once leaves the base score as it is.
_QUIET_START = 0.25


class Base(NamedTuple):
    """A score for the network to adjust. The stored network's output is then in its points."""

    log_odds: Floats  # of each row
    slope: float  # log-odds per point
    limit: float  # in points


class RowWeights(NamedTuple):
    """How much each row counts, and what to add to log-odds that are fitted with these weights."""

    weights: Floats
    shift: float = 0.0


def _check(inputs: Mapping[str, Input], target: Floats, options: NetworkOptions) -> None:
    if not inputs:
        raise DataError("a network needs at least one input")
    if len(target) < options.folds:
        raise DataError(f"a network of {options.folds} folds needs at least as many rows")
    if not np.isfinite(target).all():
        raise DataError("the target must be a finite number in every row")
    if not options.numeric_target and np.unique(target).tolist() != [0, 1]:
        raise DataError("the target must be 0 or 1, and hold both outcomes")


class TrainingSetup:
    """What the members share: encoded rows, shape, and the range of each weight."""

    def __init__(
        self,
        inputs: Mapping[str, Input],
        values: Floats,
        target: Floats,
        options: NetworkOptions,
        base: Base | None = None,
        weighting: RowWeights | None = None,
    ) -> None:
        values, target = np.ascontiguousarray(values, float), np.asarray(target, float)
        _check(inputs, target, options)
        self.options = options
        self.encodings = choose_encodings(inputs, values, options.ramps)
        encoder = make_encoder(self.encodings, inputs)
        self.encoded = encode(encoder, values)
        ramps = measure_ramps(self.encodings, encoder, self.encoded)
        self.features = int(np.count_nonzero(ramps.scales))
        self.units = (*self._hidden(len(target)), 1)
        widths = np.array([len(ramps.means), *map(padded, self.units)])
        size = options.folds * sum((a + 1) * b for a, b in pairwise([widths[0], *self.units]))
        if size > MAX_WEIGHTS:
            raise DataError(
                f"the network would have {size:,} weights, and the limit is {MAX_WEIGHTS:,}; "
                "use fewer inputs, ramps or neurons"
            )
        starts = np.cumsum([0, *((rows + 1) * units for rows, units in pairwise(widths))])
        activations = np.array([ACTIVATIONS.index(name) for name in options.layer_activations])
        if not options.numeric_target:
            activations[-1] = LOGISTIC
        weights, shift = weighting or RowWeights(np.ones(len(target)))
        offsets = np.array(base.log_odds if base else (), float) - shift
        limit = abs(base.limit * base.slope) if base else np.inf
        self.plan = Plan(
            ramps,
            widths,
            starts,
            activations,
            options.numeric_target,
            offsets,
            limit,
            weights / weights.mean(),
        )
        # A numeric target is standardised, so that one learning rate suits any unit.
        standardise = options.numeric_target and options.output == "linear"
        mean = float(np.average(target, weights=weights))
        centre = mean if standardise else 0.0
        self.offset = centre if base else centre + shift  # of the stored network's output
        self.spread = float(target.std() or 1.0) if standardise else 1.0
        self.targets = (target - centre) / self.spread
        self.unit = 1 / base.slope if base else self.spread  # of the stored network's output
        self.prior = 0.0 if options.numeric_target or base else float(np.log(mean / (1 - mean)))
        self.lowest, self.highest = self._ranges(inputs)

    def size_guide(self, rows: int, factor: float) -> int:
        """The most hidden neurons that the rows can support, by the classic rule of thumb."""
        return int(rows / (factor * (len(self.encodings) + 1)))

    def _hidden(self, rows: int) -> tuple[int, ...]:
        hidden, factor = self.options.hidden, self.options.size_factor
        if not hidden or factor is None:
            return hidden
        share = min(1.0, self.size_guide(rows, factor) / sum(hidden))
        return tuple(max(1, int(units * share)) for units in hidden)

    def blank(self) -> Singles:
        return aligned(1, self.plan.starts[-1]).reshape(-1)

    def _ranges(self, inputs: Mapping[str, Input]) -> tuple[Singles, Singles]:
        """Padding is held at zero, and a monotone input's paths to the output keep its sign.

        Neurons rise and fall with risk by turns: were all to rise, ReLU could only be convex.
        """
        directions = np.zeros(self.plan.widths[0])
        for declared, (_, first, end) in zip(inputs.values(), self.plan.ramps.spans, strict=True):
            if isinstance(declared, NumberInput):
                directions[first:end] = _DIRECTIONS[declared.monotone]
        lowest, highest = self.blank(), self.blank()
        for layer, units in enumerate(self.units):
            onward = np.resize([1, -1], units) * directions.any()
            signs = np.outer(directions, onward)
            for bounds, side in ((lowest, -1), (highest, 1)):
                matrix = layer_of(self.plan, bounds, layer)
                matrix[: len(signs), :units] = np.where(signs == -side, 0, side * np.inf)
                matrix[-1, :units] = side * np.inf
            directions = onward
        return lowest, highest

    def start(self, random: np.random.Generator) -> Singles:
        """Random weights within their ranges, and an output at the average outcome."""
        weights = self.blank()
        for layer, fan_in in enumerate((max(1, self.features), *self.units[:-1])):
            matrix = layer_of(self.plan, weights, layer)
            # The logistic curve has a quarter of the others' slope, and would start as a line.
            gain = 4 if self.options.layer_activations[layer] == "logistic" else 1
            matrix[:] = random.uniform(-gain, gain, matrix.shape) / np.sqrt(fan_in)
        if len(self.plan.offsets):
            matrix *= _QUIET_START
        matrix[-1, 0] = self.prior
        weights[(weights < self.lowest) | (weights > self.highest)] *= -1
        return np.clip(weights, self.lowest, self.highest, out=weights)

    def evaluate(self, weights: Singles, rows: Integers) -> tuple[Floats, float]:
        return evaluate(self.plan, weights, self.encoded, self.targets, rows)

    def gradient(self, weights: Singles, rows: Integers) -> Floats:
        return gradient_of(self.plan, weights, self.encoded, self.targets, rows)

    def outputs(self, sums: Floats) -> Floats:
        """What the stored network makes of the last neuron's sums."""
        if self.options.output == "linear":
            return sums * self.unit + self.offset
        last = self.plan.activations[-1]
        return np.array([activated(last, value) for value in sums + self.offset])

    def network(self, members: Sequence[Singles]) -> Network:
        layers = []
        fan_in = self.plan.widths[0]
        for layer, units in enumerate(self.units):
            matrices = np.stack([layer_of(self.plan, weights, layer) for weights in members])
            if layer == 0:
                for matrix in matrices:
                    accumulate(self.plan.ramps, matrix.copy(), matrix)
            if layer == len(self.units) - 1:
                matrices *= self.unit
                matrices[:, -1] += self.offset
            layers.append(
                Layer(
                    units=units,
                    activation=self.options.layer_activations[layer],
                    weights=pack(matrices[:, :fan_in, :units]),
                    biases=pack(matrices[:, -1, :units]),
                )
            )
            fan_in = units
        return Network(inputs=self.encodings, members=len(members), layers=tuple(layers))
