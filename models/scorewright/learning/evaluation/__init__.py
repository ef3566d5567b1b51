"""Measuring a model for the summaries of training, tuning and recalibration."""
