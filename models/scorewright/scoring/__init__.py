"""From an application to a decision: validation, blend, policy and reasons."""
