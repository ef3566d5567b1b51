"""The settings that turn the two scorers' outputs into points and a decision."""

import math
from typing import Annotated, Self

import numpy as np
from numpy.typing import NDArray
from pydantic import Field, model_validator

from scorewright.document.base import Degree, Name, Number, Positive, Section
from scorewright.document.inference import Output

# Until it is fitted on outcomes, the output range stands for these probabilities of default.
_SAFE_END, _RISKY_END = 0.005, 0.5
_MOST_POINTS = 1e9  # Far above any scorecard's, and a float still counts the hundredths.
# The centroid ignores how high the output set is, so even a weaker rule can set the whole score.
WEAK_MATCH = 0.05

Points = Annotated[Number, Field(ge=-_MOST_POINTS, le=_MOST_POINTS)]


class Scale(Section):
    """`points` at good-to-bad `odds`, and `pdo` more points each time that the odds double."""

    points: Points = 600.0
    odds: Positive = 50.0
    pdo: Annotated[Positive, Field(le=_MOST_POINTS)] = 20.0

    @property
    def line(self) -> "Line":
        """From log-odds of default to points."""
        factor = self.pdo / math.log(2)
        return Line(intercept=self.points - factor * math.log(self.odds), slope=-factor)

    def log_odds(self, score: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.line.inverse.at(score)


class Policy(Section):
    approve_from: Number
    decline_below: Number | None = None
    min_match: Degree = WEAK_MATCH

    @model_validator(mode="after")
    def _in_order(self) -> Self:
        if self.decline_below is not None and self.decline_below > self.approve_from:
            raise ValueError("`decline_below` is above `approve_from`")
        return self


class Blend(Section):
    """The network's share of the log-odds; the rules have the rest."""

    network_share: Degree = 0.5


class Line(Section):
    intercept: Number
    slope: Number

    def at(self, positions: NDArray[np.float64]) -> NDArray[np.float64]:
        return self.intercept + self.slope * positions

    def then(self, outer: "Line") -> "Line":
        intercept = outer.intercept + outer.slope * self.intercept
        return Line(intercept=intercept, slope=outer.slope * self.slope)

    @property
    def inverse(self) -> "Line":
        return Line(intercept=-self.intercept / self.slope, slope=1 / self.slope)

    @classmethod
    def uncalibrated(cls, output: Output) -> Self:
        """From the fuzzy output to log-odds of default, for a model that has seen no data."""
        safe, risky = output.range if output.higher_is == "riskier" else output.range[::-1]
        at_safe, at_risky = (math.log(pd / (1 - pd)) for pd in (_SAFE_END, _RISKY_END))
        slope = (at_risky - at_safe) / (risky - safe)
        return cls(intercept=at_safe - slope * safe, slope=slope)


class Calibration(Section):
    """Lines to log-odds of default, from the fuzzy output and from the blend.

    `fitted_to` is the document's `scorers_hash` when they were fitted. An edit changes that hash,
    so the lines stay in use but the model no longer counts as calibrated. Factors give points,
    so their line is the `scale`, and only a blend with them has lines of its own.
    """

    fuzzy: Line | None = None
    blend: Line = Line(intercept=0.0, slope=1.0)
    fitted_to: Name | None = None
