"""From what a student handed in to their programs and written answers. Nothing is run here."""
