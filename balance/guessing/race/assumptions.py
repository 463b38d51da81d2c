"""What a race rests on where the rulebook is silent, in plain sentences."""

from collections.abc import Iterator

from balance.guessing.assumptions import assumptions as round_assumptions
from balance.guessing.race.setup import Race


def all_assumptions(race: Race) -> tuple[str, ...]:
    """With those of a single round, but for the two that speak of that round alone."""
    order = "in their printed order" if race.rules.order == "printed" else "at random"
    own = [f"Slots are picked {order} (guessing.order)."]
    if len(set(race.skills)) == 1:
        own.append("All players are taken to be equally skilled (guessing.skill).")
    shared = (
        sentence
        for sentence in round_assumptions(race.cards, race.players, race.rules)
        if "guessing.order" not in sentence and "guessing.skill" not in sentence
    )
    return (*race_assumptions(race), *own, *shared)


def race_assumptions(race: Race) -> tuple[str, ...]:
    """Beyond those of a single round, and only those that matter to this race."""
    return (*_track(race), *(_steals(race) if race.has_steals else ()))


def _track(race: Race) -> Iterator[str]:
    rules = race.rules
    yield (
        f"The race is taken to end at field {rules.track} (guessing.track). If reader and solver "
        f"would both reach it, the {rules.moves_first} wins (guessing.moves_first)."
    )
    yield "Seat 0 reads first. Each round draws any card of the deck, even one already played."
    yield f"A race stops unfinished after round {rules.round_limit:,} (guessing.round_limit)."
    if len(set(race.skills)) > 1:
        skills = ", ".join(f"{skill:g}" for skill in race.skills)
        yield f"In the race, skill stays with the seat: {skills}, from seat 0 (guessing.skill)."


def _steals(race: Race) -> Iterator[str]:
    rules = race.rules
    wrong = "is never wrong"
    if rules.steal_error:
        wrong = f"slips {100 * rules.steal_error:g}% of the time, losing only the chip"
    yield (
        f"A player steals only when they know the answer, and {wrong} (guessing.steal_error). "
        'Nobody steals on a "?" or action slot. Of several, the nearest clockwise from the guesser '
        "steals."
    )
    if "smart" in race.policies:
        yield (
            f"A smart player steals if {rules.steal_points} points now beat what they expect from "
            "waiting for their turn. They judge the subject, the clues heard and their rivals' "
            "skill rightly, but see no unread clue and nobody's mind (guessing.steal_policy)."
        )
    yield (
        "The interrupted guesser neither guesses nor steals in the next round, but still reads it "
        "if it is their turn. The reader passes right as always."
    )
    suns = ", ".join(str(field) for field in sorted({*rules.sun_fields}) if field < rules.track)
    if rules.chip_returns and suns:
        yield (
            f"A spent chip returns on reaching or passing a sun field, taken to be at {suns}, even "
            "by the steal's own move (guessing.sun_fields, guessing.chip_returns)."
        )
    else:
        yield "A spent chip never returns (guessing.chip_returns, guessing.sun_fields)."
