"""Learning a MIN-MAX rule base from outcomes."""
