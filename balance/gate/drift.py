"""How a deck and its cards differ from what they were, and why."""

import json
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import product
from typing import TypeVar

import msgspec

from balance.decks.deck import Deck, TaskDeck
from balance.decks.settings import CheckSettings, Settings
from balance.games.guessing.rules import GuessingRules, scoring_table
from balance.gate.measure import alarm_rate
from balance.gate.records import PRINTED, ClueRecord, DeckRecord, TaskRecord
from balance.gate.results import Change, Diff, GateFinding, Kind, chips, label, moved, shown
from balance.statistics import Estimate
from balance.text.language import N_, digits, say
from balance.text.numbers import listed, percent
from balance.text.seats import ordinal

DUST = 3e-9  # twice the error of a figure that is no fraction, and its rounding
CHIP, COPY = 0.05, 0.02  # where one chip or copy ranks among changes in chance
_TASK_FIELDS = ("players", "dice", "rolls", "keep", "goal")
CARD = RULE = 0.1  # where a card more or less, or a changed rule, ranks among changes in chance
_ANY_CLEAR_CHANGE = CheckSettings(chance_drift=0, mean_drift=0)
_POINTS = ("reader_points", "solver_points", "unsolved_points")
Placed = TypeVar("Placed", Change, GateFinding)


@dataclass(frozen=True)
class Limits:
    check: CheckSettings
    rate: float

    def exceeded(self, old: Estimate, new: Estimate, dust: float = 0) -> bool:
        gap, check, is_chance = abs(new.value - old.value), self.check, old.spread is None
        if not old.trials and not new.trials:
            tolerance = check.odds_tolerance if is_chance else check.points_tolerance
            # Rounding must not carry a gap of just the tolerance past it.
            return gap > (tolerance + max(dust, 2e-12) if tolerance else dust)
        threshold = check.chance_drift if is_chance else check.mean_drift * old.value
        return gap > threshold and old.differs(new, self.rate)


def _task_changes(
    id: str, old: TaskRecord, new: TaskRecord, tables: tuple[int, int], limits: Limits
) -> Iterator[Change]:
    odds, score = _odds_change(id, old, new, tables, limits), _score_change(id, old, new, limits)
    if odds and score:
        effect = f"{odds.effect}, {score.effect}"
        yield replace(odds, effect=effect, size=max(odds.size, score.size))
    elif change := odds or score:
        yield change
    if edits := _edits_beside_given_odds(old, new):
        yield Change("stale_odds", id, ", ".join(edits), say("its given odds did not change"), CARD)
    if old.chips != new.chips:
        cause = _edit("chips", old.chips, new.chips)
        size = min(1.0, CHIP * max(1, abs((new.reward or 0) - (old.reward or 0))))
        yield Change("chips_drift", id, cause, "", size, old.reward, new.reward)
    if old.copies != new.copies:
        cause, size = _edit("copies", old.copies, new.copies), COPY * abs(new.copies - old.copies)
        yield Change("copies_drift", id, cause, "", min(1.0, size), old.copies, new.copies)


def _edit(column: str, old: object, new: object) -> str:
    was, now = (say("none") if each in (None, "") else each for each in (old, new))
    return f"{column} {was} → {now}"


def _task_cause(old: TaskRecord, new: TaskRecord) -> str:
    return ", ".join(
        _edit(field, getattr(old, field), getattr(new, field))
        for field in _TASK_FIELDS
        if getattr(old, field) != getattr(new, field)
    )


def _edits_beside_given_odds(old: TaskRecord, new: TaskRecord) -> list[str]:
    """How the task changed, if its given odds did not. With no goal, its text states the task."""
    if old.goal or new.goal or (old.odds, old.exact) != (new.odds, new.exact):
        return []
    printed = zip(PRINTED, old.printed or (), new.printed or (), strict=False)  # not in format 1
    edits = [_edit(field, was, now) for field, was, now in printed if was != now]
    return edits if old.text == new.text else [*edits, say("its text changed")]


