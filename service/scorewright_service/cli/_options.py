"""The arguments and options that several commands take, and how `--help` lists them."""

import math
from pathlib import Path
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from scorewright.errors import ScorewrightError


class CommandWithPanels(TyperCommand):
    """Typer shows panels only through Rich, which is slow to load and draws boxes round errors."""

    def format_options(self, ctx: Any, formatter: Any) -> None:
        panels: dict[str, list[tuple[str, str]]] = {}
        for each in self.get_params(ctx):
            title = getattr(each, "rich_help_panel", None) or f"{each.param_type_name.title()}s"
            if record := each.get_help_record(ctx):
                panels.setdefault(title, []).append(record)
        for title, records in panels.items():
            with formatter.section(title):
                formatter.write_dl(records)


def option(metavar: str, help: str, *flags: str, panel: str | None = None) -> Any:
    return typer.Option(*flags, metavar=metavar, help=help, rich_help_panel=panel)


def output_option(metavar: str, help: str) -> Any:
    return option(metavar, help, "--output", "-o")


ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="The model file, YAML or JSON.")]
Data = Annotated[
    Path,
    typer.Argument(metavar="DATA", help="CSV, Excel, Parquet, JSON Lines, SAS, SPSS or Stata."),
]
Repeated = list[str] | None
Target = Annotated[str, option("COL", "The column that holds the outcome.")]
Bad = Annotated[
    Repeated, option("VALUE", "The outcome that means a default, unless 1, true or bad.")
]
Good = Annotated[
    Repeated, option("VALUE", "An outcome that means repaid; others are then left out.")
]
Special = Annotated[
    Repeated, option("[COL:][NAME=]CODE", "A number that is a code, not a quantity.")
]
Weight = Annotated[str | None, option("COL", "How many loans each row stands for.")]
DefaultRate = Annotated[
    float | None, option("SHARE", "The long-run default rate to calibrate to, such as 0.04.")
]
Seed = Annotated[int, typer.Option(min=0, metavar="N", help="The same seed gives the same model.")]
Encoding = Annotated[
    str | None, option("NAME", "The input's encoding, such as cp1250, if misread.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print the result as JSON.")]
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]


def special_codes(texts: list[str]) -> dict[str, dict[str, float]]:
    from scorewright.document.spellings import code_name
    from scorewright.learning.options import ANY_COLUMN

    codes: dict[str, dict[str, float]] = {}
    for text in texts:
        column, _, declaration = text.rpartition(":")
        name, _, figure = declaration.rpartition("=")
        try:
            code = float(figure)
        except ValueError:
            code = math.nan
        if not math.isfinite(code):
            raise ScorewrightError(
                f"--special `{text}` must end in a number, as in income:withheld=99999999"
            )
        codes.setdefault(column or ANY_COLUMN, {})[name or code_name(code)] = code
    return codes
