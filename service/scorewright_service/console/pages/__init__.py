"""One module for each page, with the fragments that it asks for."""
