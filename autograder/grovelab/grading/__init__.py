"""From a submission to its result, by the pytest graders."""
