"""Reading and writing files: models, tables and other tools' rule bases."""