def _odds_change(
    id: str, old: TaskRecord, new: TaskRecord, tables: tuple[int, int], limits: Limits
) -> Change | None:
    given = old.given_by_table, new.given_by_table
    if all(given) and given[0].keys() != given[1].keys():
        return _given_tables_change(id, *given)
    players = tables[1]
    dust = DUST if {old.method, new.method} & {"numeric", "sampled"} else 0
    main = "", old.chance(players), new.chance(players)
    before, after = old.chances(), new.chances()
    has_main = (old.players != "all" or (players, 0) in before) and new.has_odds_at(players)
    pairs = [main] if has_main else []
    for size, seat in sorted(before.keys() & after.keys()):
        if seat and old.method == new.method == "given":
            continue  # the designer gave only the first seat's figure
        where = (
            N_("for the {seat} player at a table of {size}")
            if new.players == "all"
            else N_("for the {seat} player")
        )
        who = say(where, seat=ordinal(seat, size), size=size)
        pairs.append((who, before[size, seat], after[size, seat]))
    drifted = [pair for pair in pairs if limits.exceeded(pair[1], pair[2], dust)]
    comparable = tables[0] == players or new.players != "all"
    if not drifted and comparable and old.extra_roll is not None and new.extra_roll is not None:
        extra = say("with the extra roll"), Estimate.of(old.extra_roll), Estimate.of(new.extra_roll)
        drifted = [extra] if limits.exceeded(extra[1], extra[2], DUST) else []
    unseen = old.exact and new.exact and old.exact != new.exact and not limits.check.odds_tolerance
    if not drifted and not unseen and old.players == new.players:
        return None
    largest = max(drifted, key=lambda pair: abs(pair[2].value - pair[1].value), default=main)
    where, was, now = main if main in drifted else largest
    effect = f"{moved(was, now)} {where}".rstrip() if drifted or unseen else ""
    cause = _task_cause(old, new)
    if not cause and where != say("with the extra roll"):  # which a rule alone can move
        cause = say("odds") if new.goal else say("given odds")
    return Change("odds_drift", id, cause, effect, abs(now.value - was.value), was.value, now.value)


def _given_tables_change(id: str, old: Mapping[int, float], new: Mapping[int, float]) -> Change:
    """The change to a card that gained or lost its given odds for some table size."""
    edits = (
        _edit(
            f"odds_{size}", *(percent(each[size]) if size in each else None for each in (old, new))
        )
        for size in sorted({*old, *new})
        if old.get(size) != new.get(size)
    )
    return Change("odds_drift", id, ", ".join(edits), "", CARD)


def _score_change(id: str, old: TaskRecord, new: TaskRecord, limits: Limits) -> Change | None:
    if not (old.score and new.score):
        return None
    cause = _task_cause(old, new)
    for (name, was), (_, now) in zip(old.score.figures(), new.score.figures(), strict=True):
        if was is None or now is None:
            continue
        before, after = Estimate.of(was, 0, 0.0), Estimate.of(now, 0, 0.0)
        if limits.exceeded(before, after, DUST * max(1, abs(was))):
            effect, size = f"{name} {moved(before, after)}", min(1.0, CHIP * abs(now - was))
            return Change("odds_drift", id, cause, effect, size, was, now)
    exacting = not (limits.check.odds_tolerance or limits.check.points_tolerance)
    if exacting and old.score.scores != new.score.scores:
        return Change("odds_drift", id, cause, say("other chances of its scores"), 0)
    return None


def _clue_change(id: str, old: ClueRecord, new: ClueRecord, limits: Limits) -> Change | None:
    """The cause is blank if the card itself is as it was."""
    for (name, was), (_, now) in zip(old.figures(), new.figures(), strict=True):
        if limits.exceeded(was, now, DUST):
            scale = 1 if was.spread is None else len(new.slots.split()) or 1
            size, effect = abs(now.value - was.value) / scale, f"{name} {moved(was, now)}"
            cause = _clue_cause(old, new)
            return Change("clue_drift", id, cause, effect, size, was.value, now.value)
    return None


def _clue_cause(old: ClueRecord, new: ClueRecord) -> str:
    before, after = Counter(old.slots.split()), Counter(new.slots.split())
    gone, come = (
        listed([*map(digits, each.elements())]) for each in (before - after, after - before)
    )
    causes = []
    if gone and come:
        causes.append(say("strength {old} → {new}", old=gone, new=come))
    elif gone:
        causes.append(say("slot removed ({slots})", slots=gone))
    elif come:
        causes.append(say("slot added ({slots})", slots=come))
    elif old.slots != new.slots:
        causes.append(say("slots in another order"))
    if old.familiarity != new.familiarity:
        causes.append(
            _edit("familiarity", *(digits(f"{each.familiarity:g}") for each in (old, new)))
        )
    return ", ".join(causes)


def pair_up(
    old: Sequence[DeckRecord],
    new: Sequence[DeckRecord],
    allowed: Callable[[int, DeckRecord], bool] = lambda at, was: True,
) -> dict[int, int]:
    """Each new deck's place in `old`: of its kind, from its file or with most cards in common."""

    def likeness(pair: tuple[int, int]) -> tuple[bool, float, bool]:
        now, was = new[pair[0]], old[pair[1]]
        shared, named = len(now.ids & was.ids) / len(now.ids | was.ids), now.name == was.name
        return named and now.file == was.file != "", shared, named

    pairs: dict[int, int] = {}
    for now, was in sorted(product(range(len(new)), range(len(old))), key=likeness, reverse=True):
        free = now not in pairs and was not in pairs.values()
        if free and new[now].kind == old[was].kind and allowed(now, old[was]):
            pairs[now] = was
    return pairs


