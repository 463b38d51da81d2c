"""How one deck differs from what it was."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import msgspec

from balance.decks.check_settings import CheckSettings
from balance.regression.card_drift import Limits, clue_cause, clue_change, task_cause, task_changes
from balance.regression.record import DeckRecord
from balance.regression.results import Change, Finding
from balance.regression.wording import chips, few, moved, shown

CARD = RULE = 0.1  # where a card more or less, or a changed rule, ranks among changes in chance
_ANY_CLEAR_CHANGE = CheckSettings(chance_drift=0, mean_drift=0)


def pair_up(old: Sequence[DeckRecord], new: Sequence[DeckRecord]) -> dict[int, int]:
    """Each new deck's place in `old`: of its kind, with the most cards in common."""

    def likeness(pair: tuple[int, int]) -> tuple[float, bool]:
        now, was = new[pair[0]], old[pair[1]]
        return len(now.ids & was.ids) / len(now.ids | was.ids), now.name == was.name

    pairs: dict[int, int] = {}
    for now, was in sorted(product(range(len(new)), range(len(old))), key=likeness, reverse=True):
        if new[now].kind == old[was].kind and now not in pairs and was not in pairs.values():
            pairs[now] = was
    return pairs


def changes(old: DeckRecord, new: DeckRecord, limits: Limits) -> list[Change]:
    """Largest first. Figures that hang on the table are left out if the tables differ."""
    rules = list(_rule_changes(old, new))
    because = few([change.cause for change in rules]) or "the same card"
    cards = [replace(c, cause=c.cause or because) for c in _card_changes(old, new, limits)]
    found = largest_first([*rules, *cards])
    return largest_first([*found, *_game_changes(old, new, found, limits)])


def largest_first(found: Sequence[Change]) -> list[Change]:
    return sorted(found, key=lambda change: (-change.size, change.card or "", change.rule))


def text_warnings(old: DeckRecord, new: DeckRecord) -> Iterator[Finding]:
    for id in sorted(old.tasks.keys() & new.tasks.keys()):
        was, now = old.tasks[id], new.tasks[id]
        if was.text != now.text and not task_cause(was, now) and (now.goal or was.odds == now.odds):
            what = "goal" if now.goal else "odds"
            message = f"{id}: its text changed and its {what} did not. Do they still agree?"
            yield Finding("text_changed", message, id, status="warning")
    for id in sorted(old.clues.keys() & new.clues.keys()):
        if old.clues[id].text != new.clues[id].text and not clue_cause(
            old.clues[id], new.clues[id]
        ):
            message = f"{id}: a clue's text changed and no strength did. Do they still agree?"
            yield Finding("text_changed", message, id, status="warning")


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
    for key in sorted(old.rules.keys() & new.rules.keys()):
        if (was := old.rules[key]) != (now := new.rules[key]):
            cause = f"{table}.{key} {json.dumps(was)} → {json.dumps(now)}"
            yield Change("rules_drift", None, cause, "", RULE)


def _card_changes(old: DeckRecord, new: DeckRecord, limits: Limits) -> Iterator[Change]:
    for id in old.ids - new.ids:
        yield Change("card_removed", id, "card removed", _summary(old, id), CARD)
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
    edits = few(list(dict.fromkeys(change.card or change.cause for change in causes)))
    cause = f"whole games with {new.table}" + (f", after changes to {edits}" if edits else "")
    after = new.games.figures()
    for name, was in old.games.figures().items():
        if limits.exceeded(was, now := after[name]):
            size = abs(now.value - was.value) / max(1.0, was.value, now.value)
            effect = f"{name} {moved(was, now)}"
            yield Change("game_drift", None, cause, effect, size, was.value, now.value)
