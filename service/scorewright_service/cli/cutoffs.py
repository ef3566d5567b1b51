"""`scorewright cutoffs`: what each cut-off would approve, lose and earn."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from scorewright_service.cli._files import read_data
from scorewright_service.cli._options import (
    AsJson,
    Bad,
    Data,
    Encoding,
    Good,
    ModelFile,
    Target,
    Weight,
    option,
)
from scorewright_service.cli._summaries import band_lines, rows_line, show_remarks
from scorewright_service.cli._terminal import table_lines

if TYPE_CHECKING:
    from scorewright.learning.strategy import StrategySummary


def command(
    model: ModelFile,
    data: Data,
    target: Target,
    gain: Annotated[str | None, option("N|COL", "What a repaid loan earns.")] = None,
    loss: Annotated[str | None, option("N|COL", "What a default costs.")] = None,
    bad: Bad = None,
    good: Good = None,
    weight: Weight = None,
    default_rate: Annotated[
        float | None, option("SHARE", "Weight the rows so that they default at this rate.")
    ] = None,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Print the strategy table: the approval rate, default rate and profit of each cut-off."""
    from scorewright.learning.strategy import cutoffs
    from scorewright.model import load

    loaded = load(model)
    frame = read_data(data, [target, *loaded.document.asked_inputs], encoding)
    summary = cutoffs(
        loaded,
        frame,
        target,
        bad=bad,
        good=good,
        weight=weight,
        default_rate=default_rate,
        gain=_amount_or_column(gain),
        loss=_amount_or_column(loss),
    )
    typer.echo(msgspec.json.encode(summary) if as_json else "\n".join(_lines(summary)))
    show_remarks(summary.notes, summary.rows)


def _amount_or_column(text: str | None) -> float | str | None:
    try:
        return None if text is None else float(text)
    except ValueError:
        return text


def _lines(summary: "StrategySummary") -> Iterator[str]:
    bands = {"current": summary.current, "proposed": summary.proposed}
    has_profit = summary.cut_offs[0].profit is not None
    header = ["Cut-off", "Approved", "Default rate", "Predicted", "Defaults avoided"]
    header += ["Profit", "Per applicant"] if has_profit else []
    rows = [header]
    for row in summary.cut_offs:
        rates = row.default_rate, row.predicted_default_rate
        cells = [f"{row.cut_off:g}", f"{row.approval_rate:.1%}"]
        cells += ["" if rate is None else f"{rate:.2%}" for rate in rates]
        cells.append(f"{row.defaults_avoided:.1%}")
        cells += [f"{row.profit:,.0f}", f"{row.profit_per_applicant:,.2f}"] if has_profit else []
        rows.append(cells)
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    marks = [
        ", ".join(name for name, band in bands.items() if band and band.approve_from == row.cut_off)
        for row in summary.cut_offs
    ]
    yield from (rows_line(summary.rows), "")
    yield from table_lines(
        [[*map(str.rjust, row, widths), mark] for row, mark in zip(rows, ["", *marks], strict=True)]
    )
    yield ""
    if summary.current:
        yield from band_lines("The model's own cut-offs", summary.current)
    aim = "for the most profit" if has_profit else "to approve those safer than the average"
    yield from band_lines(f"Proposed cut-offs, {aim}", summary.proposed)
