"""`scorewright tune`: adjust and simplify a rule base on outcomes."""

from pathlib import Path
from typing import Annotated

import typer

from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._options import (
    AsJson,
    Bad,
    Data,
    Encoding,
    Good,
    Seed,
    Target,
    Weight,
    output_option,
)
from scorewright_service.cli._summaries import finish, tuning_text
from scorewright_service.cli._terminal import shown_progress


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model file to start from.")],
    data: Data,
    target: Target,
    output: Annotated[Path, output_option("MODEL", "The model file to write.")],
    bad: Bad = None,
    good: Good = None,
    weight: Weight = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Adjust lambda-cuts, the operator, weights and corners, then simplify, as far as it holds."""
    check_destination(output, data)

    from scorewright.learning.tuning import run_tuning
    from scorewright.model import load

    start = load(model)
    frame = read_data(data, [target, *start.document.asked_inputs], encoding)
    with shown_progress() as progress:
        tuned, summary = run_tuning(
            start, frame, target, bad=bad, good=good, weight=weight, seed=seed, progress=progress
        )
    finish(tuned, output, summary, tuning_text(summary), as_json=as_json)
