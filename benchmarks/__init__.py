"""`make benchmark`: Grovelab beside stock nbgrader. docs/performance.md has the method."""
