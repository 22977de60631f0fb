"""Running students' code apart, confined and limited."""
