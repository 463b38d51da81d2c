"""A clue deck as its play tests judge it. The writer's own file is never changed."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import astuple, replace

import numpy as np
from scipy.special import ndtr, ndtri

from balance.defaults import Progress
from balance.errors import BalanceError
from balance.games.guessing.card import DRAWN, ClueCard
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log
from balance.games.guessing.deck.origin import round_mark
from balance.games.guessing.fit.cache import cached
from balance.games.guessing.fit.estimate import DIGITS, fit_rounds
from balance.games.guessing.fit.findings import log_warnings, set_aside
from balance.games.guessing.fit.prior import STRENGTHS, UNSTATED_FAMILIARITY
from balance.games.guessing.fit.records import Fit, FittedCard, Round, with_fit
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.uncertainty import rounds_played, was_fitted
from balance.sim.statistics import DEFAULT_SEED, Estimate

_CHANCES = (10**-DIGITS, 1 - 10**-DIGITS)


def judged_by(deck: ClueDeck, log: Log, fit: Fit) -> ClueDeck:
    """The deck with the fit's figures on each card that was played."""
    fitted = with_fit([each.card for each in fit.cards], fit)
    played = {card.id: card for card in fitted if card.record}

    def judged(part: ClueDeck) -> ClueDeck:
        stale = () if played.keys().isdisjoint(part.rows) else part.unrated_doubts
        return replace(
            part,
            cards=tuple(played.get(card.id, card) for card in part.cards),
            doubts=tuple(text for at, text in enumerate(part.doubts) if at not in stale),
        )

    parts = tuple(map(judged, deck.files))
    return replace(
        deck,
        cards=tuple(card for part in parts for card in part.cards),
        doubts=tuple(text for part in parts for text in part.doubts),
        parts=parts if deck.parts else (),
        rounds=log.rounds,
        log=log.name,
        log_order=fit.order == "log",
        log_warnings=(*log_warnings(log, fit), *set_aside(fit, replayed=False)),
        unjudged=deck,
    )


def fit_deck(
    log: Log,
    deck: ClueDeck | None,
    rules: GuessingRules,
    seed: int = DEFAULT_SEED,
    progress: Progress | None = None,
) -> Fit:
    """The fit of the log. With a deck it is cached, and the order of the rows has no bearing."""

    def fit(rounds: Sequence[Round], cards: Sequence[ClueCard] | None) -> Fit:
        try:
            return fit_rounds(rounds, cards, rules, seed, progress)
        except BalanceError as error:
            raise BalanceError(f"{log.path}: {error}") from None

    if deck is None:
        return fit(log.rounds, None)
    bare = [replace(each, player="", guesses=(), id="") for each in log.rounds]
    order = sorted(range(len(bare)), key=lambda at: repr(bare[at]))
    rounds, starts = [bare[at] for at in order], list(_starting_cards(deck, bare))
    cards = sorted((card for card, _ in starts), key=lambda card: card.id)
    if any(map(was_fitted, cards)) and all(was_fitted(c) or c.familiarity == 1 for c in cards):
        # Beside fitted figures, a familiarity that the writer left out would pass for 100%.
        cards = [
            c if was_fitted(c) else replace(c, familiarity=UNSTATED_FAMILIARITY) for c in cards
        ]
    found = cached((rounds, cards, rules, seed), lambda: fit(rounds, cards))
    by_id, played = {each.card.id: each for each in found.cards}, {each.card for each in rounds}
    return replace(
        found,
        cards=tuple(
            _afresh(replace(by_id[card.id], card=card), found, rules) for card, _ in starts
        ),
        impossible=tuple(sorted(order[at] for at in found.impossible)),
        out_of_turn=tuple(sorted(order[at] for at in found.out_of_turn)),
        refitted=tuple(
            card.id
            for card, loses in starts
            if loses or (card.id in found.refitted and card.id in played)
        ),
    )


def _afresh(fitted: FittedCard, fit: Fit, rules: GuessingRules) -> FittedCard:
    """Centres each new wording that nobody has heard on the writer's rating, with the fit's doubt.

    Otherwise it would take on its card's level, and a mended card would look as it did before.
    """
    slots = {slot.number: slot for slot in fitted.card.slots}
    clues, draws = list(fitted.clues), list(fitted.draws)
    for at, clue in enumerate(clues):
        if clue.rounds or (fitted.card.id, clue.number) not in fit.rewritten:
            continue
        chances = [*astuple(clue.strength), *np.frombuffer(draws[at], DRAWN)]
        probits = ndtri(np.clip(np.array(chances, float), *_CHANCES))
        rated = ndtri(np.clip(rules.slot_strength(slots[clue.number]), *STRENGTHS))
        moved = ndtr(probits - probits[0] + rated).clip(*_CHANCES)
        clues[at] = replace(clue, strength=Estimate(*moved[:3].round(DIGITS).tolist()))
        draws[at] = moved[3:].astype(DRAWN).tobytes()
    return replace(fitted, clues=tuple(clues), draws=tuple(draws))


def _starting_cards(deck: ClueDeck, rounds: Sequence[Round]) -> Iterator[tuple[ClueCard, bool]]:
    """Each card as the fit is to start from it, and whether earlier rounds are lost by that.

    A card of a fitted deck goes back to its writer's ratings if a round could count twice.
    """
    marks = defaultdict(list)
    for each in rounds:
        marks[each.card].append(round_mark(each))
    for card in deck.cards:
        origin, now = deck.home(card.id).origins.get(card.id), marks[card.id]
        was = rounds_played(card) or 0
        if origin and now and (was <= len(now) or not origin.rounds.isdisjoint(now)):
            yield origin.restored(card), was > len(now) or not origin.rounds.issubset(now)
        else:
            yield card, False
