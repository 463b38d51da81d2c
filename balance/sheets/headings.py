"""Compares headings whatever their case, accents and punctuation."""

import re
import unicodedata
from functools import lru_cache

_FILLER = re.compile(r"^(number of|no of|num|n|max|maximum|anzahl der|anzahl|card) | allowed$")
_NUMBERED = re.compile(r"(\D*)(\d{1,3})(\D*)")
# Headings of a designer's own remarks, which are never a field.
ABOUT_A_CARD = re.compile(
    r"\b(difficulty|level|tier|rating|status|set|pack|colou?r|author|source|notes?|comments?"
    r"|schwierigkeit\w*|stufe|farbe|autor|quelle|notiz\w*|kommentar)\b"
)
# What `annotate` writes. Any other heading that starts alike is the designer's own.
ANNOTATIONS = frozenset(
    f"balance_{name}"
    for names in (
        "odds odds_text one_in method odds_low odds_high verdict verdict_text",
        "pay pay_low pay_high mean_score read_back mean_slot note players play",
    )
    for name in names.split()
)


def is_annotation(heading: str) -> bool:
    """Whether `annotate` wrote this column."""
    return heading.strip().lower() in ANNOTATIONS


def _bare(heading: str) -> str:
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading[:200]))
    return "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).casefold()


@lru_cache(maxsize=4096)
def spelling(heading: str) -> str:
    """A heading without case, accents or punctuation: "Würfe (max.)" is "wurfe max"."""
    bare = _bare(heading.lower())
    return " ".join(re.findall(r"[^\W_]+", bare)) or bare.strip()


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A heading without case, accents, punctuation or remarks: "Würfe (max.)" is "wurfe"."""
    bare = _bare(heading)
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|\[.*?\]", " ", bare))
    return _FILLER.sub("", " ".join(words)) or bare.strip()


def unnumbered(word: str) -> tuple[str, int] | None:
    """The words and the number of "clue1", "1 hinweis" or "clue 1 strength"."""
    found = _NUMBERED.fullmatch(word)
    return (" ".join(f"{found[1]} {found[3]}".split()), int(found[2])) if found else None
