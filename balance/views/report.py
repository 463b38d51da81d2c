"""What each deck adds to a report, the page they make together, and what it was made from."""

import hashlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from importlib.metadata import version
from operator import itemgetter
from typing import Any

import msgspec

from balance.analysis.clues import ClueAnalysis
from balance.decks.deck import Deck, TaskDeck
from balance.decks.settings import Settings
from balance.defaults import PROGRAM
from balance.games.guessing.assumptions import assumptions as clue_assumptions
from balance.games.zocken.analysis import TaskAnalysis
from balance.run import Run
from balance.text.language import language, say
from balance.text.numbers import counted, listed, whole
from balance.views.answer import (
    deck_notices,
    skipped_notices,
    skipped_records,
    traced,
    traced_document,
)
from balance.views.clues.plots import clue_plots
from balance.views.clues.scored import clue_findings, clues_answer
from balance.views.clues.scores import clue_summaries
from balance.views.games.race import race_section
from balance.views.games.zocken import game_section
from balance.views.glossary import glossary
from balance.views.page import (
    Block,
    Finding,
    Findings,
    Page,
    Plot,
    Points,
    Prose,
    Section,
    headline,
    named_in,
    worst_first,
)
from balance.views.profiles import clue_profiles, task_profiles
from balance.views.table import TEXT, WHOLE, Column, Table, tabulate
from balance.views.tasks import odds, rewards
from balance.views.tasks.assumptions import task_assumptions
from balance.views.tasks.cards import (
    task_alarms,
)
from balance.views.tasks.players import players_assumptions, players_tables
from balance.views.tasks.plots import (
    chips_against_odds,
    exact_against_sampled,
    odds_by_table_size,
    score_bars,
)
from balance.views.tasks.rewards import reward_findings

_SHAPING = ("guessing", "rewards", "zocken", "columns")  # [check] changes no figure of a report
MOST_ROWS = 300  # of a table in the HTML page, and of its cards
LONG = 15  # rows, points or cards; a section with more starts folded


@dataclass(frozen=True)
class Provenance:
    decks: tuple[Deck, ...]
    run: Run
    assumptions: tuple[Points, ...]  # one for each deck

    def record(self) -> dict[str, object]:
        return {
            "program": PROGRAM,
            "version": version(PROGRAM),
            "seed": self.run.seed,
            "players": self.run.players,
            "lang": language(),
            "inputs": [
                {"file": deck.name, "sheet": deck.sheet.name, "sha256": deck.sheet.sha256}
                for deck in self._files()
            ],
            "settings": {"sha256": self._settings_sha256(), "changed": self._changed()},
        }

    def origin(self) -> Points:
        made = say(
            "Made by {program} {version}, with seed {seed}, for a table of {players}.",
            program=PROGRAM,
            version=version(PROGRAM),
            seed=self.run.seed,
            players=self.run.players,
        )
        changed = ", ".join(
            f"{key}={msgspec.json.encode(value).decode()}" for key, value in self._changed().items()
        )
        settings = say(
            "Settings ({changed}): SHA-256 {checksum}",
            changed=changed or say("all at their defaults"),
            checksum=self._settings_sha256(),
        )
        files = (f"{_named(deck)}: SHA-256 {deck.sheet.sha256}" for deck in self._files())
        return Points(say("Made from"), (made, *files, settings))

    def blocks(self) -> tuple[Points, ...]:
        return (*self.assumptions, self.origin())

    def lines(self) -> list[str]:
        """Everything as plain text, for a file's metadata."""
        return [*self.origin().items, *(text for each in self.assumptions for text in each.items)]

    def _files(self) -> list[Deck]:
        return [part for deck in self.decks for part in deck.files]

    def _settings_sha256(self) -> str:
        """Of the values in force, since a file's bytes would miss `--set` and the defaults."""
        return hashlib.sha256(msgspec.json.encode(_values(self.run.settings))).hexdigest()

    def _changed(self) -> dict[str, object]:
        usual = _values(Settings())
        return {
            k: value for k, value in _values(self.run.settings).items() if value != usual.get(k)
        }


def provenance(assumed: Sequence[tuple[Deck, tuple[str, ...]]], run: Run) -> Provenance:
    points = tuple(Points(deck.name, texts) for deck, texts in assumed)
    return Provenance(tuple(deck for deck, _ in assumed), run, points)


def _named(deck: Deck) -> str:
    return f"{deck.name} ({deck.sheet.name})" if deck.sheet.name else deck.name


def _values(settings: Settings) -> dict[str, object]:
    encoding = settings.decks.encoding
    return {
        f"{table}.{key}": value
        for table in _SHAPING
        for key, value in sorted(msgspec.to_builtins(getattr(settings, table)).items())
    } | ({"decks.encoding": encoding} if encoding else {})


