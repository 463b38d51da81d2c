"""Whether clues, answers or cards are nearly the same, by their words alone.

Texts come as `plain_words` gives them. `text_faults` reports what is found here.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from balance.games.guessing.card import ClueCard

SHARED = 2 / 3  # of the longer clue's telling words, and of the longer card's clues
FEWEST_SHARED_CLUES = 3
SHORTEST_WITH_SLIP = 6  # a letter more or two swapped; but plant is not planet
SHORTEST_WITH_WRONG_LETTER = 9  # Iceland is not Ireland
_WORTH_COMPARING = 60  # RapidFuzz's ratio, which only spares the closer look
_BROAD = 30  # a word or clue that so many cards have points to none of them

_FILLER = {
    False: re.compile(
        "i|me|my|myself|an?|the|am|is|are|was|were|be|been|ha(ve|s|d)|do|does|did|got|[smd]|ve|ll"
        "|(do|does|did|is|are|was|were|has|have|had)n|can|of|in|on|at|by|for|with|as|and|that|which"
        "|who|it|its|there|very|really|quite|rather|also|too|just|actually|both|some|often|usually"
    ),
    True: re.compile(
        "ich|mich|mir|m?ein(e[mnrs]?)?|de[rmns]|die|das|bin|ist|sind|war(en)?|w[eu]rden?|wird|habe"
        "n?|hat(te)?|kann|i[mn]|a[mn]|vo[mn]|bei|fur|mit|als|und|es|man|sich|sehr|ganz|ziemlich"
        "|wirklich|recht|auch|schon|eigentlich|oft|meist(ens)?|jahre?"
    ),
}
_DENIAL = re.compile(
    "not?|t|cannot|never|without|rarely|seldom|hardly|almost|nearly"
    "|nicht|nie(mals)?|kein(e[mnrs]?)?|ohne|selten|kaum|beinahe"
)
# Figures, single letters, Roman numerals and words that count or order.
_EXACT = re.compile(
    r".*\d.*|[a-z]|x{0,3}(ix|iv|v?i{0,3})|two|three|four|five|six|seven|eight|nine|ten|first|second"
    "|third|last|zwei|drei|vier|funf|sechs|sieben|acht|neun|zehn|(ers|zwei|drit|letz)te[mnrs]?"
)
_ENDING = {
    False: re.compile("(?<=...)(ing|ed|es|(?<!s)s|e)$"),
    True: re.compile("(?<=...)(e[mnrs]?|(?<!s)[st])$"),
}
_PLURAL = {
    False: re.compile("(?<=...)((?<=[xhoi])es|(?<![sui])s)$"),
    True: re.compile("(?<=...e)n$|(?<=....)(?<!e)en?$"),
}
_MINE = re.compile(r"\b(my|mein(e[mnrs]?)?)\b")
_DONE_TO_ME = re.compile(r"\b(me|by|mich|mir|von|vom)\b")


class Gist(NamedTuple):
    """What a clue says, without its filler words and endings."""

    words: tuple[str, ...]
    exact: tuple[str, ...]  # its numbers and denials, in which two clues must agree
    key: str  # all of these in alphabetical order
    text: str


def gist(text: str, is_german: bool) -> Gist:
    """The telling words of a clue."""
    stems = [stem for word in text.split() if (stem := _stem(word, is_german))]
    words = tuple(dict.fromkeys(word for word, _ in stems))
    exact = tuple(sorted(word for word, is_exact in stems if is_exact))
    return Gist(words, exact, " ".join(sorted(words)), text)


@lru_cache(maxsize=65536)
def _stem(word: str, is_german: bool) -> tuple[str, bool] | None:
    if _FILLER[is_german].fullmatch(word):
        return None
    if _DENIAL.fullmatch(word):
        return "not", True
    if _EXACT.fullmatch(word):
        return word, True
    return _ENDING[is_german].sub("", _spelt(word)), False


def _spelt(word: str) -> str:
    """One spelling for Kleopatra and Cleopatra, Delfin and Delphin, München and Muenchen."""
    return (
        re.sub("(?<=[aou])e(?=.)", "", word).replace("ph", "f").replace("c", "k").replace("y", "i")
    )


def _same_word(one: str, other: str) -> bool:
    """Whether they differ by a slip of the pen at most."""
    if one == other or OSA.distance(one, other, score_cutoff=1) > 1:
        return one == other
    wrong_letter = len(one) == len(other) and sorted(one) != sorted(other)
    shortest = SHORTEST_WITH_WRONG_LETTER if wrong_letter else SHORTEST_WITH_SLIP
    return min(len(one), len(other)) >= shortest


def _same_clue(one: Gist, other: Gist) -> bool:
    """A clue may add a little to another, but a word put in the place of another makes it new."""
    if one.exact != other.exact:
        return False
    short, long = sorted((one.words, other.words), key=len)
    if not short or len(short) < SHARED * len(long):
        return False
    if not all(any(_same_word(word, each) for each in long) for word in short):
        return False
    if len(short) < len(long) and _only_one(_MINE, one, other):
        return False  # "I was born in Ulm" and "My father was born in Ulm"
    # "I eat fish" and "Fish eat me"
    return short == long or not _only_one(_DONE_TO_ME, one, other)


def _only_one(pattern: re.Pattern[str], one: Gist, other: Gist) -> bool:
    return bool(pattern.search(one.text)) != bool(pattern.search(other.text))


def same_clues(these: Sequence[Gist], those: Sequence[Gist]) -> Iterator[tuple[int, int]]:
    """Each of these clues that nearly repeats one of those, and the first such, by their places.

    A list is held against itself by giving it twice; a clue then repeats only an earlier one.
    """
    keys = [each.key for each in these], [each.key for each in those]
    rows, columns = process.cdist(*keys, scorer=fuzz.ratio, score_cutoff=_WORTH_COMPARING).nonzero()
    done = None
    for at, to in zip(rows.tolist(), columns.tolist(), strict=True):
        if at != done and (to < at or these is not those) and _same_clue(these[at], those[to]):
            done = at
            yield at, to


class Originals:
    """The cards seen so far, indexed so that a new one is compared with few of them."""

    def __init__(self) -> None:
        self._answers: dict[tuple[str, ...], dict[str, ClueCard]] = defaultdict(dict)
        self._people: dict[str, tuple[list[str], ClueCard]] = {}
        self._cards: list[tuple[ClueCard, Sequence[Gist]]] = []
        self._holders: dict[str, list[int]] = defaultdict(list)

    def like_answer(self, card: ClueCard, words: list[str], is_german: bool) -> ClueCard | None:
        """The earlier card whose answer differs only in spelling, plural or a first name."""
        if not words:
            return None
        name = _PLURAL[is_german].sub("", _spelt("".join(words)))
        seen = self._answers[tuple(filter(_EXACT.fullmatch, words))]
        close = process.extract(name, list(seen), scorer=OSA.distance, score_cutoff=1)
        first = next((seen[each] for each, _, _ in close if _same_word(name, each)), None)
        seen.setdefault(name, first or card)
        if first is None and card.category.casefold() == "person" and words[-1].isalpha():
            known, namesake = self._people.setdefault(words[-1], (words, card))
            if namesake is not card and (set(known) <= set(words) or set(words) <= set(known)):
                return namesake
        return first

    def like_clues(self, card: ClueCard, clues: Sequence[Gist]) -> tuple[ClueCard, int] | None:
        """The earlier card that has most of these clues, and how many of them."""
        marks = dict.fromkeys(mark for clue in clues for mark in (clue.key, *clue.words))
        rare = [held for mark in marks if len(held := self._holders[mark]) < _BROAD]
        for at, _ in Counter(chain.from_iterable(rare)).most_common(2):
            first, theirs = self._cards[at]
            shared = len({to for _, to in same_clues(clues, theirs)})
            if shared >= max(FEWEST_SHARED_CLUES, SHARED * max(len(clues), len(theirs))):
                return first, shared
        for held in rare:
            held.append(len(self._cards))
        self._cards.append((card, clues))
        return None
