"""Grovelab's engine and command. Nothing is imported here, so that each entry starts fast."""
