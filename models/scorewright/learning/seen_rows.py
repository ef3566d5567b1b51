"""Whether a model was fitted on the rows that are to judge it."""

from scorewright.analysis.report.overlap import find_overlap
from scorewright.analysis.statistics.sample import Sample
from scorewright.analysis.tally import Tallier
from scorewright.learning.summary import Note
from scorewright.model import Model
from scorewright.scoring.batch import Batch

NOT_HELD_OUT = Note(
    "not_held_out",
    None,
    "the model was fitted on these rows before, or on many of them. If its rules were learned or "
    "tuned there, the figures flatter it: judge it on other loans",
)


def has_seen(model: Model, sample: Sample) -> bool:
    if model.document.training is None:
        return False
    batch = Batch(sample.values, {})
    tally = Tallier(model).count(batch, model.decide(batch, reasons=False))
    return find_overlap(model.document, tally) in ("same", "shared")
