"""The machinery behind the public checks. `grovekit.selfcheck` is the way in."""
