"""Races with a clue deck, as tables and findings."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

import msgspec

from balance import defaults
from balance.analysis.games import RaceAnalysis
from balance.analysis.run import Run
from balance.decks.deck import ClueDeck
from balance.decks.settings import Settings
from balance.games.guessing.assumptions import all_assumptions, race_assumptions
from balance.games.guessing.race.setup import RaceComparison, RaceOutcome, RaceSetup, SkilledWins
from balance.text.language import N_, digits, say
from balance.text.numbers import listed, percent
from balance.views import table as e
from balance.views import table as t
from balance.views.answer import Answer, about, deck_warnings, finding_records, starter_notice
from balance.views.clues.scores import file_columns
from balance.views.games.plots import race_plots
from balance.views.games.simulation import (
    MEAN,
    PILOT_GAMES,
    SHARE,
    Compared,
    GameSection,
    Row,
    affordable,
    change_records,
    change_table,
    difference,
    for_the_top,
    seat_level,
    side_by_side,
    stopped,
    surely,
    win_rows,
)
from balance.views.games.zocken import Figure, figure_columns, seat_columns
from balance.views.page import Block, Finding, Findings, Points, Prose
from balance.views.table import Column, Table, record, tabulate

SKILL = t.Kind(lambda skill: digits(f"{skill:g}"))
FIGURES = {
    "rounds": (N_("Rounds a race"), MEAN),
    "unfinished": (N_("Unfinished races"), SHARE),
    "slots": (N_("Slots a round"), MEAN),
    "unsolved": (N_("Unsolved rounds"), SHARE),
    "reading_points": (N_("Reading points"), MEAN),
    "guessing_points": (N_("Guessing points"), MEAN),
    "stealing_points": (N_("Stealing points"), MEAN),
    "reader_share": (N_("Reader's share"), SHARE),
    "steals": (N_("Steals a race"), MEAN),
    "stolen": (N_("Stolen rounds"), SHARE),
    "with_steal": (N_("Races with a steal"), SHARE),
}
POINTS_NOTE = N_("Points are the whole table's in one race, as awarded, even past the finish.")


def paired_note() -> str:
    paired = say(
        "Both play the same cards with the same luck, so a change is measured race by race. A "
        "change of a percentage is in percentage points."
    )
    return f"{paired} {say(POINTS_NOTE)} {say(e.INTERVALS)}"


def seats(study: RaceAnalysis) -> Table:
    outcome, race = study.found.outcome, study.race

    def points(source: int, name: str, heading: str) -> Column[int]:
        key = f"{name}_points"
        return Column(key, heading, e.MEAN, lambda at: record(outcome.points[at][source]), spare=1)

    columns = [
        *seat_columns(outcome.seats, race.policies),
        Column[int]("skill", say("Skill"), SKILL, lambda seat: race.skills[seat]),
        *map(
            points,
            range(3),
            ("reading", "guessing", "stealing"),
            (say("Reading"), say("Guessing"), say("Stealing")),
        ),
    ]
    notes = [
        say("Seat 0 reads first. Reading, guessing and stealing are the seat's points a race.")
    ]
    return tabulate(
        "race-seats",
        say("Wins in {setting}", setting=study.setting),
        columns,
        range(race.players),
        notes,
    )


def figures(study: RaceAnalysis) -> Table:
    found = study.found.outcome.overall
    rows: list[Figure] = [
        (key, say(name), found[key], how[0]) for key, (name, how) in FIGURES.items()
    ]
    notes = [f"{say(POINTS_NOTE)} {say(e.INTERVALS)}"]
    return tabulate("race-figures", say("How the races go"), figure_columns(), rows, notes)


def change_rows(both: RaceComparison) -> list[Row]:
    old, new, change = both.base, both.variant, both.change
    return [
        *win_rows(old.seats, new.seats, change.seats),
        *(
            Row(key, say(name), old.overall[key], new.overall[key], change.overall[key], how)
            for key, (name, how) in FIGURES.items()
        ),
    ]


def steals(study: RaceAnalysis) -> Table:
    """No rows if nobody can steal."""
    rows = change_rows(study.found.steals) if study.found.steals else []
    rows = [row for row in rows if row.key not in ("steals", "stolen", "with_steal")]
    headings = (say("Without"), say("With steals"))
    table = change_table(
        "race-steals", say("What steals change"), "", rows, paired_note(), headings
    )
    return table.only(lambda column: column.key != "setting")


def skill(study: RaceAnalysis) -> Table:
    columns: list[Column[SkilledWins]] = [
        Column("skill", say("Skill"), SKILL, lambda s: s.skill),
        Column("seat", None, t.WHOLE, lambda s: s.seat),
        Column(
            None,
            say("Seat"),
            t.TEXT,
            lambda s: say("each in turn") if s.seat is None else str(s.seat),
        ),
        *e.win_columns(lambda s: s.win),
        Column("games", say("Races"), t.WHOLE, lambda s: s.games),
    ]
    notes = [say("A skill of 2 is like having two tries at each clue.")]
    title = say("How often a more skilled player wins")
    return tabulate("race-skill", title, columns, study.found.skilled, notes)


def cards(study: RaceAnalysis) -> Table:
    deck, played = study.deck.cards, study.found.outcome.cards

    def figure(key: str, heading: str | None, kind: t.Kind, spare: int = 0) -> Column[int]:
        return Column(key, heading, kind, lambda at: record(played[at].figures[key]), spare)

    columns: list[Column[int]] = [
        Column("id", None, t.TEXT, lambda at: deck[at].id),
        Column("answer", None, t.TEXT, lambda at: deck[at].answer),
        Column(None, say("Card"), t.TEXT, lambda at: study.names[deck[at].id]),
        Column("category", None, t.TEXT, lambda at: deck[at].category),
        Column("rounds", say("Rounds"), t.WHOLE, lambda at: played[at].rounds, spare=3),
        figure("slots", say("Slots used"), e.MEAN, spare=2),
        figure("reader_points", say("Reader"), e.MEAN),
        figure("solver_points", say("Solver"), e.MEAN),
        figure("reader_share", None, e.SHARE),
        figure("unsolved", say("Unsolved"), e.SHARE, spare=1),
        figure("stolen", say("Stolen"), e.SHARE),
        *file_columns(study.deck, deck.__getitem__),
    ]
    notes = [
        say(
            "Means over the rounds in which the card was read, with steals and missed rounds. A "
            "stealer counts as the solver. Blank: too few rounds to tell."
        )
    ]
    return tabulate("race-cards", say("Each card in the race"), columns, range(len(deck)), notes)


ALL = (seats, figures, steals, skill, cards)


def race_findings(study: RaceAnalysis) -> list[Finding]:
    found = list(unfinished(study.found.outcome, study.race))
    if study.found.outcome.unfinished.value < 1:
        for part in (_seats, _length, _steals, _skill):
            found += part(study)
    return [replace(each, deck=study.deck.name) for each in found]


def unfinished(outcome: RaceOutcome, race: RaceSetup, rules: str = "") -> Iterator[Finding]:
    fix = say("Look at the scoring table and guessing.track, or raise guessing.round_limit.")
    return stopped(outcome.unfinished, outcome.games, race.rules.round_limit, rules, fix)


def _seats(study: RaceAnalysis) -> Iterator[Finding]:
    outcome, race = study.found.outcome, study.race
    wins, level = outcome.seats, seat_level(outcome.seats, outcome.unfinished)
    worst, *_, best = sorted(range(len(wins)), key=lambda seat: wins[seat].value)
    most, least = e.share(wins[best]), e.share(wins[worst])
    spread = say(
        "Seat {best} wins {most} of races, and seat {worst} {least}.",
        best=best,
        most=most,
        worst=worst,
        least=least,
    )
    if len(set(race.skills)) > 1 or (race.has_chips and len(set(race.policies)) > 1):
        yield Finding(
            "note", spread, say("The players differ, so this mixes their play with the seat.")
        )
    elif level == "warning":
        yield Finding(level, say("The seats do not win the race equally often."), spread)
    elif level == "fine":
        yield Finding(level, say("The seats win the race about equally often."), spread)
    else:
        yield Finding(level, spread)


def _length(study: RaceAnalysis) -> Iterator[Finding]:
    outcome = study.found.outcome
    share = outcome.overall["reader_share"]
    yield Finding(
        "note",
        say(
            "A race to field {track} takes {rounds} rounds.",
            track=study.race.rules.track,
            rounds=e.mean(outcome.rounds),
        ),
        say("Reading earns {share} of the points, and guessing the rest.", share=e.share(share))
        if share
        else "",
    )


def _steals(study: RaceAnalysis) -> Iterator[Finding]:
    both = study.found.steals
    if not both:
        return
    count, stolen = both.variant.overall["steals"], both.variant.overall["stolen"]
    if not (count and count.value):
        yield Finding("note", say("No steal won a round in these races."))
        return
    rounds, reader = both.change.overall["rounds"], both.change.overall["reader_share"]
    moved = (
        [say("the length by {rounds} rounds", rounds=e.change(rounds))]
        if rounds and surely(rounds)
        else []
    )
    if reader and surely(reader):
        moved.append(
            say("the reader's share by {reader} percentage points", reader=e.points(reader))
        )
    seat, wins = max(enumerate(both.change.seats), key=lambda each: abs(each[1].value))
    if surely(wins):
        moved.append(
            say("seat {seat}'s wins by {wins} percentage points", seat=seat, wins=e.points(wins))
        )
    yield Finding(
        "note",
        say(
            "A race has {count} steals, which end {stolen} of the rounds.",
            count=e.mean(count),
            stolen=e.share(stolen),
        )
        if stolen
        else say("A race has {count} steals.", count=e.mean(count)),
        say("They change {moved}.", moved=listed(moved))
        if moved
        else say(
            "They change the length, the reader's share and the wins by no more than luck might."
        ),
    )


def _skill(study: RaceAnalysis) -> Iterator[Finding]:
    best, race = study.found.skilled[-1], study.race
    even = say("An equal share is {share}.", share=percent(1 / race.players))
    if best.seat is None:
        others = race.skills[0]
        message = say(
            "One player of skill {skill} against skill {others} wins {win} of races.",
            skill=digits(f"{best.skill:g}"),
            others=digits(f"{others:g}"),
            win=e.share(best.win),
        )
    else:
        message = say(
            "Seat {seat}, with the top skill of {skill}, wins {win} of races.",
            seat=best.seat,
            skill=digits(f"{best.skill:g}"),
            win=e.share(best.win),
        )
    yield Finding("note", message, even)


def race_answer(study: RaceAnalysis, changes: Mapping[str, Settings] | None = None) -> Answer:
    """With rule changes, people get the comparisons alone; programs get everything."""
    variants = {label: study.variant(label, each) for label, each in (changes or {}).items()}
    findings, table, assumed = (
        race_findings(study),
        cards(study),
        all_assumptions(study.race),
    )
    comparisons = [_compared(study, label, variant) for label, variant in variants.items()]
    changed = [found for each in comparisons for found in each.findings]
    warnings = tuple(deck_warnings(study.deck))
    document = _document(study) | {
        "cards": table.records(),
        "comparisons": [each.document for each in comparisons],
        "assumptions": assumed,
        "findings": finding_records([*changed, *findings]),
        "warnings": finding_records(warnings),
    }
    blocks: tuple[Block, ...] = (
        Prose(f"{study.deck.name}: {study.setting}."),
        Findings(tuple(findings)),
        *(each for part in ALL if (each := part(study)).rows),
        Points(say("Assumptions"), assumed),
    )
    if comparisons:
        changed += unfinished(study.found.outcome, study.race, " as they are")
        table, blocks = side_by_side(comparisons, changed)
    return Answer(starter_notice(study.deck), table, document, blocks, warnings)


def _document(study: RaceAnalysis) -> dict[str, object]:
    outcome = study.found.outcome
    return about(study.deck, study.run) | {
        "games": outcome.games,
        "seed": study.run.seed,
        "bots": study.race.policies,
        "rules": msgspec.to_builtins(study.race.rules),
        "seats": seats(study).records(),
        **{key: record(outcome.overall[key]) for key in FIGURES},
        "rounds": record(outcome.rounds, "mean"),
        "unfinished": outcome.unfinished.value,
        "unfinished_interval": [outcome.unfinished.low, outcome.unfinished.high],
        "steal_effects": steals(study).records(),
        "skill": skill(study).records(),
    }


def _compared(study: RaceAnalysis, label: str, variant: RaceSetup) -> Compared:
    both = study.compare(variant)
    rows, title = change_rows(both), f"{label}, in {study.setting}"
    table = change_table("race-compare", title, label, rows, paired_note())
    findings = (difference(label, rows), *unfinished(both.variant, variant, f" with {label}"))
    return Compared(findings, table, {"setting": label, "figures": change_records(table)})


MOST_ROUNDS = 750_000  # in the main run, unless a number of games was asked for


def race_section(deck: ClueDeck, run: Run) -> GameSection:
    if run.games == 0:
        return GameSection()
    study = RaceAnalysis(deck, run, run.games or _affordable(deck, run))
    findings = race_findings(study)
    opening = say("These figures come from {setting}.", setting=study.setting)
    if not run.games and study.games < defaults.GAMES:
        opening += " " + say("These races are long, so fewer were played; --games asks for more.")
    blocks: tuple[Block, ...] = (
        Prose(opening),
        Points(say("What the races show"), tuple(found.text for found in findings)),
        *race_plots(study),
        *(table for part in ALL if (table := part(study)).rows),
    )
    return GameSection(
        blocks,
        for_the_top(findings),
        race_assumptions(study.race),
        {"simulate": race_answer(study).document},
    )


def _affordable(deck: ClueDeck, run: Run) -> int:
    return affordable(MOST_ROUNDS, RaceAnalysis(deck, run, PILOT_GAMES).rounds_a_race())
