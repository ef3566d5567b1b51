"""How often the demo's first reason is the input that exact Shapley values put first."""

from benchmarks.bench import DEMO, Bench
from benchmarks.report import Line, Lines
from tests.scoring.shapley import first_reason_agreement


def run(bench: Bench) -> Lines:
    case = bench.case(DEMO)
    agrees = first_reason_agreement(case.model, case.frame, every=bench.size(1, 100))
    yield f"{len(agrees)} of the demo's worst-scoring fifth, with every coalition tried for each."
    yield Line("First reasons that agree with exact Shapley values", agrees.sum())
    yield Line("The same, %", 100 * agrees.mean())
