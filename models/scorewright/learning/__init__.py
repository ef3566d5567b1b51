"""Fitting models to outcomes. The serving path imports none of this."""
