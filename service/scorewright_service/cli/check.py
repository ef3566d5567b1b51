"""`scorewright check`: what is wrong with a model, before it goes live."""

import json
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from scorewright_service.cli import CHECKS_FAILED
from scorewright_service.cli._files import check_destination
from scorewright_service.cli._options import AsJson, Encoding, ModelFile, option
from scorewright_service.cli._terminal import show_notes

if TYPE_CHECKING:
    from scorewright.analysis.checks import Check, Finding
    from scorewright.model import Model


def command(
    model: ModelFile,
    data: Annotated[
        Path | None,
        typer.Argument(metavar="[DATA]", help="Applications, to judge the match index on."),
    ] = None,
    as_json: AsJson = False,
    and_only: Annotated[
        Path | None, option("FILE", "Also write the model with its fuzzy rules free of OR.")
    ] = None,
    encoding: Encoding = None,
) -> None:
    """Find gaps, conflicts, jumps and other weaknesses in a model. Only errors fail the check."""
    from scorewright.analysis.and_only import and_only as without_or
    from scorewright.formats.model_file import write_document
    from scorewright.model import load

    if and_only:
        check_destination(and_only, model, data)
    compiled = load(model)
    if and_only:
        write_document(rewritten := without_or(compiled.document), and_only)
        counts = f"{len(compiled.document.rules):,} rules became {len(rewritten.rules):,}"
        typer.echo(f"wrote {and_only}: {counts}", err=True)
    result = _check(compiled, data, encoding)
    typer.echo(msgspec.json.format(msgspec.json.encode(result)) if as_json else _text(result))
    if result.has_errors:
        raise typer.Exit(CHECKS_FAILED)


def _check(model: "Model", data: Path | None, encoding: str | None) -> "Check":
    from scorewright.analysis.checks import check

    if data is None:
        return check(model)

    from scorewright.tables.reading import open_table
    from scorewright.tables.scoring.inputs import read_chunk

    with open_table(data, expect=model.document.asked_inputs, encoding=encoding) as table:
        batches = (read_chunk(model, chunk, table.number_format) for chunk in table.chunks)
        result = check(model, batches)
    show_notes(*table.notes)
    return result


def _text(result: "Check") -> str:
    from scorewright.analysis.checks.findings import SEVERITIES

    summary = []
    if result.mean_match_index is not None:
        summary.append(
            f"Mean match index: {result.mean_match_index:.3f} on {result.rows:,} rows, "
            f"{result.extended_match_index:.3f} with the probes."
        )
    elif not result.refused_rows:
        summary.append("Mean match index: not judged, as there is no data.")
    for steepest in result.stability[:1]:
        summary.append(
            f"Steepest change: {steepest.points:.2f} points over 1% of the range of "
            f"`{steepest.input}`."
        )
    severities = [finding.severity for finding in result.findings]
    counts = ", ".join(f"{severities.count(severity)} {severity}" for severity in SEVERITIES)
    summary.append(f"{'Failed' if result.has_errors else 'Passed'}. Findings: {counts}.")
    return "\n\n".join([*map(_paragraph, result.findings), "\n".join(summary)])


def _paragraph(finding: "Finding") -> str:
    details = {
        "rules": ", ".join(finding.rules),
        "example": finding.example and json.dumps(finding.example, ensure_ascii=False),
        "against": finding.changed and json.dumps(finding.changed, ensure_ascii=False),
        "advice": finding.advice,
    }
    lines = [f"  {label + ':':9}{text}" for label, text in details.items() if text]
    return "\n".join([f"{finding.severity} {finding.code}: {finding.message}", *lines])
