"""What an idea means, the odds of its variants, and where it would stand in a deck."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from balance import defaults
from balance.analysis.idea import IdeaAnalysis
from balance.games.zocken.analysis import TaskAnalysis, trials_of
from balance.games.zocken.card import SampledCard, SolvedCard, TaskCard
from balance.games.zocken.variants import Variant
from balance.text.language import N_, digits, say
from balance.text.numbers import counted, listed, tick_percent
from balance.text.seats import seat_name
from balance.views import table as t
from balance.views.answer import Answer, casual_notice, deck_notices, finding_records
from balance.views.page import Block, Finding, Points, Prose
from balance.views.table import Column, Table, tabulate
from balance.views.tasks.cards import (
    NO_KEEP,
    REWARD,
    REWARD_SPAN,
    SHARED_SKILL,
    WHO_ROLLS,
    alarms,
    chance,
    chance_text,
    meanings,
    method_notes,
    with_extra_roll,
)
from balance.views.tasks.odds import (
    card_columns,
    card_notes,
    meaning_columns,
    meaning_lines,
    seat_chances,
)
from balance.views.tasks.scores import chart, score_columns

if TYPE_CHECKING:
    from balance.games.zocken.rewards import Placing

MOST_ACROSS = 6  # columns of a grid
RUNNERS_UP = 2
_SPARE = {t.SAMPLE: 4, t.FRACTION: 5, t.ONE_IN: 6}  # variants are compared by their odds
_PLAYS = {"best": N_("with best play"), "casual": N_("with casual play")}
_ROLLS = t.Kind(lambda rolls: say("unlimited") if rolls == "unlimited" else str(rolls))


def _labels() -> list[Column[Variant]]:
    return [
        Column("dice", say("Dice"), t.TEXT, lambda v: str(v.dice)),
        Column("rolls", say("Rolls"), _ROLLS, lambda v: v.rolls or "unlimited"),
        Column("keep", say("Keep"), t.TEXT, lambda v: v.rules.after(v.keep)),
        Column(None, say("For"), t.TEXT, lambda v: say(WHO_ROLLS[v.players])),
    ]


def variant_table(idea: IdeaAnalysis) -> Table:
    """A row for each variant, with the card fields of `odds`."""
    places, meant = idea.places, meanings(idea)

    def lifted(column: Column[SampledCard]) -> Column[Variant]:
        spare = _SPARE.get(column.kind, column.spare)
        return replace(column, spare=spare).via(lambda v: idea.sampled.get(v.name))

    # People read a score card's mean first; a spreadsheet has the columns in the order of `odds`.
    scores = score_columns(idea.skills.__getitem__, idea.run.play == "casual", True)

    def placed(part: Callable[[Any], object]) -> Callable[[Variant], object]:
        return lambda v: part(places[v.name]) if v.name in places else None

    columns: list[Column[Variant]] = [
        Column("id", None, t.TEXT, lambda v: v.name),
        Column("name", None, t.TEXT, lambda v: v.name),
        Column("goal", None, t.CODE, lambda v: idea.goal.text),
        *_labels(),
        Column("players", None, t.TEXT, lambda v: str(v.players)),
        Column("copies", None, t.WHOLE, lambda v: 1),
        Column("chips", None, t.WHOLE, lambda v: None),
        *(lifted(replace(column, key=None)) for column in scores),
        lifted(Column("p", say("Odds"), t.CHANCE, lambda c: chance(c.odds))),
        *map(lifted, card_columns(idea.run, idea.skills.__getitem__)),
        *(lifted(replace(column, heading=None)) for column in scores),
        *meaning_columns(lambda v: meant.get(v.name)),
    ]
    columns.append(Column("warnings", None, t.NAMES, lambda v: idea.doubts.get(v.name, ())))
    if idea.deck:
        near = placed(lambda place: [each.card.id for each in place.neighbours])
        columns += [
            Column("suggested", say("Pay"), t.WHOLE, placed(lambda place: place.price.suggested)),
            Column("range", say("Fits"), REWARD_SPAN, placed(lambda p: p.price.range), spare=1),
            Column("neighbours", None, t.NAMES, near),
        ]
    if idea.target is not None:
        columns.append(Column("nearest", None, t.TEXT, lambda v: v.name in idea.nearest))
    columns.append(Column("error", None, t.TEXT, lambda v: idea.errors.get(v.name)))
    columns.append(Column("deck", None, t.TEXT, lambda v: None))
    if len(idea.variants) > 1:
        columns.append(Column(None, say("Note"), t.TEXT, lambda v: _remark(idea, v)))
    return tabulate("variants", _title(idea), columns, idea.variants, _notes(idea))


def figures(idea: IdeaAnalysis, table: Table) -> Table:
    """A table of one variant, turned on its side so that nothing is left out."""
    labels = {label.heading for label in _labels()}
    shown = table.only(
        lambda column: column.heading not in {*labels, say("Pay"), say("Fits")}
    ).for_people()
    rows = [(str(c.heading), text) for c, text in zip(shown.columns, shown.rows[0], strict=True)]
    seats = seat_chances(idea.sampled[idea.variants[0].name])
    if len(seats) > 1:
        rows += [(seat_name(at, len(seats)), t.CHANCE.text(seat)) for at, seat in enumerate(seats)]
    columns: list[Column[tuple[str, str]]] = [
        Column(None, say("Figure"), t.TEXT, lambda row: row[0]),
        Column(None, say("Value"), t.Kind(str, numeric=False, code=True), lambda row: row[1]),
    ]
    return tabulate("figures", table.title, columns, rows, table.notes)


def grid(idea: IdeaAnalysis) -> Table | None:
    """The odds alone, with the rolls across, where both the rolls and something else vary."""
    across = list(dict.fromkeys(variant.rolls for variant in idea.variants))
    down = idea.variants[:: len(across)]
    if len(down) < 2 or not 2 <= len(across) <= MOST_ACROSS:
        return None

    def cell(rolls: int | None) -> Column[Variant]:
        def text(row: Variant) -> str:
            id = replace(row, rolls=rolls).name
            if id in idea.errors:
                return say("unsolved")
            return "> " * (id in idea.nearest) + _figure(idea, id)

        return Column(
            None, counted(rolls, "roll", "rolls") if rolls else say("Unlimited"), t.FIGURES, text
        )

    columns = [*(label for label in _labels() if label.key != "rolls"), *map(cell, across)]
    notes = [] if idea.target is None else [say("> is nearest {target}.", target=_target(idea))]
    title = say("At a glance, {play}", play=say(_PLAYS[idea.run.play]))
    if idea.by_mean:
        title = say("Mean scores at a glance, {play}", play=say(_PLAYS[idea.run.play]))
    return tabulate("grid", title, columns, down, notes)


def _figure(idea: IdeaAnalysis, id: str) -> str:
    odds = idea.solved[id].odds
    return t.DECIMAL.text(odds.mean) if idea.by_mean else chance_text(odds)


def _target(idea: IdeaAnalysis) -> str:
    ends = map(float, dict.fromkeys(idea.target or ()))
    if idea.by_mean:
        return say("a mean of {mean}", mean="-".join(digits(f"{end:.15g}") for end in ends))
    return "-".join(map(tick_percent, ends))


def _title(idea: IdeaAnalysis) -> str:
    play = say(_PLAYS[idea.run.play])
    if any(variant.players == "all" for variant in idea.variants):
        return say("Odds at a table of {players} {play}", players=idea.run.players, play=play)
    return say("Odds {play}", play=play)


def _remark(idea: IdeaAnalysis, variant: Variant) -> str:
    if variant.name in idea.errors:
        return say("unsolved")
    return say("nearest") if variant.name in idea.nearest else ""


def _notes(idea: IdeaAnalysis) -> list[str]:
    cards, skills = list(idea.sampled.values()), idea.skills
    notes = [
        *card_notes(idea.run, cards, idea.label, idea.skills.values()),
        *method_notes(each.odds for each in cards),
    ]
    if any(skills[each.card.id].gap and len(each.odds.seats) > 1 for each in cards):
        notes.append(say(SHARED_SKILL))
    if len(idea.variants) > 1 and any(map(_is_guess, idea.places.values())):
        notes.append(say("The pay is a rough guess where no neighbour in the deck has chips."))
    return notes


def try_answer(idea: IdeaAnalysis, keep_named: bool = True) -> Answer:
    run, deck, table = idea.run, idea.deck, variant_table(idea)
    warnings = _warnings(idea)
    if not keep_named and any(v.rolls != 1 for v in idea.variants) and idea.goal.form != "relay":
        message = say(NO_KEEP)
        warnings.append(Finding("warning", message, say("To set dice aside, add --keep yes.")))
    if run.players != defaults.PLAYERS and all(v.players != "all" for v in idea.variants):
        message = say("--players sets the table size, which matters only to all-player cards.")
        warnings.append(
            Finding("warning", message, say("Say who rolls with --for 2 or --for all."))
        )
    target = idea.target and float(sum(idea.target) / 2)
    document = {
        "goal": idea.goal.text,
        "deck": deck and deck.deck.name,
        "starter": bool(deck and deck.deck.starter),
        "players": run.players,
        "play": run.play,
        "seed": run.seed,
        "trials": trials_of(run),
        "target": None if idea.by_mean else target,
        "target_mean": target if idea.by_mean else None,
        "target_range": idea.target and list(map(float, idea.target)),
        "cards": table.records(),
        "notes": table.notes,
        "warnings": finding_records(warnings),
    }
    # One variant stands for the rest in words: the nearest, or else the last and so the fullest.
    chosen = idea.nearest[0] if idea.nearest else list(idea.solved)[-1]
    alone, odds = len(idea.variants) == 1, idea.solved[chosen].odds
    card = say(N_("Card: {setup}") if alone else N_("Variant: {setup}"), setup=idea.label(chosen))
    blocks: list[Block] = [
        Points(
            say("Goal: {goal}", goal=idea.goal.text), (card, *meaning_lines(meanings(idea)[chosen]))
        ),
        figures(idea, table) if alone else table,
        *([] if odds.scores is None else [chart(idea.label(chosen), odds)]),
        *filter(None, [grid(idea)]),
        *_unsolved(idea),
        *_on_target(idea),
        *(_in_deck(idea, deck, chosen) if deck else ()),
    ]
    notices = (*casual_notice(run), *(deck_notices(deck.deck) if deck else ()))
    return Answer(notices, table, document, tuple(blocks), tuple(warnings))


def _warnings(idea: IdeaAnalysis) -> list[Finding]:
    """Each is said once, with the variants that it is about unless that is all of them."""
    about: dict[str, list[str]] = {}
    for id, texts in idea.doubts.items():
        for text in texts:
            about.setdefault(text.rstrip("."), []).append(idea.label(id))
    found = alarms(idea.sampled.values(), idea.label)
    for text, labels in about.items():
        where = (
            ""
            if len(labels) == len(idea.variants)
            else say("For {variants}.", variants=listed(labels))
        )
        found.append(Finding("warning", f"{text[0].upper()}{text[1:]}.", where))
    return found


def _unsolved(idea: IdeaAnalysis) -> Iterator[Block]:
    about: dict[str, list[str]] = {}
    for id, error in idea.errors.items():
        # The lines after the first only point into the goal.
        about.setdefault(error.splitlines()[0], []).append(idea.label(id))
    if about:
        yield Points(
            say("Unsolved"), tuple(f"{listed(labels)}: {why}" for why, labels in about.items())
        )


def _on_target(idea: IdeaAnalysis) -> Iterator[Block]:
    if idea.target is None:
        return
    ids = list(idea.misses)[: len(idea.nearest) + RUNNERS_UP]

    def line(id: str) -> str:
        off = digits(f"{float(idea.misses[id]) * (1 if idea.by_mean else 100):.3g}")
        miss = say("{points} points off", points=off) if idea.misses[id] else say("on target")
        return f"{idea.label(id)}: {_figure(idea, id)}, {miss}"

    title = say("Nearest {target}", target=_target(idea))
    yield Points(title, tuple(map(line, ids)))


def _in_deck(idea: IdeaAnalysis, deck: TaskAnalysis, id: str) -> Iterator[Block]:
    subject = ""
    if len(idea.variants) > 1:
        subject = say("the variant with {setup}", setup=idea.label(id))
    place, new = idea.places[id], idea.solved[id]
    return in_deck(place, new, deck.deck.name, lambda card: deck.names[card.id], subject)


def in_deck(
    place: "Placing", new: SolvedCard, deck: str, name: Callable[[TaskCard], str], subject: str = ""
) -> Iterator[Block]:
    """What a new card should pay, and between which cards it falls."""
    low, high = place.price.range
    subject = subject or say("this card")
    suggested = place.price.suggested
    pays = new.odds.mean_when_won if suggested is None else suggested
    if _is_guess(place):
        advice = say(
            "In {deck}, {card} has no neighbour with chips to compare it with among the cards "
            "for as many players.",
            deck=deck,
            card=subject,
        )
        if suggested is None:
            then = say("It pays {chips} chips on average when won.", chips=REWARD.text(pays or 0))
        else:
            chips = counted(suggested, "chip", "chips")
            then = say("A rough guess from its odds is {chips}.", chips=chips)
        advice += f" {then}"
    elif suggested is None:
        advice = say(
            "In {deck}, {card} would pay {chips} chips on average when won; {fits} would fit.",
            deck=deck,
            card=subject,
            chips=REWARD.text(pays or 0),
            fits=REWARD_SPAN.text((low, high)),
        )
    else:
        chips = counted(suggested, "chip", "chips")
        advice = say("In {deck}, {card} should pay {chips}", deck=deck, card=subject, chips=chips)
        advice += (
            "; " + say("{low} to {high} would fit.", low=low, high=high) if low < high else "."
        )
    if loose := [name(each.card) for each in _setting_no_limit(place, new)]:
        advice += " " + say(
            "That range is not held to the chips of {cards}: a card sets no limit if its odds "
            "are nearly the same, or if its own chips need changing.",
            cards=listed(loose),
        )
    yield Prose(advice)
    columns: list[Column[SolvedCard]] = [
        Column(
            None,
            say("Card"),
            t.TEXT,
            lambda c: say("> This card") if c is new else name(c.card),
        ),
        Column(None, say("Odds"), t.CHANCE, lambda c: chance(c.odds)),
        Column(None, say("With extra roll"), t.CHANCE, lambda c: with_extra_roll(c.odds)),
        Column(None, say("Chips"), REWARD, lambda c: pays if c is new else c.reward),
    ]
    if place.neighbours:
        cards = sorted([new, *place.neighbours], key=lambda card: card.odds.p)
        yield tabulate("neighbours", say("Its neighbours"), columns, cards)


def _is_guess(place: "Placing") -> bool:
    return all(each.reward is None for each in place.neighbours)


def _setting_no_limit(place: "Placing", new: SolvedCard) -> Iterator[SolvedCard]:
    """The neighbours whose odds and chips seem to rule out a part of the range."""
    low, high = place.price.range
    for each in place.neighbours:
        if each.reward is not None and (
            (each.odds.p >= new.odds.p and each.reward > low)
            or (each.odds.p <= new.odds.p and each.reward < high)
        ):
            yield each
