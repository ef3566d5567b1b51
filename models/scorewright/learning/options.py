"""What a user may tell training. Light to import."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from scorewright.errors import ScorewrightError, suggest
from scorewright.neural.options import NetworkOptions

ANY_COLUMN = "*"
_DIRECTIONS = ("safer", "riskier")


@dataclass(frozen=True)
class TrainingOptions:
    """Columns may be named in any case. docs/training.md describes each option."""

    name: str | None = None
    exclude: Sequence[str] = ()
    keep: Sequence[str] = ()
    protected: Sequence[str] = ()
    categories: Sequence[str] = ()
    verbatim: Sequence[str] = ()
    monotone: Mapping[str, str] = field(default_factory=dict)
    special: Mapping[str, Mapping[str, float]] = field(default_factory=dict)
    approval_rate: float | None = None
    network_share: float | None = None
    segments: bool = False
    network: NetworkOptions = field(default_factory=NetworkOptions)
    seed: int = 0

    def __post_init__(self) -> None:
        for option in ("exclude", "keep", "protected", "categories", "verbatim"):
            if isinstance(column := getattr(self, option), str):
                object.__setattr__(self, option, (column,))
        for column, direction in self.monotone.items():
            if direction not in _DIRECTIONS:
                hint = suggest(direction, _DIRECTIONS)
                raise ScorewrightError(f"no direction `{direction}` for `{column}`{hint}")
        if self.approval_rate is not None and not 0 < self.approval_rate <= 1:
            raise ScorewrightError("the approval rate is a share above 0 and up to 1, such as 0.7")
        if self.network_share is not None and not 0 <= self.network_share <= 1:
            raise ScorewrightError("the network's share runs from 0 to 1")
        if self.seed < 0:
            raise ScorewrightError("the seed must not be negative")
        if self.network.folds < 2 or self.network.numeric_target:
            raise ScorewrightError("the blend needs log-odds from a network of two or more folds")


def code_name(code: float) -> str:
    """The name of a special code that was given none: -9 is `code_minus_9`."""
    return "code_" + f"{code:.15g}".replace("-", "minus_").replace(".", "_").replace("+", "")
