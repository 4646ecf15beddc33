"""`report.html`: one offline page about a run. See `docs/report.md`."""

from arena.report._page import write_report

__all__ = ["write_report"]
