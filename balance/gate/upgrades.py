"""What each revision changed for a project that stayed as it was. None of it may fail a check.

A change to what a sheet or a setting means, or to a rule, adds an entry to UPGRADES with the next
revision, and a project frozen with the release before it to tests/gate/frozen.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace

import msgspec

from balance.decks.deck import Deck
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.gate.baseline import DeckRecord, Known, TaskRecord
from balance.gate.results import GAME_RULES, GateFinding
from balance.text.language import N_, say

Input = tuple[Deck, Settings]
Verdict = tuple[DeckRecord, list[GateFinding]]
# Loads a deck's file as the first release read it; None if that refused it.
Reread = Callable[[Deck, Settings], Deck | None]
READING = N_(
    "this version reads rows, headings or letters of the sheet that the earlier one misread"
)


@dataclass(frozen=True)
class Upgrade:
    """A change to the input has an `undo` or `rereads`, and a change to a rule has `explains`."""

    revision: int
    why: str
    # The deck and the settings as the revision before took them.
    undo: Callable[[Deck, Settings], Input] = lambda deck, settings: (deck, settings)
    # Whether the baseline's deck would have had this finding too, given that deck and today's.
    explains: Callable[[GateFinding, DeckRecord, DeckRecord], bool] = lambda found, old, new: False
    rereads: bool = False


def is_newer(settings: Settings) -> bool:
    """Whether the settings choose cards in a way that the first release had not: an edit."""
    decks = settings.decks
    listed = isinstance(decks.tasks, tuple) or isinstance(decks.clues, tuple)
    return listed or bool(decks.expansions) or any(settings.columns.values())


def _answer_was_in_clue(found: GateFinding, old: DeckRecord, new: DeckRecord) -> bool:
    was = old.clues.get(id := found.card or "")
    return found.rule == "answer_in_clue" and was is not None and was.text == new.clues[id].text


def _answer_was_in_german(found: GateFinding, old: DeckRecord, new: DeckRecord) -> bool:
    if not _answer_was_in_clue(found, old, new):
        return False
    was, now = old.clues[found.card or ""], new.clues[found.card or ""]
    return not was.answer_in_clue and was.name == now.name


def _was_certain(found: GateFinding, old: DeckRecord, _: DeckRecord) -> bool:
    was = old.tasks.get(found.card or "")
    if found.rule != "certain" or was is None:
        return False
    return was.certain(old.players) and was.chance(old.players).value < 1


def _was_unsolved(found: GateFinding, old: DeckRecord, new: DeckRecord) -> bool:
    """Exact odds have no margin to hide behind, and bring the extra roll into whole games."""
    same = {
        id for id, was in old.tasks.items() if _as_written(was) == _as_written(new.tasks.get(id))
    }
    solved = {
        id
        for id, was, now in ((id, old.tasks[id], new.tasks[id]) for id in same)
        if sum(map(bool, was.trials)) > sum(map(bool, now.trials))
        or (was.extra_roll is None and now.extra_roll is not None)
    }
    if found.rule in ("impossible", "certain", "odds_range"):
        return found.card in solved and bool(old.tasks[found.card].trials)
    unedited = same == old.ids == new.ids and old.rules.items() <= new.rules.items()
    if found.rule == "reward_order":
        return unedited and any(old.tasks[id].trials for id in solved)
    return unedited and bool(solved) and found.rule in GAME_RULES


def _ranked_impossible(found: GateFinding, old: DeckRecord, new: DeckRecord) -> bool:
    """Without an impossible card, the flag may fall on the other card of a conflict."""
    if found.rule != "reward_order" or Known(found.rule, found.card) in old.known:
        return False
    odds = (card.chance(old.players) for card in old.tasks.values() if card.copies)
    was, now = ({id: _as_written(card) for id, card in each.tasks.items()} for each in (old, new))
    return was == now and any(each.exact and each.value == 0 for each in odds)


def _as_written(card: TaskRecord | None) -> object:
    if card is None:
        return None
    task = (card.dice, card.rolls, card.keep, card.goal) if card.goal else card.exact
    return task, card.players, card.chips, card.copies


UPGRADES = (
    Upgrade(1, READING, rereads=True),
    Upgrade(1, N_("the rule answer_in_clue is new"), explains=_answer_was_in_clue),
    Upgrade(1, N_("the rule certain now holds for numeric odds too"), explains=_was_certain),
    Upgrade(2, N_("a card that was too big to solve now has exact odds"), explains=_was_unsolved),
    Upgrade(4, N_("a card that can never be won is no longer ranked"), explains=_ranked_impossible),
    Upgrade(5, N_("the rule answer_in_clue now knows German"), explains=_answer_was_in_german),
)
SAFE_WHEN_OUT = 3  # the revision from which `last_round_draw` is off unless set
REVISION = max(SAFE_WHEN_OUT, *(each.revision for each in UPGRADES))
NEW_DEFAULT = N_("zocken.last_round_draw now defaults to false")


def as_recorded(old: DeckRecord, settings: Settings) -> Settings:
    """The same settings, unless `old` rests on a default that has changed and is still not set."""
    rules, key = settings.zocken, "last_round_draw"
    was_default = old.revision < SAFE_WHEN_OUT and old.rules.get(key) is True
    if not was_default or rules.last_round_draw or key in rules.chosen:
        return settings
    then = msgspec.structs.replace(rules, last_round_draw=True)
    return msgspec.structs.replace(settings, zocken=then)


def how_to_move(old: DeckRecord) -> GateFinding:
    message = say(
        "{deck} was checked with zocken.last_round_draw = true, as its baseline records. The "
        "default is now false, which the other commands use: a player without cards is safe. To "
        "move to it, run `balance check --update`. To keep the old rule, set last_round_draw = "
        "true under [zocken] in balance.toml.",
        deck=old.name,
    )
    return GateFinding("upgrade", message, status="warning")


def undone(
    old: DeckRecord, deck: Deck, settings: Settings, reread: Reread
) -> tuple[Deck, Settings, list[str]]:
    """The input as the version that wrote `old` took it, and why that differs, if it does."""
    whys = []
    for upgrade in reversed(_since(old)):
        earlier, then = upgrade.undo(deck, settings)
        if upgrade.rereads and not is_newer(then):
            earlier = reread(earlier, then) or earlier
        if (earlier.cards, then) != (deck.cards, settings):
            deck, settings = earlier, then
            whys.append(say(upgrade.why))
    return deck, settings, whys


def across_upgrades(
    old: DeckRecord,
    today: Input,
    verdict: Verdict,
    judge: Callable[[Deck, Settings], Verdict],
    reread: Reread,
) -> list[GateFinding]:
    """Today's findings, of which only those fail that the baseline's version would have made."""
    new, found = verdict
    deck, settings, whys = undone(old, *today, reread)
    with suppress(BalanceError):
        verdict = judge(deck, settings) if whys else verdict
    then, earlier = verdict
    explained = {
        each.key: say(upgrade.why)
        for upgrade in _since(old)
        for each in earlier
        if upgrade.explains(each, old, then)
    }
    real = [each for each in earlier if each.key not in explained]
    keys = {each.key for each in real}
    kept = [
        as_warning(each, explained.get(each.key) or "; ".join(whys))
        if each.key not in keys and (each.status in ("new", "known") or each.rule == "text_changed")
        else each
        for each in found
    ]
    return kept + _hidden(real, found, new)


def as_warning(found: GateFinding, why: str) -> GateFinding:
    message = say(
        "{finding}. This comes from an upgrade of balance, so it does not fail: "
        "{why}. Review it, then run `balance check --update`.",
        finding=found.message.rstrip("."),
        why=why,
    )
    return replace(found, rule="upgrade", message=message, status="warning")


def _hidden(
    real: Sequence[GateFinding], found: Sequence[GateFinding], new: DeckRecord
) -> list[GateFinding]:
    """What only the earlier reading shows, as an edit to a card whose id is now spelt right."""
    if not any(each.status == "new" for each in found):
        return []
    seen = {each.key for each in found}
    return [
        each
        for each in real
        if each.key not in seen
        and (each.status == "new" or (each.status == "known" and each.card not in {None, *new.ids}))
    ]


def _since(old: DeckRecord) -> list[Upgrade]:
    return [each for each in UPGRADES if each.revision > old.revision]
