"""Fits a clue deck to a play-test log, writes it to a new file, and says what to test next."""

from dataclasses import asdict
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING

from balance.analysis.run import Run, plan
from balance.decks.deck import ClueDeck, Deck, pick_file
from balance.decks.read.load import clue_deck
from balance.decks.read.logs import Log, load_log
from balance.decks.settings import Settings
from balance.decks.write.edit import check_target, write_fitted
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.guessing.fitting.fit import fit_rounds
from balance.games.guessing.fitting.results import Fit
from balance.games.guessing.rules import GuessingRules
from balance.text import numbers
from balance.views.answer import Answer, finding_records
from balance.views.clues.fitting import card_records, card_table, clue_table, least_known
from balance.views.page import Finding, Findings

if TYPE_CHECKING:
    import pandas as pd

_ORDERS = {
    "random": "The order is taken to be random, so a clue's number says nothing of its strength.",
    "setting": "The order is printed, by the setting, so clues of one number are pooled.",
    "log": "Every round of the log is in printed order, so clues of one number are pooled. Score "
    "the fitted deck with --set guessing.order=printed.",
}


def fit(
    log: str | PathLike[str],
    deck: Deck | None = None,
    out: str | PathLike[str] | None = None,
    *,
    sheet: str | None = None,
    seed: int | None = None,
    settings: Settings | None = None,
    force: bool = False,
    only: str | PathLike[str] | None = None,
) -> "pd.DataFrame":
    """A row for each clue, with its strength estimated from the log; `sheet` is the log's.

    With `out`, the fitted deck is written there. Warnings are in the frame's `attrs["warnings"]`.
    Of several files shuffled together, `only` one is written: by default the last that was played.
    """
    if deck is not None and not isinstance(deck, ClueDeck):
        raise BalanceError("only a clue deck from load_deck can be fitted")
    run, target = plan(PLAYERS, seed=seed, settings=settings), None if out is None else Path(out)
    answer = fit_answer(load_log(log, deck, sheet, settings), deck, run, target, force, only)
    frame = answer.table.frame()
    frame.attrs["warnings"] = [each.text for each in answer.warnings]
    return frame


def played(
    log: Path, deck: Path | None, settings: Settings, sheet: str | None, log_sheet: str | None
) -> tuple[Log, ClueDeck | None]:
    """A log is of the user's own cards, so the starter deck never stands in."""
    if settings.decks.expansions and not (deck or settings.decks.clues):
        raise BalanceError("--with adds to a deck; name that deck with --deck")
    cards = clue_deck(deck, settings, sheet) if deck or settings.decks.clues else None
    return load_log(log, cards, log_sheet or (None if cards else sheet), settings), cards


def fit_answer(
    log: Log,
    deck: ClueDeck | None,
    run: Run,
    out: Path | None,
    force: bool,
    only: str | PathLike[str] | None = None,
) -> Answer:
    ids = {each.card for each in log.rounds}
    tested = [each for each in deck.files if not ids.isdisjoint(each.rows)] if deck else []
    part = deck and pick_file(deck, only, (tested or [deck])[-1], out)
    if out:
        if out.exists() and out.samefile(log.path):
            raise BalanceError(f"{out}: this is the log itself; choose another name")
        check_target(out, force, part.path if part else None)
    rules, cards = run.settings.guessing, deck.cards if deck else None
    try:
        found = fit_rounds(log.rounds, cards, rules, run.seed, run.step("Fitting strengths"))
    except BalanceError as error:
        raise BalanceError(f"{log.path}: {error}") from None
    texts = [*(deck.warnings if deck else ()), *log.warnings, *_doubts(found, log, deck, rules)]
    if out:
        own = [each for each in found.cards if not part or each.card.id in part.rows]
        texts += write_fitted(part, own, out, force)
        texts += [
            f"{out.name} holds only the cards of {part.name}. To write those of {other.name}, "
            f"fit again with --only {other.path}."
            for other in tested
            if part and other is not part and only is None
        ]
    warnings = tuple(Finding("warning", text) for text in texts)
    findings = _findings(found, out)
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
        "test_next": [each.card.id for each in least_known(found)],
        "findings": finding_records(findings),
        "warnings": finding_records(warnings),
    }
    answer = Answer(
        (), clue_table(found), document, (card_table(found), Findings(findings)), warnings
    )
    return answer.on(deck) if deck else answer


def _findings(found: Fit, out: Path | None) -> tuple[Finding, ...]:
    rounds = numbers.counted(sum(each.rounds for each in found.cards), "round", "rounds")
    clues = [clue for each in found.cards for clue in each.clues]
    written = f" and wrote them to {out}" if out else ""
    message = (
        f"Estimated {numbers.counted(len(clues), 'strength', 'strengths')} from {rounds}{written}."
    )
    findings = [Finding("note", message, _ORDERS[found.order])]
    if unread := sum(not clue.rounds for clue in clues):
        findings.append(
            Finding(
                "note",
                f"The log never reads {numbers.whole(unread)} of the clues.",
                "Their figures rest on the other clues, and on any strengths in the deck.",
            )
        )
    if len(found.cards) > 1:
        names = numbers.listed([each.card.id for each in least_known(found)[:3]])
        findings.append(Finding("note", f"Test next: {names}.", "Their rounds are least certain."))
    return tuple(findings)


def _doubts(found: Fit, log: Log, deck: ClueDeck | None, rules: GuessingRules) -> list[str]:
    def which(indexes: tuple[int, ...]) -> str:
        cards = list(dict.fromkeys(log.rounds[at].card for at in indexes))
        return f"{numbers.counted(len(indexes), 'round', 'rounds')} (of {numbers.listed(cards)})"

    doubts = []
    if not found.converged:
        doubts.append("The fit had not settled. Run it with another seed, and compare.")
    if found.impossible:
        doubts.append(
            f"Left out {which(found.impossible)} that the rules cannot produce, such as a solve "
            "on an action slot."
        )
    if found.out_of_turn:
        doubts.append(f"Ignored the solver in {which(found.out_of_turn)}: it was not their turn.")
    if any(skill != 1 for skill in rules.skill):
        doubts.append("guessing.skill is not used: a log does not say who sat where.")
    if deck is None:
        where = "in the log" if found.order == "random" else "on it"
        doubts.append(
            f"With no deck, each card gets a clue for every number up to the highest read {where}. "
            'Give --deck to keep the texts, and to allow for "?" and action slots.'
        )
    return doubts
