"""The quiz as one HTML file. Its script plays the rounds, and saves them as a log."""

import base64
import hashlib
import json
from collections.abc import Sequence

from jinja2 import Environment, PackageLoader, StrictUndefined
from rapidfuzz import process
from rapidfuzz.distance import OSA

from balance.games.guessing.card import ClueCard
from balance.games.guessing.fit.records import digest
from balance.games.guessing.quiz.guesses import ARTICLES, bare
from balance.games.guessing.wording import category_name
from balance.render.html import content_policy
from balance.text.charset import without_controls
from balance.text.language import language, say

_NEAR = 4  # letters: two answers further apart have no typo in common
_PERSON = ("person", "people", "personen")
_SHORTEST_SURNAME = 4


def quiz_page(
    cards: Sequence[ClueCard], deck: Sequence[ClueCard], shuffled: bool, title: str | None
) -> str:
    """The whole file for these `cards`. The rest of the `deck` tells a typo from another answer."""
    templates = Environment(
        loader=PackageLoader("balance.games.guessing.quiz"),
        autoescape=True,
        undefined=StrictUndefined,
        keep_trailing_newline=True,
    )
    style, script = (templates.get_template(name).render() for name in ("quiz.css", "quiz.js"))
    names = {card.id: _names(card) for card in deck}
    words = _words()
    quiz = {
        "cards": [_card(card, names) for card in cards],
        "shuffled": shuffled,
        "articles": ARTICLES,
        "separator": ";" if language() == "de" else ",",
        "words": words,
    }
    return templates.get_template("quiz.html").render(
        title=without_controls(title or say("Quiz")),
        language=language(),
        words=words,
        style=style,
        script=script,
        policy=content_policy(style, script),
        # Keeps the answers from a glance at the source, and users' text from being markup.
        quiz=base64.b64encode(json.dumps(quiz).encode()).decode(),
    )


def _names(card: ClueCard) -> list[str]:
    """The answer in each language, also without a remark in brackets, and a person's surname."""
    answers = [each for each in (card.answer, card.answer_de) if each]
    plain = [each.partition(" (")[0] for each in answers]
    person = card.category.casefold() in _PERSON
    surnames = [name for each in plain if person for name in _surnames(each)]
    return list(dict.fromkeys(filter(None, (*answers, *plain, *surnames))))


def _surnames(name: str) -> list[str]:
    """Such as "van Gogh" and "Gogh", but none for "Henry VIII" or "Alexander the Great"."""
    words = name.split() or [""]
    titled = any(word.casefold() in (*ARTICLES, "of") for word in words)
    if titled or words[-1].isupper() or len(words[-1]) < _SHORTEST_SURNAME:
        return []
    return [" ".join(words[at:]) for at in range(1, len(words))]


def _card(card: ClueCard, names: dict[str, list[str]]) -> dict[str, object]:
    """Without "?" and action slots: alone, there is nobody to ask and no turn to lose."""
    others = [name for id, each in names.items() if id != card.id for name in each]
    near = {
        other
        for name in names[card.id]
        for other, _, _ in process.extract(
            name, others, scorer=OSA.distance, processor=bare, score_cutoff=_NEAR, limit=None
        )
    }
    return {
        "id": card.id,
        "key": hashlib.sha256(f"{card.id}\n{card.answer}".encode()).hexdigest()[:16],
        "answer": card.shown_answer,
        "names": names[card.id],
        "others": sorted(near.difference(names[card.id])),
        "category": category_name(card.category),
        "clues": [
            {"number": slot.number, "text": slot.shown_text, "heard": digest(slot.shown_text)}
            for slot in card.printed
            if slot.kind == "clue"
        ],
    }


def _words() -> dict[str, str]:
    """The script fills in the fields that are left open."""
    count = {"at": "{at}", "all": "{all}"}
    return {
        "intro": say(
            "Help to test a guessing game. Read a clue, then guess or take the next one. Play "
            "alone, look nothing up, and stop when you like."
        ),
        "name": say("Your name"),
        "start": say("Start"),
        "card": say("Card {at} of {all}", **count),
        "clue": say("Clue {at} of {all}", **count),
        "your_guess": say("Your guess"),
        "guess": say("Guess"),
        "next": say("Next clue"),
        "give_up": say("Give up"),
        "wrong": say("Not “{guess}”.", guess="{guess}"),
        "solved": say("Right! The answer is:"),
        "unsolved": say("The answer is:"),
        "judge": say("Judged wrongly? Pick the guess that was right."),
        "none": say("None of them"),
        "knew": say("Did you know it? That is, had you heard of it before?"),
        "yes": say("Yes"),
        "no": say("No"),
        "done": say("That was the last card. Thank you!"),
        "send": say("Save your rounds, and send the file to whoever sent you this quiz."),
        "save": say("Save my rounds ({count})", count="{count}"),
        "other": say("Change player"),
        "forgets": say("This browser keeps nothing. Save your rounds before you close or reload."),
        "no_script": say(
            "This preview cannot play the quiz. Open the file in a web browser, or ask for a link."
        ),
    }
