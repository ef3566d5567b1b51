"""What a serving worker keeps in memory: keys, compiled models and the decision log's writer."""
