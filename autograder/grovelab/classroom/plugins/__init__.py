"""What nbgrader loads through its own plugin points."""
