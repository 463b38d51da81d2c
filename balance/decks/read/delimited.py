"""Reads CSV and TSV files: their code page, their separator and their rows.

Detection libraries take short Western texts for other scripts, so Windows-1252 stays the default,
and only whole words of another alphabet overrule it.
"""

import codecs
import csv
import io
import math
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import islice
from pathlib import Path

from balance.decks.columns import PLAIN, Reading
from balance.decks.read.header import count_headings
from balance.decks.read.limits import MAX_COLUMNS, MAX_ROWS, MB, at_most, check_extent, check_length
from balance.decks.sheet import HEADER_WITHIN, Row, Sheet
from balance.errors import BalanceError
from balance.text.language import N_, say

SEPARATORS = ",;\t|"
SEP_LINE = re.compile(r'"?sep=([^\r\n"])"?[,;\t ]*(?:\r\n|\r|\n)', re.IGNORECASE)
_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",  # before UTF-16, whose mark it starts with
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8-sig",
}

_SAMPLE = 20_000  # words
_CLEAR = 0.05  # what a letter must weigh on average
_MARGIN = 1.5  # over the next best reading, as a logarithm of the odds


def _weights(letters: str, per_mille: str) -> dict[str, float]:
    """The log of each letter's rough share in prose, over an even share."""
    shares = zip(letters, map(int, per_mille.split()), strict=True)
    return {letter: math.log(share / 1000 * len(letters)) for letter, share in shares}


_CYRILLIC = _weights(
    "оеаинтсрвлкмдпуяыьгзбчйхжшюцщэфъёіїєўјљњћђџґ",
    "100 80 80 70 65 60 50 48 42 42 36 30 30 28 28 20 18 17 16 17 16 13 12 9 10 8 7 7 4 3 4 4 4 "
    "15 4 3 2 6 2 2 2 1 1 1",
)
_GREEK = _weights(
    "αοτιενρσπκμςυληάίέόγδωήύχθώφβξζψϊϋ",
    "90 75 78 62 65 60 48 45 40 42 34 32 34 30 35 22 24 18 20 18 17 14 14 10 12 12 8 9 7 4 4 2 1 1",
)
# What the spelling of each script rules out.
_NOT_CYRILLIC = re.compile(
    r"^[ьъы]|^й[^ое]|[^аеёиоуыэюяіїє]й|[аеёиоуыэюя][ьъы]|ъ$|[бвгджзклмнпртфхцчшщ]{4}"
    r"|^[бвгджзклмнпрстфхцчшщ]+$"
)
_NOT_GREEK = re.compile(r"ς.|[βγδζθκλμπστφχ]$|[άέήίόύώ].*[άέήίόύώ]|^[^άέήίόύώ]{5,}$")
_PAGES = {
    "cp1251": (_CYRILLIC, _NOT_CYRILLIC),
    "koi8-r": (_CYRILLIC, _NOT_CYRILLIC),
    "cp866": (_CYRILLIC, _NOT_CYRILLIC),
    "cp1253": (_GREEK, _NOT_GREEK),
}
_IMPOSSIBLE = -4.0

_WESTERN = (
    *("äöüßé", "àâçéèêëîïôœùûüÿ", "áéíñóúü", "áàâãçéêíóôõúü", "àèéìíòóùúïüç"),
    *("æøåéó", "åäöéšž", "áðéíóúýþæöø", "äöõüšž"),
)
_WORD = re.compile(r"[^\s\x00-@\[-`{-\x7f]+")
_ODD = re.compile(
    r"[a-zà-ÿ][³¹¿£¥¯¾¼±¶„‚†‡ˆ‰ƒ¤¦§¨¬¸÷]+[a-zà-ÿ]|[a-zà-ÿ]{3}[³¹¿¾±¶]$|^[¯£¥¼³][a-zà-ÿ]{2}"
    r"|[ìù][a-z]|[a-z]{2}[þð]ý|[a-z]ý[a-z]+ý|[^\x00-\x7f]{5}|^[à-ÿ]{3,}$"
    r"|[a-z]þ$|þ[klmt]|^ð[a-z]|[a-z]{3}ý$"
    r"|õ(?!e)|[a-zà-ÿ]{2}º[a-z]|^[ºª][a-z]|[aeiou]þ[aeiã]|è[aio]|[aeiou]æ|[a-z]ã[b-df-hj-np-rt-y]"
)


def _other_script(data: bytes) -> str | None:
    """The code page in which `data` is clearly Cyrillic or Greek."""
    words = re.findall(rb"[A-Za-z\x80-\xff]*[\x80-\xff][A-Za-z\x80-\xff]*", data[:1_000_000])
    words = words[:_SAMPLE]
    whole = [word for word in words if len(word) > 2 and min(word) > 0x7F]
    if 2 * len(whole) <= sum(len(word) > 2 for word in words):
        return None
    if all(0xE0 <= byte <= 0xFA for word in whole for byte in word):
        return None  # Hebrew lies where the small letters of both do
    scores = {
        page: sum(_fit(word.decode(page, "replace"), *script) for word in whole)
        for page, script in _PAGES.items()
    }
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    likely = scores[best] > _MARGIN + _CLEAR * sum(map(len, whole))
    return best if likely and scores[best] - scores[second] > _MARGIN else None


def _fit(word: str, weights: Mapping[str, float], ruled_out: re.Pattern[str]) -> float:
    word = word.strip("«»„“”‘’…–—№\xa0")
    score = sum(weights.get(letter, _IMPOSSIBLE) for letter in word.lower() if letter != "\xa0")
    odd_case = not (word.islower() or word.istitle() or word.isupper())
    faults = len(ruled_out.findall(word.lower()))
    if word.isupper():  # an abbreviation, or Greek without its accents
        return score - len(word) / 4 + _IMPOSSIBLE * faults / 2
    return score + _IMPOSSIBLE * (odd_case + faults) + word.istitle()


