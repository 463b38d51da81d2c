"""What a clue deck's figures rest on where the rulebook is silent, in plain sentences."""

from collections.abc import Iterator, Sequence

from balance.games.guessing.card import ClueCard
from balance.games.guessing.race.setup import RaceSetup
from balance.games.guessing.rules import GuessingRules
from balance.text.language import digits, language, say, say_for
from balance.text.numbers import tick_percent, whole


def assumptions(cards: Sequence[ClueCard], players: int, rules: GuessingRules) -> tuple[str, ...]:
    """Only the assumptions that matter to these cards, each with its setting if it has one."""
    return (*_round(rules), *_guessers(cards, players, rules), *_slots(cards, rules))


def _round(rules: GuessingRules) -> Iterator[str]:
    order = _order(rules)
    yield say(
        "The figures are for one round without steals, with the slots {order} (guessing.order).",
        order=order,
    )
    yield say(
        "A clue's strength is the chance that a guesser who knows the subject recognises it "
        "from that clue. Clues and guessers are taken to be independent: two clues do not "
        "combine into a better one, and a wrong guess helps nobody."
    )
    if rules.slots:
        yield say(
            "A round ends after slot {slots} at the latest (guessing.slots).", slots=rules.slots
        )
    if rules.reader_points or rules.solver_points or rules.unsolved_points is not None:
        yield say(
            "Points follow the scoring table in the settings, not the rulebook's "
            "(guessing.reader_points, guessing.solver_points, guessing.unsolved_points)."
        )
    yield say(
        "Everyone hears every clue. Whoever recognises the answer says it at their next guess."
    )
    yield say(
        "The strengths are taken on trust, so even an exact figure is only as good as they are."
    )


def _order(rules: GuessingRules) -> str:
    if rules.order == "printed":
        return say("read in the order of their numbers")
    return say("picked at random, as if a clue's number said nothing about how helpful it is")


def _guessers(cards: Sequence[ClueCard], players: int, rules: GuessingRules) -> Iterator[str]:
    if any(card.familiarity < 1 for card in cards):
        yield say(
            "A card's familiarity is the chance that a guesser knows its subject, whatever "
            "the others know. One who does not never solves it."
        )
    else:
        yield say("Every guesser is taken to know every card's subject.")
    skills = rules.guesser_skills(players)
    if set(skills) == {1}:
        yield say("All guessers are taken to be equally skilled (guessing.skill).")
    else:
        yield say(
            "From the reader's left, skill is {skills}. A skill of 2 is like having two "
            "tries at each clue (guessing.skill).",
            skills=list_skills(skills),
        )
    if len(set(skills)) > 1 and rules.order == "random":
        yield say(
            "Unequal skills are simulated. A card is flagged only if luck cannot explain its "
            "figures, so one just past a limit may pass; more trials narrow that gap."
        )


def _slots(cards: Sequence[ClueCard], rules: GuessingRules) -> Iterator[str]:
    slots = [slot for card in cards for slot in card.slots]
    unrated = sum(slot.kind == "clue" and slot.strength is None for slot in slots)
    if unrated:
        yield say_for(
            unrated,
            "{count} clue has no strength and is given {strength} (guessing.default_strength).",
            "{count} clues have no strength and are given {strength} (guessing.default_strength).",
            count=whole(unrated),
            strength=tick_percent(rules.default_strength),
        )
    if any(slot.kind == "question" for slot in slots):
        yield say(
            'On a "?" slot the die is taken to show a question mark {question_chance} of '
            "the time (guessing.question_chance), and a player's own question to have a "
            "strength of {question_strength} (guessing.question_strength).",
            question_chance=tick_percent(rules.question_chance),
            question_strength=tick_percent(rules.question_strength),
        )
        yield say(
            'A "?" slot is taken to score for the reader like any other. Its die rolls go '
            "on until a blank or a right guess, even when it is the last slot."
        )
    if any(slot.kind == "action" for slot in slots):
        yield say(
            "An action slot uses up a number and the guesser's turn. What it does on the "
            "track is not modelled."
        )


def list_skills(skills: Sequence[float]) -> str:
    """Skills as a list, which a decimal comma cannot confuse."""
    comma = "; " if language() == "de" else ", "
    return comma.join(digits(f"{skill:g}") for skill in skills)


def all_assumptions(race: RaceSetup) -> tuple[str, ...]:
    """A race's assumptions with those of a single round, but for two that hold for it alone."""
    if race.rules.order == "printed":
        own = [say("Slots are picked in their printed order (guessing.order).")]
    else:
        own = [say("Slots are picked at random (guessing.order).")]
    if len(set(race.skills)) == 1:
        own.append(say("All players are taken to be equally skilled (guessing.skill)."))
    shared = (
        sentence
        for sentence in assumptions(race.cards, race.players, race.rules)
        if "guessing.order" not in sentence and "guessing.skill" not in sentence
    )
    return (*race_assumptions(race), *own, *shared)


def race_assumptions(race: RaceSetup) -> tuple[str, ...]:
    """What this race assumes beyond a single round."""
    return (*_track(race), *(_steals(race) if race.has_steals else ()))


def _track(race: RaceSetup) -> Iterator[str]:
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
    yield say(
        "The first player reads first. The deck is shuffled once, and a used card goes under the "
        "pile."
    )
    yield say(
        "A race stops unfinished after round {round_limit} (guessing.round_limit).",
        round_limit=whole(rules.round_limit),
    )
    if len(set(race.skills)) > 1:
        skills = list_skills(race.skills)
        yield say(
            "In the race, skill stays with the seat: {skills}, in turn order (guessing.skill).",
            skills=skills,
        )


def _steals(race: RaceSetup) -> Iterator[str]:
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
