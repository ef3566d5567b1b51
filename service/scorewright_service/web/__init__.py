"""What the API and the console share: reading requests, and answering with problems."""
