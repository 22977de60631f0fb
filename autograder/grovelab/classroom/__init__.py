"""From results to nbgrader's gradebook and folders, and on to reports and an LMS."""
