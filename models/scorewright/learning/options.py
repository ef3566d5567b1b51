"""What a user may tell training. Light to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, fields

from scorewright.document.network import MAX_NETWORK_LIMIT
from scorewright.errors import ScorewrightError, suggest
from scorewright.neural.options import NetworkOptions

ANY_COLUMN = "*"
_LEAST_RATE = 1e-6
_DIRECTIONS = ("safer", "riskier")


@dataclass(frozen=True)
class TrainingOptions:
    """The further keywords of `train`. Columns may be named in any case.

    Args:
        name: The model's name.
        exclude: Columns to leave out.
        keep: Columns to use although they look like identifiers, dates, leaks or protected
            attributes.
        keep_protected: Whether to use every column that looks like a protected attribute.
        protected: More columns that are never scored, and are used for fairness figures.
        categories: Columns of numbers to read as categories.
        number: Columns to read as numbers, although they look like labels.
        verbatim: Category columns in which all text is a value, even `N/A`.
        hide_rare_values: Whether to list no category value that under five rows share.
        monotone: Directions, as in `{"income": "safer"}`; the other is `"riskier"`.
        free: Number columns that are to have no direction.
        no_directions: Whether every column is free, but for those in `monotone`.
        special: Special codes, as in `{"income": {"withheld": 99999999}}`; `"*"` is every column.
        weight: The column that says how many loans each row stands for.
        default_rate: The long-run default rate to calibrate to, such as 0.04.
        date: The column of each loan's date. The latest fifth is then kept apart, as a test.
        compare: A column with an incumbent score or grade, to set beside the model.
        by: Columns by which the summary gives ranking and calibration for each segment.
        approval_rate: The share of these rows that the proposed cut-off is to approve.
        network_limit: The most points by which the network may move a score; 0 is no network.
            By default it is 10, 20 or 40, as held-out rows support.
        network_share: Asks for a blend, in which the network has this weight, from 0 to 1.
        segments: Whether the summary also describes groups of similar applicants.
        network: The network's size, learning law and stopping rules.
        seed: The same data, options and seed give the same model on one machine.
    """

    name: str | None = None
    exclude: Sequence[str] = ()
    keep: Sequence[str] = ()
    protected: Sequence[str] = ()
    categories: Sequence[str] = ()
    number: Sequence[str] = ()
    verbatim: Sequence[str] = ()
    hide_rare_values: bool = False
    monotone: Mapping[str, str] = field(default_factory=dict)
    free: Sequence[str] = ()
    no_directions: bool = False
    special: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    approval_rate: float | None = None
    network_limit: float | None = None
    network_share: float | None = None
    segments: bool = False
    network: NetworkOptions | None = None
    seed: int = 0
    weight: str | None = None
    default_rate: float | None = None
    date: str | None = None
    compare: str | None = None
    by: Sequence[str] = ()
    keep_protected: bool = False

    def __post_init__(self) -> None:
        for option in fields(self):
            if option.default == () and isinstance(column := getattr(self, option.name), str):
                object.__setattr__(self, option.name, (column,))
        for column, direction in self.monotone.items():
            if direction not in _DIRECTIONS:
                hint = suggest(direction, _DIRECTIONS)
                raise ScorewrightError(f"no direction `{direction}` for `{column}`{hint}")
        if self.approval_rate is not None and not 0 < self.approval_rate <= 1:
            raise ScorewrightError("the approval rate is a share above 0 and up to 1, such as 0.7")
        check_default_rate(self.default_rate)
        if self.network_share is not None and not 0 <= self.network_share <= 1:
            raise ScorewrightError("the network's share runs from 0 to 1")
        if self.network_limit and not 0.01 <= self.network_limit <= MAX_NETWORK_LIMIT:
            raise ScorewrightError(
                f"the network's limit is 0 points, or from 0.01 to {MAX_NETWORK_LIMIT:,}"
            )
        if self.network_limit is not None and self.network_share is not None:
            raise ScorewrightError("the network has a limit, or a share of a blend, and not both")
        if self.seed < 0:
            raise ScorewrightError("the seed must not be negative")
        if self.network and (self.network.folds < 2 or self.network.numeric_target):
            raise ScorewrightError("training needs log-odds from a network of two or more folds")

    @property
    def no_traits(self) -> list[str]:
        """The columns that describe the sample and not the applicant, and so are never inputs."""
        return [name for name in (self.weight, self.date, self.compare) if name is not None]


def check_default_rate(rate: float | None) -> None:
    if rate is not None and not _LEAST_RATE <= rate <= 1 - _LEAST_RATE:
        raise ScorewrightError("the default rate is a share between 0 and 1, such as 0.04 for 4%")
