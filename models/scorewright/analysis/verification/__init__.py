"""Rescoring a model's rules with scikit-fuzzy. Only `comparison` touches our own engine."""
