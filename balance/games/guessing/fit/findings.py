"""What people are told of a fit: what it did, what it left out, and what to test next."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log
from balance.games.guessing.fit.records import Fit
from balance.games.guessing.wording import card_names
from balance.results.finding import Finding
from balance.run import Run
from balance.text.language import N_, say, say_for
from balance.text.numbers import counted, listed, whole
from balance.text.phrase import later, phrase

_ORDERS = {
    "random": N_(
        "The order is taken to be random, so a clue's number says nothing of its strength."
    ),
    "setting": N_(
        "The order is printed, by the setting, so clues of one number are pooled. Score the "
        "fitted deck with guessing.order=printed too."
    ),
    "log": N_(
        "Every round of the log is in printed order, so clues of one number are pooled. Score "
        "the fitted deck with --set guessing.order=printed."
    ),
}


def fit_findings(
    fit: Fit, to_test: Sequence[str], players: int, out: Path | None
) -> Iterator[Finding]:
    """Notes on the fit. `to_test` names the cards without a verdict, the most urgent first."""
    yield Finding("fitted", "note", later(_summary, fit, out), detail=phrase(_ORDERS[fit.order]))
    if unread := sum(not clue.rounds for card in fit.cards for clue in card.clues):
        message = phrase("The log never reads {count} of the clues.", count=later(whole, unread))
        detail = phrase("Their figures rest on the other clues, and on any strengths in the deck.")
        yield Finding("unread_clues", "note", message, detail=detail)
    message = phrase("No card needs more rounds.")
    if to_test:
        message = phrase("Test next: {cards}.", cards=later(listed, to_test[:3]))
    detail = phrase(
        "That is for a table of {players}. `balance clues` gives the fitted deck's verdicts.",
        players=players,
    )
    yield Finding("test_next", "note", message, detail=detail)


def _summary(fit: Fit, out: Path | None) -> str:
    counts = {
        "strengths": counted(sum(len(card.clues) for card in fit.cards), "strength", "strengths"),
        "rounds": counted(sum(card.rounds for card in fit.cards), "round", "rounds"),
    }
    if out:
        return say(
            "Estimated {strengths} from {rounds} and wrote them to {out}.", out=out, **counts
        )
    return say("Estimated {strengths} from {rounds}.", **counts)


def fit_warnings(fit: Fit, log: Log, has_deck: bool, run: Run) -> Iterator[Finding]:
    """What is doubtful about the log or the fit."""
    yield from (Finding("reading", "warning", text) for text in log.warnings)
    if not fit.converged:
        message = phrase("The fit had not settled. Run it with another seed, and compare.")
        yield Finding("not_converged", "warning", message)
    if cards := [log.rounds[at].card for at in fit.impossible]:
        yield Finding("impossible_rounds", "warning", later(_impossible, cards))
    if cards := [log.rounds[at].card for at in fit.out_of_turn]:
        yield Finding("out_of_turn", "warning", later(_out_of_turn, cards))
    if any(skill != 1 for skill in run.settings.guessing.skill):
        message = phrase("guessing.skill is not used: a log does not say who sat where.")
        yield Finding("skill_unused", "warning", message)
    if not has_deck:
        yield Finding("no_deck", "warning", later(_no_deck, fit.order))
    yield from set_aside(fit)


def set_aside(fit: Fit) -> Iterator[Finding]:
    """What the fit did not build on: older wordings, and an earlier fit."""
    names = card_names([each.card for each in fit.cards])
    if clues := [
        phrase("clue {number} of {name}", number=number, name=names[id])
        for id, number in fit.rewritten
    ]:
        message = phrase(
            "Rewritten since they were heard, so their older rounds do not count for them: "
            "{clues}.",
            clues=later(listed, clues),
        )
        yield Finding("rewritten", "warning", message)
    if fit.refitted:
        message = phrase(
            "The deck was fitted before. So that no round counts twice, that fit's figures "
            "were set aside for {cards}; the log should hold all of their rounds.",
            cards=later(listed, [names[id] for id in fit.refitted]),
        )
        yield Finding("refitted", "warning", message)


def unwritten(out: Path, written: ClueDeck, other: ClueDeck) -> Finding:
    """Says that `out` leaves out another file that was played."""
    message = phrase(
        "{out} holds only the cards of {deck}. To write those of {other}, "
        "fit again with --only {path}.",
        out=out.name,
        deck=written.name,
        other=other.name,
        path=other.path,
    )
    return Finding("unwritten", "warning", message)


def _impossible(cards: Sequence[str]) -> str:
    return say_for(
        len(cards),
        "Left out {count} round (of {cards}) that the rules cannot produce, such as a solve "
        "on an action slot.",
        "Left out {count} rounds (of {cards}) that the rules cannot produce, such as a solve "
        "on an action slot.",
        count=whole(len(cards)),
        cards=listed(dict.fromkeys(cards)),
    )


def _out_of_turn(cards: Sequence[str]) -> str:
    return say_for(
        len(cards),
        "Ignored the solver in {count} round (of {cards}): it was not their turn.",
        "Ignored the solver in {count} rounds (of {cards}): it was not their turn.",
        count=whole(len(cards)),
        cards=listed(dict.fromkeys(cards)),
    )


def _no_deck(order: str) -> str:
    if order == "random":
        return say(
            "With no deck, each card gets a clue for every number up to the highest read in the "
            'log. Give --deck to keep the texts, and to allow for "?" and action slots.'
        )
    return say(
        "With no deck, each card gets a clue for every number up to the highest read on it, "
        "or the usual number if it was always solved. "
        'Give --deck to keep the texts, and to allow for "?" and action slots.'
    )
