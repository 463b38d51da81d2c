"""One start serves every table size, so a start that suits one can stop the game at another."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TypeVar

from msgspec import structs

from balance.defaults import TABLE_SIZES
from balance.errors import BalanceError
from balance.games.zocken.rules import ZockenRules
from balance.results.finding import Finding
from balance.text.numbers import listed
from balance.text.phrase import later, phrase

Game = TypeVar("Game")


def with_playable_start(
    set_up: Callable[[ZockenRules], Game], rules: ZockenRules, players: int
) -> Game:
    """The game with these rules, or with a level start if theirs cannot be handed out."""
    try:
        return set_up(rules)
    except BalanceError:
        chips, cards = {"start_chips": min(1, rules.bank // players)}, {"extra_cards": 0}
        for level in (chips, cards, chips | cards):
            with suppress(BalanceError):
                return set_up(structs.replace(rules, **level))
        raise


def lost_tables(old: ZockenRules, new: ZockenRules, cards: int) -> Iterator[Finding]:
    """Warns of the table sizes that only the `old` rules can seat, with so many cards."""

    def lacks_chips(rules: ZockenRules, size: int) -> bool:
        return rules.has_bank and rules.bank_limit and sum(rules.starting_chips(size)) > rules.bank

    seated = [n for n in TABLE_SIZES if not lacks_chips(old, n) and old.cards_needed(n) <= cards]
    if sizes := [size for size in seated if lacks_chips(new, size)]:
        needed = sum(new.starting_chips(sizes[-1]))
        message = phrase(
            "With these settings, {sizes} players can no longer play: {players} would start with "
            "{needed} chips, and the bank has {bank}.",
            sizes=later(listed, list(map(str, sizes)), most=None),
            players=sizes[-1],
            needed=needed,
            bank=new.bank,
        )
        remedy = phrase("Find a start of their own before they play, or raise the bank.")
        yield Finding("not_played", "warning", message, remedy=remedy)
    if sizes := [size for size in seated if new.cards_needed(size) > cards]:
        message = phrase(
            "With these settings, {sizes} players can no longer play: that takes up to {needed} "
            "cards, and the deck has {cards}.",
            sizes=later(listed, list(map(str, sizes)), most=None),
            needed=max(map(new.cards_needed, sizes)),
            cards=cards,
        )
        remedy = phrase("Deal them fewer cards, or add cards or copies.")
        yield Finding("not_played", "warning", message, remedy=remedy)
