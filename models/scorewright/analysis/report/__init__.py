"""The validation report: one HTML file that needs nothing else, and prints well."""

from scorewright.caches import provide_for_matplotlib

provide_for_matplotlib()

from scorewright.analysis.report.page import render, validation_report  # noqa: E402
from scorewright.analysis.report.validation import Validation, validate  # noqa: E402

__all__ = ["Validation", "render", "validate", "validation_report"]
