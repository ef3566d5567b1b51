"""What commands show alike: notes, progress and tables."""

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from time import monotonic
from typing import TYPE_CHECKING, Any

import typer

from scorewright.errors import Option

if TYPE_CHECKING:
    from scorewright.analysis.statistics.metrics import Estimate

_LOG_SECONDS = 5  # A log gets a line this often: a sign of life, and no flood.


def as_flag(option: Option) -> str:
    """An option as it is typed, once for each of its values."""
    flag = "--" + {"categories": "category"}.get(option.name, option.name).replace("_", "-")
    values: Any = [option.value] if isinstance(option.value, str) else option.value or ()
    if option.name == "special" and values:
        values = [f"{name}:{code:.15g}" for name in values for code in values[name].values()]
    quoted = (value.replace("'", "'\\''") for value in values)
    return " ".join(f"{flag} '{value}'" for value in quoted) or flag


def show_notes(*notes: str) -> None:
    for note in notes:
        typer.echo(f"note: {note}", err=True)


def interval(estimate: "Estimate", form: str = ".3f") -> str:
    return f"{estimate.value:{form}} ({estimate.low:{form}}-{estimate.high:{form}})"


def table_lines(rows: Sequence[Sequence[str]], indent: str = "") -> Iterator[str]:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return (indent + "  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)


@contextmanager
def shown_progress(
    *, as_bar: bool = True, every_label: bool = True
) -> Iterator[Callable[[str, float], None]]:
    """A bar on a terminal; otherwise a line now and then, and for `every_label` as it comes."""
    if not (as_bar and sys.stderr.isatty()):
        yield _progress_lines(every_label)
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Starting", total=1)
        yield lambda label, done: bar.update(task, completed=done, description=label)


def _progress_lines(every_label: bool) -> Callable[[str, float], None]:
    shown, when = "", monotonic()

    def show(label: str, done: float) -> None:
        nonlocal shown, when
        if done < 1 and ((every_label and label != shown) or monotonic() - when >= _LOG_SECONDS):
            shown, when = label, monotonic()
            typer.echo(f"{done:4.0%} {label}", err=True)

    return show