def changes(
    old: DeckRecord, new: DeckRecord, limits: Limits, ideas: Collection[str] = ()
) -> list[Change]:
    """Largest first. Figures that hang on the table are left out if the tables differ.

    `ideas` are the ids of the new deck's rows that only lack a task.
    """
    rules = list(_rule_changes(old, new))
    because = listed([change.cause for change in rules]) or say("the same card")
    names = {id: deck.name_of(id) for deck in (old, new) for id in deck.ids}
    cards = [
        replace(each, cause=each.cause or because, name=names[each.card or ""])
        for each in _card_changes(old, new, limits, ideas)
    ]
    found = _largest_first([*rules, *cards])
    return _largest_first([*found, *_game_changes(old, new, found, limits)])


def _largest_first(found: Sequence[Change]) -> list[Change]:
    return sorted(found, key=lambda change: (-change.size, change.card or "", change.rule))


def text_warnings(old: DeckRecord, new: DeckRecord) -> Iterator[GateFinding]:
    """Cards whose text changed while their goal or strengths did not."""
    for id in sorted(old.ids & new.ids):
        if what := _left_behind(id, old, new):
            message = say("{card}: {what}. Do they still agree?", card=new.label(id), what=what)
            yield GateFinding("text_changed", message, id, status="warning")


def _left_behind(id: str, old: DeckRecord, new: DeckRecord) -> str | None:
    if new.clues:
        before, after = old.clues[id], new.clues[id]
        if before.text != after.text and not _clue_cause(before, after):
            return say("a clue's text changed and no strength did")
    else:
        was, now = old.tasks[id], new.tasks[id]
        if was.text != now.text and now.goal and not _task_cause(was, now):
            return say("its text changed and its goal did not")
    return None


def settled(old: DeckRecord, new: DeckRecord, rate: float) -> DeckRecord:
    """`new` with the old sampled figures wherever luck alone may have moved them.

    So a figure near a limit gets the same verdict under every seed, and an update leaves it be.
    """
    if old.table != new.table:
        return new
    limits, games = Limits(_ANY_CLEAR_CHANGE, rate), new.games
    if old.games and games and not any(_game_changes(old, new, [], limits)):
        games = old.games
    tasks, tables = dict(new.tasks), (old.players, new.players)
    for id, now in new.tasks.items():
        if (was := old.tasks.get(id)) and was.trials and now.trials:
            rules = {change.rule for change in _task_changes(id, was, now, tables, limits)}
            if "odds_drift" not in rules:
                tasks[id] = msgspec.structs.replace(now, odds=was.odds, trials=was.trials)
    return msgspec.structs.replace(new, games=games, tasks=tasks)


def unmoved(old: DeckRecord, new: DeckRecord, rate: float) -> bool:
    """Whether the old sampled figures are still a fair sample of the new deck."""
    counts = {deck.games.count if deck.games else 0 for deck in (old, new)}
    return len(counts) == 1 and not changes(old, new, Limits(_ANY_CLEAR_CHANGE, rate))


def _rule_changes(old: DeckRecord, new: DeckRecord) -> Iterator[Change]:
    table = "zocken" if new.tasks else "guessing"
    # A rule that the baseline does not know came with a later version, and changed nothing.
    keys = old.rules.keys() & new.rules.keys()
    if new.clues and _points(old, new) == _points(new, new):
        keys -= {*_POINTS}
    for key in sorted(keys):
        if (was := old.rules[key]) != (now := new.rules[key]):
            cause = f"{table}.{key} {json.dumps(was)} → {json.dumps(now)}"
            yield Change("rules_drift", None, cause, "", RULE)


def _points(deck: DeckRecord, cards: DeckRecord) -> object:
    """What the rules of `deck` pay for `cards`: the same, however that is written down."""
    written = {key: deck.rules[key] for key in _POINTS if key in deck.rules}
    try:
        rules = msgspec.convert(written, GuessingRules)
    except msgspec.ValidationError:
        return written
    sizes = sorted({len(card.slots.split()) for card in cards.clues.values()})
    tables = (scoring_table(rules, size) for size in sizes)
    return [(each.reader.tolist(), each.solver.tolist(), each.unsolved) for each in tables]


