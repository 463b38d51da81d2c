"""The odds table, what each goal says, and the tables that go with them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace

from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.card import SampledCard, Skill, TaskCard
from balance.games.zocken.variants import Variant
from balance.odds.solve import Odds, fraction_text
from balance.run import Run
from balance.text import numbers
from balance.text.language import N_, say
from balance.text.numbers import Marked, counted, listed
from balance.text.seats import seat_name
from balance.views import table as t
from balance.views.answer import Answer, finding_records
from balance.views.page import Block, Finding, Points
from balance.views.table import Column, Item, Table, tabulate
from balance.views.tasks.cards import (
    CASUAL,
    CHIPS,
    SHARED_SKILL,
    WHO_ROLLS,
    Explanation,
    about_tasks,
    chance,
    chance_column,
    deck_column,
    input_warnings,
    manner,
    may_be_rare,
    meanings,
    method_notes,
    setting,
    table_size_notes,
    task_alarms,
    task_notices,
    with_extra_roll,
)
from balance.views.tasks.scores import chart, score_columns, score_notes

EXAMPLES = t.Kind("; ".join, numeric=False)
NOTATION = N_('In an example, ">" leads to the dice as they lie after the next roll.')


def card_columns(
    run: Run, skill: Callable[[str], Skill], compared: bool = True
) -> list[Column[SampledCard]]:
    """The figures that follow a card's odds.

    `skill` looks up a card by its id. If `compared`, the other play shows where it differs.
    """

    def differing(
        heading: str, kind: t.Kind, value: Callable[[SampledCard], object]
    ) -> Column[SampledCard]:
        def cell(card: SampledCard) -> object:
            return value(card) if compared and skill(card.card.id).gap else None

        return Column(None, heading, kind, cell, spare=1)

    def under(play: str) -> Callable[[SampledCard], Marked | None]:
        return lambda c: (odds := getattr(skill(c.card.id), play)) and chance(odds)

    other, heading = (
        ("best", say("Best play")) if run.play == "casual" else ("casual", say("Casual"))
    )
    return [
        Column(None, say("1 in N"), t.ONE_IN, _one_in, spare=3),
        Column("exact", say("Fraction"), t.FRACTION, lambda c: _fraction(c.odds)),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        Column("interval", None, t.CHANCE_SPAN, lambda c: chance(c.odds).interval),
        Column("mc", say("Sampled (95%)"), t.SAMPLE, _sample),
        Column("alarm", None, t.TEXT, lambda c: c.alarm),
        Column(
            "p_extra_roll",
            say("With extra roll"),
            t.CHANCE,
            lambda c: with_extra_roll(c.odds),
            spare=2,
        ),
        Column("p_chip_spent", None, t.CHANCE, lambda c: c.odds.p_chip_spent),
        Column("p_bought_wins", None, t.CHANCE, lambda c: c.odds.p_bought_wins),
        Column(
            "expected_rolls", say("Mean rolls"), t.DECIMAL, lambda c: c.odds.expected_rolls, spare=3
        ),
        Column("play", None, t.TEXT, lambda c: run.play),
        Column("p_best", None, t.CHANCE, under("best")),
        Column("p_casual", None, t.CHANCE, under("casual")),
        Column("skill", None, t.POINTS, lambda c: skill(c.card.id).gap),
        differing(heading, t.CHANCE, under(other)),
        differing(say("Skill"), t.POINTS, lambda c: skill(c.card.id).gap),
        Column("seats", None, t.series(t.CHANCE, 0), lambda c: c.odds.seats),
        Column("seats_low", None, t.series(t.CHANCE, 0), lambda c: _seat_ends(c, "low")),
        Column("seats_high", None, t.series(t.CHANCE, 0), lambda c: _seat_ends(c, "high")),
    ]


def seat_chances(card: SampledCard) -> list[Marked]:
    if card.odds.method == "sampled" and card.sample:
        return [Marked(seat.value, "sampled", (seat.low, seat.high)) for seat in card.sample.seats]
    return [Marked(p, card.odds.method) for p in card.odds.seats]


def card_notes(
    run: Run,
    cards: Sequence[SampledCard],
    name: Callable[[str], str],
    compared: Iterable[Skill] = (),
) -> Iterator[str]:
    if run.play == "casual":
        note = say("Odds are the chance that the player whose turn it is wins, with casual play.")
    else:
        note = say("Odds are the chance that the player whose turn it is wins, with best play.")
    if trials := [each.sample.trials for each in cards if each.sample]:
        note += " " + say(
            "Trials a card: {trials}.", trials=numbers.whole_span(min(trials), max(trials))
        )
    yield note
    if any(each.gap for each in compared):
        yield _skill_note()
    yield from score_notes(each.odds for each in cards)
    if any(len(_fraction(c.odds) or "") > numbers.LONGEST_FRACTION for c in cards):
        yield say("A long fraction shows its denominator's size; HTML, CSV and JSON have it whole.")
    if unsolved := [name(c.card.id) for c in cards if c.odds.p_extra_roll is None]:
        yield say(
            "With the extra roll, too big to solve and so left out: {cards}.",
            cards=numbers.listed(unsolved),
        )


def _skill_note() -> str:
    return say(
        "Skill is best play less casual play, in percentage points. {casual}", casual=say(CASUAL)
    )


def _one_in(card: SampledCard) -> Marked | None:
    # Trials cannot show "never" or "always", and the interval stands beside the odds.
    return None if card.odds.interval or may_be_rare(card) else chance(card.odds)


def _fraction(odds: Odds) -> str | None:
    return None if odds.exact is None else fraction_text(odds.exact)


def _sample(card: SampledCard) -> dict[str, float] | None:
    if card.sample is None:
        return None
    return {part: getattr(card.sample, part) for part in t.SAMPLE.parts}


def _seat_ends(card: SampledCard, end: str) -> list[float] | None:
    if card.odds.method != "sampled" or card.sample is None:
        return None
    return [getattr(seat, end) for seat in card.sample.seats]


def meaning_columns(meaning: Callable[[Item], Explanation | None]) -> list[Column[Item]]:
    return [
        Column("read_back", None, t.TEXT, lambda c: (m := meaning(c)) and m.words),
        Column("winning", None, EXAMPLES, lambda c: m.winning if (m := meaning(c)) else ()),
        Column("losing", None, EXAMPLES, lambda c: m.losing if (m := meaning(c)) else ()),
    ]


def meaning_lines(meaning: Explanation) -> Iterator[str]:
    yield say("Means: {words}", words=meaning.words)
    yield from example_lines(meaning)


def example_lines(meaning: Explanation) -> Iterator[str]:
    if meaning.winning:
        yield say("Wins: {attempts}", attempts=EXAMPLES.text(meaning.winning))
    if meaning.losing:
        yield say("Loses: {attempts}", attempts=EXAMPLES.text(meaning.losing))


def meaning_points(analysis: TaskAnalysis) -> Iterator[Points]:
    meant = meanings(analysis)
    for card in analysis.deck.cards:
        lines = [say("Text: {text}", text=text)] if (text := card.shown_text) else []
        if task := card.task:
            setup = Variant(task.dice, task.rolls, task.keep, card.players, task.rules).label
            lines.append(say("Goal: {goal}  ({setup})", goal=task.goal.text, setup=setup))
            lines += meaning_lines(meant[card.id])
        else:
            lines.append(say("It has no goal: its odds are given."))
        yield Points(analysis.names[card.id], tuple(lines))


def goals(analysis: TaskAnalysis) -> Table:
    meant = meanings(analysis)

    def examples(card: TaskCard) -> str:
        return "\n".join(example_lines(found)) if (found := meaning(card)) else ""

    def meaning(card: TaskCard) -> Explanation | None:
        return meant.get(card.id)

    words, winning, losing = meaning_columns(meaning)
    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", say("Card"), t.TEXT, lambda c: analysis.names[c.id]),
        Column("text", say("Text"), t.TEXT, lambda c: c.shown_text),
        replace(words, heading=say("What the goal says")),
        Column("players", None, t.TEXT, lambda c: WHO_ROLLS[c.players]),
        Column("dice", None, t.TEXT, lambda c: c.task and str(c.task.dice)),
        Column("rolls", None, t.TEXT, lambda c: c.task and (c.task.rolls or "unlimited")),
        Column("keep", None, t.TEXT, lambda c: c.task and c.task.keep_text),
        Column("goal", say("Goal"), t.CODE, lambda c: c.task and c.task.goal.text),
        Column(None, say("Examples"), t.TEXT, examples),
        winning,
        losing,
        deck_column(analysis.deck, lambda c: c.id),
    ]
    return tabulate("goals", say("Text and goal"), columns, analysis.deck.cards, [say(NOTATION)])


def odds_answer(analysis: TaskAnalysis, explain: bool = False) -> Answer:
    table = odds(analysis, explain)
    warnings = tuple(sorted((*task_alarms(analysis), *input_warnings(analysis)), key=_urgency))
    document = about_tasks(analysis) | {
        "seed": analysis.run.seed,
        "trials": analysis.trials,
        "cards": table.records(),
        "notes": table.notes,
        "warnings": finding_records(warnings),
    }
    blocks: list[Block] = [table, seats(analysis), skill(analysis), scores(analysis)]
    blocks += [chart(name, odds) for name, odds in scored(analysis)]
    if explain:
        blocks += meaning_points(analysis)
    return Answer(task_notices(analysis), table, document, tuple(blocks), warnings)


def _urgency(found: Finding) -> tuple[bool, float]:
    """Alarms by weight, and then the rest as they come."""
    return (False, -found.weight) if found.level == "alarm" else (True, 0)


def odds(analysis: TaskAnalysis, explain: bool = False) -> Table:
    sampled = {each.card.id: each for each in analysis.sampled}
    # The other way of playing has a table of its own: see `skill`.
    figures = card_columns(analysis.run, analysis.skills.__getitem__, compared=False)
    figures += score_columns(analysis.skills.__getitem__, analysis.run.play == "casual", False)
    columns: list[Column[TaskCard]] = [
        Column("id", None, t.TEXT, lambda c: c.id),
        Column("name", None, t.TEXT, lambda c: c.shown_name),
        Column(None, say("Card"), t.TEXT, lambda c: analysis.names[c.id]),
        Column("players", None, t.TEXT, lambda c: str(c.players)),
        Column(None, say("Players"), t.TEXT, lambda c: say(WHO_ROLLS[c.players]), spare=4),
        Column("copies", None, t.WHOLE, lambda c: c.copies),
        Column("chips", say("Chips"), CHIPS, lambda c: c.chips_cell),
        chance_column(analysis),
        *(column.via(lambda c: sampled.get(c.id)) for column in figures),
    ]
    if explain:
        columns.append(Column("text", None, t.TEXT, lambda c: c.shown_text))
        meant = meanings(analysis)
        columns += meaning_columns(lambda c: meant.get(c.id))
    columns.append(deck_column(analysis.deck, lambda c: c.id, shown=True))
    notes = [
        *card_notes(analysis.run, analysis.sampled, analysis.names.__getitem__),
        *method_notes(each.odds for each in analysis.sampled),
        *table_size_notes(analysis.deck.cards),
    ]
    return tabulate(
        "odds",
        say("Odds {setting}", setting=setting(analysis.run)),
        columns,
        analysis.deck.cards,
        notes,
    )


def scored(analysis: TaskAnalysis) -> list[tuple[str, Odds]]:
    """Each score card's name and odds."""
    cards = analysis.solved.items()
    return [(analysis.names[id], each.odds) for id, each in cards if each.odds.scores is not None]


