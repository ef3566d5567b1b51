"""`scorewright score`: a portfolio in, the same table with its results out."""

import gc
import signal
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated, BinaryIO

import typer

from scorewright.errors import DataError

if TYPE_CHECKING:
    from scorewright.portfolio.files import Tally

SOME_ROWS_FAILED = 1
# A log gets a line of progress this often: a sign of life, and no flood.
LOG_SECONDS = 5


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model file.")],
    data: Annotated[
        Path, typer.Argument(metavar="DATA", help="CSV, TSV, Excel, Parquet or JSON Lines.")
    ],
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="FILE",
            help="A .csv, .parquet or .xlsx file. Without it, CSV goes to standard output.",
        ),
    ] = None,
    no_reasons: Annotated[
        bool, typer.Option("--no-reasons", help="Leave the reasons empty, which is much faster.")
    ] = False,
    encoding: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The encoding of DATA, such as cp1250, if misread."),
    ] = None,
) -> None:
    """Score every row of a table. A bad row gets its error, and the rest go on."""
    if output and output.is_file() and (output.samefile(data) or output.samefile(model)):
        raise DataError(f"the output would replace {output}, which is being read; name another")
    with _lasting_objects():
        from scorewright.formats.tables.reading import open_table
        from scorewright.formats.tables.writing import writer_for
        from scorewright.model import load
        from scorewright.portfolio.files import score_file
        from scorewright.portfolio.inputs import needed_columns, number_columns
        from scorewright.portfolio.results import scored_schema

        compiled = load(model)
    with open_table(data, expect=needed_columns(compiled), encoding=encoding) as table:
        numeric = number_columns(compiled, table.schema.names())
        writer = writer_for(output, scored_schema(table.schema), numeric)
        with _destination(output) as file, _progress(output) as show:
            tally = score_file(
                compiled, table, writer, file, reasons=not no_reasons, on_progress=show
            )
    _report(tally, table.notes)
    if tally.failed:
        raise typer.Exit(SOME_ROWS_FAILED)


@contextmanager
def _lasting_objects() -> Iterator[None]:
    """Spare the garbage collector what lives until exit, which saves a fifth of a short run."""
    gc.disable()
    try:
        yield
    finally:
        gc.freeze()
        gc.enable()


@contextmanager
def _destination(output: Path | None) -> Iterator[BinaryIO]:
    from scorewright.formats.atomic import replacing

    if output is None:
        yield sys.stdout.buffer
        sys.stdout.buffer.flush()
        return
    # Being told to stop then tidies up as Ctrl-C does: the draft holds applicants' data.
    before = signal.signal(signal.SIGTERM, lambda number, _: sys.exit(128 + number))
    try:
        with replacing(output) as draft, draft.open("wb") as file:
            yield file
    finally:
        signal.signal(signal.SIGTERM, before)


@contextmanager
def _progress(output: Path | None) -> Iterator[Callable[["Tally"], object]]:
    """A bar on a terminal, unless the rows go there too; otherwise a line now and then."""
    if not sys.stderr.isatty() or (output is None and sys.stdout.isatty()):
        yield _progress_lines()
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Scoring", total=1)
        yield lambda tally: bar.update(
            task, completed=tally.progress, description=f"{tally.rows:,} rows"
        )


def _progress_lines() -> Callable[["Tally"], None]:
    shown = monotonic()

    def show(tally: "Tally") -> None:
        nonlocal shown
        if monotonic() - shown >= LOG_SECONDS and tally.progress < 1:
            shown = monotonic()
            typer.echo(f"{tally.rows:,} rows ({tally.progress:.0%})", err=True)

    return show


def _report(tally: "Tally", notes: list[str]) -> None:
    from scorewright.scoring.result import DECISIONS

    lines = [f"note: {note}" for note in notes]
    lines += [f"row {row}: {error}" for row, error in tally.errors]
    if unlisted := tally.failed - len(tally.errors):
        lines.append(f"and {unlisted:,} more; see the `error` column")
    counts = [f"{tally.outcomes[decision]:,} {decision}" for decision in DECISIONS]
    if tally.failed:
        counts.append(f"{tally.failed:,} failed")
    lines.append(f"{tally.rows:,} {'row' if tally.rows == 1 else 'rows'}: {', '.join(counts)}")
    typer.echo("\n".join(lines), err=True)
