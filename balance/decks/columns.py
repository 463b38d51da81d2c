"""The columns of each kind of table, their headings, and those that a project maps."""

import re
import unicodedata
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from difflib import get_close_matches
from functools import cached_property, lru_cache

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.text.language import N_, say

_FILLER = re.compile(r"^(number of|no of|num|n|max|maximum|anzahl der|anzahl|card) | allowed$")
_NUMBERED = re.compile(r"(\D*)(\d{1,3})(\D*)")
REROLLS = (
    r"\b(re ?(roll|throw)s?|retries|(extra|additional) (roll|throw)s"
    r"|(nach|neu|zusatz|extra) ?wue?rfe?(ln)?|wiederholung(en|swue?rfe))\b"
)

GERMAN_TASK = ("name_de", "text_de", "tip_de")
GERMAN_CLUE = ("answer_de", "clue_de")
GERMAN = GERMAN_TASK + GERMAN_CLUE
# Never numbers.
WORDS = ("id", "name", "text", "goal", "card", "answer", "clue", "category", "tip", *GERMAN)
TASK_DEFAULTS = {"players": "1", "rolls": "1", "keep": "no", "copies": "1"}
ODDS_BY_TABLE = {f"odds_{size}": size for size in TABLE_SIZES}
ODDS = ("odds", *ODDS_BY_TABLE)
# No heading is taken as a slip for these: "name_en" is another language, and "ideas" no "sides".
_NO_SLIPS = (*GERMAN, "sides", *ODDS_BY_TABLE)
# What a fit writes beside its estimates. A second fit replaces them.
SLOT_NOTES = ("strength_low", "strength_high", "strength_rounds")
CARD_NOTES = ("familiarity_low", "familiarity_high", "familiarity_rounds")
JOINT_NOTES = ("strength_correlation", "lone_solve", "lone_solve_low", "lone_solve_high")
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


def counts_rerolls(heading: str) -> bool:
    """Whether a heading for rolls leaves the first one out; "rolls with rerolls" does not."""
    rest, found = re.subn(REROLLS, "", plain(heading))
    return bool(found) and not re.search(r"\b(rolls|throws|wue?rfe|incl|inkl)", rest)


@dataclass(frozen=True, eq=False)
class Layout:
    """One kind of table."""

    kind: str
    synonyms: Mapping[str, str]  # each column's other headings, in their plain form
    needs: tuple[tuple[str, ...], ...]  # any one of these sets of columns is enough
    labels: tuple[str, ...]  # columns that change no figure
    example: str
    notes: tuple[str, ...] = ()  # columns that only a fit writes
    per_slot: tuple[str, ...] = ()  # columns that may come once for each slot, as "clue 7"
    # Further headings, as patterns. They yield to all others, and no slip is taken for one.
    rulebook: Mapping[str, str] = field(default_factory=dict)

    @property
    def noun(self) -> str:
        return say(self.kind)

    @property
    def words(self) -> Iterable[str]:
        return self._columns.keys()

    def absent(self, columns: Iterable[str]) -> list[str]:
        """What is lacking of the set of needed columns that is best met."""
        named = {column.partition(" ")[0] for column in columns}
        needed = max(self.needs, key=lambda each: len(named.intersection(each)))
        return [column for column in needed if column not in named]

    def is_met(self, columns: Iterable[str]) -> bool:
        named = {column.partition(" ")[0] for column in columns}
        return any(set(needed) <= named for needed in self.needs)

    @cached_property
    def _columns(self) -> dict[str, str]:
        return {
            heading: column
            for column, others in self.synonyms.items()
            for heading in (column, *others.split(", "))
        }

    def column(self, heading: str) -> str | None:
        word = plain(heading)
        if self.per_slot and (numbered := unnumbered(word)):
            stem, number = numbered
            column = _SLOT_HEADINGS.get(stem) or self.column(stem)
            return f"{column} {number}" if column in self.per_slot else None
        note = word.replace("strengths", "strength").replace(" ", "_")
        return note if note in self.notes else self._columns.get(word)

    def rulebook_column(self, heading: str) -> str | None:
        word = plain(heading)
        return next((c for c, known in self.rulebook.items() if re.fullmatch(known, word)), None)

    def near_miss(self, heading: str) -> str | None:
        """The column that an unknown heading looks like a slip for."""
        if is_annotation(heading):
            return None
        word = plain(heading)
        if self.per_slot and (numbered := unnumbered(word)):
            column = self.near_miss(numbered[0])
            return f"{column} {numbered[1]}" if column in ("clue", "strength") else None
        # Synonyms are many, so they must be nearer: "color" is no slip for anything.
        near = get_close_matches(word, self.synonyms, 1, 0.75)
        near = near or get_close_matches(word, self._columns, 1, 0.85)
        column = self._columns[near[0]] if near else None
        return None if column in _NO_SLIPS else column

    def mentioned(self, heading: str) -> str | None:
        """The column that one word of an unknown heading names, as in "rolls per turn"."""
        if is_annotation(heading):
            return None
        if self.per_slot and unnumbered(plain(heading)):
            return None  # "clue 3 source" is the writer's own
        words = (word for word in plain(heading).split() if len(word) > 3)
        return next(filter(None, map(self._columns.get, words)), None)


