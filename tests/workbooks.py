"""Workbooks for tests: their parts, and the formats that openpyxl does not write."""

import re
import struct
import zipfile

import openpyxl

import cellmend

RELATED = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"


def parts(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def pack(path, content):
    with zipfile.ZipFile(path, "w") as archive:
        for name, data in content.items():
            archive.writestr(name, data)
    return path


def repack(path, change, part="worksheets/sheet"):
    return pack(path, {name: change(data) if part in name else data for name, data in parts(path).items()})


def with_results(path):
    """Give every formula a stored result, which openpyxl does not."""
    return repack(path, lambda xml: re.sub(rb"</f><v ?/>|</f><v></v>", b"</f><v>42</v>", xml))


def new_book(rows):
    book = openpyxl.Workbook()
    for row in rows:
        book.active.append(row)
    return book


def saved(book, folder):
    book.save(folder / "in.xlsx")
    return folder / "in.xlsx"


def there_and_back(path, labels, **options):
    """The paths of the workbook with these labels applied, and of that with them undone."""
    out, findings, back = (path.with_name(name) for name in ("out.xlsx", "findings.csv", "back.xlsx"))
    result = cellmend.clean(path, labels, **options)
    result.write(out)
    result.write_findings(findings)
    cellmend.undo(out, findings, back)
    return out, back


def record(kind, body=b""):
    """A record of an .xlsb part."""

    def varint(number):
        return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)

    return varint(kind) + varint(len(body)) + body


def save_xlsb(path, rows):
    """One sheet. A cell is text, a number, or a formula as its result and its tokens. No free program writes these."""

    def text(value):
        return struct.pack("<I", len(encoded := value.encode("utf-16-le")) // 2) + encoded

    def cell(column, value):
        place = struct.pack("<II", column, 0)
        if isinstance(value, tuple):
            return record(9, place + struct.pack("<dHI", value[0], 0, len(value[1])) + value[1] + bytes(4))
        return record(6, place + text(value)) if isinstance(value, str) else record(5, place + struct.pack("<d", value))

    def related(kind, target):
        return (
            '<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships">'
            f'<Relationship Id="rId1" Type="{RELATED}/{kind}" Target="{target}"/></Relationships>'
        )

    lines = (
        record(0, struct.pack("<IIH3xI", at, 0, 300, 0)) + b"".join(cell(*each) for each in enumerate(row))
        for at, row in enumerate(rows)
    )
    span = record(148, struct.pack("<4I", 0, len(rows) - 1, 0, len(rows[0]) - 1))
    sheets = record(143) + record(156, struct.pack("<II", 0, 1) + text("rId1") + text("Sheet")) + record(144)
    types = (
        '<Types xmlns="http://schemas.openxmlformats.org/package/2006/content-types">'
        '<Default Extension="bin" ContentType="application/vnd.ms-excel.sheet.binary.macroEnabled.main"/></Types>'
    )
    content = {
        "[Content_Types].xml": types,
        "_rels/.rels": related("officeDocument", "xl/workbook.bin"),
        "xl/workbook.bin": record(131) + sheets + record(132),
        "xl/_rels/workbook.bin.rels": related("worksheet", "worksheets/sheet1.bin"),
        "xl/worksheets/sheet1.bin": b"".join([record(129), span, record(145), *lines, record(146), record(130)]),
    }
    return pack(path, content)
