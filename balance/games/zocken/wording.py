"""How a task card's players, chips and odds are written, wherever they stand."""

from collections.abc import Iterable
from dataclasses import replace

from balance.defaults import TABLE_SIZES
from balance.games.zocken.card import SampledCard, SolvedCard, TaskCard
from balance.odds.induction import Play
from balance.odds.solve import Odds
from balance.results.table import CHANCE, Kind
from balance.text.language import N_, say
from balance.text.numbers import Marked, counted, decimal, percent, whole
from balance.text.phrase import Phrase, later

WHO_ROLLS = {1: N_("solo"), 2: N_("duel"), "all": N_("all")}
CASUAL = N_("A casual player makes each choice as if the next roll were the last.")
SHARED_SKILL = N_("When several roll, all of them play casually, so the gap can be below 0.")
NO_KEEP = N_("No --keep was given, so every roll throws all the dice again.")
PAY_SCORE = N_('To make a card pay its score, write "score" as its chips.')
FILL_ODDS = N_("Put them in a column odds_{players}, or give the card a goal.")
METHOD_NOTES = {
    "given": N_("Given: the odds stand in the deck, and were not worked out."),
    "numeric": N_("Numeric: solved to within one in a billion, not as a fraction."),
    "sampled": N_("Sampled: too big to solve, so estimated by rolling, with a 95% interval."),
}
CHIPS = Kind(lambda cell: say("its score") if cell == "score" else whole(cell))
ODDS = replace(CHANCE, blank=N_("not given"))
# A score card's reward is a mean.
REWARD = Kind(lambda chips: decimal(chips) if chips % 1 else whole(int(chips)))
WHO = Kind(lambda players: say(WHO_ROLLS[players if players == "all" else int(players)]), False)


def reward_span(ends: tuple[float, float]) -> str:
    """The rewards that fit a card, as "2-4", or "3" if there is only one."""
    return "-".join(dict.fromkeys(map(REWARD.text, ends)))


REWARD_SPAN = Kind(reward_span)


def glued(glue: str, *parts: object) -> Phrase:
    """As `str.join`, for parts that are worded when they are shown."""
    return later(_glue, glue, parts)


def _glue(glue: str, parts: tuple[object, ...]) -> str:
    return glue.join(map(str, parts))


def manner(play: Play) -> str:
    """What a title adds when play is not the best."""
    return say(", with casual play") if play == "casual" else ""


def at_table(players: int, play: Play) -> str:
    """The end of a title, as in "at a table of 4"."""
    return say("at a table of {players}{manner}", players=players, manner=manner(play))


def chance(odds: Odds) -> Marked:
    """A card's odds with their method. The fraction is kept, as a float may round to 0 or 1."""
    interval = odds.interval
    return Marked(
        odds.p if odds.exact is None else odds.exact,
        odds.method,
        (interval.low, interval.high) if interval else None,
    )


def with_extra_roll(odds: Odds) -> Marked | None:
    """The odds with a chip to hand, if the game has an extra roll. Given odds are assumed."""
    p = odds.p_extra_roll if odds.extra_roll else None
    return None if p is None else Marked(p, "assumed" if odds.method == "given" else odds.method)


def luck_share(cards: Iterable[tuple[bool | None, int]]) -> str:
    """Says how much of a deck is pure luck, from each card's `has_choice` and copies."""
    known = [(has_choice, copies) for has_choice, copies in cards if has_choice is not None]
    total, lucky = sum(n for _, n in known), sum(n for has_choice, n in known if not has_choice)
    if not total:
        return ""
    return say(
        "Pure luck, where no choice changes the odds: {count} of {cards} with a goal ({share}).",
        count=whole(lucky),
        cards=counted(total, "card", "cards"),
        share=percent(lucky / total, 0),
    )


def may_be_rare(solved: SolvedCard | SampledCard) -> bool:
    """Odds of 0 that are no proof, because explosions are counted only so far."""
    task = solved.card.task
    return bool(task and task.dice.explodes and not solved.odds.p)


def in_rolls(mean: float) -> str:
    """The odds of a card that is rolled until it is won, with how long that takes."""
    return say("100% in {mean} rolls", mean=decimal(mean, 1))


def marked_chance(p: Marked) -> str:
    """A chance in words, with its method unless it is exact."""
    return CHANCE.text(p)


def chance_text(odds: Odds) -> str:
    """A card's odds in words, with their method unless they are exact."""
    return CHANCE.text(chance(odds))


def table_size_notes(cards: Iterable[TaskCard]) -> list[str]:
    """Says why a card may lack odds at some table sizes, if one does."""
    note = say(
        "Given odds of an all-player card hold for one table size each: the column odds is for 4 "
        "players, and odds_2 to odds_6 are for the others."
    )
    partly = any(not card.has_odds_at(size) for card in cards for size in TABLE_SIZES)
    return [note] if partly else []


def method_notes(methods: Iterable[str | None]) -> list[str]:
    """What each method other than the exact one means, of those that were used."""
    used = set(methods)
    return [say(note) for method, note in METHOD_NOTES.items() if method in used]
