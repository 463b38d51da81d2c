"""Wrong guesses that keep coming up: the card may fit another answer too."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from rapidfuzz.distance import OSA

from balance.games.guessing.card import ClueCard
from balance.games.guessing.checks.text import plain_words
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.fit.heard import wordings
from balance.games.guessing.fit.records import Round
from balance.games.guessing.wording import card_names
from balance.results.finding import Finding
from balance.text.phrase import phrase

LEAST_ROUNDS = 3
LEAST_SHARE = 0.25  # of the card's rounds that note guesses or a player
ARTICLES = ("the", "a", "an", "der", "die", "das", "ein", "eine")
_SHRUGS = ("", "no idea", "dont know", "don t know", "idk", "pass", "keine ahnung", "weiss nicht")
_SHORTEST_WITH_TYPO = 6  # letters


def bare(text: str) -> str:
    """An answer or a guess without case, accents, punctuation or a leading article."""
    first, _, rest = (words := plain_words(text)).partition(" ")
    return rest if rest and first in ARTICLES else words


def recurring_guesses(deck: ClueDeck) -> tuple[Finding, ...]:
    """A warning for each card on which several players made the same wrong guess."""
    rounds = defaultdict(list)
    for each in deck.rounds:
        if each.guesses or each.player:
            rounds[each.card].append(each)
    names = card_names(deck.cards)
    return tuple(
        Finding(
            "recurring_guess",
            "warning",
            phrase(
                '{name} may fit another answer too: "{guess}" was guessed in {count} of {rounds} '
                "rounds.",
                name=names[card.id],
                guess=guess,
                count=count,
                rounds=among,
            ),
            remedy=phrase(
                'Reword the clues that also fit "{guess}", or add one that rules it out.',
                guess=guess,
            ),
            card=card.id,
            deck=deck.home(card.id).name,
            weight=count / among,
        )
        for card in deck.cards
        for guess, count, among in _recurring(card, rounds[card.id])
    )


def _recurring(card: ClueCard, rounds: Sequence[Round]) -> Iterator[tuple[str, int, int]]:
    """Each guess as it was most often typed, its rounds, and the rounds that could have had it.

    A round that heard a clue since reworded is left out, so that the remedy ends the warning.
    """
    present = {"", *(each for slot in card.slots for each in wordings(slot))}
    rounds = [each for each in rounds if present.issuperset(each.heard)]
    ignored = {bare(card.answer), bare(card.answer_de), *_SHRUGS}
    typed = Counter(guess for each in rounds for guess in each.guesses)
    usual: dict[str, str] = {}
    for guess, _ in typed.most_common():
        if bare(guess) not in ignored:
            usual[guess] = next((known for known in usual.values() if _same(guess, known)), guess)
    made = Counter(
        guess
        for each in rounds
        for guess in dict.fromkeys(usual[one] for one in each.guesses if one in usual)
    )
    for guess, count in made.most_common():
        if count >= max(LEAST_ROUNDS, LEAST_SHARE * len(rounds)):
            yield guess, count, len(rounds)


def _same(one: str, other: str) -> bool:
    one, other = bare(one), bare(other)
    typo = min(len(one), len(other)) >= _SHORTEST_WITH_TYPO and (one + other).isalpha()
    return OSA.distance(one, other) <= typo
