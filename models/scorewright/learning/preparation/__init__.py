"""From a table to inputs and a labelled sample."""
