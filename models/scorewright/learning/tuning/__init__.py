"""Tuning a rule base, written or learned, on outcomes."""

from scorewright.learning.tuning.loop import run_tuning

__all__ = ["run_tuning"]
