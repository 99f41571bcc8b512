"""Workbooks. In an .xlsx file only the XML of the repaired cells is rewritten; other formats become a new one."""