@dataclass(frozen=True)
class Chapter:
    deck: Deck
    warnings: tuple[Finding, ...]  # about the input or the sums
    findings: tuple[Finding, ...]  # about the balance
    sections: tuple[Section, ...]
    assumptions: tuple[str, ...]
    documents: Mapping[str, Any]  # each command's JSON, by its name, and the skipped rows
    appendices: tuple[Section, ...] = ()  # for looking up, so after every deck's sections
    players: tuple[Table, ...] = ()  # for the other audience
    players_assumptions: tuple[str, ...] = ()

    @property
    def tables(self) -> list[Table]:
        blocks = (block for section in self.sections + self.appendices for block in section.blocks)
        return [each for each in (*blocks, *self.players) if isinstance(each, Table) and each.rows]

    @property
    def plots(self) -> list[Plot]:
        return [each for part in self.sections for each in part.blocks if isinstance(each, Plot)]


def chapter(deck: Deck, run: Run) -> Chapter:
    if isinstance(deck, TaskDeck):
        plain = _task_chapter(TaskAnalysis(deck, run))
    else:
        plain = _clue_chapter(ClueAnalysis(deck, run))
    documents = {name: traced_document(each, deck) for name, each in plain.documents.items()}
    about: dict[str | None, list[Finding]] = {}
    for found in all_findings([plain]):
        about.setdefault(found.card, []).append(found)
    appendices = (
        replace(
            part, cards=tuple(replace(c, findings=tuple(about.get(c.id, ()))) for c in part.cards)
        )
        for part in plain.appendices
    )
    return replace(
        plain,
        warnings=traced(plain.warnings, deck),
        findings=traced(plain.findings, deck),
        documents=documents | {"skipped": skipped_records(deck)},
        appendices=(*appendices, *_skipped(deck)),
    )


def _skipped(deck: Deck) -> tuple[Section, ...]:
    columns: list[Column[dict[str, object]]] = [
        Column("deck", say("File") if deck.parts else None, TEXT, itemgetter("deck")),
        Column("row", say("Row"), WHOLE, itemgetter("row")),
        Column("idea", say("Idea"), TEXT, itemgetter("idea")),
        Column("reason", say("Why it is skipped"), TEXT, itemgetter("reason")),
    ]
    name = "skipped" if isinstance(deck, TaskDeck) else "clue-skipped"
    table = tabulate(name, say("Rows that are not cards"), columns, skipped_records(deck))
    return (Section(say("Skipped rows"), (table,), deck.name),) if table.rows else ()


def _task_chapter(analysis: TaskAnalysis) -> Chapter:
    name = analysis.deck.name
    chances, verdicts = odds.odds_answer(analysis), rewards.rewards_answer(analysis)
    sizes = rewards.table_sizes(analysis)
    games = game_section(analysis)
    profiles = tuple(task_profiles(analysis, verdicts.table))
    key = say(
        "“Fits” is the reward, in chips, that suits the card's odds. In an example, each number "
        "is a die."
    )
    sections = (
        Section(say("At a glance"), (chips_against_odds(verdicts.table),), name),
        Section(
            say("Odds"),
            (
                chances.table,
                *exact_against_sampled(chances.table),
                *score_bars(odds.scored(analysis)),
                odds.scores(analysis),
                odds.skill(analysis),
                odds.seats(analysis),
                *odds_by_table_size(sizes),
                sizes,
            ),
            name,
        ),
        Section(say("Rewards"), (verdicts.table, rewards.bands(analysis)), name),
        Section(say("Whole games"), games.blocks, name),
    )
    return Chapter(
        analysis.deck,
        (*task_alarms(analysis), *verdicts.warnings),
        (*reward_findings(analysis), *games.findings),
        tuple(section for section in sections if section.blocks),
        task_assumptions(analysis) + games.assumptions,
        {
            "odds": odds.odds_answer(analysis, explain=True).document,
            "rewards": verdicts.document,
            **games.documents,
        },
        (Section(say("Card by card"), (Prose(key), odds.goals(analysis)), name, profiles),),
        players_tables(analysis),
        players_assumptions(analysis),
    )


def _clue_chapter(analysis: ClueAnalysis) -> Chapter:
    deck, run, scores = analysis.deck, analysis.run, clues_answer(analysis)
    race = race_section(deck, run)
    blocks: tuple[Block, ...] = (
        *map(Prose, scores.notices),
        *clue_plots(scores.table),
        scores.table,
        *clue_summaries(analysis),
    )
    sections = (
        Section(say("Clue cards"), blocks, deck.name),
        Section(say("The race"), race.blocks, deck.name),
    )
    return Chapter(
        deck,
        scores.warnings,
        (*clue_findings(analysis), *race.findings),
        tuple(section for section in sections if section.blocks),
        clue_assumptions(deck.cards, run.players, run.settings.guessing) + race.assumptions,
        {"clues": scores.document, **race.documents},
        (
            Section(
                say("Card by card"), (), deck.name, tuple(clue_profiles(analysis, scores.table))
            ),
        ),
    )


