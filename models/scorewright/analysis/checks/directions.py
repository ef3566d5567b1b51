"""Scores that move against the direction that an input declares."""

from collections.abc import Iterator

import numpy as np

from scorewright.analysis.checks.findings import Finding
from scorewright.analysis.checks.moves import confirmed, finding_of, moving_rules
from scorewright.analysis.probing.applicants import Applicants
from scorewright.analysis.probing.monotone import TOLERANCE, wrong_moves
from scorewright.model import Model

_SUSPECTS = 64  # The worst applicants; some may be impossible once formulas are derived.


def reversals(model: Model, applicants: Applicants) -> Iterator[Finding]:
    """An error needs two real applications that show it."""
    for name, monotone, suspects in wrong_moves(model, applicants, _SUSPECTS):
        declared = f"A higher `{name}` is declared {monotone}"
        if move := confirmed(model, applicants, suspects, TOLERANCE):
            message = (
                f"{declared}, but the score {'rises' if move.points > 0 else 'falls'} by "
                f"{abs(move.points):.2f} points as it goes {move.way}."
            )
            advice = (
                "Make the conclusions of these rules follow the order of their terms, and let "
                "the terms overlap fully. If the direction is not meant, remove `monotone`."
                if moving_rules(model, move)
                else "No rule moves here, so it is the network: train again, or remove `monotone`."
            )
            yield finding_of(model, move, "not_monotone", "error", message, advice)
        elif name in model.document.formulas:
            message = (
                f"{declared}, and moved on its own it takes the score the other way by up to "
                f"{np.abs(suspects.points).max():.2f} points. No real application showed it."
            )
            advice = "Look at the rules on this input; its operands' own rules may be hiding it."
            yield Finding("not_monotone", "warning", message, advice, inputs=[name])
