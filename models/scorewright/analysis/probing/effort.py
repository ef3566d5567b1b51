"""How many synthetic applicants a search can afford to score."""

from scorewright.fuzzy.sampled import SampledSet
from scorewright.model import Model

MOST_ROWS = 1_200_000  # Over all inputs: about a second with 500 rules.
_SAMPLES_A_ROW = 5_000  # Touching this many takes as long as firing 500 rules.


def effort(model: Model) -> int:
    """Roughly how many times longer a row takes where the output set must be sampled."""
    sampled = (each for each in model.rules.defuzzifiers.values() if isinstance(each, SampledSet))
    return 1 + sum(each.work for each in sampled) // _SAMPLES_A_ROW
