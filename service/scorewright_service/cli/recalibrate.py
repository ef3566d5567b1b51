"""`scorewright recalibrate`: new probabilities of default, and the same decisions."""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from scorewright.errors import ScorewrightError
from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._options import (
    AsJson,
    Bad,
    DefaultRate,
    Encoding,
    Good,
    ModelFile,
    Weight,
    option,
    output_option,
)
from scorewright_service.cli._summaries import finish, recalibration_text
from scorewright_service.cli._terminal import show_notes


def command(
    model: ModelFile,
    output: Annotated[Path, output_option("MODEL", "The model file to write.")],
    data: Annotated[
        Path | None,
        typer.Argument(metavar="[DATA]", help="Loans with outcomes; --default-rate needs none."),
    ] = None,
    target: Annotated[str | None, option("COL", "The column that holds the outcome.")] = None,
    bad: Bad = None,
    good: Good = None,
    weight: Weight = None,
    default_rate: DefaultRate = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Fit the probabilities of default again. No score and no decision changes."""
    check_destination(output, data)

    from scorewright.learning.recalibration import at_default_rate, run_recalibration
    from scorewright.model import load

    start = load(model)
    if data and target:
        frame = read_data(data, [target, *start.document.asked_inputs], encoding)
        fitted, summary = run_recalibration(
            start, frame, target, bad=bad, good=good, weight=weight, default_rate=default_rate
        )
        finish(fitted, output, summary, recalibration_text(summary), as_json=as_json)
    elif default_rate is None or any((data, target, bad, good, weight)):
        raise ScorewrightError("give DATA with --target, or else --default-rate alone")
    else:
        fitted, notes = at_default_rate(start, default_rate)
        fitted.save(output)
        if as_json:
            typer.echo(msgspec.json.encode({"notes": notes}))
        show_notes(*(note.message for note in notes))
        typer.echo(f"Wrote {output}", err=True)
