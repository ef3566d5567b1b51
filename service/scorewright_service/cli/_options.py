"""The arguments and options that several commands take."""

from pathlib import Path
from typing import Annotated

import typer

ModelFile = Annotated[Path, typer.Argument(metavar="MODEL", help="The model file, YAML or JSON.")]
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
Port = Annotated[int, typer.Option(min=0, max=65535, help="0 picks a free one.")]
