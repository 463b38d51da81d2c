"""What a deck's figures rest on, in plain sentences."""

from collections.abc import Iterator, Sequence

from balance.guessing.card import ClueCard
from balance.guessing.rules import GuessingRules


def assumptions(cards: Sequence[ClueCard], players: int, rules: GuessingRules) -> tuple[str, ...]:
    """Only the assumptions that matter to these cards, each with its setting if it has one."""
    return (*_round(rules), *_guessers(cards, players, rules), *_slots(cards, rules))


def _round(rules: GuessingRules) -> Iterator[str]:
    yield (
        f"The figures are for one round without steals, with the slots {_order(rules)} "
        "(guessing.order)."
    )
    yield (
        "A clue's strength is the chance that a guesser who knows the subject recognises it from "
        "that clue. Clues and guessers are taken to be independent: two clues do not combine into "
        "a better one, and a wrong guess helps nobody."
    )
    if rules.reader_points or rules.solver_points or rules.unsolved_points is not None:
        yield (
            "Points follow the scoring table in the settings, not the rulebook's "
            "(guessing.reader_points, guessing.solver_points, guessing.unsolved_points)."
        )
    yield "Everyone hears every clue. Whoever recognises the answer says it at their next guess."
    yield "The strengths are taken on trust, so even an exact figure is only as good as they are."


def _order(rules: GuessingRules) -> str:
    if rules.order == "printed":
        return "read in the order of their numbers"
    return "picked at random, as if a clue's number said nothing about how helpful it is"


def _guessers(cards: Sequence[ClueCard], players: int, rules: GuessingRules) -> Iterator[str]:
    if any(card.familiarity < 1 for card in cards):
        yield (
            "A card's familiarity is the chance that a guesser knows its subject, whatever the "
            "others know. One who does not never solves it."
        )
    else:
        yield "Every guesser is taken to know every card's subject."
    skills = rules.guesser_skills(players)
    if set(skills) == {1}:
        yield "All guessers are taken to be equally skilled (guessing.skill)."
    else:
        yield (
            f"From the reader's left, skill is {', '.join(f'{skill:g}' for skill in skills)}. "
            "A skill of 2 is like having two tries at each clue (guessing.skill)."
        )


def _slots(cards: Sequence[ClueCard], rules: GuessingRules) -> Iterator[str]:
    slots = [slot for card in cards for slot in card.slots]
    unrated = sum(slot.kind == "clue" and slot.strength is None for slot in slots)
    if unrated:
        clues = (
            "1 clue has no strength and is"
            if unrated == 1
            else (f"{unrated:,} clues have no strength and are")
        )
        yield f"{clues} given {_percent(rules.default_strength)} (guessing.default_strength)."
    if any(slot.kind == "question" for slot in slots):
        yield (
            f'On a "?" slot the die is taken to show a question mark '
            f"{_percent(rules.question_chance)} of the time (guessing.question_chance), and a "
            f"player's own question to have a strength of {_percent(rules.question_strength)} "
            "(guessing.question_strength)."
        )
        yield (
            'A "?" slot is taken to score for the reader like any other. Its die rolls go on until '
            "a blank or a right guess, even when it is the last slot."
        )
    if any(slot.kind == "action" for slot in slots):
        yield (
            "An action slot uses up a number and the guesser's turn. What it does on the track is "
            "not modelled."
        )


def _percent(chance: float) -> str:
    return f"{100 * chance:g}%"
