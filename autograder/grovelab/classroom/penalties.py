"""Late penalties, from the plugin that nbgrader is configured with."""

import logging

from nbgrader.preprocessors import AssignLatePenalties
from traitlets.config import Config

from grovelab.errors import GrovelabError


class LatePenalties:
    def __init__(self, config: Config) -> None:
        try:
            # In the command's own log, it would announce its method at every reading of marks.
            self._preprocessor = AssignLatePenalties(config=config, log=logging.getLogger(__name__))
            self._preprocessor.init_plugin()
        except Exception as error:  # the plugin is the instructor's own code
            raise GrovelabError(f"The late-penalty plugin cannot be loaded: {error!r}") from None

    def penalty(self, student: str, score: float, seconds_late: float) -> float:
        """From 0 to `score`, as nbgrader limits it."""
        if seconds_late <= 0 or not self._preprocessor.enabled:
            return 0.0
        plugin = self._preprocessor.plugin_inst
        try:
            penalty = float(plugin.late_submission_penalty(student, score, seconds_late) or 0.0)
        except Exception as error:
            raise GrovelabError(
                f"The late-penalty plugin failed on {student!r}: {error!r}"
            ) from None
        return min(max(penalty, 0.0), score)
