"""A factor: a rule block whose output is points, which add up to the score."""

from typing import Annotated, Self

from pydantic import Field, field_validator, model_validator

from scorewright.document.base import Name, Section, Text
from scorewright.document.decision import Points
from scorewright.document.inference import LambdaCut, Output, check_range, check_terms
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.shapes import Shape

MAX_FACTORS = 200  # Ten times what a credit committee would read.


class Factor(Section):
    """Its `lambda_cut` takes the place of the one in `inference`."""

    label: Text | None = None
    range: tuple[Points, Points] | None = None
    terms: Annotated[dict[Name, Shape], Field(min_length=1, max_length=MAX_TERMS)]
    lambda_cut: LambdaCut | None = None

    _has_width = field_validator("range")(check_range)

    @model_validator(mode="after")
    def _terms_have_a_centroid(self) -> Self:
        if self.range is None and any(shape.spike is None for shape in self.terms.values()):
            raise ValueError("terms with an area need a `range` of points, such as `[-30, 30]`")
        check_terms(self.terms, self._ends)
        return self

    def as_output(self, name: str) -> Output:
        return Output.model_construct(
            name=name, range=self._ends, higher_is="safer", terms=self.terms
        )

    @property
    def _ends(self) -> tuple[float, float]:
        """Singletons need no range, but a chart does; it takes in 0, where no rule fires."""
        if self.range:
            return self.range
        places = [0.0, *(shape.corners[0] for shape in self.terms.values())]
        return min(places) - 1, max(places) + 1
