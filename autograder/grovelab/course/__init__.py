"""A course on disk: its folders, its notebooks' cell ids and its reference solutions."""
