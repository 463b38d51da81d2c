"""What a race rests on where the rulebook is silent, in plain sentences."""

from collections.abc import Iterator

from balance.guessing.assumptions import assumptions as round_assumptions
from balance.guessing.assumptions import list_skills
from balance.guessing.race.setup import Race
from balance.language import digits, say


def all_assumptions(race: Race) -> tuple[str, ...]:
    """With those of a single round, but for the two that speak of that round alone."""
    if race.rules.order == "printed":
        own = [say("Slots are picked in their printed order (guessing.order).")]
    else:
        own = [say("Slots are picked at random (guessing.order).")]
    if len(set(race.skills)) == 1:
        own.append(say("All players are taken to be equally skilled (guessing.skill)."))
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
    winner = say("the solver") if rules.moves_first == "solver" else say("the reader")
    yield (
        say(
            "The race is taken to end at field {track} (guessing.track). If reader and solver "
            "would both reach it, {winner} wins (guessing.moves_first).",
            track=rules.track,
            winner=winner,
        )
    )
    yield say("Seat 0 reads first. Each round draws any card of the deck, even one already played.")
    yield say(
        "A race stops unfinished after round {round_limit} (guessing.round_limit).",
        round_limit=digits(f"{rules.round_limit:,}"),
    )
    if len(set(race.skills)) > 1:
        skills = list_skills(race.skills)
        yield say(
            "In the race, skill stays with the seat: {skills}, from seat 0 (guessing.skill).",
            skills=skills,
        )


def _steals(race: Race) -> Iterator[str]:
    rules = race.rules
    wrong = say("is never wrong")
    if rules.steal_error:
        wrong = say(
            "slips {steal_error}% of the time, losing only the chip",
            steal_error=digits(f"{100 * rules.steal_error:g}"),
        )
    yield (
        say(
            "A player steals only when they know the answer, and {wrong} "
            '(guessing.steal_error). Nobody steals on a "?" or action slot. Of several, the '
            "nearest clockwise from the guesser steals.",
            wrong=wrong,
        )
    )
    if "smart" in race.policies:
        yield (
            say(
                "A smart player steals if {steal_points} points now beat what they expect from "
                "waiting for their turn. They judge the subject, the clues heard and their "
                "rivals' skill rightly, but see no unread clue and nobody's mind "
                "(guessing.steal_policy).",
                steal_points=rules.steal_points,
            )
        )
    yield (
        say(
            "The interrupted guesser neither guesses nor steals in the next round, but still "
            "reads it if it is their turn. The reader passes right as always."
        )
    )
    suns = ", ".join(str(field) for field in sorted({*rules.sun_fields}) if field < rules.track)
    if rules.chip_returns and suns:
        yield (
            say(
                "A spent chip returns on reaching or passing a sun field, taken to be at "
                "{suns}, even by the steal's own move (guessing.sun_fields, "
                "guessing.chip_returns).",
                suns=suns,
            )
        )
    else:
        yield say("A spent chip never returns (guessing.chip_returns, guessing.sun_fields).")
