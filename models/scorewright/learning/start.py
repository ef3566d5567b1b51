"""Where training starts: a rule base, the rows, and what the rules say of each."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from scorewright.analysis.overlap import has_seen
from scorewright.compiled import Floats
from scorewright.document import Document, parse_document
from scorewright.document.decision import Calibration, Line, Scale
from scorewright.document.inputs import Input, NumberInput
from scorewright.document.sections import FORMAT
from scorewright.errors import DataError, Option, suggest
from scorewright.learning.calibration.lines import (
    chained,
    cross_fitted,
    fit_fuzzy_line,
    fit_rising_line,
    rescaled,
)
from scorewright.learning.calibration.long_run import at_rate
from scorewright.learning.carried_over import crisp_part, kept_settings, with_kept_rules
from scorewright.learning.directions import with_directions
from scorewright.learning.factors.learner import LearnedFactors, learn_factors
from scorewright.learning.kept_offers import offered_inputs
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.columns import Reading, Unusable
from scorewright.learning.preparation.inputs import work_out_inputs
from scorewright.learning.preparation.non_traits import is_named_as_weight, weight_note
from scorewright.learning.preparation.out_of_time import earlier_loans
from scorewright.learning.preparation.protected import attribute_of, find_protected
from scorewright.learning.preparation.sample import TableSample, read_sample, sample_of
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.batch import Batch
from scorewright.tables.cells import read_numbers
from scorewright.tables.columns import match_columns, name_key
from scorewright.tables.dates import Dates
from scorewright.tables.decimal_separator import detect_number_format
from scorewright.tables.frames import Frame, column_named, headers_of, to_polars
from scorewright.tables.scoring.past_loans import is_undated
from scorewright.tables.target import Labels, read_target
from scorewright.tables.weights import weight_column

_MOST_OPTIMISM = 1.25  # A line that steepens by more does so because the rules were edited.


class Start(NamedTuple):
    document: Document  # Without a network. Its `fuzzy_line` fits these rows.
    sample: TableSample
    held_out: Floats  # The rules' log-odds for each row, from rules not fitted on it here.
    free: set[str]  # Inputs for which no direction is to be found.
    excluded: list[str]  # Inputs that the network must not read.
    protected: tuple[str, ...]
    notes: list[Note]
    learned: LearnedFactors | None = None
    is_seen: bool = False  # Whether the rules may have been fitted on these rows before.
    left_out: Mapping[str, str] = {}  # Why, for each column that is no input.


class Prepared(NamedTuple):
    specs: dict[str, Input]  # The inputs to learn rules from, whose values the sample holds.
    kept: dict[str, Input]  # Those of an earlier model's crisp rules and offers.
    unscored: dict[str, Floats]  # The values of the kept inputs that are not among the `specs`.
    sample: TableSample
    free: set[str]
    protected: tuple[str, ...]
    notes: list[Note]
    left_out: Mapping[str, str]


def start_from(
    base: Model,
    frame: Frame,
    target: str,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    dates: Dates | None = None,
) -> Start:
    """Take the inputs and rules of a model as they stand."""
    for option in ("special", "categories", "number"):
        if getattr(options, option):
            cause = "the model declares its numbers, categories and special codes; leave out "
            raise DataError(cause, Option(option))
    document, headers = base.document, headers_of(frame)
    free, monotone = _asked_directions(document.inputs, options)
    document = with_directions(document, dict.fromkeys(free) | monotone).replace(
        name=options.name or document.name,
        blend=None,
        network=None,
        calibration=None,
        training=None,
    )
    given = tuple(match_columns(options.protected, headers).values())
    table = to_polars(frame)
    protected = _united(given, _still_protected(base.document.protected, table, options))
    settled = set(map(name_key, (target, *protected, *options.exclude, *options.no_traits)))
    others = [header for header in table.columns if name_key(header) not in settled]
    # The author of a fuzzy rule has chosen what it reads.
    read = document.with_operands({*document.scored_inputs, *offered_inputs(document)})
    kept = set(map(name_key, (*options.keep, *read)))
    asked = [name for name in others if options.keep_protected or name_key(name) in kept]
    found, notes = find_protected(table, others, asked)
    protected += found
    unwanted = dict.fromkeys((*options.exclude, *options.no_traits))
    excluded = [name for column in unwanted if (name := _input_named(document.inputs, column))]
    excluded += [name for name in _protected_inputs(document, protected) if name not in excluded]
    match_columns([c for c in options.exclude if not _input_named(document.inputs, c)], headers)
    notes += [
        Note("excluded", name, f"the network does without `{name}`, which stays an input")
        for name in excluded
    ]
    model = Model(document)
    if is_undated(model, frame):
        finding = "formulas counted up to the current day, and not to the day of each application"
        advice = "give those days in a column `as_of`, or name their column with "
        notes.append(Note.of("no_as_of", None, finding, advice, Option("date")))
    weight = weight_column(base.document, frame, options.weight)
    sample = read_sample(model, frame, target, bad, good, weight)
    sample, said = _to_learn_from(sample, options, dates)
    notes += said
    for name in filter(is_named_as_weight, others):
        if not _input_named(document.inputs, name):  # Weights that matter must not be overlooked.
            values = read_numbers(table[name], detect_number_format(table)).values
            weight_note(name, values[sample.rows], sample)
    output = model.rules.infer(sample.values).fuzzy_output
    line = fit_fuzzy_line(document, output, sample)
    held_out = cross_fitted(output * line.slope, sample, options.seed)
    is_seen = has_seen(base.document, sample.values)
    if is_seen and base.document.calibration:
        line = _no_surer(line, base.document, output, sample)
    if document.factors:
        correction = chained(document.scale.line, line)
        document = document.replace(scale=rescaled(document.scale, correction))
    else:
        document = document.replace(calibration=Calibration(fuzzy=line))
    return Start(document, sample, held_out, free, excluded, protected, notes, is_seen=is_seen)


def _to_learn_from(
    sample: TableSample, options: TrainingOptions, dates: Dates | None
) -> tuple[TableSample, list[Note]]:
    sample, notes = at_rate(sample, options.default_rate)
    if options.date is None or dates is None:
        return sample, notes
    sample, said = earlier_loans(sample, options.date, dates)
    return sample, notes + said


def _still_protected(
    earlier: Sequence[str], table: pl.DataFrame, options: TrainingOptions
) -> tuple[str, ...]:
    """An earlier model's protected attributes, but for those that the options now let in."""
    kept = list(options.keep)
    if options.keep_protected and earlier:
        kept += [column.name for column in table if attribute_of(column)]
    keys = set(map(name_key, kept))
    return tuple(name for name in earlier if name_key(name) not in keys)


