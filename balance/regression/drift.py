"""How one deck differs from what it was."""

import json
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import replace
from itertools import product

import msgspec

from balance.decks.check_settings import CheckSettings
from balance.guessing.points import scoring_table
from balance.guessing.rules import GuessingRules
from balance.regression.card_drift import Limits, clue_cause, clue_change, task_cause, task_changes
from balance.regression.record import PRINTED, DeckRecord
from balance.regression.results import Change, Finding
from balance.regression.wording import chips, few, label, moved, shown

CARD = RULE = 0.1  # where a card more or less, or a changed rule, ranks among changes in chance
_ANY_CLEAR_CHANGE = CheckSettings(chance_drift=0, mean_drift=0)
_POINTS = ("reader_points", "solver_points", "unsolved_points")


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
    because = few([change.cause for change in rules]) or "the same card"
    names = {id: deck.name_of(id) for deck in (old, new) for id in deck.ids}
    cards = [
        replace(each, cause=each.cause or because, name=names[each.card or ""])
        for each in _card_changes(old, new, limits, ideas)
    ]
    found = largest_first([*rules, *cards])
    return largest_first([*found, *_game_changes(old, new, found, limits)])


def largest_first(found: Sequence[Change]) -> list[Change]:
    return sorted(found, key=lambda change: (-change.size, change.card or "", change.rule))


def text_warnings(old: DeckRecord, new: DeckRecord) -> Iterator[Finding]:
    """What changed on a card while the figure that should follow from it did not."""
    for id in sorted(old.ids & new.ids):
        for rule, what in _left_behind(id, old, new):
            message = f"{new.label(id)}: {what}. Do they still agree?"
            yield Finding(rule, message, id, status="warning")


def _left_behind(id: str, old: DeckRecord, new: DeckRecord) -> Iterator[tuple[str, str]]:
    if new.clues:
        before, after = old.clues[id], new.clues[id]
        if before.text != after.text and not clue_cause(before, after):
            yield "text_changed", "a clue's text changed and no strength did"
        return
    was, now = old.tasks[id], new.tasks[id]
    if task_cause(was, now) or not (now.goal or was.exact == now.exact):
        return
    if was.text != now.text:
        yield "text_changed", f"its text changed and its {'goal' if now.goal else 'odds'} did not"
    edits = [
        f"{field} {first or 'none'} → {second or 'none'}"
        for field, first, second in zip(PRINTED, was.printed or (), now.printed or (), strict=False)
        if first != second
    ]
    if now.players == "all" and not now.goal and old.players != new.players:
        edits.append(f"players at the table {old.players} → {new.players}")
    if edits:
        yield "stale_odds", f"{', '.join(edits)}, and its given odds did not change"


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
            rules = {change.rule for change in task_changes(id, was, now, tables, limits)}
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
        cause, effect = "card removed", _summary(old, id)
        if id in ideas and id in old.tasks:
            lost = "goal" if old.tasks[id].goal else "odds"
            cause, effect = f"lost its {lost}, so it is now only an idea", f"it had {effect}"
        yield Change("card_removed", id, cause, effect, CARD)
    for id in new.ids - old.ids:
        yield Change("card_added", id, "card added", _summary(new, id), CARD)
    for id in old.tasks.keys() & new.tasks.keys():
        yield from task_changes(
            id, old.tasks[id], new.tasks[id], (old.players, new.players), limits
        )
    for id in old.clues.keys() & new.clues.keys():
        if old.players == new.players:
            if change := clue_change(id, old.clues[id], new.clues[id], limits):
                yield change
        elif cause := clue_cause(old.clues[id], new.clues[id]):
            yield Change("clue_drift", id, cause, "", CARD)


def _summary(deck: DeckRecord, id: str) -> str:
    if card := deck.tasks.get(id):
        return f"odds {shown(card.chance(deck.players))}, {chips(card.chips)}"
    return f"slots used {shown(deck.clues[id].figures()['slots used'])}"


def _game_changes(
    old: DeckRecord, new: DeckRecord, causes: Sequence[Change], limits: Limits
) -> Iterator[Change]:
    if not old.games or not new.games or old.table != new.table:
        return
    named = (label(each.card, each.name) if each.card else each.cause for each in causes)
    edits = few(list(dict.fromkeys(named)))
    cause = f"whole games with {new.table}" + (f", after changes to {edits}" if edits else "")
    after = new.games.figures()
    for name, was in old.games.figures().items():
        if limits.exceeded(was, now := after[name]):
            size = abs(now.value - was.value) / max(1.0, was.value, now.value)
            effect = f"{name} {moved(was, now)}"
            yield Change("game_drift", None, cause, effect, size, was.value, now.value)
