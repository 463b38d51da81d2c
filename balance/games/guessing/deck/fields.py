"""The columns of a clue deck and of a play-test log."""

from functools import partial

from balance.errors import BalanceError
from balance.sheets.cells import NO, YES, parse_chance, parse_whole
from balance.sheets.fields import Field
from balance.text.language import N_, say

# What a fit writes beside its estimates. A second fit replaces them.
SLOT_NOTES = ("strength_low", "strength_high", "strength_rounds")
CARD_NOTES = ("familiarity_low", "familiarity_high", "familiarity_rounds")
JOINT_NOTES = ("strength_correlation", "lone_solve", "lone_solve_low", "lone_solve_high")
ORIGIN_NOTES = ("fitted_order", "fitted_from")
MOST_COUNT = 99  # guessers, or slots of a card that no deck describes


def parse_solved(text: str) -> bool:
    """Yes or no, also as "solved" or "unsolved"."""
    word = {"solved": "yes", "unsolved": "no"}.get(text.casefold(), text.casefold())
    if word not in YES + NO or "lock" in word:
        raise BalanceError(say('"{text}" is neither yes nor no; write one of them', text=text))
    return word in YES


def parse_count(text: str) -> int:
    """A number of guessers, or one guesser's place among them."""
    if (count := parse_whole(text, least=1)) > MOST_COUNT:
        raise BalanceError(
            say(
                "{count} is more guessers than a table seats; write 1 to {most}",
                count=count,
                most=MOST_COUNT,
            )
        )
    return count


_translation = partial(Field, label=True, words=True, translation=True, slips=False)

# The patterns are the rulebook's words.
CLUE_FIELDS = {
    "card": Field("id, karte", words=True),
    "answer": Field(
        "solution, name, antwort, losung, loesung, begriff",
        pattern="(gesuchter|richtiger) begriff|richtige antwort|identitat",
        foreign="resposta respuesta reponse risposta antwoord odpowiedz palavra palabra mot word",
        label=True,
        words=True,
        listed="first",
    ),
    "category": Field(
        "type, kategorie",
        pattern="themenbereich",
        foreign="categoria categorie kategoria tema theme topic",
        label=True,
        words=True,
        listed="text",
    ),
    "number": Field(
        "#, nr, no, slot, position, clue number, clue no, nummer",
        partial(parse_whole, least=1),
        fix=N_("number all of a card's slots, or none"),
        pattern="(hinweis|frage)?zahl",
        foreign="numero numer",
        per_slot=True,
    ),
    "clue": Field(
        "clues, hint, hints, text, clue text, hinweis, hinweise, tipp, tipps",
        fix=N_('write the clue, "?" for a question slot, or delete the row'),
        foreign="dica dicas pista pistas indice indices indizio aanwijzing "
        "podpowiedz question frage",
        words=True,
        per_slot=True,
    ),
    # A word such as "faint" is a strength too, whose value the settings give.
    "strength": Field(
        "strengths, clue strength, hint strength, starke, starken, staerke",
        parse_chance,
        decimal=True,
        per_slot=True,
    ),
    "familiarity": Field("bekanntheit", parse_chance, decimal=True),
    "answer_de": _translation("answer de, name de, antwort de", listed="first"),
    "clue_de": _translation(
        "clue de, clues de, hint de, hints de, text de, hinweis de", per_slot=True
    ),
    **dict.fromkeys(SLOT_NOTES, Field(note=True, per_slot=True)),
    **dict.fromkeys((*CARD_NOTES, *JOINT_NOTES, *ORIGIN_NOTES), Field(note=True)),
}
GERMAN_CLUE = tuple(name for name, field in CLUE_FIELDS.items() if field.translation)

LOG_FIELDS = {
    "card": Field("id, answer, karte", fix=N_("name the card that was played"), words=True),
    "guessers": Field(
        "guesser count, ratende, rater",
        parse_count,
        fix=N_("write how many guessed, not counting the reader"),
    ),
    "clues": Field(
        "clue, clues read, slots, slots read, hints, hinweise",
        fix=N_("list the slots in the order they were read, like 7 12 3"),
        listed="spaced",
    ),
    "solved": Field("guessed, gelost, geloest, erraten", parse_solved, fix=N_("write yes or no")),
    "solver": Field("solved by, gelost von, erraten von", parse_count),
    "stolen": Field("steal, geklaut, gestohlen", parse_solved, label=True),
    "heard": Field("digests", label=True),
}
