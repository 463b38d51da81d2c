"""What `fit` answers with: the strengths, the doubts about them, and what to test next."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict
from pathlib import Path

from balance.games.guessing.analysis import card_names
from balance.decks.deck import ClueDeck
from balance.decks.read.logs import Log
from balance.games.guessing.fit.records import Fit
from balance.games.guessing.scoring.verdicts import NextTest
from balance.run import Run
from balance.text.language import N_, say, say_for, spoken
from balance.text.numbers import counted, listed, whole
from balance.views.answer import Answer, finding_records
from balance.views.clues.fitting import by_need, card_records, card_table, clue_table
from balance.views.page import Finding, Findings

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


def fit_answer(
    found: Fit,
    tests: Sequence[NextTest],
    log: Log,
    deck: ClueDeck | None,
    run: Run,
    out: Path | None,
    write_warnings: Iterable[str],
) -> Answer:
    texts = [*(deck.warnings if deck else ()), *log.warnings, *_doubts(found, log, deck, run)]
    warnings = tuple(Finding("warning", spoken(text)) for text in (*texts, *write_warnings))
    findings = tuple(_findings(found, tests, run, out))
    document = {
        "log": log.path.name,
        "deck": deck.name if deck else None,
        "out": str(out),
        "seed": run.seed,
        "rounds": sum(each.rounds for each in found.cards),
        "order": "random" if found.order == "random" else "printed",
        "order_from": "log" if found.order == "log" else "setting",
        "converged": found.converged,
        "log_likelihood": found.log_likelihood,
        "widths": asdict(found.widths) | ({"slot": None} if found.order == "random" else {}),
        "cards": card_records(found),
        "test_next": [each.card.id for each in by_need(found, tests)],
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    answer = Answer(
        (), clue_table(found), document, (card_table(found, tests), Findings(findings)), warnings
    )
    return answer.on(deck) if deck else answer


def set_aside(found: Fit) -> list[str]:
    """What the fit did not build on: older wordings, and an earlier fit."""
    names, told = card_names([each.card for each in found.cards]), []
    if found.rewritten:
        clues = [
            say("clue {number} of {name}", number=number, name=names[id])
            for id, number in found.rewritten
        ]
        told.append(
            say(
                "Rewritten since they were heard, so their older rounds do not count for them: "
                "{clues}.",
                clues=listed(clues),
            )
        )
    if found.refitted:
        told.append(
            say(
                "The deck was fitted before. So that no round counts twice, that fit's figures "
                "were set aside for {cards}; the log should hold all of their rounds.",
                cards=listed([names[id] for id in found.refitted]),
            )
        )
    return told


def unwritten(out: Path, part: ClueDeck, tested: Sequence[ClueDeck]) -> list[str]:
    """Of the files that were played, those that `out` leaves out."""
    return [
        say(
            "{out} holds only the cards of {deck}. To write those of {other}, "
            "fit again with --only {path}.",
            out=out.name,
            deck=part.name,
            other=other.name,
            path=other.path,
        )
        for other in tested
        if other is not part
    ]


def _findings(
    found: Fit, tests: Sequence[NextTest], run: Run, out: Path | None
) -> Iterator[Finding]:
    clues = [clue for each in found.cards for clue in each.clues]
    counts = {
        "strengths": counted(len(clues), "strength", "strengths"),
        "rounds": counted(sum(each.rounds for each in found.cards), "round", "rounds"),
    }
    if out:
        message = say(
            "Estimated {strengths} from {rounds} and wrote them to {out}.", out=out, **counts
        )
    else:
        message = say("Estimated {strengths} from {rounds}.", **counts)
    yield Finding("note", message, say(_ORDERS[found.order]))
    if unread := sum(not clue.rounds for clue in clues):
        yield Finding(
            "note",
            say("The log never reads {count} of the clues.", count=whole(unread)),
            say("Their figures rest on the other clues, and on any strengths in the deck."),
        )
    if tests:
        names = card_names([each.card for each in found.cards])
        message = say("Test next: {cards}.", cards=listed([names[t.card.id] for t in tests[:3]]))
    else:
        message = say("No card needs more rounds.")
    detail = say(
        "That is for a table of {players}. `balance clues` gives the fitted deck's verdicts.",
        players=run.players,
    )
    yield Finding("note", message, detail)


def _doubts(found: Fit, log: Log, deck: ClueDeck | None, run: Run) -> Iterator[str]:
    def which(indexes: tuple[int, ...]) -> dict[str, str]:
        cards = list(dict.fromkeys(log.rounds[at].card for at in indexes))
        return {"count": whole(len(indexes)), "cards": listed(cards)}

    if not found.converged:
        yield say("The fit had not settled. Run it with another seed, and compare.")
    if found.impossible:
        yield say_for(
            len(found.impossible),
            "Left out {count} round (of {cards}) that the rules cannot produce, such as a solve "
            "on an action slot.",
            "Left out {count} rounds (of {cards}) that the rules cannot produce, such as a solve "
            "on an action slot.",
            **which(found.impossible),
        )
    if found.out_of_turn:
        yield say_for(
            len(found.out_of_turn),
            "Ignored the solver in {count} round (of {cards}): it was not their turn.",
            "Ignored the solver in {count} rounds (of {cards}): it was not their turn.",
            **which(found.out_of_turn),
        )
    if any(skill != 1 for skill in run.settings.guessing.skill):
        yield say("guessing.skill is not used: a log does not say who sat where.")
    if deck is None and found.order == "random":
        yield say(
            "With no deck, each card gets a clue for every number up to the highest read in the "
            'log. Give --deck to keep the texts, and to allow for "?" and action slots.'
        )
    elif deck is None:
        yield say(
            "With no deck, each card gets a clue for every number up to the highest read on it, "
            "or the usual number if it was always solved. "
            'Give --deck to keep the texts, and to allow for "?" and action slots.'
        )
