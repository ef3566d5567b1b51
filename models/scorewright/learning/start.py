"""Where training starts: a rule base, the rows, and what the rules say of each."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl
from threadpoolctl import threadpool_limits

from scorewright.compiled import Floats
from scorewright.document import Document, parse_document
from scorewright.document.decision import Line, Scale
from scorewright.document.inputs import Input, NumberInput
from scorewright.document.schema import FORMAT
from scorewright.errors import DataError, Option, suggest
from scorewright.fuzzy.rule_base import RuleBase
from scorewright.learning.calibration.lines import (
    chained,
    cross_fitted,
    fit_fuzzy_line,
    fit_rising_line,
)
from scorewright.learning.carried_over import (
    beside_crisp_rules,
    crisp_part,
    kept_settings,
    protected_of,
    with_formulas_over,
)
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.columns import Reading, Unusable
from scorewright.learning.preparation.inputs import work_out_inputs
from scorewright.learning.preparation.sample import TableSample, read_sample, sample_of
from scorewright.learning.preparation.terms import plain_terms
from scorewright.learning.rules.naming import OUTPUT
from scorewright.learning.rules.search import learn_rules
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.frames import Frame, headers_of, to_polars
from scorewright.tables.target import Labels, read_target, target_column


class Start(NamedTuple):
    document: Document  # Without a network or calibration.
    sample: TableSample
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
        option = Option("special" if options.special else "categories")
        raise DataError("the model declares its categories and special codes; leave out ", option)
    document, headers = base.document, headers_of(frame)
    document = document.replace(
        name=options.name or document.name,
        inputs=_with_directions(document, options),
        network=None,
        calibration=None,
        training=None,
    )
    given = tuple(match_columns(options.protected, headers).values())
    protected = _united(given, protected_of(base.document))
    excluded = [name for column in options.exclude if (name := _input_named(document, column))]
    excluded += [name for name in _protected_inputs(document, protected) if name not in excluded]
    match_columns([c for c in options.exclude if not _input_named(document, c)], headers)
    notes = [
        Note("excluded", name, f"the network does without `{name}`, which stays an input")
        for name in excluded
    ]
    model = Model(document)
    sample = read_sample(model, frame, target, bad, good)
    output = model.rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(document, output, sample)
    held_out = cross_fitted(output * line.slope, sample, options.seed)
    return Start(document, sample, line, held_out, excluded, protected, notes)


def start_afresh(
    frame: Frame,
    target: str,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    progress: Callable[[float], None],
    replacing: Document | None = None,
) -> Start:
    """Work out the inputs and learn the rules, beside what is kept of an earlier model."""
    table, earlier = to_polars(frame), protected_of(replacing)
    column = target_column(table, target)
    keys = set(map(name_key, table.columns))
    present = [name for name in earlier if name_key(name) in keys]
    options = replace(options, protected=(*options.protected, *present))
    crisp = crisp_part(replacing) if replacing else None
    if crisp:
        table = _with_columns_for(crisp, table, column.name)
        sample = read_sample(Model(crisp), table, column.name, bad, good)
    else:
        sample = sample_of(Batch(np.empty((0, len(table))), {}), read_target(column, bad, good))
    kept = dict(crisp.inputs) if crisp else {}
    columns = dict(zip(kept, sample.values, strict=True))
    declared = {name: _reading(spec, columns[name]) for name, spec in kept.items()}
    inputs = work_out_inputs(table, column.name, sample, options, declared)

    progress(0.0)
    with threadpool_limits(1, "blas"):  # The folds take the cores, and BLAS would fight them.
        learned = learn_rules(inputs.specs, inputs.values, sample.defaulted, options.seed, progress)
    sections: dict[str, object] = {}
    for (name, spec), values in zip(inputs.specs.items(), inputs.values, strict=True):
        terms = learned.terms.get(name) or plain_terms(spec, values)
        sections[name] = spec.model_dump(exclude_unset=True) | ({"terms": terms} if terms else {})
    unscored = {name: spec for name, spec in kept.items() if name not in sections}
    document = parse_document(
        {
            "format": FORMAT,
            "name": options.name or (replacing.name if replacing else "model"),
            "inputs": sections | unscored,
            "output": OUTPUT,
            "rules": beside_crisp_rules(learned.rules, crisp) if crisp else learned.rules,
            "scale": Scale().model_dump(),
            **(kept_settings(replacing) if replacing else {}),
        }
    )
    rest = [columns[name] for name in unscored]
    values = np.vstack([inputs.values, *rest]) if rest else inputs.values
    sample = replace(sample, values=values)
    # On their own rows the rules look surer than they are; the held-out rows say by how much.
    output = RuleBase(document).infer(values).fuzzy_output
    shrinkage = fit_rising_line(learned.held_out, sample, steepest=1.0)
    line = chained(fit_rising_line(output, sample), shrinkage)
    protected = _united(inputs.protected, earlier)
    notes = [note for note in inputs.notes if note.column not in unscored] + [
        Note("crisp_only", name, f"`{name}` stays an input for the crisp rules, and is not scored")
        for name in unscored
    ]
    return Start(document, sample, line, learned.held_out, list(unscored), protected, notes)


def _with_columns_for(crisp: Document, table: pl.DataFrame, target: str) -> pl.DataFrame:
    """Headers spelled as the crisp rules spell their inputs, and none that is a formula's name."""
    table = table.drop(name for name in crisp.formulas if name in table and name != target)
    try:
        headers = match_columns(crisp.asked_inputs, table.columns)
    except DataError as error:
        remedy = "The model's crisp rules need each such column: add it, or drop those rules"
        raise DataError(f"{error}\n{remedy}") from None
    return table.rename({header: name for name, header in headers.items() if header != target})


def _reading(spec: Input, values: Floats) -> Reading | Unusable:
    if len(np.unique(values)) < 2:
        return Unusable("constant", "never varies")
    return Reading(spec.model_dump(exclude_unset=True, exclude={"terms"}), values)


def _united(given: Sequence[str], earlier: Sequence[str]) -> tuple[str, ...]:
    """Naming one more protected attribute forgets none."""
    keys = set(map(name_key, given))
    return (*given, *(name for name in earlier if name_key(name) not in keys))


def _protected_inputs(document: Document, protected: Sequence[str]) -> list[str]:
    """Only a crisp rule, such as a minimum age, may read one or a formula over one."""
    found: set[str] = set()
    for name in filter(None, (_input_named(document, column) for column in protected)):
        found |= (derived := with_formulas_over(document, [name]))
        if not derived.isdisjoint(document.scored_inputs):
            raise DataError(
                f"`{name}` is protected, but the model's fuzzy rules read it; remove it"
            )
    return [name for name in document.inputs if name in found]


def _input_named(document: Document, column: str) -> str | None:
    alike = (name for name in document.inputs if name_key(name) == name_key(column))
    return column if column in document.inputs else next(alike, None)


def _with_directions(document: Document, options: TrainingOptions) -> dict[str, object]:
    inputs: dict[str, object] = dict(document.inputs)
    numbers = {n: spec for n, spec in document.inputs.items() if isinstance(spec, NumberInput)}
    for column, direction in options.monotone.items():
        if (name := _input_named(document, column)) not in numbers:
            hint = suggest(column, numbers)
            raise DataError(Option("monotone"), f": no number input `{column}`{hint}")
        inputs[name] = numbers[name].model_copy(update={"monotone": direction})
    return inputs
