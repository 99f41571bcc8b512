"""A new workbook of one sheet, for a table that came from elsewhere."""

import io
import math
import zipfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from decimal import Decimal
from html import escape
from itertools import chain
from typing import IO, Any

import polars as pl

from cellmend.errors import InputError, shown
from cellmend.sources.excel import strings
from cellmend.sources.excel.addresses import MAX_COLUMNS, MAX_ROWS, letters
from cellmend.sources.excel.package import PACKING_LEVEL
from cellmend.sources.excel.values import DIGITS, EPOCH, content, storable
from cellmend.sources.paths import PathLike, suffix_of
from cellmend.sources.typed import kind_of, text_of

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN, RELATED = f"{SCHEMAS}/spreadsheetml/2006/main", f"{SCHEMAS}/officeDocument/2006/relationships"
MEDIA = "application/vnd.openxmlformats-"
# The style after General, for each class. Text has the format for text, so that what is typed over it stays text too.
FORMATS = {str: "@", date: "yyyy-mm-dd", datetime: "yyyy-mm-dd hh:mm:ss", time: "hh:mm:ss", timedelta: "[h]:mm:ss"}
STYLE_OF = {cls: style for style, cls in enumerate(FORMATS, start=1)}
FIRST_CUSTOM_FORMAT, TEXT_FORMAT = 164, 49
TITLE_LENGTH = 31  # Excel's own limit.
SLICE_CELLS = 500_000  # Larger slices repeat less work on values and take more memory.


def write_workbook(frames: Iterable[pl.DataFrame], target: PathLike, stream: IO[bytes]) -> None:
    table = _checked(frames, target)
    blanks = [content(None, STYLE_OF[str] if dtype == pl.String else 0, EPOCH) for dtype in table.dtypes]

    def rows() -> Iterator[bytes]:
        yield rows_xml({at: contents([name]) for at, name in enumerate(table.columns, start=1)}, 1)
        step = max(SLICE_CELLS // table.width, 1)
        for start in range(0, table.height, step):
            columns = enumerate(zip(table.slice(start, step), blanks, strict=True), start=1)
            yield rows_xml({at: contents(column.to_list(), blank) for at, (column, blank) in columns}, start + 2)

    stream.write(packed_sheet("Sheet1", rows(), frozen=1))


def _checked(frames: Iterable[pl.DataFrame], target: PathLike) -> pl.DataFrame:
    """The whole table, if Excel would open a file of it."""
    if suffix_of(target) != ".xlsx":
        raise InputError(f"{target}: Excel would not open a new workbook under this suffix; name it .xlsx")
    parts, rows = [], 1
    for frame in frames:
        parts.append(frame)
        rows += frame.height
        if rows > MAX_ROWS or frame.width > MAX_COLUMNS:
            raise InputError(f"{target}: a sheet ends at {MAX_ROWS:,} rows and {MAX_COLUMNS:,} columns; write .csv")
    table = pl.concat(parts)
    for texts in (pl.Series(table.columns), *(column.alias("texts") for column in table if column.dtype == pl.String)):
        for text in texts.filter(texts.str.len_bytes() > strings.MAX_LENGTH):
            if not strings.fits(text):
                raise InputError(f"{target}: {shown(text)} is too long for a sheet's cell; write a .csv file")
    return table


def contents(values: Sequence[Any], blank: str | None = None) -> pl.Series:
    """The `content` of each of a column's cells. A cell without any is left out of the sheet."""
    keys = list(zip(map(type, values), values, strict=True))  # True equals 1.
    made = {key: blank if key[1] is None or key[1] == "" else _content(key[1]) for key in set(keys)}
    return pl.Series(list(map(made.__getitem__, keys)), dtype=pl.String)


def _content(value: Any) -> str:
    """A value that a cell would cut or round, such as a date before 1900, is written as its text."""
    too_long = isinstance(value, Decimal) and len(value.normalize().as_tuple().digits) > DIGITS
    endless = isinstance(value, float) and not math.isfinite(value)
    if too_long or endless or not kind_of(type(value)) or not storable(value, EPOCH):
        value = text_of(value)
    return content(value, STYLE_OF.get(type(value), 0), EPOCH)


def rows_xml(columns: Mapping[int, pl.Series], top: int) -> bytes:
    """The rows of a sheet from `top` down, given the `contents` of each column by its number."""
    row = pl.int_range(top, top + pl.len()).cast(pl.String)
    cells = (pl.concat_str(pl.lit(f'<c r="{letters(at)}'), "row", pl.lit('"'), str(at)) for at in columns)
    frame = pl.DataFrame({str(at): column for at, column in columns.items()}).with_columns(row=row)
    line = pl.concat_str(pl.lit('<row r="'), "row", pl.lit('">'), *cells, pl.lit("</row>"), ignore_nulls=True)
    return "".join(frame.select(line).to_series().to_list()).encode()


def packed_sheet(title: str, rows: Iterable[bytes], styles: bytes | None = None, frozen: int = 0) -> bytes:
    """An .xlsx file with these `rows`, of which so many stay `frozen` at the top of the window."""
    pane = f'<pane ySplit="{frozen}" topLeftCell="A{frozen + 1}" activePane="bottomLeft" state="frozen"/>'
    views = f'<sheetViews><sheetView workbookViewId="0">{pane if frozen else ""}</sheetView></sheetViews>'
    name = escape(title[:TITLE_LENGTH].strip("'"))
    kinds = {"workbook": "sheet.main", "worksheets/sheet1": "worksheet", "styles": "styles"}
    types = "".join(
        f'<Override PartName="/xl/{part}.xml" ContentType="{MEDIA}officedocument.spreadsheetml.{kind}+xml"/>'
        for part, kind in kinds.items()
    )
    parts = {
        "[Content_Types].xml": (
            f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="xml" '
            f'ContentType="application/xml"/><Default Extension="rels" '
            f'ContentType="{MEDIA}package.relationships+xml"/>{types}</Types>'
        ).encode(),
        "_rels/.rels": _relationships(officeDocument="xl/workbook.xml"),
        "xl/workbook.xml": (
            f'<workbook xmlns="{MAIN}" xmlns:r="{RELATED}"><bookViews><workbookView/></bookViews>'
            f'<sheets><sheet name="{name}" sheetId="1" r:id="rId1"/></sheets></workbook>'
        ).encode(),
        "xl/_rels/workbook.xml.rels": _relationships(worksheet="worksheets/sheet1.xml", styles="styles.xml"),
        "xl/styles.xml": styles or _styles(),
    }
    sheet = chain([f'<worksheet xmlns="{MAIN}">{views}<sheetData>'.encode()], rows, [b"</sheetData></worksheet>"])
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, compresslevel=PACKING_LEVEL) as archive:
        for part, pieces in [*((part, [data]) for part, data in parts.items()), ("xl/worksheets/sheet1.xml", sheet)]:
            with archive.open(part, "w") as member:  # It gets no time, so the same table gives the same bytes.
                member.writelines(_limited(pieces))
    return buffer.getvalue()


