"""What `train` and `tune` share: their options, their progress and how they end."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Annotated

import typer

from scorewright.errors import DataError

if TYPE_CHECKING:
    import polars as pl

    from scorewright.learning.summary import Fit, Progress
    from scorewright.model import Model

CHECK_FAILED = 1
LOG_SECONDS = 5  # Within a stage, a log gets a line this often: a sign of life, and no flood.

Data = Annotated[
    Path, typer.Argument(metavar="DATA", help="CSV, TSV, Excel, Parquet or JSON Lines.")
]
Target = Annotated[str, typer.Option(metavar="COL", help="The column that holds the outcome.")]
Bad = Annotated[
    list[str] | None,
    typer.Option(metavar="VALUE", help="The outcome that means a default, unless 1, true or bad."),
]
Good = Annotated[
    list[str] | None,
    typer.Option(metavar="VALUE", help="An outcome that means repaid; others are then left out."),
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same model.")]
Encoding = Annotated[
    str | None,
    typer.Option(metavar="NAME", help="The encoding of DATA, such as cp1250, if misread."),
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the summary as JSON.")]


def check_destination(output: Path, *sources: Path) -> None:
    """Find out now, and not after minutes of work, that the result cannot be saved."""
    if output.is_dir() or not output.parent.is_dir():
        raise DataError(f"cannot write {output}: name a file in a folder that exists")
    if output.is_file() and any(map(output.samefile, sources)):
        raise DataError(f"the result would replace {output}, which is being read; name another")


def read_data(data: Path, expect: list[str], encoding: str | None) -> "pl.DataFrame":
    from scorewright.formats.tables.reading import read_table

    def show(note: str) -> None:
        typer.echo(f"note: {note}", err=True)

    return read_table(data, expect=expect, encoding=encoding, on_note=show)


@contextmanager
def shown_progress() -> Iterator["Progress"]:
    """A bar on a terminal; otherwise a line for each stage."""
    if not sys.stderr.isatty():
        yield _progress_lines()
        return

    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda stage, done: bar.update(task, completed=done, description=stage)


def _progress_lines() -> Callable[[str, float], None]:
    shown, when = "", monotonic()

    def show(stage: str, done: float) -> None:
        nonlocal shown, when
        if done < 1 and (stage != shown or monotonic() - when >= LOG_SECONDS):
            shown, when = stage, monotonic()
            typer.echo(f"{done:4.0%} {stage}", err=True)

    return show


def finish(model: "Model", output: Path, summary: "Fit", text: str, *, as_json: bool) -> None:
    """Save the model and print its summary. A score that breaks a declared direction fails."""
    import msgspec

    model.save(output)
    typer.echo(msgspec.json.encode(summary) if as_json else text)
    messages = [f"note: {note.message}" for note in summary.notes]
    messages += [
        f"note: left out {rows:,} {'row' if rows == 1 else 'rows'}: {cause}"
        for cause, rows in summary.rows.left_out.items()
    ]
    messages += [f"not monotone: {reversal.message}" for reversal in summary.reversals]
    typer.echo("\n".join([*messages, f"Wrote {output}"]), err=True)
    if summary.reversals:
        raise typer.Exit(CHECK_FAILED)
