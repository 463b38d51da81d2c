"""Faults in the text and numbering of clue cards. None of this needs strengths."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from balance.games.guessing.card import ClueCard, Slot
from balance.text.language import N_, say

Rule = Literal[
    "answer_in_clue",
    "answer_word_in_clue",
    "duplicate_clue",
    "duplicate_card",
    "missing_number",
    "repeated_number",
    "slot_count",
]
MOST_NUMBERS_NAMED = 6
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNDECOMPOSED = str.maketrans({"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe"})
# Chinese and Japanese put no spaces between words, so each of their signs counts as one.
_SIGNS = "\u3040-\u30ff\u4e00-\u9fff"
_WORD = re.compile(f"[{_SIGNS}]|[^\\W_{_SIGNS}]+")
_ARTICLES = ("the", "a", "an")
_PLACEHOLDER = re.compile(r"\(text of slot \d+\)")  # what a fit without a deck writes
CLEAR_MAJORITY = 2 / 3
SHORTEST_TELLING_WORD = 4
# Words that many names share, so that they point to none.
_COMMON = re.compile(
    "with|from|that|this|your|over|under|into|upon|about|great|little|grand|north|south|east|west"
    "|saint|king|queen|lake|river|mount|city|island|ocean|united|world|house|black|white|green|blue"
    "|eine|einer|uber|unter|grosse|kleine|sankt|konig|stadt|insel"
)


@dataclass(frozen=True)
class Lint:
    """One fault. `slot` is None when it concerns the whole card."""

    rule: Rule
    card: ClueCard
    slot: Slot | None
    message: str
    fix: str


def lint_cards(cards: Sequence[ClueCard]) -> tuple[Lint, ...]:
    """Every fault in a deck, card by card."""
    sizes = Counter(len(card.slots) for card in cards)
    usual = next((size for size in sizes if sizes[size] >= CLEAR_MAJORITY * len(cards)), None)
    found: list[Lint] = []
    originals: dict[str | frozenset[str], ClueCard] = {}
    heard: dict[str, tuple[ClueCard, Slot]] = {}
    for card in cards:
        clues = [(slot, _words(slot.text)) for slot in card.printed if _written(slot)]
        copied = list(_copied(card, frozenset(text for _, text in clues if text), originals))
        found += copied
        found += _answer_in_clue(card, clues)
        # One finding is enough for a copied card, so it is held only against itself.
        found += _duplicate_clues(card, clues, {} if copied else heard)
        found += _numbers(card)
        if usual and len(card.slots) != usual:
            message = say(
                "its slot count is {count}, where the deck's usual is {usual}",
                count=len(card.slots),
                usual=usual,
            )
            found.append(Lint("slot_count", card, None, message, say("Add or remove slots.")))
    return tuple(found)


def _written(slot: Slot) -> bool:
    return slot.kind == "clue" and not _PLACEHOLDER.fullmatch(slot.text)


def _words(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", text)).casefold()
    return " ".join(_WORD.findall(folded.translate(_UNDECOMPOSED)))


def _without_article(words: str) -> str:
    first, _, rest = words.partition(" ")
    return rest if len(rest) > 2 and first in _ARTICLES else words


def _copied(
    card: ClueCard, clues: frozenset[str], originals: dict[str | frozenset[str], ClueCard]
) -> Iterator[Lint]:
    answer = _without_article(_words(card.answer))
    firsts = [
        (what, originals.setdefault(key, card))
        for what, key in (
            (N_('it has the same answer as the card "{id}"'), answer),
            (N_('it has the same clues as the card "{id}"'), clues),
        )
        if key
    ]
    for what, first in firsts:
        if first is not card:
            message = say(what, id=first.id)
            yield Lint("duplicate_card", card, None, message, say("Replace one of the two."))
            return


def _answer_in_clue(card: ClueCard, clues: Sequence[tuple[Slot, str]]) -> Iterator[Lint]:
    # "Mercury (planet)" is given away by "Mercury".
    answer = _without_article(_words(re.sub(r"\s\(.*\)$", "", card.answer)))
    telling = [
        word
        for word in answer.split()
        if len(word) >= SHORTEST_TELLING_WORD
        and word != _words(card.category)
        and not _COMMON.fullmatch(word)
    ]
    for slot, text in clues:
        if answer and _mentions(text, answer):
            message = say(
                'clue {number}, "{text}", contains the answer', number=slot.number, text=slot.text
            )
            yield Lint("answer_in_clue", card, slot, message, say("Say it another way."))
        elif word := next((word for word in telling if _mentions(text, word)), None):
            message = say(
                'clue {number}, "{text}", contains "{word}", a word of the answer',
                number=slot.number,
                text=slot.text,
                word=word,
            )
            fix = say("Say it another way, unless the hint is meant.")
            yield Lint("answer_word_in_clue", card, slot, message, fix)


def _mentions(text: str, words: str) -> bool:
    """As they stand, or as a regular English plural."""
    forms = [words]
    if len(words) > 2:  # "his" is no plural of "Hi"
        forms.append(f"{words}s")
    if words.endswith(("s", "x", "z", "ch", "sh", "o")) and len(words) > 2:
        forms.append(f"{words}es")
    if words.endswith("y"):
        forms.append(f"{words[:-1]}ies")
    return any(f" {form} " in f" {text} " for form in forms)


def _duplicate_clues(
    card: ClueCard, clues: Sequence[tuple[Slot, str]], heard: dict[str, tuple[ClueCard, Slot]]
) -> Iterator[Lint]:
    for slot, text in clues:
        if text in heard:
            other, first = heard[text]
            if other is card:
                message = say(
                    'clue {number}, "{text}", repeats clue {other_number}',
                    number=slot.number,
                    text=slot.text,
                    other_number=first.number,
                )
            else:
                message = say(
                    'clue {number}, "{text}", repeats clue {other_number} of the card "{id}"',
                    number=slot.number,
                    text=slot.text,
                    other_number=first.number,
                    id=other.id,
                )
            yield Lint("duplicate_clue", card, slot, message, say("Rewrite one of the two."))
        if text and (text not in heard or heard[text][0] is not card):
            heard[text] = card, slot


def _numbers(card: ClueCard) -> Iterator[Lint]:
    taken: set[int] = set()
    for slot in card.printed:
        if slot.number in taken:
            message = say("the number {number} is used more than once", number=slot.number)
            yield Lint("repeated_number", card, slot, message, say("Give each slot its own."))
        taken.add(slot.number)
    # A mistyped 2000 is one wrong number, not nearly two thousand missing ones.
    last = max(taken) if max(taken) <= 2 * len(card.slots) else 0
    if gaps := [n for n in range(1, max(last, len(card.slots)) + 1) if n not in taken]:
        named = ", ".join(map(str, gaps[:MOST_NUMBERS_NAMED]))
        more = len(gaps) - MOST_NUMBERS_NAMED
        message = (
            say("it has no slot {named} and {more} more", named=named, more=more)
            if more > 0
            else say("it has no slot {named}", named=named)
        )
        yield Lint(
            "missing_number", card, None, message, say("Number the slots from 1 without gaps.")
        )
