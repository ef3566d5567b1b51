"""Filling the report's templates."""

import re
from datetime import UTC, datetime
from functools import cache
from importlib import metadata
from typing import Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from scorewright.analysis.monitoring import score_range
from scorewright.analysis.report import charts, rule_text
from scorewright.analysis.report.summary import counted, summarise
from scorewright.analysis.report.svg import pen
from scorewright.analysis.report.validation import Validation, validate
from scorewright.analysis.statistics.fairness import MIN_GROUP
from scorewright.analysis.term_meanings import figure, key_in_words, shape_in_words
from scorewright.document.inputs import NumberInput, is_known
from scorewright.model import Model
from scorewright.tables.frames import Frame


def validation_report(
    model: Model,
    frame: Frame,
    target: str,
    *,
    source: str = "",
    version: int | None = None,
    erased: int = 0,
    **options: Any,
) -> str:
    """The report on a Polars or pandas frame, as HTML.

    Args:
        model: The model to validate.
        frame: Applications, with their outcomes.
        target, bad, good: The outcome's column, and its values for a default and a repayment.
        protected: Columns to compare groups by, besides those that were protected in training.
        weight: The column of how many loans each row stands for.
        date: The column of the loans' dates, for figures by vintage.
        compare: The column of an incumbent score or grade.
        by: Columns to give ranking and calibration by.
        source: What to call the data.
        version, erased: For a stored model: its version, and the decisions erased from the log.
    """
    return render(validate(model, frame, target, **options), source, version, erased)


def render(
    validation: Validation, source: str = "", version: int | None = None, erased: int = 0
) -> str:
    inputs = zip(validation.document.inputs.items(), validation.book.values, strict=True)
    term_charts = {
        name: charts.term_chart(spec.terms.values(), column[is_known(spec, column)])
        for (name, spec), column in inputs
        if isinstance(spec, NumberInput) and spec.terms
    }
    template = _environment().get_template("report.html")
    return template.render(
        validation._asdict(),
        validation=validation,
        summary=summarise(validation),
        term_charts=term_charts,
        source=source,
        version=version,
        erased=erased,
        reaching=_reaching(validation),
        made=datetime.now(UTC),
    )


def _reaching(validation: Validation) -> list[float]:
    """The shares whose score from the rules, and from the network, reaches the approval cut-off."""
    book, policy = validation.book, validation.document.policy
    scores = (book.scores.fuzzy_score, book.scores.neural_score) if policy else ()
    return [np.average(s >= policy.approve_from, weights=book.weights) for s in scores if policy]


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader(__package__),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(
        charts=charts,
        rule_text=rule_text,
        key_in_words=key_in_words,
        shape_in_words=shape_in_words,
        pen=pen,
        min_group=MIN_GROUP,
        release=metadata.version("scorewright"),
    )
    environment.filters.update(
        whole="{:,}".format,
        fixed=_fixed,
        percent=_percent,
        p_value=lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}",
        figure=figure,
        counted=counted,
        signed=lambda number, places: "+" * (round(number, places) > 0) + _fixed(number, places),
        score_range=score_range,
        prose=_prose,
        code=_code,
    )
    return environment


def _fixed(number: float, places: int = 3) -> str:
    return f"{number:z.{places}f}".replace("-", "−")


def _percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"


def _prose(message: str) -> Markup:
    return _code(message[:1].upper() + message[1:])


def _code(message: str) -> Markup:
    """A message of ours, with its `names` set as code."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))
