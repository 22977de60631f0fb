"""Changes to a call, by which the engine shrinks a failing one and finds why it fails."""
