"""Filling the report's templates."""

import re
from collections.abc import Sequence
from datetime import UTC, datetime
from functools import cache
from importlib.metadata import version

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from scorewright.analysis.monitoring import grade_name
from scorewright.analysis.report import charts, rule_text
from scorewright.analysis.report.summary import counted, summarise
from scorewright.analysis.report.svg import pen
from scorewright.analysis.report.validation import Validation, validate
from scorewright.analysis.statistics.fairness import MIN_GROUP
from scorewright.analysis.term_meanings import figure, shape_in_words
from scorewright.document.inputs import NumberInput, is_known
from scorewright.model import Model
from scorewright.tables.frames import Frame
from scorewright.tables.target import Labels


def validation_report(
    model: Model,
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    protected: Sequence[str] = (),
    source: str = "",
) -> str:
    """The report on a Polars or pandas frame, as HTML. `source` is what to call the data."""
    return render(validate(model, frame, target, bad=bad, good=good, protected=protected), source)


def render(validation: Validation, source: str = "") -> str:
    inputs = zip(validation.document.inputs.items(), validation.values, strict=True)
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
        made=datetime.now(UTC),
    )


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
        shape_in_words=shape_in_words,
        pen=pen,
        min_group=MIN_GROUP,
        release=version("scorewright"),
    )
    environment.filters.update(
        whole="{:,}".format,
        fixed=_fixed,
        percent=_percent,
        p_value=lambda p: "< 0.001" if p < 0.001 else f"{p:.3f}",
        figure=figure,
        counted=counted,
        grade_name=grade_name,
        prose=_prose,
    )
    return environment


def _fixed(number: float, places: int = 3) -> str:
    return f"{number:z.{places}f}".replace("-", "−")


def _percent(share: float) -> str:
    return f"{share:.2%}" if 0 < share < 0.01 else f"{share:.1%}"


def _prose(message: str) -> Markup:
    """A message of ours, with its `names` set as code."""
    escaped = str(escape(message[:1].upper() + message[1:]))
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escaped))
