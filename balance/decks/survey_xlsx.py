"""Surveys the sheets of an XLSX workbook."""

import posixpath
import re
from functools import cached_property, lru_cache
from typing import NamedTuple
from urllib.parse import unquote
from zipfile import ZipFile

from balance.decks.archive import Element
from balance.decks.sheet import ShownNumber
from balance.decks.survey import Survey, glance, stream

_WORDS = r'((?:"[^"]*"|\\.|[- ])*)'
_LABEL_FORMAT = re.compile(rf"{_WORDS}(0{{1,20}}){_WORDS}")  # 000, or "T-"00


class Link(NamedTuple):
    kind: str  # such as "worksheet" or "styles"
    part: str


def links_part(part: str) -> str:
    folder, name = posixpath.split(part)
    return posixpath.join(folder, "_rels", f"{name}.rels")


def links(archive: ZipFile, part: str) -> dict[str, Link]:
    """What a part refers to, by id; "" is the package. Only these tell where things are kept."""
    names, found = {name.lower(): name for name in archive.namelist()}, {}
    if listing := names.get(links_part(part).lower()):
        for each in stream(archive, listing, "{*}Relationship"):
            target = posixpath.join("/", posixpath.dirname(part), each.get("Target", ""))
            name = posixpath.normpath(target).lstrip("/")
            name = names.get(name.lower()) or names.get(unquote(name).lower(), name)
            found[each.get("Id", "")] = Link(each.get("Type", "").rpartition("/")[2], name)
    return found


def main_part(archive: ZipFile) -> str:
    named = (link.part for link in links(archive, "").values() if link.kind == "officeDocument")
    binary = "xl/workbook.bin"
    return next(named, binary if binary in archive.namelist() else "xl/workbook.xml")


def sheet_parts(archive: ZipFile) -> dict[str, str]:
    """Where the archive keeps each sheet, by title."""
    main = main_part(archive)
    targets = links(archive, main)
    return {
        sheet.get("name", ""): targets[str(value)].part
        for sheet in stream(archive, main, "{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id") and value in targets
    }


class XlsxSurveyor:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive

    def survey(self, title: str, place: str) -> Survey:
        survey, number = Survey(place), 0
        part = sheet_parts(self.archive)[title]
        glance(self.archive, part, place, b"</row>", b"</v>")
        for each in stream(self.archive, part, "{*}row", "{*}mergeCell"):
            if corners := each.get("ref"):
                top, left = _position(corners.partition(":")[0])
                bottom, right = _position(corners.rpartition(":")[2])
                survey.merge(range(top, bottom + 1), range(left, right + 1))
                continue
            number, column = int(each.get("r", number + 1)), -1
            for cell in each:
                address = cell.get("r")
                row, column = _position(address) if address else (number, column + 1)
                if len(cell):  # not just coloured
                    self._cell(survey, cell, row, column)
        return survey

    def _cell(self, survey: Survey, cell: Element, row: int, column: int) -> None:
        parts = {str(part.tag).rpartition("}")[2]: part.text or "" for part in cell}
        kind, value = cell.get("t", "n"), parts.get("v", "")
        if kind == "s" and value:
            length = self._lengths[int(value)]
        else:
            length = _length(cell) if "is" in parts else len(value)
        survey.count(row, column, length)
        number = value.removesuffix(".0")
        if kind == "e":
            survey.texts[row, column] = value or "#N/A"
        elif "f" in parts and not value and kind not in ("str", "inlineStr"):
            survey.texts[row, column] = f"={parts['f']}"
        elif kind == "n" and number.isdecimal() and (label := self._labels.get(cell.get("s", "0"))):
            before, after = (re.sub(r'"|\\(.)', r"\1", label[at]) for at in (1, 3))
            shown = before + number.zfill(len(label[2])) + after
            survey.texts[row, column] = ShownNumber.of(shown, number)

    def _part(self, kind: str) -> str | None:
        """The workbook's styles or shared texts: where it says, or else beside it."""
        main, names = main_part(self.archive), self.archive.namelist()
        usual = posixpath.join(posixpath.dirname(main), f"{kind}.xml").lower()
        linked = [link.part for link in links(self.archive, main).values() if link.kind == kind]
        beside = [name for name in names if name.lower() == usual]
        return next((part for part in (*linked, *beside) if part in names), None)

    @cached_property
    def _lengths(self) -> list[int]:
        """Of the texts that cells share."""
        part = self._part("sharedStrings")
        return [_length(text) for text in stream(self.archive, part, "{*}si")] if part else []

    @cached_property
    def _labels(self) -> dict[str, re.Match[str]]:
        """The styles that pad a whole number or put words around it."""
        if not (part := self._part("styles")):
            return {}
        codes, labels = {}, {}
        for group in stream(self.archive, part, "{*}numFmts", "{*}cellXfs"):
            for index, each in enumerate(group):
                if code := each.get("formatCode"):
                    codes[each.get("numFmtId")] = code
                elif label := _LABEL_FORMAT.fullmatch(codes.get(each.get("numFmtId"), "")[:255]):
                    labels[str(index)] = label
        return labels


def _length(text: Element) -> int:
    return sum(len(run.text or "") for run in text.iter("{*}t"))


def _position(address: str) -> tuple[int, int]:
    """The row number and column index of a cell such as "AB12"."""
    letters = address.rstrip("0123456789")
    return max(1, int(address[len(letters) :] or 1)), _column(letters)


@lru_cache(maxsize=4096)
def _column(letters: str) -> int:
    column = 0
    for letter in re.findall("[A-Z]", letters.upper())[:9]:
        column = column * 26 + ord(letter) - ord("A") + 1
    return max(0, column - 1)
