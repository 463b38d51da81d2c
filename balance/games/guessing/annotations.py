"""What `annotate` writes beside each clue card."""

from dataclasses import dataclass

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.scoring.advice import remedy
from balance.games.guessing.scoring.findings import clue_warnings, default_notice
from balance.games.guessing.scoring.interval import unsolved_interval
from balance.games.guessing.scoring.uncertainty import has_intervals, rests_on_default
from balance.games.guessing.scoring.verdicts import UNKNOWN, CardVerdict
from balance.games.guessing.wording import verdict_name
from balance.run import Run
from balance.sheets.annotated import AnnotatedCard, Annotations, odds_cells
from balance.text.numbers import Marked, span
from balance.text.phrase import Text, joined, later


@dataclass(frozen=True, kw_only=True)
class AnnotatedClueCard(AnnotatedCard):
    """Its odds are the chance that it is solved."""

    balance_verdict: str
    balance_verdict_text: Text
    balance_mean_slot: float | None  # blank for an estimate, since it has no interval
    balance_note: Text
    balance_players: int


def clue_annotations(deck: ClueDeck, run: Run) -> Annotations:
    """Each card's chance of being solved, its verdict, and what to change."""
    clues = ClueAnalysis(deck, run)
    faults: dict[str | None, list[Text]] = {}
    for fault in clues.run.settings.warnings.sift(clues.text_faults)[0]:
        faults.setdefault(fault.card, []).append(fault.message)
    cards = [_card(clues, judged, faults.get(id, [])) for id, judged in clues.verdicts.items()]
    return Annotations(cards, default_notice(clues), clue_warnings(clues))


def _card(clues: ClueAnalysis, judged: CardVerdict, notes: list[Text]) -> AnnotatedClueCard:
    card, score = judged.card, judged.score
    unsolved = unsolved_interval(score, clues.rules)
    solved = unsolved and (1 - unsolved[1], 1 - unsolved[0])
    method: str = "fitted" if has_intervals(card) else score.method
    verdict = later(verdict_name, judged.verdict)
    if rests_on_default(card):
        method = "assumed"
        if judged.verdict not in UNKNOWN:
            verdict = later(_assumed, judged.verdict)
    if card.id in clues.repairs:
        notes = [later(remedy, judged, clues.repairs[card.id], clues.rules), *notes]
    return AnnotatedClueCard(
        id=card.id,
        deck=card.deck or clues.deck.name,
        **odds_cells(Marked(1 - score.unsolved, method, solved)),
        balance_verdict=judged.verdict,
        balance_verdict_text=verdict,
        balance_mean_slot=None if solved else score.mean_position,
        balance_note=joined(*notes),
        balance_players=score.players,
    )


def _assumed(verdict: str) -> str:
    return Marked(0, "assumed").label(verdict_name(verdict), span)