_SLOT_HEADINGS = {"slot": "clue", "clue text": "clue"}


def unnumbered(word: str) -> tuple[str, int] | None:
    """The words and the number of "clue1", "1 hinweis" or "clue 1 strength"."""
    found = _NUMBERED.fullmatch(word)
    return (" ".join(f"{found[1]} {found[3]}".split()), int(found[2])) if found else None


TASKS = Layout(
    kind=N_("task deck"),
    synonyms={
        "id": "#, nr, no, kennung",
        "name": "title, card, titel, karte, kartenname",
        "text": "description, task, beschreibung, aufgabe, kartentext",
        "players": "player, spieler, spielerzahl",
        "chips": "chip, reward, payout, belohnung, gewinn",
        "dice": "die, dice count, wurfel, wuerfel, wurfelzahl",
        "sides": "die sides, dice sides, sides per die, die size, dice size, wurfelseiten",
        "rolls": "roll, throws, tries, attempts, wurfe, wuerfe, versuche",
        "keep": "keeping, keep dice, hold, dot, behalten, halten, rauslegen",
        "goal": "goals, formula, condition, ziel, formel, bedingung",
        "odds": "chance, probability, wahrscheinlichkeit",
        **{name: f"odds {n}, odds{n}, chance {n}" for name, n in ODDS_BY_TABLE.items()},
        "copies": "copy, qty, quantity, count, anzahl, menge, stuck, exemplare",
        "locked": "gesperrt",
        "tip": "tips, tipp",
        "name_de": "name de",
        "text_de": "text de",
        "tip_de": "tip de, tipp de",
    },
    needs=(("dice", "goal"), *((name,) for name in ODDS)),
    labels=("id", "name", "text", "tip", *GERMAN_TASK),
    example="id,players,chips,dice,rolls,keep,goal",
    # The rulebook numbers the five marks on a card.
    rulebook={
        "name": "aufgabenkarte",
        "text": "kartenaufgabe",
        "players": "1 spieler|mitspieler",
        "chips": "2 chips",
        "dice": "3 wue?rfel",
        "rolls": "4 wue?rfe|(gestreckte )?finger",
        "keep": "(5 )?(wue?rfel )?(beiseite|zur seite|(he)?raus)( ?legen)?|wue?rfel behalten"
        "|(gruner|roter|gruner roter) punkt|(set|put) (aside( dice)?|dice aside)",
    },
)

