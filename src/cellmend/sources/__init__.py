"""Where tables live. A source reads its cells as text, and writes a list of edits back into its own format."""

from cellmend.sources.export import made_from, write_table
from cellmend.sources.opening import Reading, open_table
from cellmend.sources.outputs import output
from cellmend.sources.paths import PathLike
from cellmend.sources.scan import Scan
from cellmend.sources.source import Source

__all__ = ["PathLike", "Reading", "Scan", "Source", "made_from", "open_table", "output", "write_table"]
