"""How often a model with one output puts first the reason that exact Shapley values do."""

import scorewright
from benchmarks.bench import DEMO, Bench
from benchmarks.report import Line, Lines
from tests.models import ONE_OUTPUT
from tests.scoring.shapley import first_reason_agreement


def run(bench: Bench) -> Lines:
    model, frame = scorewright.load(ONE_OUTPUT), bench.case(DEMO).frame
    agrees = first_reason_agreement(model, frame, every=bench.size(1, 100))
    yield f"{len(agrees)} of the worst fifth of the demo's data, with every coalition tried."
    yield Line("First reasons that agree with exact Shapley values", agrees.sum())
    yield Line("The same, %", 100 * agrees.mean())
