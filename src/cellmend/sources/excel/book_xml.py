"""What the workbook part of an .xlsx file says: its sheets and names, its calendar, and whether it is calculated."""

import posixpath
import re
from functools import cached_property
from zipfile import ZipInfo

from cellmend.sources.excel.package import Package, pack, relationship_id
from cellmend.sources.excel.sheet_xml import SheetXml
from cellmend.sources.excel.strings import RUN
from cellmend.sources.excel.values import EPOCH, EPOCH_1904

TRUE, FALSE = ("1", "true"), ("0", "false")
SHARED_STRING = re.compile(rb"<((?:\w+:)?si)(?:\s[^>]*?)?(?:/>|>(.*?)</\1>)", re.DOTALL)


class BookXml:
    def __init__(self, package: Package) -> None:
        self.package, self.part = package, package.book_part
        self.root, links = package.tree(self.part), package.relationships(self.part)
        self.sheet_parts = {
            sheet.get("name", ""): links[relationship_id(sheet)].target
            for sheet in self.root.iterfind("{*}sheets/*")
            if relationship_id(sheet) in links
        }
        self.epoch = EPOCH_1904 if self._setting("workbookPr", "date1904") in TRUE else EPOCH
        self.recalculates = self._setting("calcPr", "fullCalcOnLoad") in TRUE
        self.outdated = self._setting("calcPr", "calcCompleted") in FALSE
        self._sheets: dict[str, SheetXml] = {}

    def sheet(self, title: str) -> SheetXml:
        if title not in self._sheets:
            self._sheets[title] = SheetXml(self.package.read(self.sheet_parts[title]))
        return self._sheets[title]

    def with_usual_names(self) -> bytes | None:
        """A copy of the archive for calamine, which finds two parts by their usual names alone, if it needs one."""
        usual = {
            part: posixpath.join(posixpath.dirname(self.part), f"{kind}.xml")
            for kind in ("sharedStrings", "styles")
            for part in self.package.related(self.part, kind)
        }
        if all(part == name.lower() for part, name in usual.items()):
            return None
        replaced = {name.lower() for name in usual.values()} - usual.keys()
        kept = ((part, member) for part, member in self.package.members.items() if part not in replaced)
        return pack((ZipInfo(usual.get(part, member.filename)), self.package.read(part)) for part, member in kept)

    def _setting(self, element: str, name: str) -> str | None:
        return next((found.get(name) for found in self.root.iterfind(f"{{*}}{element}[@{name}]")), None)

    def defined(self, name: str, title: str) -> str | None:
        """What a name stands for on a sheet, where the sheet's own names come before the workbook's."""
        titles = [sheet.get("name") for sheet in self.root.iterfind("{*}sheets/*")]
        scopes = {
            found.get("localSheetId"): found.text
            for found in self.root.iterfind("{*}definedNames/*")
            if found.get("name", "").lower() == name.lower()
        }
        return scopes.get(str(titles.index(title))) or scopes.get(None)

    def has_formulas(self, title: str) -> bool:
        return self.sheet_parts[title] in self.package.members and self.sheet(title).has_formulas

    @cached_property
    def rich_strings(self) -> dict[int, bytes]:
        """The markup of the shared strings that are more than plain text, by their index."""
        xml = b"".join(map(self.package.read, self.package.related(self.part, "sharedStrings")))
        strings = SHARED_STRING.findall(xml) if RUN.search(xml) else []
        return {index: markup for index, (_, markup) in enumerate(strings) if RUN.search(markup)}

    def recalculating(self, outdated: bool) -> bytes:
        """The part, set to work its formulas out again when opened, and to tell readers if results are `outdated`."""
        xml = re.sub(rb"""\s(fullCalcOnLoad|calcCompleted)\s*=\s*["']\w*["']""", b"", self.package.read(self.part))
        marks = b' fullCalcOnLoad="1"' + (b' calcCompleted="0"' if outdated or self.outdated else b"")
        if re.search(rb"<(\w+:)?calcPr\b", xml):
            return re.sub(rb"(<(?:\w+:)?calcPr\b)", rb"\1" + marks, xml, count=1)
        # The schema fixes the order of elements: this one follows the last of these.
        *_, last = re.finditer(
            rb"</((?:\w+:)?)(?:sheets|functionGroups|externalReferences|definedNames)>|<((?:\w+:)?)definedNames\s*/>",
            xml,
        )
        return xml[: last.end()] + b"<%bcalcPr%b/>" % (last[1] or last[2] or b"", marks) + xml[last.end() :]
