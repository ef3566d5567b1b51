"""The output variable, and the settings that say how rules reach it."""

from contextlib import suppress
from functools import partial
from itertools import pairwise
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import (
    Discriminator,
    Field,
    PlainSerializer,
    PlainValidator,
    Tag,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from scorewright.document.base import Count, Degree, Name, Number, Section
from scorewright.document.inputs.common import MAX_TERMS
from scorewright.document.shapes import Shape
from scorewright.errors import suggest

MAX_SAMPLES = 100_001  # Twice the finest resolution that other engines are run at.
_NARROWEST = 1e-120  # For an output range, so that its square and its inverse stay finite.

# Each AND, and the name of the OR that is its De Morgan dual.
DUALS = {
    "min": "max",
    "product": "probor",
    "bounded": "bounded",
    "einstein": "einstein",
    "yager": "yager",
    "mean": "mean",
    "werners": "werners",
    "gamma": "gamma",
}
_ORS = list(DUALS.values())
_PARAMETER_RANGES = {"yager": (0.01, 100.0), "werners": (0.0, 1.0), "gamma": (0.0, 1.0)}


def check_range(ends: tuple[float, float]) -> tuple[float, float]:
    if not 0 < ends[1] - ends[0] < float("inf"):
        raise ValueError("the range must run from a lower number to a higher one")
    if not _NARROWEST <= ends[1] - ends[0] <= 1 / _NARROWEST:
        raise ValueError("the range is too narrow or too wide to compute with")
    return ends


def check_terms(terms: dict[str, Shape], ends: tuple[float, float]) -> None:
    """Refuse output terms that have no centroid."""
    spikes = [name for name, shape in terms.items() if shape.spike is not None]
    if spikes and len(spikes) < len(terms):
        raise ValueError(
            f"`{spikes[0]}` is a singleton, which has no area and would count for "
            "nothing beside the other terms; make all output terms singletons, or none"
        )
    if outside := [name for name, shape in terms.items() if not reaches(shape, *ends)]:
        raise ValueError("\n".join(f"term `{name}` is 0 all over the range" for name in outside))


class Output(Section):
    name: Name
    range: tuple[Number, Number]
    higher_is: Literal["riskier", "safer"] = "riskier"
    terms: Annotated[dict[Name, Shape], Field(min_length=1, max_length=MAX_TERMS)]

    _has_width = field_validator("range")(check_range)

    @model_validator(mode="after")
    def _terms_have_a_centroid(self) -> Self:
        check_terms(self.terms, self.range)
        return self


def reaches(shape: Shape, low: float, high: float) -> bool:
    """Whether an output term has any part in this range."""
    if shape.spike is not None:
        return low <= shape.spike <= high
    if (line := shape.polyline_over(low, high)) is None:
        return True
    return any((y0 or y1) and max(x0, low) < min(x1, high) for (x0, y0), (x1, y1) in pairwise(line))


class Operator(NamedTuple):
    """An AND or an OR: `min` in a file, or `{werners: 0.5}` where it takes a parameter."""

    name: str
    parameter: float = 0.0

    def to_data(self) -> str | dict[str, float]:
        return {self.name: self.parameter} if self.name in _PARAMETER_RANGES else self.name


def _read_operator(names: list[str], data: Any) -> Operator:
    if isinstance(data, Operator):
        data = data.to_data()
    if isinstance(data, str):
        data = {data: None}
    if not isinstance(data, dict) or len(data) != 1:
        raise ValueError(f"give one operator, such as `{names[0]}` or `{{werners: 0.5}}`")
    ((name, parameter),) = data.items()
    if name not in names:
        raise ValueError(f"no operator `{name}`{suggest(str(name), names)}")
    if name not in _PARAMETER_RANGES:
        if parameter is not None:
            raise ValueError(f"`{name}` takes no parameter")
        return Operator(name)
    low, high = _PARAMETER_RANGES[name]
    with suppress(ValidationError):
        if low <= (number := TypeAdapter[float](Number).validate_python(parameter)) <= high:
            return Operator(name, number)
    raise ValueError(f"`{name}` takes a number from {low:g} to {high:g}, as in `{{{name}: 1}}`")


_SPELLING = str | dict[str, float]
_written = PlainSerializer(Operator.to_data, return_type=_SPELLING)
And = Annotated[Operator, PlainValidator(partial(_read_operator, [*DUALS]), _SPELLING), _written]
Or = Annotated[Operator, PlainValidator(partial(_read_operator, _ORS), _SPELLING), _written]

LambdaCut = Annotated[
    Annotated[Degree, Tag("<all>")] | Annotated[dict[Name, Degree], Tag("<each>")],
    Discriminator(lambda cut: "<each>" if isinstance(cut, dict) else "<all>"),
]

Implication = Literal["min", "product", "bounded", "einstein"]
Aggregation = Literal["max", "sum", "probor", "bounded", "einstein"]
Defuzzifier = Literal[
    "centroid", "bisector", "mean_of_maximum", "smallest_of_maximum", "largest_of_maximum"
]


class Inference(Section):
    and_: And = Field(default=Operator("min"), alias="and")
    or_: Or | None = Field(default=None, alias="or")
    implication: Implication = "min"
    aggregation: Aggregation = "max"
    defuzzifier: Defuzzifier = "centroid"
    lambda_cut: LambdaCut = 1.0
    alpha_cut: Degree = 0.0
    samples: Annotated[Count, Field(ge=2, le=MAX_SAMPLES)] | None = None

    @property
    def disjunction(self) -> Operator:
        """The OR in force: the dual of the AND unless it is set apart."""
        return self.or_ or Operator(DUALS[self.and_.name], self.and_.parameter)

    def ceiling(self, term: str) -> float:
        cut = self.lambda_cut
        return cut.get(term, 1.0) if isinstance(cut, dict) else cut

    def removes(self, term: str) -> bool:
        """Whether the cuts leave nothing of this conclusion, however strongly a rule fires."""
        return not 0 < self.ceiling(term) >= self.alpha_cut
