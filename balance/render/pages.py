"""Puts chapters together as the designer's page and as the players' page."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from balance.render.provenance import Provenance
from balance.results.finding import Finding, headline, worst_first
from balance.results.page import (
    Block,
    Chapter,
    Findings,
    Page,
    Plot,
    Points,
    Prose,
    Section,
    dismissed_points,
    named_in,
)
from balance.results.table import Table
from balance.text.language import say
from balance.text.numbers import counted, listed, whole

MOST_ROWS = 300  # of a table in the HTML page, and of its cards
LONG = 15  # rows, points or cards; a section with more starts folded


def all_findings(chapters: Sequence[Chapter]) -> tuple[Finding, ...]:
    """Those about the input and those about the balance, worst first."""
    return worst_first([found for each in chapters for found in (*each.warnings, *each.findings)])


def verdict(chapters: Sequence[Chapter]) -> Prose:
    """One sentence that counts the findings. Without a deck, it speaks of no cards."""
    findings = all_findings(chapters)
    if any(each.is_deck for each in chapters):
        return Prose(headline(findings))
    count = sum(found.level not in ("note", "fine") for found in findings)
    sentence = counted(count, "warning", "warnings") if count else say("no warnings")
    return Prose(f"{sentence[0].upper()}{sentence[1:]}.")


def designer_page(made: Provenance) -> Page:
    """What to do, then each chapter's sections, their appendices, and the assumptions."""
    chapters = made.chapters
    findings = Findings(all_findings(chapters), name_decks=len(chapters) > 1)
    dismissed = [found for each in chapters for found in each.dismissed]
    told = {found.text for found in (*findings.items, *dismissed)}
    own = (_without(section, told) for each in chapters for section in each.sections)
    sections = (
        Section(say("What to do"), (verdict(chapters), findings)),
        *(section for section in own if section.blocks),
        *(section for each in chapters for section in each.appendices),
        _assumptions(made, dismissed),
    )
    notices = [notice for each in chapters for notice in each.notices]
    notices += (notice for each in chapters for notice in each.skipped_notices)
    glossary = {term: text for each in chapters for term, text in each.glossary.items()}
    folded = tuple(map(_folded, sections))
    return Page(say("Balance report"), _subtitle(made), tuple(notices), folded, glossary)


def for_players(made: Provenance) -> Provenance:
    """The chapters that have a part for players, with that part's size and assumptions."""
    chapters = [
        replace(each, size=each.players.size, assumptions=each.players.assumptions)
        for each in made.chapters
        if each.players
    ]
    return replace(made, chapters=chapters)


def players_page(made: Provenance) -> Page | None:
    """The figures without the verdicts, if any chapter has some that players may see."""
    made = for_players(made)
    parts = {each.name: each.players for each in made.chapters if each.players}
    # A file's name means nothing to players, but it is all that tells two decks apart.
    odds = [
        Section(say("Odds"), part.tables, name if len(parts) > 1 else "")
        for name, part in parts.items()
    ]
    if not odds:
        return None
    # A caveat is addressed to the designer. The tables' notes say it in the players' words.
    notices = tuple(n for each in made.chapters for n in each.notices if n not in each.caveats)
    title = say("Odds for players")
    sizes = [part.size for part in parts.values()]
    subtitle = say(
        "{decks}, at a table of {players}", decks=listed(sizes, most=None), players=made.players
    )
    return Page(title, subtitle, notices, tuple(odds), metadata=tuple(made.lines()))


def _subtitle(made: Provenance) -> str:
    names = [f"{each.name} ({each.size})" if each.size else each.name for each in made.chapters]
    return say(
        "{decks}, at a table of {players}", decks=listed(names, most=None), players=made.players
    )


def _assumptions(made: Provenance, dismissed: Sequence[Finding] = ()) -> Section:
    stated = (each for each in made.assumptions() if each.items)
    return Section(say("Assumptions"), (*stated, *dismissed_points(dismissed), made.origin()))


def _without(section: Section, told: Collection[str]) -> Section:
    """The section, less the points and paragraphs that stand elsewhere on the page."""
    blocks: list[Block] = []
    for block in section.blocks:
        if isinstance(block, Points):
            if items := tuple(item for item in block.items if item not in told):
                blocks.append(replace(block, items=items))
        elif not (isinstance(block, Prose) and block.text in told):
            blocks.append(block)
    return replace(section, blocks=tuple(blocks))


def _folded(section: Section) -> Section:
    rows = sum(len(block.rows) for block in section.blocks if isinstance(block, Table))
    points = sum(len(block.items) for block in section.blocks if isinstance(block, Points))
    return replace(section, folded=rows + points + 3 * len(section.cards) > LONG)


def abridged(chapter: Chapter, prefix: str | None) -> Chapter:
    """Cuts long tables and lists of cards, keeping flagged cards, so that a page opens quickly.

    `prefix` opens the names of the CSV files that hold the rest, if any are written.
    """
    cards = chapter.profiles
    told = all_findings([chapter])
    named = {card.id for found in told for _, card in named_in(found.text, cards)}
    ranked = sorted(cards, key=lambda c: (not c.findings, c.id not in named, not c.flagged))
    place = {card.id: at for at, card in enumerate(ranked)}
    room = max(MOST_ROWS, sum(bool(card.findings) or card.id in named for card in cards))

    def pointer(table: str) -> str:
        if prefix is None:
            return say("Add csv to --formats for them all.")
        return say("They are all in {file}.", file=f"{prefix}{table}.csv")

    def cut(block: Block) -> Block:
        if isinstance(block, Plot) and block.brief and len(cards) > MOST_ROWS:
            return replace(block.brief, caption=f"{block.brief.caption} {pointer(block.table)}")
        if isinstance(block, Table) and len(block.rows) > MOST_ROWS:
            ids = block.card_ids()
            kept = sorted(range(len(ids)), key=lambda at: place.get(ids[at], 0))[:MOST_ROWS]
            only = say("only {shown} of {count} rows", shown=MOST_ROWS, count=whole(len(ids)))
            first = [say("Flagged cards are the last to be left out.")] if any(ids) else []
            return replace(
                block,
                title=f"{block.title} ({only})",
                rows=tuple(block.rows[at] for at in sorted(kept)),
                notes=(" ".join([*first, pointer(block.name)]), *block.notes),
            )
        return block

    def shorter(section: Section) -> Section:
        blocks = tuple(map(cut, section.blocks))
        if len(section.cards) > room:
            only = say(
                "Only {shown} of {count} cards are shown here, flagged ones before others.",
                shown=whole(room),
                count=whole(len(cards)),
            )
            blocks = (Prose(only), *blocks)
        shown = tuple(replace(card, shown=place[card.id] < room) for card in section.cards)
        return replace(section, blocks=blocks, cards=shown)

    return replace(
        chapter,
        sections=tuple(map(shorter, chapter.sections)),
        appendices=tuple(map(shorter, chapter.appendices)),
    )
