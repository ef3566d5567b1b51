"""`scorewright verify`: a model's rules rescored by a second engine."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scorewright.errors import DataError
from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._files import read_data
from scorewright_service.cli._options import Encoding, ModelFile

if TYPE_CHECKING:
    from scorewright.analysis.verification.comparison import Verification
    from scorewright.compiled import Integers

DEFAULT_ROWS = 1_000  # scikit-fuzzy takes milliseconds a row.
MAX_ROWS = 1_000_000  # About an hour.


def command(
    model: ModelFile,
    data: Annotated[
        Path | None,
        typer.Argument(metavar="[DATA]", help="A table; without it, applications are made up."),
    ] = None,
    rows: Annotated[
        int, typer.Option(metavar="N", min=1, max=MAX_ROWS, help="The most rows to rescore.")
    ] = DEFAULT_ROWS,
    encoding: Encoding = None,
) -> None:
    """Rescore a model's rules with scikit-fuzzy, and report the largest difference."""
    import numpy as np

    from scorewright.analysis.probing.applicants import Applicants
    from scorewright.analysis.verification.comparison import verify
    from scorewright.model import load
    from scorewright.scoring.batch import Batch
    from scorewright.tables.scoring.inputs import read_batch

    compiled = load(model)
    if data:
        batch = read_batch(compiled, read_data(data, compiled.document.asked_inputs, encoding))
    else:
        batch = Batch(Applicants(compiled.document).for_every_rule(rows), {})
    good, cause = np.setdiff1d(np.arange(batch.values.shape[1]), list(batch.errors)), ""
    if batch.errors:
        cause = f" (data row {min(batch.errors) + 1}: {batch.errors[min(batch.errors)][0].message})"
    if data and not len(good):
        raise DataError(f"{data.name} has no row that can be scored{cause}")
    chosen = good[np.linspace(0, len(good) - 1, min(rows, len(good))).round().astype(np.int64)]
    result = verify(compiled, batch.values[:, chosen])
    unchecked = list(result.unchecked)
    if len(chosen) < len(good):
        unchecked.append(f"{len(good) - len(chosen):,} more rows; `--rows {len(good)}` takes all")
    if batch.errors:
        unchecked.append(f"{len(batch.errors):,} rows that cannot be scored{cause}")
    typer.echo("\n".join(_report(result, chosen, unchecked, made_up=data is None)))
    if batch.errors or not result.agrees:
        raise typer.Exit(CHECKS_FAILED)


def _report(
    result: "Verification", rows: "Integers", unchecked: list[str], *, made_up: bool
) -> Iterator[str]:
    from importlib.metadata import version

    from scorewright.analysis.verification.comparison import DEGREE_TOLERANCE, OUTPUT_TOLERANCE

    source = "synthetic applications" if made_up else "rows"
    yield f"Rescored {len(rows):,} {source} with scikit-fuzzy {version('scikit-fuzzy')}."
    largest = float(result.differences.max())
    place = "" if made_up or not largest else f", data row {rows[result.differences.argmax()] + 1}"
    figure = f"{largest:.2g} ({largest / result.output_range:.2g} of the range{place})"
    if largest == float("inf"):
        figure = f"only one engine gives an output{place}"
    limit = f"limit {OUTPUT_TOLERANCE:g} of the range"
    yield f"Largest difference in the fuzzy output: {figure}; {limit}"
    limit = f"limit {DEGREE_TOLERANCE:g}"
    yield f"Largest difference in a rule's strength: {result.strength_difference:.2g}; {limit}"
    yield f"Largest difference in the match index: {result.match_difference:.2g}; {limit}"
    if result.by_formula:
        yield "Not in scikit-fuzzy, so checked only by plain formulas of our own:"
        yield from (f"  - {feature}" for feature in result.by_formula)
    yield "Not checked:"
    yield from (f"  - {feature}" for feature in unchecked)
    yield "The engines agree." if result.agrees else "The engines DISAGREE."
