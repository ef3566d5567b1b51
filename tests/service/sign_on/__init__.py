"""A package, so that the browser is closed after these tests, as after the console's."""
