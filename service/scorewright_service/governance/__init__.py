"""The rules of changing a model, shared by the API, the command line and the job runner."""
