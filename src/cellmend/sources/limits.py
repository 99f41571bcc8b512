"""The largest input that is read. Each limit is far above real tables, and keeps a broken file from filling memory."""

from zipfile import ZipFile

from cellmend.errors import InputError

MEGABYTE = 1 << 20
MAX_COLUMNS = 20_000  # A spreadsheet ends at 16,384.
MAX_CELL = 16 * MEGABYTE  # The outline of a county, as text, takes a few megabytes.
MAX_RECORD = 4 * MAX_CELL
MAX_ARCHIVE = 1024 * MEGABYTE  # A workbook or a model, unpacked. A full sheet of 20 columns takes about 700 MB.
MAX_SHEET_CELLS = 50_000_000  # Rows times columns, blanks included.
MAX_ROW_GROUP = 4096 * MEGABYTE  # Of a Parquet file, unpacked. Writers aim at 128 MB.
# A packed file is streamed, so its size is free. Tables pack 3 to 100 times, and a run of one byte 1,000 times.
MAX_PACKING = 250
MAX_WORKBOOK_PACKING = 62  # Lower, as a workbook is held in memory. Its XML packs 5 to 20 times.
PACKING_ALLOWANCE = 128 * MEGABYTE


def check_columns(name: str, count: int) -> None:
    if count > MAX_COLUMNS:
        raise InputError(f"{name} has {count:,} columns, past the limit of {MAX_COLUMNS:,}: split or transpose it")


def check_unpacked(name: str, archive: ZipFile, packed: int, packing: int, advice: str) -> None:
    """Refuse a zip of `packed` bytes by the sizes that it declares, past which zipfile unpacks nothing."""
    size = sum(member.file_size for member in archive.infolist())
    if size > (limit := min(MAX_ARCHIVE, PACKING_ALLOWANCE + packing * packed)):
        raise InputError(
            f"{name} unpacks to {size // MEGABYTE:,} MB, past the limit of {limit // MEGABYTE:,} MB; {advice}"
        )


def too_long(where: str, what: str, limit: int) -> InputError:
    return InputError(f"{where}: {what} is longer than the limit of {limit // MEGABYTE} MB: shorten or remove it")
