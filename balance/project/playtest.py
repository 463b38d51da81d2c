"""A play test in the studio: its log, and the deck as the rounds so far show it."""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from msgspec import structs

from balance.errors import BalanceError
from balance.games.guessing.analysis import WatchedClues
from balance.games.guessing.card import ClueCard
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fitted import write_fitted
from balance.games.guessing.deck.log import load_log, log_path, unstarted
from balance.games.guessing.fit.estimate import eagerness, fit_rounds
from balance.games.guessing.fit.findings import set_aside
from balance.games.guessing.fit.heard import as_heard
from balance.games.guessing.fit.likelihood import Likelihood
from balance.games.guessing.fit.records import Round
from balance.games.guessing.fit.terms import MOST_GUESSERS
from balance.games.guessing.rules import GuessingRules
from balance.project.load import clue_deck
from balance.run import Run
from balance.sheets.deck import shuffled
from balance.sheets.sheet import DeckError
from balance.text.language import say


@dataclass(frozen=True)
class Standing:
    """The deck with the strengths that the log's `rounds` give it."""

    deck: ClueDeck
    rounds: tuple[Round, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()  # the fitted deck: names and contents
    warnings: tuple[str, ...] = ()


def standing(deck: ClueDeck, run: Run, sheet: str | None = None) -> Standing:
    """Fits the deck's log, if it has any rounds. `sheet` is the one that the deck was read from.

    The fitted deck is written and read back, so that `clues` says the same of the download.
    """
    path, settings = log_path(run.settings, deck), run.settings
    log = None if unstarted(path) else load_log(path, deck, None, settings, empty=True)
    if not log or not log.rounds:
        return Standing(deck)
    if faults := [str(DeckError(part.sheet, part.faults)) for part in deck.files if part.faults]:
        raise BalanceError("\n".join(faults))
    found = fit_rounds(log.rounds, deck.cards, settings.guessing, run.seed)
    paths = structs.replace(settings.decks, expansions=())
    alone = structs.replace(settings, decks=paths)
    parts, files = [], []
    warnings = [*map(str, log.warnings), *(each.text for each in set_aside(found))]
    for part in deck.files:
        if not (own := [each for each in found.cards if each.card.id in part.rows]):
            parts.append(part)
            continue
        with TemporaryDirectory() as folder:
            out = Path(folder, f"{part.path.stem}-fitted{part.path.suffix}")
            said = map(str, write_fitted(part, own, out))
            warnings += [each.replace(str(out), out.name) for each in said]
            files.append((out.name, out.read_bytes()))
            parts.append(clue_deck(out, alone, sheet))
    return Standing(shuffled(parts), log.rounds, tuple(files), tuple(warnings))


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