def _limited(pieces: Iterable[bytes]) -> Iterator[bytes]:
    size = 0
    for piece in pieces:
        if (size := size + len(piece)) > zipfile.ZIP64_LIMIT:
            raise InputError("the table would take over 2 GB as a sheet, past the limit; write .csv or .parquet")
        yield piece


def _relationships(**targets: str) -> bytes:
    listed = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATED}/{kind}" Target="{target}"/>'
        for number, (kind, target) in enumerate(targets.items(), start=1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{listed}</Relationships>'.encode()


def _styles() -> bytes:
    _, *codes = FORMATS.values()
    custom = dict(enumerate(codes, start=FIRST_CUSTOM_FORMAT))
    formats = "".join(f'<numFmt numFmtId="{number}" formatCode="{code}"/>' for number, code in custom.items())
    plain = 'fontId="0" fillId="0" borderId="0"'
    numbers = [0, TEXT_FORMAT, *custom]
    styles = "".join(f'<xf numFmtId="{number}" {plain} xfId="0" applyNumberFormat="1"/>' for number in numbers)
    return (
        f'<styleSheet xmlns="{MAIN}"><numFmts count="{len(custom)}">{formats}</numFmts>'
        '<fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
        '<fills count="2"><fill><patternFill patternType="none"/></fill>'
        '<fill><patternFill patternType="gray125"/></fill></fills>'
        '<borders count="1"><border><left/><right/><top/><bottom/><diagonal/></border></borders>'
        f'<cellStyleXfs count="1"><xf numFmtId="0" {plain}/></cellStyleXfs>'
        f'<cellXfs count="{len(numbers)}">{styles}</cellXfs>'
        '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
    ).encode()
