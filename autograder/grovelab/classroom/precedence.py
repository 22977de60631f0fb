"""Settings that know what the other configuration files said.

Each file is run alone and the results are merged, the course's last. A plain value would silently
replace the server's; traitlets asks a `LazyConfigValue` how it wants to be merged.
"""

from typing import Any

from traitlets.config.loader import LazyConfigValue


class _Setting(LazyConfigValue):
    def __init__(self, value: object) -> None:
        super().__init__()
        self.value = value

    def get_value(self, initial: Any) -> Any:
        return self.value

    def __repr__(self) -> str:
        return repr(self.value)


class Default(_Setting):
    """Used only if no file sets anything else."""

    def merge_into(self, other: Any) -> Any:
        return other


class Required(_Setting):
    """Used whatever an earlier file set, which is remembered so that the user can be told."""

    replaced: object = None

    def merge_into(self, other: Any) -> Any:
        earlier = other.replaced if isinstance(other, Required) else other
        self.replaced = self.replaced or earlier
        return self
