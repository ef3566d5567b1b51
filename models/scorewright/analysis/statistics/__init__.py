"""The statistics behind validation and monitoring."""
