"""The sections of a document, and the checks that span them."""

from collections.abc import Iterator
from typing import Annotated, Literal

from pydantic import Field, field_validator

from scorewright.document.base import Count, Name, Section, Text
from scorewright.document.decision import Blend, Calibration, Line, Points, Policy, Scale
from scorewright.document.factors import MAX_FACTORS, Factor
from scorewright.document.inference import Inference, Output
from scorewright.document.inputs import Input
from scorewright.document.network import Network
from scorewright.document.offers import MAX_OFFERS, Grades, Offer
from scorewright.document.results import GRADE, PROBABILITY, SCORE
from scorewright.document.training import Training
from scorewright.errors import ErrorDetail

FORMAT = 2
MAX_INPUTS = 1_000  # Several times the widest bureau extract that one model would take.
MAX_RULES = 5_000  # Ten times a very large rule base.


class Sections(Section):
    """What a `Document` is before its rules are read."""

    format: Count
    name: Name
    description: Text | None = None
    inputs: Annotated[dict[Name, Input], Field(min_length=1, max_length=MAX_INPUTS)]
    other_fields: Literal["refuse", "ignore"] = "refuse"
    output: Output | None = None
    base_points: Points | None = None
    factors: Annotated[dict[Name, Factor], Field(max_length=MAX_FACTORS)] = {}
    grades: Grades = {}
    offers: Annotated[dict[Name, Offer], Field(max_length=MAX_OFFERS)] = {}
    rules: Annotated[dict[Name, Text], Field(max_length=MAX_RULES)]
    locked: tuple[Name, ...] = ()
    inference: Inference = Inference()
    scale: Scale = Scale()
    policy: Policy | None = None
    blend: Blend = Blend()
    calibration: Calibration | None = None
    training: Training | None = None
    network: Network | None = None

    @field_validator("format")
    @classmethod
    def _is_known(cls, number: int) -> int:
        if not 1 <= number <= FORMAT:
            raise ValueError(f"this release reads formats 1 to {FORMAT}, and not {number}")
        return number

    @field_validator("name")
    @classmethod
    def _fits_a_url(cls, name: str) -> str:
        if "/" in name or not name.strip(".") or name != name.strip():
            raise ValueError("a model's name is part of a URL: no `/`, and no spaces at its ends")
        return name

    @property
    def protected(self) -> tuple[str, ...]:
        return self.training.protected if self.training else ()

    @property
    def network_limit(self) -> float | None:
        """The most points by which the network adjusts a score; None for a blend."""
        return self.network.limit if self.network else None

    @property
    def adds_points(self) -> bool:
        """Whether it has factors or an adjustment, which format 1 has not."""
        return bool(self.factors or self.network_limit)

    @property
    def network_share(self) -> float:
        return self.blend.network_share if self.network and not self.network.limit else 0.0

    @property
    def fuzzy_line(self) -> Line:
        """From the rules' output to log-odds of default, fitted or not."""
        fitted = self.calibration.fuzzy if self.calibration else None
        if self.output:
            return fitted or Line.uncalibrated(self.output)
        return fitted if fitted and self.network_share else self.scale.line.inverse

    @property
    def blend_line(self) -> Line:
        return (self.calibration or Calibration()).blend

    @property
    def higher_is(self) -> Literal["riskier", "safer"]:
        """What a higher output of the rules means."""
        return self.output.higher_is if self.output else "safer"


def errors_between_sections(document: Sections) -> list[ErrorDetail]:
    return list(_misplaced(document)) or list(_disagreements(document))


def _misplaced(document: Sections) -> Iterator[ErrorDetail]:
    """Sections that need each other, or rule each other out."""
    at, factors = ErrorDetail.at, document.factors
    if not (document.output or factors):
        yield at("output", "this is required, unless the model has `factors`")
    if document.output and factors:
        yield at("output", "a model has `factors` or one `output`, and not both")
    if factors and document.base_points is None:
        yield at("base_points", "this is required: the factors' points add to it")
    if not factors and document.base_points is not None:
        yield at("base_points", "only a model with `factors` has this")
    if document.format < 2 and document.adds_points:
        yield at("format", "`factors` and a network's `limit` need `format: 2`")
    if document.format < 2 and (document.grades or document.offers):
        yield at("format", "`grades` and `offers` need `format: 2`")
    if document.blend.model_fields_set and document.network_limit:
        yield at("blend", "a network with a `limit` has no share; to blend, train again with one")
    results = [SCORE, PROBABILITY, *document.factors, *([GRADE] if document.grades else [])]
    results += [document.output.name] if document.output else []
    for name in document.offers:
        if name in document.inputs or name in results:
            owner = "an input" if name in document.inputs else "a factor, output or result"
            yield at(
                f"offers.{name}", f"{owner} has this name, so a rule could not tell them apart"
            )


def _disagreements(document: Sections) -> Iterator[ErrorDetail]:
    if document.network:
        yield from document.network.errors(document.inputs)
    higher_is = document.higher_is
    if document.fuzzy_line.slope * (1 if higher_is == "riskier" else -1) <= 0:
        cause = f"its sign disagrees with `higher_is: {higher_is}`; remove `calibration`"
        yield ErrorDetail.at("calibration.fuzzy.slope", f"{cause}, then train again")
    if document.blend_line.slope <= 0:
        yield ErrorDetail.at("calibration.blend.slope", "must be above 0")
