"""What a clue deck adds to a report."""

from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.assumptions import assumptions
from balance.games.guessing.card import ClueCard, Slot
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.race.section import race_section
from balance.games.guessing.scoring.findings import clue_warnings, default_notice
from balance.games.guessing.scoring.measure import measure_clues
from balance.games.guessing.scoring.plots import clue_plots
from balance.games.guessing.scoring.result import figure_columns
from balance.games.guessing.scoring.rows import ScoredCard
from balance.games.guessing.wording import category_name, verdict_name
from balance.results.page import Block, Chapter, Fact, Profile, Prose, Section
from balance.run import Run
from balance.sheets.chapter import deck_chapter
from balance.text.language import say
from balance.text.numbers import tick_percent


def chapter(deck: ClueDeck, run: Run) -> Chapter:
    """The cards' figures and plots, the race, and a profile of each card."""
    clues = ClueAnalysis(deck, run)
    scored, race = measure_clues(clues), race_section(deck, run)
    blocks: tuple[Block, ...] = (
        *(Prose(str(notice)) for notice in default_notice(clues)),
        *clue_plots(scored.table()),
        scored.table(),
        *scored.to_do_tables(),
        scored.categories_table(),
        *scored.other_verdicts_tables(),
    )
    points = scored.points
    sections = (
        Section(say("Clue cards"), blocks, deck.name),
        Section(
            say("The scoring rule"),
            (points.plot(), points.table(), points.shares_table()),
            deck.name,
        ),
        Section(say("The race"), race.blocks, deck.name),
    )
    profiles = tuple(map(_profile, deck.cards, scored.cards))
    return deck_chapter(
        deck,
        warnings=clue_warnings(clues),
        findings=(*scored.findings, *race.findings),
        sections=sections,
        appendices=(Section(say("Card by card"), (), deck.name, profiles),),
        assumptions=(*assumptions(deck.cards, run.players, clues.rules), *race.assumptions),
        results={"clues": scored, **race.results},
        skipped_table="clue-skipped",
    )


def _profile(card: ClueCard, row: ScoredCard) -> Profile:
    figures = (Fact(each.heading, each.kind.text(each.value(row))) for each in figure_columns())
    return Profile(
        id=row.id,
        file=row.deck,
        name=row.label,
        kind=category_name(row.category),
        verdict=verdict_name(row.verdict),
        flagged=row.verdict != "ok",
        figures=tuple(figure for figure in figures if figure.text),
        lines=(Fact(say("Clues, with their strengths"), "\n".join(map(_slot, card.slots))),),
    )


def _slot(slot: Slot) -> str:
    strength = "" if slot.strength is None else f" ({tick_percent(slot.strength)})"
    return f"{slot.number}. {slot.text or '?'}{strength}"
