"""Calibrating by the scale, so that no score moves."""

from scorewright.document import Document
from scorewright.document.decision import Calibration, Line, Scale
from scorewright.learning.calibration.lines import with_lines

_UNCHANGED = Calibration().blend


def with_scale(document: Document, scale: Scale) -> Document:
    """The document, calibrated. A line that leads to the scale takes up the scale's change."""
    change = _composed(document.scale.line, scale.line.inverse)
    lines = {"fuzzy": _composed(document.fuzzy_line, change)} if document.output else {}
    if document.network_share:
        lines = {"fuzzy": document.fuzzy_line, "blend": _composed(document.blend_line, change)}
    elif not document.network_limit and (document.network or document.blend_line != _UNCHANGED):
        # With no share, the rules' line has taken up the change already.
        lines["blend"] = _composed(change.inverse, document.blend_line, change)
    return with_lines(document.replace(scale=scale), Calibration.model_validate(lines))


def _composed(line: Line, *later: Line) -> Line:
    """Unrounded, since the last digits could tip a score's hundredths."""
    for outer in later:
        intercept = outer.intercept + outer.slope * line.intercept
        line = Line(intercept=intercept, slope=outer.slope * line.slope)
    return line
