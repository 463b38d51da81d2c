"""Tells a writer how to rate clues."""

from balance.games.guessing.rules import STRENGTH_WORDS, GuessingRules
from balance.text.language import N_
from balance.text.numbers import tick_percent
from balance.text.phrase import Text, later, phrase

_EXAMPLES = (
    N_('faint, if about {chance} would guess it: "I drink a lot."'),
    N_('weak, if about {chance} would guess it: "I live in a herd."'),
    N_('fair, if about {chance} would guess it: "I am grey and wrinkled."'),
    N_('strong, if about {chance} would guess it: "I never forget."'),
    N_('giveaway, if about {chance} would guess it: "I have a trunk and tusks."'),
)


def how_to_rate(rules: GuessingRules) -> tuple[Text, ...]:
    """Six lines: the column, then each word with the chance that it stands for and an example."""
    opening = phrase('Rate each clue in a column "strength", as here for the answer Elephant:')
    return opening, *(
        phrase(example, chance=later(tick_percent, rules.strength_of(word)))
        for word, example in zip(STRENGTH_WORDS, _EXAMPLES, strict=True)
    )
