"""The `network` section of a model document: a trained perceptron, as data.

Each input owns consecutive rows of the first layer's weights, in the order of `inputs`: one for
missing, then one per special code and one per corner, or one per category. A number between two
corners takes a mix of their rows, and one beyond the end corners takes the end row. So a corner's
row is the sum of the weights of all the rising ramps that end at or before it.
"""

import base64
import hashlib
import json
from collections.abc import Iterable, Mapping
from functools import cached_property
from itertools import pairwise
from typing import Annotated, Literal, Self, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, NDArray
from pydantic import Field, model_validator

from scorewright.document.base import Name, Number, Section
from scorewright.document.decision import Points
from scorewright.document.inputs import Input
from scorewright.document.spellings import fold
from scorewright.errors import ErrorDetail

Singles: TypeAlias = NDArray[np.float32]
Activation: TypeAlias = Literal["linear", "relu", "logistic", "tanh"]

# 16 MB of weights: ten times what default training makes of 64 inputs.
MAX_WEIGHTS = 4_000_000
# These three bound the work for one application, and are far above what credit data rewards.
MAX_LAYERS = 8
MAX_UNITS = 1024
MAX_MEMBERS = 32
MAX_NETWORK_LIMIT = 10_000  # The most points that training is asked for: wider than any scale.
# No sum in a layer may come near float32's 3e38, or an application could score infinity.
MAX_SUM = 1e30


class NumberEncoding(Section):
    """A declared special code that is not listed here acts as missing."""

    type: Literal["number"]
    special: tuple[Number, ...] = ()
    corners: tuple[Number, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not all(0 < high - low < np.inf for low, high in pairwise(self.corners)):
            raise ValueError("the corners must rise")
        if len(set(self.special)) < len(self.special):
            raise ValueError("a special code is repeated")
        return self

    @property
    def rows(self) -> int:
        return 1 + len(self.special) + len(self.corners)


class CategoryEncoding(Section):
    """A category that is not listed here acts as missing."""

    type: Literal["category"]
    values: tuple[Name, ...] = ()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if len(set(map(fold, self.values))) < len(self.values):
            raise ValueError("a category is repeated")
        return self

    @property
    def rows(self) -> int:
        return 1 + len(self.values)


Encoding: TypeAlias = Annotated[NumberEncoding | CategoryEncoding, Field(discriminator="type")]


class Layer(Section):
    """Weights [members, fan-in, units] and biases [members, units]: see `pack`."""

    units: int = Field(ge=1, le=MAX_UNITS)
    activation: Activation
    weights: str = Field(repr=False)
    biases: str = Field(repr=False)


class Network(Section):
    """Members of one shape. Their last neurons' sums are averaged, then activated once.

    With a `limit` the output is points that adjust the rules' score, and otherwise log-odds.
    """

    inputs: dict[Name, Encoding] = Field(min_length=1)
    limit: Annotated[Points, Field(ge=0.01)] | None = None
    members: int = Field(ge=1, le=MAX_MEMBERS)
    layers: tuple[Layer, ...] = Field(min_length=1, max_length=MAX_LAYERS)

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.layers[-1].units != 1:
            raise ValueError("the last layer must have one unit")
        if self.members * sum((rows + 1) * units for rows, units in self._shapes()) > MAX_WEIGHTS:
            raise ValueError(f"a network may have at most {MAX_WEIGHTS:,} weights")
        if self._could_overflow:
            raise ValueError("the weights are so large that a sum could overflow")
        return self

    # These two read every weight, and each edit of a document asks again, so they are kept.
    @cached_property
    def _could_overflow(self) -> bool:
        reach = 1.0
        for weights, biases in self.arrays():
            total = np.abs(weights).sum(axis=1, dtype=np.float64) * reach + np.abs(biases)
            reach = max(1.0, float(total.max()))
            if reach > MAX_SUM:
                return True
        return False

    @cached_property
    def digest(self) -> str:
        data = self.model_dump(mode="json", exclude_defaults=True)
        return hashlib.sha256(json.dumps(data, sort_keys=True).encode()).hexdigest()

    @property
    def reads(self) -> tuple[str, ...]:
        return tuple(self.inputs)

    def arrays(self) -> list[tuple[Singles, Singles]]:
        """Each layer's weights and biases."""
        return [
            (
                _unpack(layer.weights, (self.members, rows, units), f"weights of layer {number}"),
                _unpack(layer.biases, (self.members, units), f"biases of layer {number}"),
            )
            for number, (layer, (rows, units)) in enumerate(
                zip(self.layers, self._shapes(), strict=True), 1
            )
        ]

    def errors(self, inputs: Mapping[str, Input]) -> Iterable[ErrorDetail]:
        """The inputs that are no longer what the network was trained on."""
        for name, encoding in self.inputs.items():
            if name not in inputs or inputs[name].type != encoding.type:
                yield ErrorDetail(
                    f"network.inputs.{name}",
                    f"the network reads `{name}` as a {encoding.type}, but there is no such input; "
                    "restore the input, or remove `network` and train again",
                )

    def _shapes(self) -> list[tuple[int, int]]:
        rows = sum(encoding.rows for encoding in self.inputs.values())
        return list(pairwise([rows, *(layer.units for layer in self.layers)]))


def pack(numbers: ArrayLike) -> str:
    """Base64 of little-endian float32, last axis fastest."""
    return base64.b64encode(np.asarray(numbers, dtype="<f4").tobytes()).decode("ascii")


def _unpack(text: str, shape: tuple[int, ...], what: str) -> Singles:
    try:
        numbers = np.frombuffer(base64.b64decode(text, validate=True), "<f4").reshape(shape)
    except ValueError:
        size = " × ".join(map(str, shape))
        raise ValueError(f"the {what} must be {size} float32 numbers in base64") from None
    if not np.isfinite(numbers).all():
        raise ValueError(f"the {what} must be finite")
    return numbers.astype(np.float32)
