"""`scorewright score`: a portfolio in, the same table with its results out."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._files import check_destination
from scorewright_service.cli._memory import lasting_objects
from scorewright_service.cli._options import Data, Encoding, ModelFile, output_option
from scorewright_service.cli._terminal import show_notes, shown_progress

if TYPE_CHECKING:
    from scorewright.tables.scoring.files import Summary


def command(
    model: ModelFile,
    data: Data,
    output: Annotated[
        Path | None,
        output_option(
            "FILE", "A .csv, .parquet or .xlsx file. Without it, CSV goes to standard output."
        ),
    ] = None,
    no_reasons: Annotated[
        bool, typer.Option("--no-reasons", help="Leave the reasons empty, which is much faster.")
    ] = False,
    as_of: Annotated[
        datetime | None,
        typer.Option(
            formats=["%Y-%m-%d"],
            metavar="DATE",
            help="The date that formulas call `today`, such as 2024-01-31. By default, each row's "
            "`as_of` column, or else the current day in UTC.",
        ),
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Score every row of a table. A bad row gets its error, and the rest go on."""
    if output:
        check_destination(output, model, data)

    with lasting_objects():
        from scorewright.model import load
        from scorewright.tables.reading import open_table
        from scorewright.tables.scoring.files import score_file
        from scorewright.tables.scoring.inputs import number_columns
        from scorewright.tables.scoring.results import scored_schema
        from scorewright.tables.writing import writer_for

        compiled = load(model)
    with open_table(data, expect=compiled.document.asked_inputs, encoding=encoding) as table:
        numeric = number_columns(compiled, table.schema.names())
        writer = writer_for(output, scored_schema(compiled, table.schema), numeric)
        as_bar = output is not None or not sys.stdout.isatty()  # The rows would run through it.
        with _destination(output) as file, shown_progress(as_bar=as_bar, every_label=False) as show:
            summary = score_file(
                compiled,
                table,
                writer,
                file,
                reasons=not no_reasons,
                on_progress=lambda summary: show(f"{summary.rows:,} rows", summary.progress),
                as_of=as_of,
            )
    show_notes(*table.notes)
    _report(summary)
    if summary.failed:
        raise typer.Exit(CHECKS_FAILED)


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    from scorewright.formats.atomic import replacing

    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # Being told to stop then tidies up as Ctrl-C does: the unfinished file holds applicants' data.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with replacing(output) as draft, draft.open("wb") as file:
            yield file
    finally:
        signal.signal(signal.SIGTERM, before)


def _report(summary: "Summary") -> None:
    from scorewright.scoring.result import DECISIONS

    lines = [f"row {row}: {error}" for row, error in summary.errors]
    if unlisted := summary.failed - len(summary.errors):
        lines.append(f"and {unlisted:,} more; see the `error` column")
    counts = [f"{summary.decisions[decision]:,} {decision}" for decision in DECISIONS]
    if summary.failed:
        counts.append(f"{summary.failed:,} failed")
    lines.append(f"{summary.rows:,} {'row' if summary.rows == 1 else 'rows'}: {', '.join(counts)}")
    typer.echo("\n".join(lines), err=True)
