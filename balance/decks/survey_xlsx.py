"""Surveys the sheets of an XLSX workbook."""

import re
from functools import cached_property, lru_cache
from zipfile import ZipFile

from balance.decks.archive import Element
from balance.decks.sheet import ShownNumber
from balance.decks.survey import Survey, glance, stream

_WORDS = r'((?:"[^"]*"|\\.|[- ])*)'
_LABEL_FORMAT = re.compile(rf"{_WORDS}(0{{1,20}}){_WORDS}")  # 000, or "T-"00


def xlsx_part(archive: ZipFile, title: str) -> str:
    """Where the archive keeps this sheet."""
    links = {
        sheet.get("name"): value
        for sheet in stream(archive, "xl/workbook.xml", "{*}sheet")
        for key, value in sheet.items()
        if str(key).endswith("}id")
    }
    targets = {
        each.get("Id"): each.get("Target", "")
        for each in stream(archive, "xl/_rels/workbook.xml.rels", "{*}Relationship")
    }
    target = targets[str(links[title])]
    return target[1:] if target.startswith("/") else f"xl/{target}"


class XlsxSurveyor:
    def __init__(self, archive: ZipFile) -> None:
        self.archive = archive

    def survey(self, title: str, place: str) -> Survey:
        survey, number = Survey(place), 0
        part = xlsx_part(self.archive, title)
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

    @cached_property
    def _lengths(self) -> list[int]:
        """Of the texts that cells share."""
        parts = (name for name in self.archive.namelist() if name.lower() == "xl/sharedstrings.xml")
        return [_length(text) for part in parts for text in stream(self.archive, part, "{*}si")]

    @cached_property
    def _labels(self) -> dict[str, re.Match[str]]:
        """The styles that pad a whole number or put words around it."""
        if "xl/styles.xml" not in self.archive.namelist():
            return {}
        codes, labels = {}, {}
        for group in stream(self.archive, "xl/styles.xml", "{*}numFmts", "{*}cellXfs"):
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
