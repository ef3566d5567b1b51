"""Training from end to end: rules, network, statistics and cut-offs."""

from collections.abc import Callable
from dataclasses import replace

from msgspec.structs import asdict

from scorewright.analysis.strategy import Book
from scorewright.document import Document
from scorewright.document.formula import operands_of
from scorewright.learning.adjustment import ADJUSTING_NETWORK
from scorewright.learning.calibration.long_run import calibrated_to, earlier_rate, long_run_shift
from scorewright.learning.calibration.stress_values import notes_on_blanks, with_stress_values
from scorewright.learning.carried_over import with_kept_shape
from scorewright.learning.development import with_development_record
from scorewright.learning.directions import directions_of_data, directions_of_rules
from scorewright.learning.evaluation.breakdown import break_down, read_columns
from scorewright.learning.evaluation.costs import Costs, measure_costs
from scorewright.learning.evaluation.figures import review
from scorewright.learning.evaluation.proxies import find_proxies
from scorewright.learning.evaluation.scorecard import describe_factors
from scorewright.learning.evaluation.segments import describe_segments
from scorewright.learning.networks import Trainer, fit_on_every_input
from scorewright.learning.options import TrainingOptions
from scorewright.learning.preparation.leaks import stop_if_too_good
from scorewright.learning.start import Start, start_afresh, start_from
from scorewright.learning.summary import NOT_HELD_OUT, Progress, TrainingSummary, no_progress
from scorewright.model import Model
from scorewright.neural.options import LINEAR_BASELINE, NetworkOptions
from scorewright.tables.frames import Frame
from scorewright.tables.scoring.past_loans import with_as_of
from scorewright.tables.target import Labels

_WHY_UNUSED = {
    "weak": "adds too little to the other inputs",
    "reversed": "would count against its own direction, beside the other inputs",
    "no_room": "matters less than those that fill the model",
    "formula": "is a formula",
}