def abridged(chapter: Chapter, prefix: str | None) -> Chapter:
    """For a page that opens quickly. `prefix` is that of the CSV files, if any are written."""
    cards = [card for section in chapter.appendices for card in section.cards]
    told = all_findings([chapter])
    named = {card.id for found in told for _, card in named_in(found.text, cards)}
    ranked = sorted(cards, key=lambda c: (not c.findings, c.id not in named, not c.flagged))
    place = {card.id: at for at, card in enumerate(ranked)}
    room = max(MOST_ROWS, sum(bool(card.findings) or card.id in named for card in cards))

    def pointer(table: Table) -> str:
        if prefix is None:
            return say("Add csv to --formats for them all.")
        return say("They are all in {file}.", file=f"{prefix}{table.name}.csv")

    def cut(block: Block) -> Block:
        if isinstance(block, Plot) and block.name == "solve-position" and len(cards) > MOST_ROWS:
            scores = next(table for table in chapter.tables if table.name == "clue-scores")
            ends = clue_plots(scores, brief=True)[0]
            return replace(ends, caption=f"{ends.caption} {pointer(scores)}")
        if isinstance(block, Table) and len(block.rows) > MOST_ROWS:
            ids = block.card_ids()
            kept = sorted(range(len(ids)), key=lambda at: place.get(ids[at], 0))[:MOST_ROWS]
            only = say("only {shown} of {count} rows", shown=MOST_ROWS, count=whole(len(ids)))
            first = [say("Flagged cards are the last to be left out.")] if any(ids) else []
            return replace(
                block,
                title=f"{block.title} ({only})",
                rows=tuple(block.rows[at] for at in sorted(kept)),
                notes=(" ".join([*first, pointer(block)]), *block.notes),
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


def _folded(section: Section) -> Section:
    rows = sum(len(block.rows) for block in section.blocks if isinstance(block, Table))
    points = sum(len(block.items) for block in section.blocks if isinstance(block, Points))
    return replace(section, folded=rows + points + 3 * len(section.cards) > LONG)


def all_findings(chapters: Sequence[Chapter]) -> tuple[Finding, ...]:
    return worst_first([found for each in chapters for found in (*each.warnings, *each.findings)])


def _warned(chapters: Sequence[Chapter]) -> tuple[Prose, ...]:
    """The page folds its warnings, so the opening names their cards."""
    names: list[str] = []
    for each in chapters:
        ids = {found.card for found in all_findings([each]) if found.level == "warning"}
        names += (card.name for part in each.appendices for card in part.cards if card.id in ids)
    if not names:
        return ()
    return (Prose(say("Cards with a warning: {cards}.", cards=listed(names, most=10))),)


def page(chapters: Sequence[Chapter], run: Run) -> Page:
    findings = all_findings(chapters)
    made = provenance([(each.deck, each.assumptions) for each in chapters], run)
    sections = (
        Section(
            say("What to do"),
            (headline(findings), *_warned(chapters), Findings(findings, len(chapters) > 1)),
        ),
        *(section for each in chapters for section in each.sections),
        *(section for each in chapters for section in each.appendices),
        Section(say("Assumptions"), made.blocks()),
    )
    titled = _titled(say("Balance report"), chapters, run, sections, lambda deck: len(deck.cards))
    skipped = (notice for each in chapters for notice in skipped_notices(each.deck))
    return replace(
        titled,
        notices=(*titled.notices, *skipped),
        sections=tuple(map(_folded, sections)),
        glossary=glossary(run),
    )


def players_page(chapters: Sequence[Chapter], run: Run) -> Page | None:
    """None without a task deck: a clue card's figures would give its answer away."""
    chapters = [each for each in chapters if each.players]
    made = provenance([(each.deck, each.players_assumptions) for each in chapters], run)
    sections = (
        *(Section(say("Odds"), each.players, each.deck.name) for each in chapters),
        Section(say("Assumptions"), made.blocks()),
    )
    return _titled(say("Odds for players"), chapters, run, sections, _printed) if chapters else None


def _printed(deck: Deck) -> int:
    return sum(card.copies > 0 for card in deck.cards) if isinstance(deck, TaskDeck) else 0


def _titled(
    title: str,
    chapters: Sequence[Chapter],
    run: Run,
    sections: tuple[Section, ...],
    size: Callable[[Deck], int],
) -> Page:
    decks = [f"{each.deck.name} ({counted(size(each.deck), 'card', 'cards')})" for each in chapters]
    named = listed(decks, most=len(decks))
    subtitle = say("{decks}, at a table of {players}", decks=named, players=run.players)
    notices = tuple(notice for each in chapters for notice in deck_notices(each.deck))
    return Page(title, subtitle, notices, sections)
