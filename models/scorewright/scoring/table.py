"""Scoring a table: the same columns and rows out, with the results beside them."""

from scorewright.scoring.table_input import needed_columns, read_batch

__all__ = ["needed_columns", "read_batch"]
