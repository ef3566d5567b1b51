"""`scorewright tune`: adjust and simplify a rule base on outcomes."""

from pathlib import Path
from typing import Annotated

import typer

from scorewright_service.cli import _learning as shared
from scorewright_service.cli._summaries import tuning_text


def command(
    model: Annotated[Path, typer.Argument(metavar="MODEL", help="The model file to start from.")],
    data: shared.Data,
    target: shared.Target,
    output: Annotated[
        Path, typer.Option("--output", "-o", metavar="MODEL", help="The model file to write.")
    ],
    bad: shared.Bad = None,
    good: shared.Good = None,
    seed: shared.Seed = 0,
    encoding: shared.Encoding = None,
    as_json: shared.AsJson = False,
) -> None:
    """Adjust λ-cuts, the operator, weights and corners, then simplify, as far as it holds."""
    shared.check_destination(output, data)

    from scorewright.learning.tuning import run_tuning
    from scorewright.model import load
    from scorewright.portfolio.inputs import needed_columns

    start = load(model)
    frame = shared.read_data(data, [target, *needed_columns(start)], encoding)
    with shared.shown_progress() as progress:
        tuned, summary = run_tuning(
            start, frame, target, bad=bad, good=good, seed=seed, progress=progress
        )
    shared.finish(tuned, output, summary, tuning_text(summary), as_json=as_json)
