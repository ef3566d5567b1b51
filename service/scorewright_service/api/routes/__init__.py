"""The routes, one module for each resource. A route parses, calls a use case and answers."""
