"""Tunes one file of a deck for `tune`, writes the new file, and gathers the figures."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import TUNABLE
from balance.games.zocken.deck.deck import TaskDeck
from balance.games.zocken.deck.tuned import tuned_cells
from balance.games.zocken.picks.findings import pick_findings
from balance.games.zocken.rewards.findings import reward_findings
from balance.games.zocken.tune.effects import EASY_FROM, HARD_BELOW, odds_of, tails
from balance.games.zocken.tune.findings import tuning_findings
from balance.games.zocken.tune.proposal import Brief, Proposal, Version
from balance.games.zocken.tune.propose import propose
from balance.games.zocken.tune.reasons import change_text, reason
from balance.games.zocken.tune.result import (
    CardState,
    Cell,
    Change,
    ConflictingPair,
    DeckState,
    TuneResult,
)
from balance.games.zocken.warnings import input_warnings
from balance.games.zocken.wording import chance, with_extra_roll
from balance.results.finding import Finding
from balance.sheets.result import about, traced
from balance.sheets.write.edit import Edits, write_deck
from balance.sim.play import bot_names
from balance.text.phrase import later, phrase


def tune_file(
    tasks: TaskAnalysis, part: TaskDeck, brief: Brief, out: Path | None, force: bool
) -> TuneResult:
    """Tunes the cards of `part`, one of the deck's files, to fit those of the others.

    With `out`, the tuned file is written there. `force` lets it replace one that exists.
    """
    deck, run = tasks.deck, tasks.run
    if brief.games:
        deck.require_odds(run.players)
    dealt = [
        each
        if id in part.rows
        else replace(each, card=replace(each.card, locked=frozenset(TUNABLE)))
        for id, each in tasks.in_play.items()
    ]
    proposal = propose(dealt, brief, run.step)
    before, after, warnings = proposal.before, proposal.after, input_warnings(tasks)
    edits = tuned_cells(part, [each.card for each in after.cards])
    if out:
        # What the new file lacks must not be crowded off the screen.
        losses = write_deck(part, out, edits, force)
        warnings += [Finding("writing", "warning", loss, weight=10) for loss in losses]
    others = [each for each in deck.files if each is not part]
    chips = {each.card.id: each.card.chips for each in after.cards}
    repriced = tuple(replace(card, chips=chips.get(card.id, card.chips)) for card in deck.cards)
    left = _still_uneven(TaskAnalysis(replace(deck, cards=repriced), run))
    return TuneResult(
        **about(deck, run.players, warnings),
        play=run.play,
        out=out,
        tuned=part.name,
        vary=tuple(sorted(brief.vary)),
        games=brief.games if before.outcome else 0,
        expert_games=after.judged.games if after.judged else 0,
        bots=tuple(bot_names(brief.bots)),
        seed=run.seed,
        changes=tuple(_change(proposal, at, tasks, part, edits) for at in proposal.changed),
        before=_deck_state(before),
        after=_deck_state(after),
        findings=traced(tuning_findings(proposal, brief, tasks.names, out, others, left), deck),
        varied=proposal.varied,
        dealt=brief.rules.has_hands,
    )


def _still_uneven(tuned: TaskAnalysis) -> tuple[Finding, ...]:
    """In a game won by chips, the warnings of `rewards` that a mere order of prices leaves."""
    if not tuned.run.settings.zocken.won_by_chips:
        return ()
    kinds = ("outlier", "wide_band", "verdict_changes")
    odd = (f for f in reward_findings(tuned) if f.kind in kinds and f.level == "warning")
    return (*odd, *pick_findings(tuned))


def _change(
    proposal: Proposal, at: int, tasks: TaskAnalysis, part: TaskDeck, edits: Edits
) -> Change:
    old, new = proposal.cards(at)
    return Change(
        id=old.id,
        name=old.name,
        label=tasks.names[old.id],
        change=later(change_text, old, new),
        reason=reason(proposal, at, tasks.names),
        rewrite_text=proposal.needs_rewriting(at),
        before=_card_state(proposal.before, at),
        after=_card_state(proposal.after, at),
        deck=old.deck or tasks.deck.name,
        cells=tuple(_cells(part, part.rows[old.id], edits)),
    )


def _cells(part: TaskDeck, number: int, edits: Edits) -> Iterator[Cell]:
    row, columns = part.sheet.filled(across=True)[number - 1], part.columns_at(number)
    for (edited, column), value in edits.items():
        if edited == number and column in columns:
            at = columns[column]
            address = "" if part.sheet.is_list else row.address(at)
            yield Cell(part.heading_at(number, column), address, row.cell(at).strip(), str(value))
        elif edited == number:
            yield Cell(column, phrase("new column"), "", str(value))


def _deck_state(version: Version) -> DeckState:
    played, odds = version.outcome, odds_of(version.cards)
    return DeckState(
        conflicts=tuple(ConflictingPair(*pair) for pair in version.conflicts),
        unpriced=tuple(version.unpriced),
        hard_cards=int((odds < HARD_BELOW).sum()),
        hard_solo_cards=tails(version.cards)[0],
        easy_cards=int((odds >= EASY_FROM).sum()),
        effect_spread=played.effect_spread if played else None,
        expert_effect_spread=version.judged.effect_spread if version.judged else None,
        rounds=played.rounds if played else None,
        unfinished=played.unfinished if played else None,
        cards=tuple(_card_state(version, at) for at in range(len(version.cards))),
    )


def _card_state(version: Version, at: int) -> CardState:
    card, odds = version.cards[at].card, version.cards[at].odds
    return CardState(
        id=card.id,
        chips=card.chips_cell,
        dice=str(card.task.dice) if card.task else None,
        rolls=(card.task.rolls or "unlimited") if card.task else None,
        p=odds.p,
        p_extra_roll=odds.p_extra_roll,
        method=odds.method,
        interval=chance(odds).interval,
        effect=version.effect(at),
        odds=chance(odds),
        odds_extra_roll=with_extra_roll(odds),
    )
