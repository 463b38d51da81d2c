"""The columns of each kind of deck, and the headings that people give them."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cached_property, lru_cache

_FILLER = re.compile(r"^(number of|no of|num|n|max|maximum|anzahl der|anzahl|card) | allowed$")


@lru_cache(maxsize=4096)
def plain(heading: str) -> str:
    """A heading without case, accents, punctuation or remarks: "Würfe (max.)" is "wurfe"."""
    letters = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", heading))
    bare = "".join(c for c in letters if unicodedata.category(c) not in ("Mn", "Cf")).casefold()
    words = re.findall(r"[^\W_]+", re.sub(r"\(.*?\)|\[.*?\]", " ", bare))
    return _FILLER.sub("", " ".join(words)) or bare.strip()


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of table."""

    noun: str
    synonyms: Mapping[str, str]  # each column's other headings, in their plain form
    needs: tuple[tuple[str, ...], ...]  # any one of these sets of columns is enough
    labels: tuple[str, ...]  # columns that change no figure
    example: str

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {
            heading: column
            for column, others in self.synonyms.items()
            for heading in (column, *others.split(", "))
        }

    def column(self, heading: str) -> str | None:
        return self._columns.get(plain(heading))

    def near_miss(self, heading: str) -> str | None:
        """The column that an unknown heading looks like a slip for."""
        word = plain(heading)
        # Synonyms are many, so they must be nearer: "color" is no slip for anything.
        near = get_close_matches(word, self.synonyms, 1, 0.75)
        near = near or get_close_matches(word, self._columns, 1, 0.85)
        return self._columns[near[0]] if near else None

    def mentioned(self, heading: str) -> str | None:
        """The column that one word of an unknown heading names, as in "rolls per turn"."""
        words = (word for word in plain(heading).split() if len(word) > 3)
        return next(filter(None, map(self._columns.get, words)), None)


TASKS = Layout(
    noun="task deck",
    synonyms={
        "id": "#, nr, no, kennung",
        "name": "title, card, titel, karte, kartenname",
        "text": "description, task, beschreibung, aufgabe, kartentext",
        "players": "player, spieler, spielerzahl",
        "chips": "chip, reward, payout, belohnung, gewinn",
        "dice": "die, dice count, wurfel, wuerfel, wurfelzahl",
        "rolls": "roll, throws, tries, attempts, wurfe, wuerfe, versuche",
        "keep": "keeping, keep dice, hold, dot, behalten, halten, rauslegen",
        "goal": "goals, formula, condition, ziel, formel, bedingung",
        "odds": "chance, probability, wahrscheinlichkeit",
        "copies": "copy, qty, quantity, count, anzahl, menge, stuck, exemplare",
        "locked": "gesperrt",
    },
    needs=(("dice", "goal"), ("odds",)),
    labels=("id", "name", "text"),
    example="id,players,chips,dice,rolls,keep,goal",
)

CLUES = Layout(
    noun="clue deck",
    synonyms={
        "card": "id, karte",
        "answer": "solution, name, antwort, losung, loesung, begriff",
        "category": "type, kategorie",
        "number": "#, nr, no, slot, position, clue number, clue no, nummer",
        "clue": "clues, hint, text, clue text, hinweis, tipp",
        "strength": "clue strength, starke, staerke",
        "familiarity": "bekanntheit",
    },
    needs=(("card", "clue"), ("answer", "clue")),
    labels=("answer", "category"),
    example="card,category,number,clue,strength",
)
