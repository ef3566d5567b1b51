"""`scorewright convert`: a rule base, a scorecard or a model file, to a model file."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from scorewright.errors import ScorewrightError
from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._options import Encoding, Special, option, special_codes
from scorewright_service.cli._terminal import show_notes

if TYPE_CHECKING:
    from scorewright.document import Document

_MODEL_SUFFIXES = (".yaml", ".yml", ".json")
_SCORECARD_SUFFIXES = (".csv", ".tsv", ".xlsx", ".xls", ".parquet")


class Direction(StrEnum):
    riskier = "riskier"
    safer = "safer"


def command(
    source: Annotated[
        Path,
        typer.Argument(
            metavar="FROM", help="A .fis, .fcl, .yaml or .json file, or a scorecard's table."
        ),
    ],
    target: Annotated[Path, typer.Argument(metavar="TO", help="A .yaml or .json file.")],
    output: Annotated[
        str | None, option("NAME", "The output that makes the score. Others become offers.")
    ] = None,
    higher_is: Annotated[
        Direction | None,
        typer.Option(help="What a higher output means. For .fis and .fcl, riskier by default."),
    ] = None,
    samples: Annotated[
        int | None, option("N", "Sample the output at N points, as MATLAB does at 101.")
    ] = None,
    special: Special = None,
    encoding: Encoding = None,
) -> None:
    """Convert a FIS or FCL rule base or a points scorecard, or go between YAML and JSON."""
    if target.suffix.lower() not in _MODEL_SUFFIXES:
        raise ScorewrightError(f"cannot write {target.name}: TO must end in .yaml or .json")
    check_destination(target, source)

    from scorewright.model import Model

    is_model = source.suffix.lower() in _MODEL_SUFFIXES
    if source.suffix.lower() in _SCORECARD_SUFFIXES:
        document, notes = _read_scorecard(source, special or [], higher_is, encoding)
    elif special:
        raise ScorewrightError("`--special` is for a scorecard's table")
    else:
        document, notes = _read(source, output, encoding)
    if document.factors and is_model and higher_is is Direction.riskier:
        raise ScorewrightError("this model's factors give points, so higher is always safer")
    if document.factors and output:
        raise ScorewrightError("this model has factors, which add up; leave out `--output`")
    if document.output and (higher_is or not is_model):
        direction = {"higher_is": (higher_is or Direction.riskier).value}
        document = document.replace(output=document.to_data()["output"] | direction)
    if samples is not None:
        settings = document.to_data().get("inference", {})
        document = document.replace(inference=settings | {"samples": samples})
    Model(document).save(target)
    if not is_model:
        notes += _next_steps(document, source, stated=higher_is is not None)
    show_notes(*notes)
    counts = f"inputs: {len(document.inputs)}, rules: {len(document.rules):,}"
    kind = (
        f"output: {document.output.name}"
        if document.output
        else f"factors: {len(document.factors)}"
    )
    typer.echo(f"wrote {target} ({counts}, {kind})", err=True)


def _read(source: Path, output: str | None, encoding: str | None) -> tuple["Document", list[str]]:
    from scorewright.formats.importers.files import READERS, convert_file
    from scorewright.formats.model_file import read_document

    if source.suffix.lower() in READERS:
        return convert_file(source, output, encoding)
    if source.suffix.lower() not in _MODEL_SUFFIXES:
        raise ScorewrightError(
            f"cannot read {source.name}: FROM must end in .fis, .fcl, .yaml or .json, "
            "or for a scorecard in .csv, .tsv or .xlsx"
        )
    document = read_document(source)
    if document.output and output not in (None, document.output.name):
        raise ScorewrightError(f"no output `{output}`; this model's is `{document.output.name}`")
    return document, []


def _read_scorecard(
    source: Path, special: list[str], higher_is: Direction | None, encoding: str | None
) -> tuple["Document", list[str]]:
    from scorewright.formats.importers.scorecard import convert_scorecard
    from scorewright.learning.options import ANY_COLUMN
    from scorewright.tables.columns import match_columns
    from scorewright.tables.scorecards import HEADERS, read_bins

    bins = read_bins(read_data(source, HEADERS, encoding), negated=higher_is is Direction.riskier)
    variables, declared = list({row.variable: row for row in bins}), special_codes(special)
    everywhere = declared.pop(ANY_COLUMN, {})
    codes = dict.fromkeys(variables, everywhere)
    for name, variable in match_columns(declared, variables).items():
        codes[variable] = everywhere | declared[name]
    return convert_scorecard(bins, source.stem.strip(". "), codes)


def _next_steps(document: "Document", source: Path, *, stated: bool) -> list[str]:
    if document.output:
        advice = "" if stated else "; if it is safer, convert with `--higher-is safer`"
        notes = [f"a higher `{document.output.name}` is taken to be {document.higher_is}{advice}"]
    else:
        notes = ["the table does not give the odds of its points: set `scale`, or `recalibrate`"]
    if source.suffix.lower() == ".fis" and not document.inference.samples:
        notes.append("MATLAB and Octave sample the output; `--samples 101` does as they do")
    return [*notes, "the model has no `policy` yet, so it refers every application"]
