"""`scorewright report`: validate a model on a table with outcomes."""

import hashlib
from pathlib import Path
from typing import Annotated

import typer

from scorewright.caches import provide_for_matplotlib
from scorewright.errors import DataError
from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._options import (
    Bad,
    Data,
    Encoding,
    Good,
    ModelFile,
    Repeated,
    Target,
    Weight,
    option,
    output_option,
)
from scorewright_service.cli._terminal import show_notes

_STATUSES = {"pass": "no finding", "attention": "ATTENTION", "untested": "not tested"}


def command(
    model_file: ModelFile,
    data: Data,
    target: Target,
    output: Annotated[Path, output_option("FILE.html", "The report to write.")],
    bad: Bad = None,
    good: Good = None,
    protected: Annotated[
        Repeated, option("COL", "Compare approvals and calibration by this column's groups.")
    ] = None,
    weight: Weight = None,
    date: Annotated[str | None, option("COL", "The loans' dates, for figures by vintage.")] = None,
    compare: Annotated[
        str | None, option("COL", "An incumbent score or grade, to set beside the model's.")
    ] = None,
    by: Annotated[Repeated, option("COL", "Give ranking and calibration by this column.")] = None,
    encoding: Encoding = None,
) -> None:
    """Write a validation report: one HTML file that prints well."""
    provide_for_matplotlib(last_resort=output.parent)
    from scorewright.analysis.report import render, validate
    from scorewright.analysis.report.summary import summarise
    from scorewright.formats.atomic import replacing
    from scorewright.model import load

    check_destination(output, model_file, data)
    if output.suffix.lower() not in ("", ".html", ".htm"):
        raise DataError("the report is HTML, so name it .html; a browser prints it to PDF")
    model = load(model_file)
    frame = read_data(data, [target, *model.document.asked_inputs], encoding)
    validation = validate(
        model,
        frame,
        target,
        bad=bad,
        good=good,
        protected=protected or (),
        weight=weight,
        date=date,
        compare=compare,
        by=by or (),
    )
    with replacing(output) as draft:
        draft.write_text(render(validation, _described(data)), encoding="utf-8")

    for topic, verdict in summarise(validation).items():
        typer.echo(f"{topic:<16} {_STATUSES[verdict.status]:<11} {verdict.text}")
    outcome = validation.rows.outcome
    show_notes(f"a default is where `{outcome.column}` is `{'` or `'.join(outcome.default_is)}`")
    for cause, rows in validation.rows.refused.items():
        typer.echo(f"refused {rows:,} of the rows: {cause}", err=True)
    typer.echo(f"Wrote {output}", err=True)
    if validation.rows.refused:
        raise typer.Exit(CHECKS_FAILED)


def _described(data: Path) -> str:
    """The digest ties a signature to one file. A pipe cannot be read again for it."""
    name = typer.format_filename(data, shorten=True)
    if not data.is_file():
        return name
    with data.open("rb") as file:
        return f"{name}, SHA-256 {hashlib.file_digest(file, 'sha256').hexdigest()}"
