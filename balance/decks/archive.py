"""A workbook as a zip file of XML parts, of which only those that are opened get rewritten."""

import io
import re
from dataclasses import dataclass
from zipfile import ZipFile

from lxml import etree

from balance.errors import BalanceError

Element = etree._Element

_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]")


def xml_text(text: str) -> str:
    return _NOT_XML.sub("", text)


def detach(element: Element) -> None:
    if (parent := element.getparent()) is not None:
        parent.remove(element)


@dataclass(frozen=True)
class Edited:
    """A workbook with some cells changed."""

    data: bytes
    replaced: int  # formulas, by a new value
    with_formulas: tuple[str, ...]  # the sheets that still have any
    lost_macros: bool = False


def shared_array(title: str, block: str) -> BalanceError:
    return BalanceError(
        f"sheet {title}: cells {block} share one array formula, so none can change alone; "
        "paste them as values, or write a .csv file"
    )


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