def garbled_word(text: str) -> str | None:
    """A word that no Western language would write, as when its code page was another."""
    for word in () if text.isascii() else _WORD.findall(text):
        for part in re.split("[–—’…]", word.strip("«»„“”‘’‚…–—").lower()):
            accents = {c for c in part if c.isalpha() and c > "\x7f" and c not in "ªºµ"}
            if _ODD.search(part) or not any(accents <= set(each) for each in _WESTERN):
                return str(word)
    return None


def read_delimited(path: Path, data: bytes, reading: Reading = PLAIN) -> Sheet:
    """The separator is the one that yields most known headings in a row.

    Counting separators would not do: goals and German numbers are full of commas.
    """
    text, encoding = decode(path, data, reading)
    stated, lines = split_lines(path, text)

    def score(separator: str) -> tuple[int, int, int]:
        try:
            top = [cells for cells, _ in islice(records(lines, separator), HEADER_WITHIN)]
        except csv.Error:  # with the wrong separator, a whole line may be too long a cell
            return 0, 0, 0
        named = max(
            (count_headings(Row(0, tuple(cells[:MAX_COLUMNS])), reading) for cells in top),
            default=0,
        )
        if named > 1 or reading.first:
            return named, 0, 0
        # With no heading known, the one that gives most rows the same width.
        widths = Counter(len(cells) for cells in top if len(cells) > 1)
        return 0, *max(((count, width) for width, count in widths.items()), default=(0, 0))

    separator = stated[1] if stated else max(SEPARATORS, key=score)
    rows: list[Row] = []
    width = 0
    try:
        for number, (cells, source) in enumerate(records(lines, separator), 1):
            place = _place(path, number)
            if len(source) > 1 and not _quotes_close(source, separator):
                raise BalanceError(
                    say(
                        '{place}: a quote (") is opened and not closed, so the rows below run into '
                        'this one; close it, or write "" for a quote inside a quoted cell',
                        place=place,
                    )
                )
            if len(cells) > MAX_COLUMNS:  # Excel may save thousands of empty columns
                cells = _trimmed(cells)
            width = max(width, len(cells))
            check_extent(place, number, width)
            check_length(place, max(map(len, cells), default=0))
            rows.append(Row(number, tuple(cells)))
    except csv.Error:
        check_length(_place(path, len(rows) + 1), len(text), N_("is a quote left open?"))
        raise BalanceError(say("{path}: not a table; save it again as CSV", path=path)) from None
    return Sheet(path, "csv", tuple(rows), separator, encoding)


def _place(path: Path, row: int) -> str:
    return say("{place}, row {row}", place=path, row=row)


def split_lines(path: Path, text: str) -> tuple[re.Match[str] | None, list[str]]:
    """The `sep=` line, and the others down to the last that holds anything.

    Excel may save a million empty rows below a deck.
    """
    stated = SEP_LINE.match(text)
    text = text[stated.end() if stated else 0 :]
    text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text[: text.find("\n", len(text.rstrip(f"{SEPARATORS} \n"))) + 1 or None]
    at_most(path, text.count("\n"), MAX_ROWS, N_("rows"))
    lines = io.StringIO(text).readlines()
    at_most(path, max(map(len, lines), default=0), MB, N_("characters in a line"))
    return stated, lines


def records(lines: list[str], separator: str) -> Iterator[tuple[list[str], list[str]]]:
    """Each row's cells, with the lines that they came from."""
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    start = 0
    for cells in reader:
        yield cells, lines[start : reader.line_num]
        start = reader.line_num


def _trimmed(cells: list[str]) -> list[str]:
    if any(cells[MAX_COLUMNS:]):
        return cells
    return cells[: max((at for at, cell in enumerate(cells[:MAX_COLUMNS], 1) if cell), default=0)]


def decode(path: Path, data: bytes, reading: Reading = PLAIN) -> tuple[str, str]:
    """A text file's content and the name of its encoding."""
    for encoding in _likely_encodings(data, reading):
        try:
            text = data.decode(encoding)
        except UnicodeError:
            continue
        if "\0" not in text:
            return text.lstrip("\ufeff").rstrip("\x1a"), encoding
    raise BalanceError(
        say(
            "{path}: not text in {encoding}; save it as UTF-8, or name "
            "its code page, as in --encoding windows-1250",
            path=path,
            encoding=reading.encoding or say("a known encoding"),
        )
    )


def _likely_encodings(data: bytes, reading: Reading) -> Iterator[str]:
    """A file that shows its encoding overrules the one named, which may be meant for another."""
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            yield encoding
            return
    named = reading.encoding and codecs.lookup(reading.encoding).name
    wide = bool(named and named.startswith(("utf-16", "utf-32")))
    if data.count(0) > len(data) / 8:  # a stray one is damage
        order = "utf-16-le" if data[1::2].count(0) > data[::2].count(0) else "utf-16-be"
        yield named if named and wide and named != "utf-16" else order
        return
    if not named or wide or not data.isascii():
        yield "utf-8"
    if named:
        yield "utf-8" if named == "utf-8-sig" else named
        return
    if not reading.first and (page := _other_script(data)):
        yield page
    # Excel for Mac has its umlauts where Windows has Š, š and Ÿ, and nothing at Windows' umlauts.
    if re.search(rb"[\x8a\x9a\x9f]", data) and not re.search(rb"[\xe0-\xff]", data):
        yield "mac-roman"
    else:
        yield "cp1252"


def _quotes_close(lines: list[str], separator: str) -> bool:
    try:
        list(csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True))
    except csv.Error:
        return False
    return True