def _no_surer(line: Line, base: Document, output: Floats, sample: TableSample) -> Line:
    """Rules look surer on the rows that made them, so those rows cannot steepen their line."""
    earlier, covered = base.fuzzy_line, ~np.isnan(output)
    if not base.calibrated and line.slope / earlier.slope > _MOST_OPTIMISM:
        return line
    log_odds = earlier.at(output[covered])
    return chained(earlier, fit_rising_line(log_odds, sample[covered], steepest=1.0))


def prepare(
    frame: Frame,
    target: str,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    replacing: Document | None,
    dates: Dates | None,
) -> Prepared:
    """Work out the inputs, beside those that are kept of an earlier model."""
    table = to_polars(frame)
    earlier = _still_protected(replacing.protected if replacing else (), table, options)
    column = column_named(table, target)
    keys = set(map(name_key, table.columns))
    present = [name for name in earlier if name_key(name) in keys]
    weight = weight_column(replacing, table, options.weight)
    options = replace(options, protected=(*options.protected, *present), weight=weight)
    crisp = crisp_part(replacing) if replacing else None
    # A new input must not take the name of an offer, or of a result that is read.
    results = replacing.variables.keys() - replacing.inputs if replacing else set()
    namesakes = [name for name in table.columns if name.strip() in results]
    options = replace(options, exclude=(*options.exclude, *namesakes))
    if crisp:
        table = _with_columns_for(crisp, table, column.name)
        sample = read_sample(Model(crisp), table, column.name, bad, good, weight)
    else:
        no_inputs = Batch(np.empty((0, len(table))), {})
        sample = sample_of(no_inputs, read_target(column, bad, good), table, weight)
    sample, said = _to_learn_from(sample, options, dates)
    kept = dict(crisp.inputs) if crisp else {}
    columns = dict(zip(kept, sample.values, strict=True))
    declared = {name: _reading(spec, columns[name]) for name, spec in kept.items()}
    before = replacing.asked_inputs if replacing else None
    inputs = work_out_inputs(table, column.name, sample, options, declared, before)

    match_columns(options.free, table.columns)
    left_out = {name for name in options.free if not _input_named(inputs.specs, name)}
    asked = replace(options, free=[name for name in options.free if name not in left_out])
    free, _ = _asked_directions(inputs.specs, asked)
    specs = {
        name: spec.model_copy(update={"monotone": None}) if name in free and spec.monotone else spec
        for name, spec in inputs.specs.items()
    }
    unscored = {name: columns[name] for name in kept if name not in specs}
    readers = "crisp rules and offers" if crisp and crisp.offers else "crisp rules"
    notes = [note for note in inputs.notes if note.column not in (*unscored, *namesakes)] + [
        Note("crisp_only", name, f"`{name}` stays an input for the {readers}, and is not scored")
        for name in unscored
    ]
    notes += [
        Note("excluded", name, f"`{name}` has the name of one of the model's own results")
        for name in namesakes
    ]
    sample, protected = replace(sample, values=inputs.values), _united(inputs.protected, earlier)
    return Prepared(specs, kept, unscored, sample, free, protected, notes + said, inputs.left_out)


