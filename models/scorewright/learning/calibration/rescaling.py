"""Calibrating a model whose score is in points of its own: the scale moves, and no score does."""

from scorewright.document import Document
from scorewright.document.decision import Calibration, Line, Scale
from scorewright.learning.calibration.lines import with_lines


def with_scale(document: Document, scale: Scale) -> Document:
    """The document, calibrated. A line that leads to the scale takes up the scale's change."""
    change = _composed(document.scale.line, scale.line.inverse)
    lines = Calibration()
    if document.output:
        lines = Calibration(fuzzy=_composed(document.fuzzy_line, change))
    elif document.network_share:
        lines = Calibration(fuzzy=document.fuzzy_line, blend=_composed(document.blend_line, change))
    elif document.network and not document.network_limit:  # With no share, the scale is used twice.
        lines = Calibration(blend=_composed(change.inverse, document.blend_line, change))
    return with_lines(document.replace(scale=scale), lines)


def _composed(line: Line, *later: Line) -> Line:
    """Unrounded, since the last digits could tip a score's hundredths."""
    for outer in later:
        intercept = outer.intercept + outer.slope * line.intercept
        line = Line(intercept=intercept, slope=outer.slope * line.slope)
    return line
