"""What a model remembers of its training data: aggregates, and never a row."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import model_validator

from scorewright.document.base import Count, Name, Number, Section
from scorewright.document.shapes import Corners2


class Bins(Section):
    """A histogram. Bin k holds edges[k − 1] ≤ x < edges[k]; the first and last are open."""

    edges: tuple[Number, ...]
    counts: tuple[Count, ...]

    @model_validator(mode="after")
    def _fit_together(self) -> Self:
        if len(self.counts) != len(self.edges) + 1:
            raise ValueError("there must be one more count than there are edges")
        if any(left >= right for left, right in pairwise(self.edges)):
            raise ValueError("edges must rise")
        return self


class InputStatistics(Section):
    """One input in training. `missing` counts unknown categories too, but no special codes."""

    missing: Count = 0
    special: dict[Name, Count] = {}
    median: Number | None = None
    span: Annotated[Corners2, "the lowest and highest quantity"] | None = None
    familiar: Annotated[Corners2, "a value beyond this is far outside, and in doubt"] | None = None
    bins: Bins | None = None
    categories: dict[Name, Count] = {}

    @property
    def mode(self) -> str | None:
        return max(self.categories, key=self.categories.__getitem__, default=None)


class Training(Section):
    rows: Count
    defaults: Count
    protected: tuple[Name, ...] = ()
    inputs: dict[Name, InputStatistics] = {}
    score: Bins | None = None
    mean_match_index: Number | None = None
