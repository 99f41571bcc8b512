import openpyxl
import pytest

import cellmend
from tests.workbooks import new_book, repack, saved, there_and_back


def linked(folder, text, target):
    book = new_book([["id", "contact"], [1, text], [2, "other"]])
    book.active["B2"].hyperlink, book.active["B3"].hyperlink = target, "https://example.org/other"
    book.active["B2"].hyperlink.display = text
    return saved(book, folder)


def targets(path):
    return [cell.hyperlink.target for cell in openpyxl.load_workbook(path).active["B"][1:]]


@pytest.mark.parametrize(
    ("old", "target", "new", "followed"),
    [
        ("ana@exmaple.org", "mailto:ana@exmaple.org", "ana@example.org", "mailto:ana@example.org"),
        ("Ana@x.og", "mailto:ana@x.og?subject=Hi", "ana@x.org", "mailto:ana@x.org?subject=Hi"),
        ("www.exmaple.org", "http://www.exmaple.org/", "www.example.org", "http://www.example.org/"),
        ("http://x.og/a b", "http://x.og/a%20b", 'https://x.org/a b?c&d="', "https://x.org/a%20b?c&d=%22"),
        ("ana@exmaple.org", "mailto:ana@example.org", "ana@example.org", "mailto:ana@example.org"),
        ("Hoem page", "https://example.org/", "Home page", "https://example.org/"),
    ],
)
def test_a_link_to_its_cells_address_follows_a_repair_and_an_undo(tmp_path, old, target, new, followed):
    out, back = there_and_back(linked(tmp_path, old, target), {0: {"contact": new}}, only="id")
    assert targets(out) == [followed, "https://example.org/other"]
    assert targets(back) == [target, "https://example.org/other"]
    assert openpyxl.load_workbook(out).active["B2"].hyperlink.display == (old if followed == target else new)
    assert openpyxl.load_workbook(back).active["B2"].hyperlink.display == old


@pytest.mark.parametrize(("area", "new"), [(b"B2:B3", "ana@x.org"), (b"B2", "")], ids=["shared", "emptied"])
def test_a_cell_whose_link_cannot_follow_is_not_repaired(tmp_path, area, new):
    path = repack(linked(tmp_path, "ana@x.og", "mailto:ana@x.og"), lambda x: x.replace(b'ref="B2"', b'ref="%b"' % area))
    [reason] = cellmend.clean(path, {0: {"contact": new}}, only="id").findings.filter(applied=False)["reason"]
    assert "would keep the old address" in reason
