"""A workbook as a zip file of XML parts, of which only those that are opened get rewritten."""

import io
import re
from zipfile import ZipFile

from lxml import etree

Element = etree._Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    return _NOT_XML.sub("", text)


def detach(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


class Archive:
    def __init__(self, data: bytes) -> None:
        self.zip = ZipFile(io.BytesIO(data))
        self.dropped: set[str] = set()
        self._parts: dict[str, Element] = {}

    def part(self, name: str) -> Element:
        if name not in self._parts:
            parser = etree.XMLParser(resolve_entities=False)
            self._parts[name] = etree.fromstring(self.zip.read(name), parser)
        return self._parts[name]

    def saved(self) -> bytes:
        """The parts in their old order and compression, on which ODS insists."""
        buffer = io.BytesIO()
        with ZipFile(buffer, "w") as out:
            for entry in self.zip.infolist():
                data = self.zip.read(entry)
                if (root := self._parts.get(entry.filename)) is not None:
                    data = etree.tostring(root, xml_declaration=True, encoding="UTF-8")
                if entry.filename not in self.dropped:
                    out.writestr(entry, data)
        return buffer.getvalue()
