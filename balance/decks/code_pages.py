"""Tells which code page a text is in, where that is clear, and when it looks misread.

Detection libraries take short Western texts for other scripts, so Windows-1252 stays the
default, and only whole words of another alphabet overrule it.
"""

import math
import re
from collections.abc import Mapping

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


def other_script(data: bytes) -> str | None:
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
