"""Findings as HTML: one self-contained page to send on, and a short form for notebooks."""

from cellmend.report.page import brief, environment, write_report
from cellmend.report.subject import Subject

__all__ = ["Subject", "brief", "environment", "write_report"]
