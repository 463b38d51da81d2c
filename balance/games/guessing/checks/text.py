"""Faults in the text and numbering of clue cards. None of this needs strengths."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from typing import cast

from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.checks import german
from balance.games.guessing.checks.repeats import Gist, Originals, gist, same_clues
from balance.results.finding import Finding
from balance.text.language import N_
from balance.text.phrase import Phrase, phrase

# Each kind of fault: what several of them are called, and what to do about one.
KINDS = {
    "answer_in_clue": (N_("a clue that contains the answer"), N_("Say it another way.")),
    "answer_word_in_clue": (
        N_("a clue that contains a word of the answer"),
        N_("Say it another way, unless the hint is meant."),
    ),
    "duplicate_clue": (N_("a repeated clue"), N_("Rewrite one of the two clues.")),
    "duplicate_card": (N_("a repeated card"), N_("Replace one of the two cards.")),
    "similar_clue": (N_("a nearly repeated clue"), N_("Rewrite one of the two clues.")),
    "similar_card": (
        N_("a nearly repeated card"),
        N_("Replace one of the two cards, unless both are meant."),
    ),
    "missing_number": (
        N_("a missing number"),
        N_("Add what is missing, or number the slots from 1 without gaps."),
    ),
    "repeated_number": (N_("a repeated number"), N_("Give each slot a number of its own.")),
    "slot_count": (N_("an odd slot count"), N_("Add or remove slots to match the other cards.")),
}
# These rest on a likeness of words, which may mislead, so they are warnings.
_DOUBTFUL = ("answer_word_in_clue", "similar_clue", "similar_card")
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
    "|eine|einer|uber|unter|grosse[rs]?|kleine[rs]?|sankt|konig|stadt|insel"
)


# What a check yields: the kind, the slot unless it concerns the whole card, and the message.
_Hit = tuple[str, Slot | None, Phrase]


def text_faults(
    cards: Sequence[ClueCard], row: Callable[[ClueCard, Slot | None], int | None] = lambda *_: None
) -> tuple[Finding, ...]:
    """Every fault in a deck, card by card, in each of its languages.

    `row` says where a slot or a card stands in its file. A message names neither card nor row.
    """
    sizes = Counter(len(card.slots) for card in cards)
    usual = next((size for size in sizes if sizes[size] >= CLEAR_MAJORITY * len(cards)), None)
    bilingual = any(card.answer_de or any(s.text_de for s in card.slots) for card in cards)
    second = _in_text(cards, translated=True) if bilingual else ([] for _ in cards)
    found: list[Finding] = []
    for card, own, more in zip(cards, _in_text(cards, translated=False), second, strict=True):
        hits = [*own, *(hit for hit in more if hit not in own), *_numbers(card, usual)]
        found += (
            Finding(
                kind,
                "warning" if kind in _DOUBTFUL else "fix",
                message,
                remedy=phrase(KINDS[kind][1]),
                card=card.id,
                deck=card.deck,
                row=row(card, slot),
            )
            for kind, slot, message in hits
        )
    return tuple(found)


def slot_number(fault: Finding) -> int | None:
    """The number of the slot that one of `text_faults` is about, unless it is the whole card."""
    return cast(int | None, cast(Phrase, fault.message).figures.get("number"))


@dataclass(frozen=True)
class _Wording:
    """A card in one of its languages."""

    card: ClueCard
    answer: str
    clues: tuple[tuple[Slot, str], ...]
    is_german: bool
    may_be_german: bool  # mere keywords tell no language, but their umlauts hint at one

    @cached_property
    def gists(self) -> list[Gist]:
        """What each of its clues says."""
        return [gist(plain_words(text), self.is_german) for _, text in self.clues]

    def bare(self, words: Sequence[str]) -> list[str]:
        """Without the article."""
        articles = (*_ARTICLES, *german.ARTICLES) if self.is_german else _ARTICLES
        shortest = 2 if self.is_german else 3  # "Das Ei", but "A Go"
        named = len(" ".join(words[1:])) >= shortest and words[0] in articles
        return list(words[1:] if named else words)


def _wordings(cards: Sequence[ClueCard], translated: bool) -> Iterator[_Wording]:
    """A card whose own words do not tell its language has the deck's."""
    clues = [
        tuple((s, (translated and s.text_de) or s.text) for s in card.printed if _written(s))
        for card in cards
    ]
    leans = [german.lean(text for _, text in own) for own in clues]
    whole = sum(leans)
    umlauts = any(re.search("[äöüß]", text) for own in clues for _, text in own)
    for card, own, lean in zip(cards, clues, leans, strict=True):
        answer = (translated and card.answer_de) or card.answer
        headed = translated and any(slot.text_de for slot in card.slots)
        titled = german.lean([answer]) or answer.startswith("Die ")
        sign = 1 if headed else lean or whole or titled
        yield _Wording(card, answer, own, sign > 0, sign > 0 or (umlauts and not sign))


def _in_text(cards: Sequence[ClueCard], translated: bool) -> Iterator[list[_Hit]]:
    originals: dict[str | frozenset[str], ClueCard] = {}
    earlier = Originals()
    for wording in _wordings(cards, translated):
        copied = list(_copied(wording, originals)) or list(_nearly_copied(wording, earlier))
        yield [*copied, *_answer_in_clue(wording), *_repeated_clues(wording)]


def _written(slot: Slot) -> bool:
    return slot.kind == "clue" and not _PLACEHOLDER.fullmatch(slot.text)


