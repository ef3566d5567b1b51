"""Synthetic applicants that take a model to places where real ones are rare."""
