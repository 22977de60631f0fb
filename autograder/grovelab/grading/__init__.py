"""From a submission and a seed to one `Result`, by the pytest graders. Nothing is written here."""