def plain_words(text: str) -> str:
    """The words of a text, without case, accents or punctuation."""
    folded = _ACCENTS.sub("", unicodedata.normalize("NFKD", german.spaced(text))).casefold()
    return " ".join(_WORD.findall(folded.translate(_UNDECOMPOSED)))


def _copied(wording: _Wording, originals: dict[str | frozenset[str], ClueCard]) -> Iterator[_Hit]:
    card, answer = wording.card, " ".join(wording.bare(plain_words(wording.answer).split()))
    clues = frozenset(each.text for each in wording.gists) - {""}
    firsts = [
        (what, originals.setdefault(key, card))
        for what, key in (
            (N_('It has the same answer as the card "{id}".'), answer),
            (N_('It has the same clues as the card "{id}".'), clues),
        )
        if key
    ]
    for what, first in firsts:
        if first is not card:
            message = phrase(what, id=first.id)
            yield "duplicate_card", None, message
            return


def _nearly_copied(wording: _Wording, earlier: Originals) -> Iterator[_Hit]:
    card, answer = wording.card, wording.bare(plain_words(wording.answer).split())
    namesake = earlier.like_answer(card, answer, wording.may_be_german)
    if alike := earlier.like_clues(card, wording.gists):
        message = phrase(
            '{count} of its clues are the same as on the card "{id}", or nearly so.',
            count=alike[1],
            id=alike[0].id,
        )
        yield "similar_card", None, message
    elif namesake:
        message = phrase('It has nearly the same answer as the card "{id}".', id=namesake.id)
        yield "similar_card", None, message


def _answer_in_clue(wording: _Wording) -> Iterator[_Hit]:
    # "Mercury (planet)" is given away by "Mercury".
    card, name = wording.card, re.sub(r"\s\(.*\)$", "", wording.answer)
    answer = " ".join(wording.bare(plain_words(name).split()))
    spelt = wording.bare(german.words_of(name.lower())) if wording.may_be_german else []
    umlauted = {plain_words(word): word for word in spelt}
    telling = [word for word in answer.split() if _tells(word, card)]
    for (slot, text), said in zip(wording.clues, wording.gists, strict=True):
        words, found = said.text, german.find(spelt, text) if spelt else None
        sure = found is not None and found.match == "sure" and wording.is_german
        named = bool(answer) and _mentions(words, answer)
        if named and len(spelt) == 1 and not sure and (other := german.twin(spelt[0], text)):
            named, found = False, german.Found("likely", other)
        parts = (
            word
            for word in telling
            if _mentions(words, word) or (word in umlauted and german.find([umlauted[word]], text))
        )
        if named or sure:
            message = phrase(
                'Clue {number}, "{text}", contains the answer.', number=slot.number, text=text
            )
            yield "answer_in_clue", slot, message
            continue
        if found:
            form = N_('Clue {number}, "{text}", may give the answer away with "{word}".')
            word = found.word
        else:
            halves = german.parts(spelt[0], text) if len(spelt) == 1 else ()
            word = next(chain(parts, (w for w in halves if _tells(plain_words(w), card))), "")
            form = N_('Clue {number}, "{text}", contains "{word}", a word of the answer.')
        if word:
            message = phrase(form, number=slot.number, text=text, word=umlauted.get(word, word))
            yield "answer_word_in_clue", slot, message


def _tells(word: str, card: ClueCard) -> bool:
    """Whether this part of an answer points to it."""
    common = word == plain_words(card.category) or _COMMON.fullmatch(word)
    return len(word) >= SHORTEST_TELLING_WORD and not common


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


def _repeated_clues(wording: _Wording) -> Iterator[_Hit]:
    """On one card only, since a broad clue may well fit two answers."""
    texts = [each.text for each in wording.gists]
    near = dict(same_clues(wording.gists, wording.gists))
    for at, (slot, written) in enumerate(wording.clues):
        if texts[at] and (first := texts.index(texts[at])) < at:
            kind, form = (
                "duplicate_clue",
                N_('Clue {number}, "{text}", repeats clue {other_number}.'),
            )
        elif at in near:
            kind, first = "similar_clue", near[at]
            form = N_('Clue {number}, "{text}", nearly repeats clue {other_number}.')
        else:
            continue
        other = wording.clues[first][0]
        yield kind, slot, phrase(form, number=slot.number, text=written, other_number=other.number)


def _numbers(card: ClueCard, usual: int | None) -> Iterator[_Hit]:
    taken: set[int] = set()
    for slot in card.printed:
        if slot.number in taken:
            message = phrase("The number {number} is used more than once.", number=slot.number)
            yield "repeated_number", slot, message
        taken.add(slot.number)
    # A mistyped 2000 is one wrong number, not nearly two thousand missing ones.
    last = max(taken) if max(taken) <= 2 * len(card.slots) else 0
    if gaps := [n for n in range(1, max(last, len(card.slots)) + 1) if n not in taken]:
        named = ", ".join(map(str, gaps[:MOST_NUMBERS_NAMED]))
        more = len(gaps) - MOST_NUMBERS_NAMED
        message = (
            phrase("It has no slot {named} and {more} more.", named=named, more=more)
            if more > 0
            else phrase("It has no slot {named}.", named=named)
        )
        yield "missing_number", None, message
    if usual and len(card.slots) != usual:
        message = phrase(
            "Its slot count is {count}, where the deck's usual is {usual}.",
            count=len(card.slots),
            usual=usual,
        )
        yield "slot_count", None, message
