"""The validation report: one HTML file that needs nothing else, and prints well."""

from scorewright.analysis.report.page import render, validation_report
from scorewright.analysis.report.validation import Validation, validate

__all__ = ["Validation", "render", "validate", "validation_report"]
