"""`scorewright train`: a table of past applications in, a deployable model out."""

import math
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scorewright.errors import ScorewrightError
from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._options import AsJson, Bad, Data, Encoding, Good, Seed, Target
from scorewright_service.cli._summaries import finish, training_text
from scorewright_service.cli._terminal import shown_progress

if TYPE_CHECKING:
    from scorewright.neural.options import NetworkOptions


def _option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help, show_default=False)


def command(
    data: Data,
    target: Target,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output",
            "-o",
            metavar="MODEL",
            help="The model file to write. By default DATA's name with .yaml, in this folder.",
        ),
    ] = None,
    bad: Bad = None,
    good: Good = None,
    base: Annotated[
        Path | None,
        typer.Option("--from", metavar="MODEL", help="Keep this model's inputs and rules."),
    ] = None,
    name: Annotated[str | None, _option("TEXT", "The model's name; by default its file's.")] = None,
    exclude: Annotated[list[str] | None, _option("COL", "Leave this column out.")] = None,
    keep: Annotated[
        list[str] | None, _option("COL", "Use it, though it looks like a leak, an id or a date.")
    ] = None,
    protected: Annotated[
        list[str] | None, _option("COL", "Keep it from the model, for fairness figures alone.")
    ] = None,
    category: Annotated[list[str] | None, _option("COL", "Its numbers are labels.")] = None,
    monotone: Annotated[
        list[str] | None, _option("COL:safer|riskier", "What a higher value must mean.")
    ] = None,
    special: Annotated[
        list[str] | None, _option("[COL:][NAME=]CODE", "A number that is a code, and no quantity.")
    ] = None,
    approval_rate: Annotated[
        float | None, _option("SHARE", "Propose cut-offs that approve this share, such as 0.7.")
    ] = None,
    network_share: Annotated[
        float | None, _option("SHARE", "The network's share of the blend; else fitted, up to 0.8.")
    ] = None,
    segments: Annotated[
        bool, typer.Option("--segments", help="Show a Kohonen map's segments of applicants.")
    ] = False,
    layers: Annotated[str | None, _option("N,N...", "Hidden neurons by layer, or `none`.")] = None,
    activations: Annotated[
        str | None, _option("NAME,...", "relu, tanh, logistic or linear: one, or one a layer.")
    ] = None,
    ramps: Annotated[int | None, _option("N", "The ramps that encode each number.")] = None,
    size_factor: Annotated[
        float | None, _option("K", "Shrink the layers to the size guide with this k.")
    ] = None,
    folds: Annotated[int | None, _option("N", "Networks to average, one for each fold.")] = None,
    law: Annotated[
        str | None, _option("NAME", "adam, momentum, plain, lbfgs, genetic, delta, hebb, hopfield.")
    ] = None,
    rate: Annotated[float | None, _option("X", "The learning rate.")] = None,
    batch: Annotated[int | None, _option("N", "Rows for each step of learning.")] = None,
    patience: Annotated[
        int | None, _option("N", "Stop after N epochs with no better held-out loss; 0 never does.")
    ] = None,
    loss_below: Annotated[float | None, _option("X", "Stop at a training loss under X.")] = None,
    loss_change_below: Annotated[
        float | None, _option("X", "Stop when an epoch changes the loss by under X.")
    ] = None,
    weight_change_below: Annotated[
        float | None, _option("X", "Stop when an epoch changes the weights by under X.")
    ] = None,
    gradient_below: Annotated[float | None, _option("X", "Stop at a gradient under X.")] = None,
    max_epochs: Annotated[int | None, _option("N", "Stop after N epochs.")] = None,
    seed: Seed = 0,
    encoding: Encoding = None,
    as_json: AsJson = False,
) -> None:
    """Learn inputs, rules, a network and cut-offs from past applications and their outcomes.

    Options that name a column or an outcome may be repeated.
    """
    from scorewright.learning.options import TrainingOptions

    output = output or _unused_file(data)
    check_destination(output, data)
    shape = _given(
        hidden=_layers(layers),
        activations=activations and tuple(part.strip() for part in activations.split(",")),
        ramps=ramps,
        size_factor=size_factor,
        folds=folds,
        law=law,
        rate=rate,
        batch=batch,
    )
    stopping = _given(
        patience=patience,
        loss_below=loss_below,
        loss_change_below=loss_change_below,
        weight_change_below=weight_change_below,
        gradient_below=gradient_below,
        max_epochs=max_epochs,
    )
    options = TrainingOptions(
        name=name or (None if base else output.stem.strip(". ")),
        exclude=exclude or (),
        keep=keep or (),
        protected=protected or (),
        categories=category or (),
        monotone=dict(map(_direction, monotone or ())),
        special=_special_codes(special or []),
        approval_rate=approval_rate,
        network_share=network_share,
        segments=segments,
        network=_network(shape, stopping),
        seed=seed,
    )

    from scorewright.learning.training import run_training
    from scorewright.model import load

    rule_base = load(base) if base else None
    expect = [target, *(rule_base.document.asked_inputs if rule_base else ())]
    frame = read_data(data, expect, encoding)
    with shown_progress() as progress:
        model, summary = run_training(
            frame, target, bad=bad, good=good, base=rule_base, options=options, progress=progress
        )
    finish(model, output, summary, training_text(summary), as_json=as_json)


def _unused_file(data: Path) -> Path:
    if (output := Path(f"{data.stem}.yaml")).exists():
        raise ScorewrightError(f"{output} is there already; say with -o which file to write")
    return output


def _given(**settings: Any) -> dict[str, Any]:
    return {name: value for name, value in settings.items() if value is not None}


def _network(shape: dict[str, Any], stopping: dict[str, Any]) -> "NetworkOptions":
    from scorewright.neural.options import SINGLE_LAYER_LAWS, NetworkOptions

    if shape.get("law") in SINGLE_LAYER_LAWS:
        shape = {"hidden": (), **shape}
    if stopping.get("patience") == 0:
        stopping = {**stopping, "patience": None}
    options = NetworkOptions(**shape)
    return replace(options, stopping=replace(options.stopping, **stopping))


def _layers(text: str | None) -> tuple[int, ...] | None:
    if text is None:
        return None
    try:
        return () if text in ("none", "0") else tuple(map(int, text.split(",")))
    except ValueError:
        raise ScorewrightError("--layers takes whole numbers, as in 64,32, or `none`") from None


def _direction(text: str) -> tuple[str, str]:
    column, _, direction = text.rpartition(":")
    if not column:
        raise ScorewrightError(f"--monotone takes `{text}:safer` or `{text}:riskier`")
    return column, direction.strip().lower()


def _special_codes(texts: list[str]) -> dict[str, dict[str, float]]:
    from scorewright.learning.options import ANY_COLUMN, code_name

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