def _card_changes(
    old: DeckRecord, new: DeckRecord, limits: Limits, ideas: Collection[str]
) -> Iterator[Change]:
    for id in old.ids - new.ids:
        cause, effect = say("card removed"), _summary(old, id)
        if id in ideas and id in old.tasks:
            cause = (
                say("lost its goal, so it is now only an idea")
                if old.tasks[id].goal
                else say("lost its odds, so it is now only an idea")
            )
            effect = say("it had {figures}", figures=effect)
        yield Change("card_removed", id, cause, effect, CARD)
    for id in new.ids - old.ids:
        yield Change("card_added", id, say("card added"), _summary(new, id), CARD)
    for id in old.tasks.keys() & new.tasks.keys():
        yield from _task_changes(
            id, old.tasks[id], new.tasks[id], (old.players, new.players), limits
        )
    for id in old.clues.keys() & new.clues.keys():
        if old.players == new.players:
            if change := _clue_change(id, old.clues[id], new.clues[id], limits):
                yield change
        elif cause := _clue_cause(old.clues[id], new.clues[id]):
            yield Change("clue_drift", id, cause, "", CARD)


def _summary(deck: DeckRecord, id: str) -> str:
    if card := deck.tasks.get(id):
        if not card.has_odds_at(deck.players):
            return chips(card.chips)
        return say(
            "odds {odds}, {chips}", odds=shown(card.chance(deck.players)), chips=chips(card.chips)
        )
    name, used = deck.clues[id].figures()[0]
    return f"{name} {shown(used)}"


def _game_changes(
    old: DeckRecord, new: DeckRecord, causes: Sequence[Change], limits: Limits
) -> Iterator[Change]:
    if not old.games or not new.games or old.table != new.table:
        return
    named = (label(each.card, each.name) if each.card else each.cause for each in causes)
    edits = listed(list(dict.fromkeys(named)))
    text = (
        N_("whole games with {table}, after changes to {edits}")
        if edits
        else N_("whole games with {table}")
    )
    cause = say(text, table=new.table_text, edits=edits)
    for (name, was), (_, now) in zip(old.games.figures(), new.games.figures(), strict=True):
        if limits.exceeded(was, now):
            size = abs(now.value - was.value) / max(1.0, was.value, now.value)
            effect = f"{name} {moved(was, now)}"
            yield Change("game_drift", None, cause, effect, size, was.value, now.value)


def compare(
    old: Sequence[DeckRecord],
    new: Sequence[DeckRecord],
    decks: Sequence[Deck],
    settings: Settings,
    complete: bool,
    pairs: Mapping[int, int],
) -> Diff:
    """`decks` are those behind `new`, if any. Unless `complete`, a lost deck is a note."""
    limits = Limits(settings.check, alarm_rate(sum(each.tests for each in new)))
    found, warnings, notes = [], [], []
    for at, partner in sorted(pairs.items()):
        was, now, deck = old[partner], new[at], decks[at] if decks else None
        moved = changes(was, now, limits, ideas_of(deck))
        found += [placed(each, deck, now.kind) for each in moved]
        if moved and was.revision < now.revision:
            notes.append(
                say(
                    "{deck} was recorded by an older version of balance, which may explain "
                    "some changes.",
                    deck=now.name,
                )
            )
        warnings += [placed(each, deck, now.kind) for each in text_warnings(was, now)]
        if was.table != now.table:
            notes.append(
                say(
                    "{deck} was played with {old} before and {new} after, so figures that "
                    "depend on the table are not compared.",
                    deck=now.name,
                    old=was.table_text,
                    new=now.table_text,
                )
            )
    lone = [("removed", each) for at, each in enumerate(old) if at not in pairs.values()]
    lone += [("added", each) for at, each in enumerate(new) if at not in pairs]
    for fate, each in lone:
        if complete or fate == "added":
            cause = say("deck added") if fate == "added" else say("deck removed")
            found.append(Change(f"deck_{fate}", None, cause, each.name, 1, kind=each.kind))
        else:
            notes.append(say("{deck} is on one side only, and is not compared.", deck=each.name))
    return Diff(tuple(_largest_first(found)), tuple(warnings), tuple(notes))


def kind_of(deck: Deck) -> Kind:
    return "tasks" if isinstance(deck, TaskDeck) else "clues"


def ideas_of(deck: Deck | None) -> set[str]:
    return {
        each.idea for part in (deck.files if deck else ()) for each in part.skipped if each.idea
    }


def placed(found: Placed, deck: Deck | None, kind: Kind) -> Placed:
    """With the file and row of its card, or of the idea that is left of it."""
    if deck is None or found.deck:
        return replace(found, kind=kind)
    id = found.card or ""
    places = [(part, part.rows[id]) for part in deck.files if id in part.rows]
    places += [(part, each.row) for part in deck.files for each in part.skipped if each.idea == id]
    home, row = places[0] if places else (deck, None)
    return replace(found, deck=home.path, row=None if home.sheet.is_list else row, kind=kind)
