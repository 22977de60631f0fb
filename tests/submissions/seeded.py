import os

from hypothesis import HealthCheck, settings


def seeded(examples=25):
    """The same few examples in every run. EXAMPLES=5000 in the environment searches further."""
    return settings(
        max_examples=int(os.environ.get("EXAMPLES", examples)),
        derandomize=True,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
