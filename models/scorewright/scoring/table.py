"""Scoring a table: the same columns and rows out, with the results beside them."""

from scorewright.scoring.table_input import read_batch

__all__ = ["read_batch"]