def start_afresh(
    frame: Frame,
    target: str,
    bad: Labels,
    good: Labels,
    options: TrainingOptions,
    progress: Callable[[float], None],
    replacing: Document | None = None,
    *,
    is_blend: bool = False,
    dates: Dates | None = None,
) -> Start:
    """Learn the rules, beside what is kept of an earlier model."""
    found = prepare(frame, target, bad, good, options, replacing, dates)
    specs, kept, sample, free = found.specs, found.kept, found.sample, found.free
    scale = replacing.scale if replacing else Scale()
    progress(0.0)
    learned = learn_factors(specs, sample, free=free, scale=scale, progress=progress)
    sections = dict(learned.sections["inputs"])
    for name in learned.left_out:
        if name in kept or is_blend:  # Something reads it after all, so it is asked for as usual.
            sections[name] = specs[name].model_dump(exclude_unset=True, exclude_none=True)
    unscored = {name: kept[name] for name in found.unscored}
    document = parse_document(
        {
            "format": FORMAT,
            "name": options.name or (replacing.name if replacing else "model"),
            **learned.sections,
            "inputs": sections | unscored,
            "scale": scale.model_dump(),
            **(kept_settings(replacing) if replacing else {}),
        }
    )
    document = with_kept_rules(document, replacing) if replacing else document
    if unscored:
        sample = replace(sample, values=np.vstack([sample.values, *found.unscored.values()]))
    _protected_inputs(document, found.protected)
    held_out, excluded = scale.log_odds(learned.held_out), list(unscored)
    return Start(
        document,
        sample,
        held_out,
        free,
        excluded,
        found.protected,
        found.notes,
        learned,
        left_out=found.left_out,
    )


def _with_columns_for(crisp: Document, table: pl.DataFrame, target: str) -> pl.DataFrame:
    """Headers spelled as the crisp rules spell their inputs, and none that is a formula's name."""
    table = table.drop(name for name in crisp.formulas if name in table and name != target)
    try:
        headers = match_columns(crisp.asked_inputs, table.columns)
    except DataError as error:
        readers = "offers and crisp rules" if crisp.offers else "crisp rules"
        remedy = f"The model's {readers} need each such column: add it, or drop those rules"
        raise DataError(f"{error}\n{remedy}") from None
    return table.rename({header: name for name, header in headers.items() if header != target})


def _reading(spec: Input, values: Floats) -> Reading | Unusable:
    if spec.type == "date":
        return Unusable("date", "is a date")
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
    for name in filter(None, (_input_named(document.inputs, column) for column in protected)):
        found |= (derived := document.with_formulas_over([name]))
        if not derived.isdisjoint(document.scored_inputs):
            raise DataError(
                f"`{name}` is protected, but the model's fuzzy rules read it; remove it"
            )
        if not derived.isdisjoint(offered_inputs(document)):
            raise DataError(f"`{name}` is protected, but an offer of the model reads it; remove it")
    return [name for name in document.inputs if name in found]


def _input_named(inputs: Mapping[str, Input], column: str) -> str | None:
    alike = (name for name in inputs if name_key(name) == name_key(column))
    return column if column in inputs else next(alike, None)


def _asked_directions(
    inputs: Mapping[str, Input], options: TrainingOptions
) -> tuple[set[str], dict[str, str]]:
    """The inputs that are to be free, and those that are given a direction."""
    numbers = {name: spec for name, spec in inputs.items() if isinstance(spec, NumberInput)}

    def number(column: str, option: str) -> str:
        if (name := _input_named(numbers, column)) is None:
            hint = suggest(column, numbers)
            raise DataError(Option(option), f": no number input `{column}`{hint}")
        return name

    monotone = {number(column, "monotone"): way for column, way in options.monotone.items()}
    free = {number(column, "free") for column in options.free}
    if both := free & monotone.keys():
        raise DataError(f"`{min(both)}` is in both ", Option("free"), " and ", Option("monotone"))
    return numbers.keys() - monotone.keys() if options.no_directions else free, monotone
