"""What is fitted once the scorers are: lines, stress values and training statistics."""
