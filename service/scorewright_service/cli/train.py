"""`scorewright train`: a table of past applications in, a deployable model out."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from scorewright.errors import ScorewrightError
from scorewright_service.cli._files import check_destination, read_data
from scorewright_service.cli._memory import lasting_objects
from scorewright_service.cli._options import (
    AsJson,
    Bad,
    Data,
    DefaultRate,
    Encoding,
    Good,
    Repeated,
    Seed,
    Special,
    Target,
    Weight,
    option,
    output_option,
    special_codes,
)
from scorewright_service.cli._summaries import finish, training_text
from scorewright_service.cli._terminal import shown_progress

if TYPE_CHECKING:
    from scorewright.neural.options import NetworkOptions


_network = partial(option, panel="The network")
_classic = partial(option, panel="Classic learning laws and stopping rules")


def command(
    context: typer.Context,
    data: Data,
    target: Target,
    output: Annotated[
        Path | None,
        output_option(
            "MODEL", "The file to write. By default DATA's name with .yaml, in this folder."
        ),
    ] = None,
    bad: Bad = None,
    good: Good = None,
    base: Annotated[
        Path | None, option("MODEL", "Keep this model's inputs and rules.", "--from")
    ] = None,
    name: Annotated[str | None, option("TEXT", "The model's name; by default its file's.")] = None,
    exclude: Annotated[Repeated, option("COL", "Leave this column out.")] = None,
    keep: Annotated[
        Repeated, option("COL", "Use it, though it looks protected, or like a leak, id or date.")
    ] = None,
    keep_protected: Annotated[
        bool, typer.Option("--keep-protected", help="Use sex, age and the like as inputs.")
    ] = False,
    protected: Annotated[
        Repeated, option("COL", "Keep it from the model, for fairness figures alone.")
    ] = None,
    category: Annotated[Repeated, option("COL", "Its numbers are labels.")] = None,
    number: Annotated[
        Repeated, option("COL", "It is a number, though it looks like labels.")
    ] = None,
    monotone: Annotated[
        Repeated, option("COL:safer|riskier", "What a higher value must mean.")
    ] = None,
    free: Annotated[Repeated, option("COL", "Give this number no direction.")] = None,
    no_directions: Annotated[
        bool, typer.Option("--no-directions", help="Give none but those of --monotone.")
    ] = False,
    special: Special = None,
    weight: Weight = None,
    default_rate: DefaultRate = None,
    date: Annotated[
        str | None, option("COL", "Each loan's date. The latest fifth is kept apart, as a test.")
    ] = None,
    compare: Annotated[str | None, option("COL", "A score or grade to compare with.")] = None,
    by: Annotated[Repeated, option("COL", "Give ranking and calibration by its values.")] = None,
    approval_rate: Annotated[
        float | None, option("SHARE", "Propose cut-offs that approve this share, such as 0.7.")
    ] = None,
    segments: Annotated[
        bool, typer.Option("--segments", help="Show a Kohonen map's segments of applicants.")
    ] = False,
    seed: Seed = 0,
    encoding: Encoding = None,
    as_json: AsJson = False,
    network_limit: Annotated[
        float | None,
        _network("POINTS", "The most that it moves a score; else 10, 20 or 40. 0 is no network."),
    ] = None,
    network_share: Annotated[
        float | None, _network("SHARE", "Blend it with the rules at this share, without a limit.")
    ] = None,
    layers: Annotated[str | None, _network("N,N...", "Hidden neurons by layer, or `none`.")] = None,
    activations: Annotated[
        str | None, _network("NAME,...", "relu, tanh, logistic or linear: one, or one a layer.")
    ] = None,
    ramps: Annotated[int | None, _network("N", "The ramps that encode each number.")] = None,
    size_factor: Annotated[
        float | None, _network("K", "Shrink the layers to the size guide with this k.")
    ] = None,
    folds: Annotated[int | None, _network("N", "Networks to average, one for each fold.")] = None,
    law: Annotated[
        str | None,
        _classic("NAME", "adam, momentum, plain, lbfgs, genetic, delta, hebb, hopfield."),
    ] = None,
    rate: Annotated[float | None, _classic("X", "The learning rate.")] = None,
    batch: Annotated[int | None, _classic("N", "Rows for each step of learning.")] = None,
    patience: Annotated[
        int | None, _classic("N", "Stop after N epochs with no better held-out loss; 0 never does.")
    ] = None,
    loss_below: Annotated[float | None, _classic("X", "Stop at a training loss under X.")] = None,
    loss_change_below: Annotated[
        float | None, _classic("X", "Stop when an epoch changes the loss by under X.")
    ] = None,
    weight_change_below: Annotated[
        float | None, _classic("X", "Stop when an epoch changes the weights by under X.")
    ] = None,
    gradient_below: Annotated[float | None, _classic("X", "Stop at a gradient under X.")] = None,
    max_epochs: Annotated[int | None, _classic("N", "Stop after N epochs.")] = None,
) -> None:
    """Learn inputs, rules, a network and cut-offs from past applications and their outcomes.

    Options that name a column or an outcome may be repeated.
    """
    from scorewright.learning.options import TrainingOptions

    output = output or _unused_file(data)
    check_destination(output, data)
    given: dict[str, Any] = _given(context.params, vars(TrainingOptions())) | {
        "name": name or (None if base else output.stem.strip(". ")),
        "categories": category or (),
        "monotone": dict(map(_direction, monotone or ())),
        "special": special_codes(special or []),
    }
    options = TrainingOptions(**given)

    with lasting_objects():
        from scorewright.learning.training import run_training, usual_network
        from scorewright.model import load

    rule_base = load(base) if base else None
    network = _network_options(context.params, usual_network(rule_base, options))
    options = replace(options, network=network)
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


def _given(flags: dict[str, Any], names: Iterable[str]) -> dict[str, Any]:
    """Most flags have the name of the field that they set."""
    return {name: flags[name] for name in names if flags.get(name) is not None}


def _network_options(flags: dict[str, Any], usual: "NetworkOptions") -> "NetworkOptions":
    from scorewright.neural.options import SINGLE_LAYER_LAWS

    shape = _given(flags, ("ramps", "size_factor", "folds", "law", "rate", "batch"))
    stopping = _given(flags, vars(usual.stopping))
    if flags["layers"] is not None:
        shape["hidden"] = _layers(flags["layers"])
    elif flags["law"] in SINGLE_LAYER_LAWS:
        shape["hidden"] = ()
    if names := flags["activations"]:
        shape["activations"] = tuple(name.strip() for name in names.split(","))
    if flags["patience"] == 0:
        stopping["patience"] = None
    return replace(usual, **shape, stopping=replace(usual.stopping, **stopping))


def _layers(text: str) -> tuple[int, ...]:
    try:
        return () if text in ("none", "0") else tuple(map(int, text.split(",")))
    except ValueError:
        raise ScorewrightError("--layers takes whole numbers, as in 64,32, or `none`") from None


def _direction(text: str) -> tuple[str, str]:
    column, _, direction = text.rpartition(":")
    if not column:
        raise ScorewrightError(f"--monotone takes `{text}:safer` or `{text}:riskier`")
    return column, direction.strip().lower()
