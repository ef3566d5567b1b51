"""Tables and queries, one module per resource. Queries take a connection and never commit."""
