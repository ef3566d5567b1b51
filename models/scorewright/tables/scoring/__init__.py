"""Scoring whole tables: typing their columns by the model, and adding the results."""
