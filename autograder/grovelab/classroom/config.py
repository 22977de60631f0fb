"""What a course's nbgrader_config.py calls. Plugins are named, so that nothing loads until used."""

from traitlets.config import Config

_PLUGINS = "grovelab.classroom.plugins"


def configure(c: Config) -> None:
    """Plug Grovelab into nbgrader. The course's other assignments go the stock way."""
    c.Autograde.exporter_class = f"{_PLUGINS}.autograde.GradingExporter"
    c.GenerateAssignment.preprocessors.append(f"{_PLUGINS}.release.AddKit")
    c.HTMLExporter.preprocessors.append(f"{_PLUGINS}.formgrader.PrepareForMarking")
    # A course's own choice of these two stands.
    c.ExportApp.setdefault("plugin_class", f"{_PLUGINS}.export.CsvExport")
    c.ExchangeFactory.setdefault("collect", f"{_PLUGINS}.collect.CollectWithoutLinks")