def scores(analysis: TaskAnalysis) -> Table:
    columns: list[Column[SampledCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", say("Card"), t.TEXT, lambda c: analysis.names[c.card.id]),
        *score_columns(analysis.skills.__getitem__, analysis.run.play == "casual", True),
        deck_column(analysis.deck, lambda c: c.card.id),
    ]
    cards = [each for each in analysis.sampled if each.odds.scores is not None]
    title = say("Score cards{manner}", manner=manner(analysis.run))
    return tabulate("scores", title, columns, cards)


def seats(analysis: TaskAnalysis) -> Table:
    """Who wins a card that several players roll for."""

    def seat(at: int) -> Callable[[SampledCard], Marked | None]:
        return lambda c: seat_chances(c)[at] if at < len(c.odds.seats) else None

    columns: list[Column[SampledCard]] = [
        Column("id", None, t.TEXT, lambda c: c.card.id),
        Column("name", say("Card"), t.TEXT, lambda c: analysis.names[c.card.id]),
        Column("method", None, t.TEXT, lambda c: c.odds.method),
        *(
            Column(f"seats_{n}", seat_name(n, analysis.run.players), t.CHANCE, seat(n))
            for n in range(analysis.run.players)
        ),
        deck_column(analysis.deck, lambda c: c.card.id),
    ]
    shared = [each for each in analysis.sampled if len(each.odds.seats) > 1]
    notes = [
        say(
            "The first player is the one whose turn it is, and in a duel the opponent is next. "
            "What is left of 100% is won by nobody."
        )
    ]
    return tabulate(
        "seats",
        say("Each seat's chance{manner}", manner=manner(analysis.run)),
        columns,
        shared,
        notes,
    )


def skill(analysis: TaskAnalysis) -> Table:
    """The cards on which planning ahead changes the odds, most of all first."""
    skills = analysis.skills
    columns: list[Column[str]] = [
        Column("id", None, t.TEXT, lambda id: id),
        Column("name", say("Card"), t.TEXT, lambda id: analysis.names[id]),
        Column(
            "p_best", say("Best play"), t.CHANCE, lambda id: (o := skills[id].best) and chance(o)
        ),
        Column(
            "p_casual", say("Casual"), t.CHANCE, lambda id: (o := skills[id].casual) and chance(o)
        ),
        Column("skill", say("Skill"), t.POINTS, lambda id: skills[id].gap),
        deck_column(analysis.deck, lambda id: id),
    ]
    gaps = {id: each.gap for id, each in skills.items() if analysis.solved[id].card.task}
    shown = sorted((id for id in gaps if gaps[id] != 0), key=lambda id: -(gaps[id] or 0))
    notes = [_skill_note()]
    if any(len(analysis.solved[id].odds.seats) > 1 for id in shown):
        notes.append(say(SHARED_SKILL))
    if unsolved := [analysis.names[id] for id in shown if gaps[id] is None]:
        notes.append(
            say("Only one way of playing could be solved for {cards}.", cards=listed(unsolved))
        )
    if same := len(gaps) - len(shown):
        notes.append(
            say(
                "Casual play has the same odds on {cards}.",
                cards=counted(same, "other card", "other cards"),
            )
        )
    return tabulate("skill", say("Where skill counts"), columns, shown, notes)
