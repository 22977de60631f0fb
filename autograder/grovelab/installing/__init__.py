"""Getting a course onto a server, sharing it with a team, and keeping it up to date."""
