"""Judging a model: checks, impact, validation and drift."""