CLUES = Layout(
    kind=N_("clue deck"),
    synonyms={
        "card": "id, karte",
        "answer": "solution, name, antwort, losung, loesung, begriff",
        "category": "type, kategorie",
        "number": "#, nr, no, slot, position, clue number, clue no, nummer",
        "clue": "clues, hint, hints, text, clue text, hinweis, hinweise, tipp, tipps",
        "strength": "strengths, clue strength, hint strength, starke, starken, staerke",
        "familiarity": "bekanntheit",
        "answer_de": "answer de, name de, antwort de",
        "clue_de": "clue de, clues de, hint de, hints de, text de, hinweis de",
    },
    needs=(("card", "clue"), ("answer", "clue")),
    labels=("answer", "category", *GERMAN_CLUE),
    example="card,category,number,clue,strength",
    notes=SLOT_NOTES + CARD_NOTES + JOINT_NOTES,
    per_slot=("clue", "strength", "number", "clue_de", *SLOT_NOTES),
    rulebook={
        "answer": "(gesuchter|richtiger) begriff|richtige antwort|identitat",
        "category": "themenbereich",
        "number": "(hinweis|frage)?zahl",
    },
)

LOG = Layout(
    kind=N_("play-test log"),
    synonyms={
        "card": "id, answer, karte",
        "guessers": "guesser count, ratende, rater",
        "clues": "clue, clues read, slots, slots read, hints, hinweise",
        "solved": "guessed, gelost, geloest, erraten",
        "solver": "solved by, gelost von, erraten von",
        "stolen": "steal, geklaut, gestohlen",
        "heard": "digests",
    },
    needs=(("card", "guessers", "clues", "solved"),),
    labels=("stolen", "heard"),
    example="card,guessers,clues,solved",
)

LAYOUTS = (TASKS, CLUES, LOG)


IGNORE = "ignore"  # in place of a field, as in --column ignore=Modifier
MAPPED, OWN_NAME, VARIANT, SYNONYM, RULEBOOK = range(5)  # how well a heading names a column


@dataclass(frozen=True)
class Reading:
    """One of these serves all of a project's files, so each takes only what fits it."""

    columns: tuple[tuple[str, str], ...] = ()  # (field, heading); no heading says "there is none"
    encoding: str | None = None
    ignored: frozenset[str] = frozenset()  # the `spelling` of headings that hold no field

    def __post_init__(self) -> None:
        for layout in LAYOUTS:
            fields: dict[str, str] = {}
            for name, heading in self.mapped(layout).items():
                if heading and (other := fields.setdefault(spelling(heading), name)) != name:
                    raise BalanceError(
                        say(
                            '--column or [columns]: "{heading}" cannot hold both '
                            "{other} and {name}; give it to one of them",
                            heading=heading,
                            other=other,
                            name=name,
                        )
                    )

    def mapped(self, layout: Layout) -> dict[str, str]:
        return {field: heading for field, heading in self.columns if field in layout.synonyms}

    def ignores(self, heading: str) -> bool:
        return bool(self.ignored) and spelling(heading) in self.ignored

    def dismisses(self, column: str) -> bool:
        return (column.partition(" ")[0], "") in self.columns

    def claim(self, layout: Layout, heading: str) -> tuple[str, int] | None:
        """The column that a heading stands for, and how well it names it."""
        return _claim(self, layout, heading)

    def column(self, layout: Layout, heading: str) -> str | None:
        claim = _claim(self, layout, heading)
        return claim[0] if claim else None


@lru_cache(maxsize=8192)
def _claim(reading: Reading, layout: Layout, heading: str) -> tuple[str, int] | None:
    if reading.ignores(heading):
        return None
    if reading.columns:
        fields = {spelling(name): field for field, name in reading.mapped(layout).items() if name}
        spelt = spelling(heading)
        if spelt in fields:
            return fields[spelt], MAPPED
        if (numbered := unnumbered(spelt)) and fields.get(numbered[0]) in layout.per_slot:
            return f"{fields[numbered[0]]} {numbered[1]}", MAPPED
    if column := layout.column(heading):
        rank = OWN_NAME + (heading.strip().casefold() != column) + (plain(heading) != column)
    else:
        column, rank = layout.rulebook_column(heading), RULEBOOK
    return (column, rank) if column and not reading.dismisses(column) else None


PLAIN = Reading()
