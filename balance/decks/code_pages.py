"""Tells which code page a text is in, where that is clear, and when it looks misread.

Detection libraries take short Western texts for other scripts, so Windows-1252 stays the
default, and only whole words of another alphabet overrule it.
"""

import math
import re
from collections.abc import Mapping

_SAMPLE = 20_000  # words
_CLEAR = 1.3  # times as likely as letters drawn evenly, for each letter
_MARGIN = 4.0  # over the next best code page, as a logarithm of the odds


def _weights(*groups: str) -> dict[str, float]:
    """Letters from common to rare, each with the log of its share over an even one."""
    shares = (2.7, 1.4, 0.7, 0.3, 0.08)
    return {c: math.log(share) for group, share in zip(groups, shares, strict=True) for c in group}


_CYRILLIC = _weights("оеаин", "тсрвлкмді", "пуяыьгзбч", "йхжшюцщфїє", "эъёґўјљњћђџ")
_GREEK = _weights("αοιετ", "νσςρκπμλυη", "άέίόήγδω", "ύώχθφβξζ", "ψϊϋ")
# What the spelling of each script rules out.
_NOT_CYRILLIC = re.compile(r"^[ьъы]|^й[^ое]|[^аеёиоуыэюяіїє]й|[аеёиоуыэюя][ьъы]|ъ$")
_NOT_GREEK = re.compile(r"ς.|[βγδζθκλμπστφχ]$|[άέήίόύώ].*[άέήίόύώ]")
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
    r"|[ìù][a-z]|[a-z]{2}[þð]ý|[a-z]ý[a-z]+ý|[^\x00-\x7f]{5}"
)


def other_script(data: bytes) -> str | None:
    """The code page in which `data` is clearly Cyrillic or Greek."""
    words = re.findall(rb"[A-Za-z\x80-\xff]*[\x80-\xff][A-Za-z\x80-\xff]*", data[:1_000_000])
    words = words[:_SAMPLE]
    whole = [word for word in words if len(word) > 2 and min(word) > 0x7F]
    if 2 * len(whole) <= sum(len(word) > 2 for word in words):
        return None
    scores = {
        page: sum(_fit(word.decode(page, "replace"), *script) for word in whole)
        for page, script in _PAGES.items()
    }
    best, second = sorted(scores, key=scores.__getitem__, reverse=True)[:2]
    likely = scores[best] > max(math.log(_CLEAR) * sum(map(len, whole)) / 3, 1)
    return best if likely and scores[best] - scores[second] > _MARGIN else None


def _fit(word: str, weights: Mapping[str, float], ruled_out: re.Pattern[str]) -> float:
    word = word.strip("«»„“”‘’…–—№\xa0")
    score = sum(weights.get(letter, _IMPOSSIBLE) for letter in word.lower() if letter != "\xa0")
    odd_case = not (word.islower() or word.istitle() or word.isupper())
    return score + _IMPOSSIBLE * (odd_case + len(ruled_out.findall(word.lower())))


def garbled_word(text: str) -> str | None:
    """A word that no Western language would write, as when its code page was another."""
    for word in () if text.isascii() else _WORD.findall(text):
        for part in re.split("[–—’…]", word.strip("«»„“”‘’‚…–—").lower()):
            accents = {c for c in part if c.isalpha() and c > "\x7f" and c not in "ªºµ"}
            if _ODD.search(part) or not any(accents <= set(each) for each in _WESTERN):
                return word
    return None
