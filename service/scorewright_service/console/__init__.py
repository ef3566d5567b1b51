"""The web pages. They call the same use cases as the API, and decide nothing themselves."""