def run_training(
    frame: Frame,
    target: str,
    *,
    bad: Labels = None,
    good: Labels = None,
    base: Model | None = None,
    replacing: Document | None = None,
    options: TrainingOptions | None = None,
    progress: Progress = no_progress,
    with_costs: bool = True,
) -> tuple[Model, TrainingSummary]:
    """Learn a whole model from a table, or with `base`, all but its inputs and rules.

    A whole model keeps the protected attributes, cut-offs and crisp rules of one it is `replacing`.
    `with_costs` trains again, for the summary to say what the limit and the directions cost.
    """
    options = options or TrainingOptions()
    rate = options.default_rate or earlier_rate(base.document if base else replacing)
    options = replace(options, default_rate=rate)
    share = _chosen_share(base, options)
    progress("Reading the columns", 0.0)
    frame = with_as_of(base, frame, options.date) if base else frame
    columns = read_columns(frame, target, options, base)
    if base is None:
        heard = _stage(progress, "Learning the rules", 0.05, 0.25)
        start = start_afresh(
            frame,
            target,
            bad,
            good,
            options,
            heard,
            replacing,
            is_blend=share is not None,
            dates=columns.dates,
        )
    else:
        start = start_from(base, frame, target, bad, good, options, columns.dates)
    settings = options.network or usual_network(base, options)
    settings = replace(settings, seed=options.seed or settings.seed)
    trainer = Trainer(settings, options.network_limit, share)
    found = {} if trainer.limit == 0 else _found_directions(start, is_blend=share is not None)
    scorers = trainer.fit(start, found, _stage(progress, "Training the network", 0.25, 0.55))
    costs = Costs()
    if with_costs:
        heard = _stage(progress, "Training without the limit and the directions", 0.55, 0.85)
        costs = measure_costs(start, found, scorers, trainer, heard)
    declared = {
        name: spec.monotone for name, spec in start.document.inputs.items() if spec.monotone
    }
    heard = _stage(progress, "Fitting the linear baseline", 0.85, 0.95)
    baseline = replace(LINEAR_BASELINE, seed=settings.seed)
    linear, _ = fit_on_every_input(start, dict.fromkeys(declared), baseline, heard)

    if start.learned:
        inputs = {n: s for n, s in start.document.inputs.items() if n not in start.excluded}
        predictions = [start.held_out, scorers.score, linear.held_out]
        stop_if_too_good(inputs, start.sample, predictions, options.keep)

    progress("Calibrating", 0.95)
    document = calibrated_to(
        scorers.document, start.sample, start.protected, rate, keep_points=not start.learned
    )
    proposed = document.policy is None or options.approval_rate is not None
    if start.learned:
        document = with_stress_values(document, start.sample)
    policy = document.policy
    if policy is None or proposed:
        policy = Book(document, start.sample).proposal(options.approval_rate)
        document = document.replace(policy=policy)
    proxies = find_proxies(document, frame, start.sample, start.protected)
    unread = {
        n: f"it {why}" for n, why in _unused(start).items() if n not in document.scored_inputs
    }
    is_usual = options.network == usual_network(base, options)
    given = replace(options, network=None) if is_usual else options
    left_out = {**start.left_out, **unread}
    model = Model(document)
    held_out = {"rules": start.held_out}
    if scorers.network is not None:
        held_out |= {"network": scorers.network, "blend": scorers.score}
    held_out["linear"] = linear.held_out
    shift = long_run_shift(document)
    held_out = {scorer: log_odds + shift for scorer, log_odds in held_out.items()}
    parts = break_down(
        model, frame, columns, start.sample, held_out.get("blend", held_out["rules"])
    )
    on_blanks = notes_on_blanks(model, start.sample, policy.approve_from)
    notes = [*start.notes, *scorers.notes, *on_blanks]
    notes += [*([NOT_HELD_OUT] if start.is_seen else []), *parts.notes]
    fit = review(model, start.sample, held_out, notes, proposed=proposed)
    summary = TrainingSummary(
        **asdict(fit),
        inputs=list(document.inputs),
        protected=list(start.protected),
        proxies=proxies,
        learned_rules={} if base else {id: document.rules[id] for id in document.fuzzy_rules},
        network=scorers.report,
        segments=describe_segments(model, start.sample, options.seed) if options.segments else [],
        held_out=not start.is_seen,
        base_points=document.base_points,
        factors=describe_factors(model, start.sample),
        unused=_unused(start),
        network_limit=document.network_limit,
        directions={n: way for n, way in (declared | found).items() if n in document.scored_inputs},
        bends=start.learned.bends if start.learned else {},
        stress_values={
            n: s.stress_value for n, s in document.inputs.items() if s.stress_value is not None
        },
        limit_cost=costs.limit,
        directions_cost=costs.directions,
        out_of_time=parts.out_of_time,
        vintages=parts.vintages,
        by_segment=parts.by_segment,
        incumbent=parts.incumbent,
    )
    progress("Done", 1.0)
    document = with_development_record(
        document, start.sample, given, left_out, proxies, fit, parts.out_of_time
    )
    return Model(
        with_kept_shape(document, replacing) if replacing and not base else document
    ), summary


def _stage(progress: Progress, name: str, first: float, last: float) -> Callable[[float], None]:
    return lambda done: progress(name, first + done * (last - first))


def usual_network(base: Model | None, options: TrainingOptions) -> NetworkOptions:
    """The network that is trained unless the options describe one."""
    return ADJUSTING_NETWORK if _chosen_share(base, options) is None else NetworkOptions()


def _chosen_share(base: Model | None, options: TrainingOptions) -> float | None:
    """A share in a model file asks for a blend, unless an earlier training put it there."""
    if base is None or options.network_share is not None or options.network_limit is not None:
        return options.network_share
    blend, lines = base.document.blend, base.document.calibration
    is_trained = lines is not None and "blend" in lines.model_fields_set
    return blend.network_share if blend.model_fields_set and not is_trained else None


def _found_directions(start: Start, *, is_blend: bool) -> dict[str, str]:
    """The network follows written rules, and the data in the inputs that no rule reads."""
    document, found = start.document, {}
    if not start.learned:
        found = directions_of_rules(Model(document), start.sample, start.free)
    if is_blend:
        settled = {*document.scored_inputs, *start.free, *document.formulas}
        settled.update(*map(operands_of, document.formulas.values()))
        trends = directions_of_data(document.inputs, start.sample)
        found |= {name: way for name, way in trends.items() if name not in settled}
    return found


def _unused(start: Start) -> dict[str, str]:
    if (learned := start.learned) is None:
        return {}
    twins = {name: f"all but repeats `{twin}`" for name, twin in learned.twin_of.items()}
    return {name: _WHY_UNUSED.get(why) or twins[name] for name, why in learned.left_out.items()}
