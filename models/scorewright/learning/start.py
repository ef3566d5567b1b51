"""Where training starts: a rule base, the rows, and what the rules say of each."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from threadpoolctl import threadpool_limits

from scorewright.compiled import Floats
from scorewright.document import Document, parse_document
from scorewright.document.decision import Line, Scale
from scorewright.document.inputs import NumberInput
from scorewright.document.whole import FORMAT
from scorewright.errors import DataError, suggest
from scorewright.formats.tables.columns import match_columns, name_key
from scorewright.formats.tables.frames import Frame, headers_of, to_polars
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.learning.calibration import chained, cross_fitted, fit_fuzzy_line, fit_rising_line
from scorewright.learning.inputs import work_out_inputs
from scorewright.learning.options import TrainingOptions
from scorewright.learning.rules.search import learn_rules
from scorewright.learning.rules.wording import OUTPUT
from scorewright.learning.sample import Sample, read_sample, require_cases
from scorewright.learning.summary import Note
from scorewright.learning.terms import plain_terms
from scorewright.model import Model
from scorewright.portfolio.outcome import Labels, read_outcome, target_column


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
    held_out = cross_fitted(output * line.slope, sample.defaulted, options.seed)
    return Start(document, sample, line, held_out, excluded, protected or earlier, notes)


def start_afresh(
    frame: Frame,
    target: str,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    progress: Callable[[float], None],
) -> Start:
    """Work out the inputs, and learn the rules."""
    table = to_polars(frame)
    column = target_column(table, target)
    outcome = read_outcome(column, bad, good)
    require_cases(outcome.defaulted, outcome.left_out)
    inputs = work_out_inputs(table, column.name, outcome.defaulted, options)
    defaulted = outcome.defaulted[~np.isnan(outcome.defaulted)]
    sample = Sample(inputs.values, defaulted, outcome.default_is, outcome.left_out)

    progress(0.0)
    with threadpool_limits(1, "blas"):  # The folds take the cores, and BLAS would fight them.
        learned = learn_rules(inputs.specs, inputs.values, defaulted, options.seed, progress)
    sections = {}
    for (name, spec), values in zip(inputs.specs.items(), inputs.values, strict=True):
        terms = learned.terms.get(name) or plain_terms(spec, values)
        sections[name] = spec.model_dump(exclude_unset=True) | ({"terms": terms} if terms else {})
    document = parse_document(
        {
            "format": FORMAT,
            "name": options.name or "model",
            "inputs": sections,
            "output": OUTPUT,
            "rules": learned.rules,
            "scale": Scale().model_dump(),
        }
    )
    # On their own rows the rules look surer than they are; the held-out rows say by how much.
    output = RuleBase(document).infer(inputs.values).fuzzy_output
    doubt = fit_rising_line(learned.held_out, defaulted, steepest=1.0)
    line = chained(fit_rising_line(output, defaulted), doubt)
    return Start(document, sample, line, learned.held_out, [], inputs.protected, inputs.notes)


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
