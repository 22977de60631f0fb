"""The lessons' experiments, one module or package per assignment."""
