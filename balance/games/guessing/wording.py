"""Words that every output about clue cards shares."""

from collections import Counter
from collections.abc import Sequence

from balance.games.guessing.card import ClueCard, Record
from balance.results.table import Kind
from balance.sim.statistics import Estimate
from balance.text.language import N_, digits, language, say
from balance.text.numbers import decimal, percent, rough_percent

VERDICTS = {
    "ok": N_("ok"),
    "too_easy": N_("too easy"),
    "too_hard": N_("too hard"),
    "swingy": N_("swingy"),
    "uncertain": N_("uncertain"),
    "unrated": N_("unrated"),
}
MORE_ROUNDS = N_(
    "More rounds: play about this many to get a verdict. {most} means at least that many."
)
UNRATED_LEFT_OUT = N_("Unrated cards are left out of these figures.")
_USUAL_CATEGORIES = (N_("person"), N_("place"), N_("thing"))


def card_names(cards: Sequence[ClueCard]) -> dict[str, str]:
    """What to call each card: its answer, with its id when two share one."""
    uses = Counter(card.shown_answer for card in cards)

    def name(card: ClueCard) -> str:
        answer = card.shown_answer
        if uses[answer] == 1:
            return answer
        # A repeated card's id is already "Owl (2)".
        named = card.id == answer or card.id.startswith(f"{answer} (")
        return card.id if named else f"{answer} ({card.id})"

    return {card.id: name(card) for card in cards}


def category_name(typed: str) -> str:
    """The game's own three are translated; any other stays as the designer typed it."""
    usual = typed.casefold()
    return say(usual) if language() != "en" and usual in _USUAL_CATEGORIES else typed


def verdict_name(verdict: str) -> str:
    """A card's verdict in words, such as "too easy"."""
    return say(VERDICTS[verdict])


def record_text(record: Record) -> str:
    """What happened at the table, as in "solved 4 times of 4, on the first clue"."""
    if not record.rounds:
        return say("not played since the rewrite")
    if record.mean_position is None:
        if record.rounds == 1:
            return say("played once, and not solved")
        return say("never solved in {rounds} rounds", rounds=record.rounds)
    if record.solved == 1:
        solved = say("solved 1 time of {rounds}", rounds=record.rounds)
    else:
        solved = say(
            "solved {solved} times of {rounds}", solved=record.solved, rounds=record.rounds
        )
    if record.mean_position == 1:
        return say("{solved}, on the first clue", solved=solved)
    if record.solved == 1:
        return say(
            "{solved}, after {slots} slots", solved=solved, slots=round(record.mean_position)
        )
    slots = decimal(record.mean_position, 1)
    return say("{solved}, after {slots} slots on average", solved=solved, slots=slots)


def fault_chance(chance: float) -> str:
    """The chance that a card is faulty. It comes from a few hundred draws, so it is never sure."""
    return "<" * (chance < 0.01) + ">" * (chance > 0.99) + percent(min(max(chance, 0.01), 0.99), 0)


def with_interval(chance: Estimate) -> str:
    """A fitted chance, as in 12.0% (5.1-24.9%)."""
    value, low, high = map(rough_percent, (chance.value, chance.low, chance.high))
    low = low.removesuffix("%")
    if high.startswith(("<", ">")):
        return say("{value} ({low} to {high})", value=value, low=low, high=high)
    return f"{value} ({low}-{high})"


VERDICT = Kind(verdict_name, numeric=False, role="verdict")
CATEGORY = Kind(category_name, numeric=False)
SHIFT: Kind = Kind(  # a change of the slot at which a card is solved
    lambda slots: digits(f"{slots:+.2f}"),
    span=lambda low, high: say("{low} to {high}", low=SHIFT.text(low), high=SHIFT.text(high)),
)
