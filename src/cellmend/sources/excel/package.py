"""The parts of a zipped workbook, and the relationships by which they are found."""

import copy
import io
import posixpath
import zipfile
from collections.abc import Iterable, Mapping
from typing import NamedTuple
from urllib.parse import unquote
from xml.etree import ElementTree

# Deflate's fastest level. It is four times as fast as the default, and makes a sheet a third larger.
PACKING_LEVEL = 1


class Relationship(NamedTuple):
    """`kind` is the last word of its type, which is the same in Strict Open XML. `target` is a part, or else a URL."""

    kind: str
    target: str


def _normal(name: str) -> str:
    """Excel finds a part whatever the case, the slashes and the percent-encoding of its name."""
    return posixpath.normpath(unquote(name).replace("\\", "/")).lstrip("/").lower()


def relationships_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def relationship_id(element: ElementTree.Element) -> str:
    return next((value for name, value in element.attrib.items() if name.endswith("}id")), "")


class Package:
    """Parts go by their names in lower case, without a leading slash."""

    def __init__(self, data: bytes) -> None:
        self.archive = zipfile.ZipFile(io.BytesIO(data))
        self.members = {_normal(member.filename): member for member in self.archive.infolist()}

    def read(self, part: str) -> bytes:
        if part not in self.members:
            raise LookupError(f"it lacks the part {part}")
        return self.archive.read(self.members[part])

    def tree(self, part: str) -> ElementTree.Element:
        return ElementTree.fromstring(self.read(part))

    def relationships(self, part: str) -> dict[str, Relationship]:
        """Those of a part, or of the package for "", by their ids."""
        listing, found = relationships_part(part), {}
        for link in self.tree(listing) if listing in self.members else ():
            target = link.get("Target", "")
            if link.get("TargetMode") != "External":
                target = _normal(posixpath.join(posixpath.dirname(part), target.replace("\\", "/")))
            found[link.get("Id", "")] = Relationship(link.get("Type", "").rpartition("/")[2], target)
        return found

    def related(self, part: str, kind: str) -> list[str]:
        links = self.relationships(part).values()
        return [link.target for link in links if link.kind == kind and link.target in self.members]

    @property
    def book_part(self) -> str:
        """The workbook's own part, or "" in an archive that is not Open XML."""
        return next(iter(self.related("", "officeDocument")), "")

    def packed(self, replaced: Mapping[str, bytes]) -> bytes:
        """The archive with every part as it is, but for those `replaced`."""
        members = self.archive.infolist()
        return pack((copy.copy(one), replaced.get(_normal(one.filename)) or self.archive.read(one)) for one in members)


def pack(parts: Iterable[tuple[zipfile.ZipInfo, bytes]]) -> bytes:
    """A zip, made in memory: zipfile seeks back, and cannot be closed once its disk is full."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w") as archive:
        for member, data in parts:
            archive.writestr(member, data, compresslevel=PACKING_LEVEL)
    return buffer.getvalue()
