"""What a model remembers of its training data: aggregates, and never a row."""

from itertools import pairwise
from typing import Annotated, Self

from pydantic import Field, model_validator

from scorewright.document.base import Count, Name, Number, Section, Text
from scorewright.document.shapes import Corners2

FAR_RATIO = 4  # An age of 2 is far from 18, and -900 from -1, however wide the range is.
# In spans of the deciles. Only the heaviest of honest tails, such as firms' ratios, reach further.
_FARTHEST = 1_000
_LEAST_EDGES = 5  # With fewer, one value fills most deciles, and their span says little.

# The codes of training's notes that put the model in doubt. The others only inform.
CAUTIONS = frozenset(
    (
        *("no_signal", "few_cases", "not_held_out", "approved_only", "silent_rules"),
        *("likely_leak", "likely_date", "likely_special_code", "kept_protected", "no_as_of"),
        *("worse_out_of_time", "miscalibrated_out_of_time", "unknown_category", "unreadable"),
    )
)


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


class WeightedCounts(Section):
    """An input's shares of the weighted book, as counts that add up to its effective size."""

    missing: Count = 0
    special: dict[Name, Count] = {}
    bins: Bins | None = None
    categories: dict[Name, Count] = {}


class InputStatistics(Section):
    """One input in training. `missing` counts unknown categories too, but no special codes."""

    missing: Count = 0
    special: dict[Name, Count] = {}
    median: Number | None = None
    span: Annotated[Corners2, "the lowest and highest quantity that is no stray"] | None = None
    familiar: Annotated[Corners2, "a value beyond this is referred"] | None = None
    strays: Annotated[Count, "the cells that `span` and `familiar` leave out"] | None = None
    bins: Bins | None = None
    categories: dict[Name, Count] = {}
    weighted: WeightedCounts | None = None

    @property
    def in_book(self) -> Self:
        """With the weighted counts, if any. The others count rows, which are the evidence."""
        return self.model_copy(update=dict(self.weighted)) if self.weighted else self

    @property
    def familiar_range(self) -> tuple[float, float] | None:
        """`familiar`, narrowed if it was drawn from the extremes with no look for strays."""
        if self.strays is not None or not (self.familiar and self.span):
            return self.familiar
        low, high = self.familiar
        if self.span[0] <= 0:
            low = max(low, FAR_RATIO * self.span[0])
        if self.bins and len(edges := self.bins.edges) >= _LEAST_EDGES:
            reach = _FARTHEST * (edges[-1] - edges[0])
            low, high = max(low, edges[0] - reach), min(high, edges[-1] + reach)
        return low, high

    @property
    def mode(self) -> str | None:
        return max(self.categories, key=self.categories.__getitem__, default=None)


class Outcome(Section):
    """The column of outcomes, and its values that meant a default and a repayment."""

    column: Text
    bad: tuple[Text, ...]
    good: tuple[Text, ...]


class Development(Section):
    """How `train` made the model. Tuning and recalibration leave this as it is."""

    data_hash: Annotated[Name, "SHA-256 of the inputs' values and the outcomes, as they were read"]
    rows: Count
    defaults: Count
    outcome: Outcome
    options: Annotated[dict[Name, Text], "those that were given, each as JSON"] = {}
    columns_left_out: Annotated[dict[Name, Text], "why, for each"] = {}
    rows_left_out: Annotated[dict[Text, Count], "how many, for each cause"] = {}
    proxies: Annotated[tuple[Text, ...], "inputs that stand in for a protected attribute"] = ()
    auc: Annotated[Number, "of the whole score, out of fold"] | None = None
    later_auc: Annotated[Number, "on the latest loans, if those were kept apart"] | None = None
    cautions: Annotated[tuple[Text, ...], "what training warned of"] = ()


Rate = Annotated[Number, Field(gt=0, lt=1)]


class Weighted(Section):
    """The book that weighted rows stand for."""

    column: Annotated[Text, "of weights; none if they came from a long-run rate"] | None = None
    rows: Annotated[Count, "the effective sample size"]
    default_rate: Rate
    score: Bins


class LongRun(Section):
    default_rate: Rate
    shift: Annotated[Number, "what was added to the log-odds that fit the rows, to reach it"]


class Training(Section):
    rows: Count
    defaults: Count
    protected: tuple[Name, ...] = ()
    development: Development | None = None
    inputs: dict[Name, InputStatistics] = {}
    score: Bins | None = None
    mean_match_index: Number | None = None
    weighted: Weighted | None = None
    long_run: LongRun | None = None
