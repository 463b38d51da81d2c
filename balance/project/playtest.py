"""A play test in the studio: its log, and the deck as the rounds so far show it."""

from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from balance.errors import BalanceError
from balance.games.guessing.analysis import WatchedClues
from balance.games.guessing.card import ClueCard
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fitted import write_fitted
from balance.games.guessing.fit.estimate import eagerness
from balance.games.guessing.fit.heard import as_heard
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.records import Round
from balance.games.guessing.fit.terms import MOST_GUESSERS
from balance.games.guessing.rules import GuessingRules
from balance.project.logs import fitted
from balance.project.project import Project
from balance.run import Run
from balance.text.language import say


def fitted_files(deck: ClueDeck, run: Run, sheet: str | None = None) -> list[tuple[str, bytes]]:
    """The name and content of the export of each of the deck's files that has been played."""
    deck = deck.written
    log, fit = fitted(deck, Project(run.settings, sheet))
    if not fit:
        return []
    files = []
    for part in deck.files:
        if own := [each for each in fit.cards if each.record and each.card.id in part.rows]:
            with TemporaryDirectory() as folder:
                out = Path(folder, f"{part.path.stem}-fitted{part.path.suffix}")
                write_fitted(part, own, out, rounds=log.rounds, printed=fit.order != "random")
                files.append((out.name, out.read_bytes()))
    return files


def by_need(analysis: WatchedClues, rounds: tuple[Round, ...]) -> list[str]:
    """The cards' ids, first the one that most needs testing."""
    played = Counter(each.card for each in rounds)
    settled = sorted((card.id for card in analysis.deck.cards), key=played.__getitem__)
    return list(dict.fromkeys([*(each.card.id for each in analysis.test_next), *settled]))


def check_round(played: Round, deck: ClueDeck, rules: GuessingRules) -> None:
    """Refuse a round that `fit` would refuse or set aside."""
    if not 1 <= played.guessers <= MOST_GUESSERS:
        raise BalanceError(
            say(
                "A round has 1 to {most} guessers, not {count}.",
                most=MOST_GUESSERS,
                count=played.guessers,
            )
        )
    card = next((each for each in deck.cards if each.id == played.card), None)
    if not (card and _fits_card(played, card) and _can_happen(played, card, rules)):
        raise BalanceError(
            say(
                'This round does not fit the card "{card}" as the deck has it now. Undo it, and '
                "deal another card.",
                card=played.card,
            )
        )


def _fits_card(played: Round, card: ClueCard) -> bool:
    """Whether each number read names one slot, and the round ends as those slots allow."""
    numbers = Counter(slot.number for slot in card.slots)
    kinds = {slot.number: slot.kind for slot in card.slots if numbers[slot.number] == 1}
    read = [kinds[number] for number in set(played.clues) if number in kinds]
    if not read or not len(read) == len(played.clues) == len(played.heard):
        return False
    last, on_turn = kinds[played.clues[-1]], (len(read) - 1) % played.guessers + 1
    if played.stolen:
        return played.solved and last == "clue" and played.guessers > 1 and played.solver is None
    if played.solved:
        may = range(1, played.guessers + 1) if "question" in read else [on_turn]
        return last != "action" and played.solver in may
    return played.solver is None


def _can_happen(played: Round, card: ClueCard, rules: GuessingRules) -> bool:
    rounds, cards, _ = as_heard([played], [card])
    return not Likelihood(rounds, cards, rules, eagerness(rounds)).impossible
