"""Fixes as HTML: one self-contained page to send on, and a short form for notebooks."""

from cellmend.report.page import brief, environment, write_report
from cellmend.report.subject import SECTIONS, Subject, changes_of, sectioned

__all__ = ["SECTIONS", "Subject", "brief", "changes_of", "environment", "sectioned", "write_report"]
