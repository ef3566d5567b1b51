"""What is fitted once the scorers are: lines, cut-offs and training statistics."""
