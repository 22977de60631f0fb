"""Canvas and Moodle: their downloads come in, and marks go back in their own grade files."""
