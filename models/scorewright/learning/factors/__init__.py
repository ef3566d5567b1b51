"""Learning factors: for each useful input a few terms, and a rule in points for each term."""
