"""From what a student handed in to the statements that each task needs. Nothing is run."""
