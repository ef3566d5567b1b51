"""The network: input encoding, inference and training."""
