"""What people are told of a fit: what it did, what it left out, and what to test next."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log
from balance.games.guessing.fit.records import Fit
from balance.games.guessing.wording import card_names
from balance.results.finding import Edit, Finding
from balance.run import Run
from balance.text.language import say, say_for
from balance.text.numbers import counted, listed, whole
from balance.text.phrase import Text, later, phrase


def fit_findings(
    fit: Fit, to_test: Sequence[str], players: int, out: Path | None
) -> Iterator[Finding]:
    """Notes on the fit. `to_test` names the cards without a verdict, the most urgent first."""
    yield Finding("fitted", "note", later(_summary, fit, out))
    if fit.order == "log":
        yield Finding(
            "printed_order",
            "note",
            phrase("Every round of the log reads the clues in their printed order."),
            detail=phrase("So the deck is scored in that order."),
        )
    if unread := sum(not clue.rounds for card in fit.cards for clue in card.clues):
        message = phrase("The log never reads {count} of the clues.", count=later(whole, unread))
        detail = phrase("Their figures rest on the other clues, and on any strengths in the deck.")
        yield Finding("unread_clues", "note", message, detail=detail)
    message = phrase("No card needs more rounds at a table of {players}.", players=players)
    if to_test:
        message = phrase(
            "Test next, at a table of {players}: {cards}.",
            players=players,
            cards=later(listed, to_test[:3]),
        )
    remedy = phrase("Run `balance clues` with this log for the verdicts.")
    yield Finding("test_next", "note", message, remedy=remedy)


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


def log_warnings(log: Log, fit: Fit | None = None) -> Iterator[Finding]:
    """What is doubtful about the log, wherever it is read."""
    for doubt in log.doubts:
        yield Finding(
            "reading",
            "warning",
            later(_sentence, doubt),
            remedy=phrase("Check that row of the log."),
        )
    if fit is None:
        return
    if not fit.converged:
        message = phrase("The estimates had not settled when the fit ended.")
        remedy = phrase("Fit again with another --seed, and compare the figures.")
        yield Finding("not_converged", "warning", message, remedy=remedy)
    if cards := [log.rounds[at].card for at in fit.impossible]:
        remedy = phrase("Correct the log's clues and solved columns there.")
        yield Finding("impossible_rounds", "warning", later(_impossible, cards), remedy=remedy)
    if cards := [log.rounds[at].card for at in fit.out_of_turn]:
        remedy = phrase("Correct or clear the log's solver column there.")
        yield Finding("out_of_turn", "warning", later(_out_of_turn, cards), remedy=remedy)


def _sentence(doubt: Text) -> str:
    text = str(doubt)
    return text if text.endswith((".", "?")) else f"{text}."


def fit_warnings(fit: Fit, log: Log, has_deck: bool, run: Run) -> Iterator[Finding]:
    """What is doubtful about the log or the fit."""
    yield from log_warnings(log, fit)
    if any(skill != 1 for skill in run.settings.guessing.skill):
        yield Finding(
            "skill_unused",
            "warning",
            phrase("guessing.skill is not used: a log does not say who sat where."),
            remedy=phrase("Leave that setting out when you fit."),
            edits=(Edit(None, "guessing.skill", ()),),
        )
    if not has_deck:
        message = phrase("With no deck, the number of clues on each card is guessed from the log.")
        remedy = phrase('Give --deck to keep the texts, and to allow for "?" and action slots.')
        yield Finding("no_deck", "warning", message, remedy=remedy)
    yield from set_aside(fit)


def set_aside(fit: Fit, replayed: bool = True) -> Iterator[Finding]:
    """What the fit did not build on: older wordings, and an earlier fit.

    Without `replayed`, a clue is not named once its new wording has been read.
    """
    read = {(each.card.id, clue.number) for each in fit.cards for clue in each.clues if clue.rounds}
    names = card_names([each.card for each in fit.cards])
    if clues := [
        phrase("clue {number} of {name}", number=number, name=names[id])
        for id, number in fit.rewritten
        if replayed or (id, number) not in read
    ]:
        message = phrase(
            "Rounds played before a rewrite do not count for {clues}.", clues=later(listed, clues)
        )
        remedy = phrase("Play more rounds with the new wording.")
        yield Finding("rewritten", "warning", message, remedy=remedy)
    if fit.refitted:
        message = phrase(
            "The deck was fitted before. The earlier figures for {cards} were set aside, so that "
            "no round counts twice.",
            cards=later(listed, [names[id] for id in fit.refitted]),
        )
        remedy = phrase("Keep all rounds in this log, and give the original deck as --deck.")
        yield Finding("refitted", "warning", message, remedy=remedy)


def unwritten(out: Path, written: ClueDeck, other: ClueDeck) -> Finding:
    """Says that `out` leaves out another file that was played."""
    message = phrase("{out} holds only the cards of {deck}.", out=out.name, deck=written.name)
    remedy = phrase(
        "To write those of {other}, fit again with --only {path}.",
        other=other.name,
        path=other.path,
    )
    return Finding("unwritten", "warning", message, remedy=remedy)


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
