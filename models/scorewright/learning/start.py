"""Where training starts: a rule base, the rows, and what the rules say of each."""

from typing import NamedTuple

from scorewright.compiled import Floats
from scorewright.document import Document
from scorewright.document.decision import Line
from scorewright.document.inputs import NumberInput
from scorewright.errors import DataError, suggest
from scorewright.formats.columns import match_columns, name_key
from scorewright.formats.frames import Frame, headers_of
from scorewright.learning.calibration import along, fit_fuzzy_line
from scorewright.learning.options import TrainingOptions
from scorewright.learning.outcome import Labels
from scorewright.learning.sample import Sample, read_sample
from scorewright.learning.summary import Note
from scorewright.model import Model


class Start(NamedTuple):
    document: Document  # Without a network or calibration.
    sample: Sample
    line: Line  # From the fuzzy output to log-odds.
    held_out: Floats  # The rules' log-odds for each row, from rules not fitted on it.
    excluded: list[str]  # Inputs that the network must not read.
    protected: tuple[str, ...]
    notes: list[Note]


def start_from(
    base: Model, frame: Frame, target: str, bad: Labels, good: Labels, options: TrainingOptions
) -> Start:
    """Take the inputs and rules of a model as they stand."""
    if options.special or options.categories:
        raise DataError("with --from, the model file declares the categories and special codes")
    document, headers = base.document, headers_of(frame)
    document = document.replace(
        name=options.name or document.name,
        inputs=_with_directions(document, options),
        network=None,
        calibration=None,
        training=None,
    )
    protected = tuple(match_columns(options.protected, headers).values())
    for column in protected:
        if name := _input_named(document, column):
            raise DataError(f"`{name}` is protected, but is one of the model's inputs; remove it")
    excluded = [name for column in options.exclude if (name := _input_named(document, column))]
    match_columns([c for c in options.exclude if not _input_named(document, c)], headers)
    notes = [
        Note("excluded", name, f"the network does without `{name}`, which stays an input")
        for name in excluded
    ]
    model = Model(document)
    sample = read_sample(model, frame, target, bad, good)
    output = model.rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(document, output, sample.defaulted)
    earlier = base.document.training.protected if base.document.training else ()
    return Start(document, sample, line, along(line, output), excluded, protected or earlier, notes)


def _input_named(document: Document, column: str) -> str | None:
    alike = (name for name in document.inputs if name_key(name) == name_key(column))
    return column if column in document.inputs else next(alike, None)


def _with_directions(document: Document, options: TrainingOptions) -> dict[str, object]:
    inputs: dict[str, object] = dict(document.inputs)
    numbers = {n: spec for n, spec in document.inputs.items() if isinstance(spec, NumberInput)}
    for column, direction in options.monotone.items():
        if (name := _input_named(document, column)) not in numbers:
            raise DataError(f"--monotone: no number input `{column}`{suggest(column, numbers)}")
        inputs[name] = numbers[name].model_copy(update={"monotone": direction})
    return inputs
