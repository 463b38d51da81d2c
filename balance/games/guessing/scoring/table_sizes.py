"""Finds the cards whose verdict is another at other table sizes."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from balance.defaults import TABLE_SIZES
from balance.games.guessing.card import ClueCard, SlotKind
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.draws import Draws
from balance.games.guessing.scoring.verdicts import UNKNOWN, CardVerdict, Verdict, slots_used_limits

# A rough figure rules a change out only if it is this far from a limit.
SLOTS_MARGIN, UNSOLVED_MARGIN = 0.15, 0.05


def changed_verdicts(
    judged: Sequence[CardVerdict],
    rules: GuessingRules,
    judge: Callable[[ClueCard, int], CardVerdict],
) -> dict[str, dict[int, Verdict]]:
    """By card and table size, each firm verdict that differs from the card's own firm one."""
    firm = [each for each in judged if each.verdict not in UNKNOWN]
    changed: dict[str, dict[int, Verdict]] = {each.card.id: {} for each in firm}
    for players in TABLE_SIZES:
        if firm and players != firm[0].score.players:
            for each in _may_change(firm, players, rules):
                if (other := judge(each.card, players).verdict) not in (each.verdict, *UNKNOWN):
                    changed[each.card.id][players] = other
    return {id: others for id, others in changed.items() if others}


def _may_change(
    judged: Sequence[CardVerdict], players: int, rules: GuessingRules
) -> Iterator[CardVerdict]:
    """Judging a whole box five times is slow, so rough figures first rule most cards out."""
    groups: dict[tuple[SlotKind, ...], list[tuple[CardVerdict, list[float]]]] = {}
    for each in judged:
        slots = list(each.card.printed)
        if rules.order == "random":
            slots.sort(key=lambda slot: (slot.kind, rules.slot_strength(slot)))
        kinds = tuple(slot.kind for slot in slots)
        groups.setdefault(kinds, []).append((each, list(map(rules.slot_strength, slots))))
    for kinds, alike in groups.items():
        strengths = np.array([row for _, row in alike])
        known = np.array([each.card.familiarity for each, _ in alike])
        used, unsolved = Draws(kinds, strengths, known).figures(players, rules)
        least, most = slots_used_limits(len(kinds), rules)
        low, high = used * (1 - SLOTS_MARGIN), used * (1 + SLOTS_MARGIN)
        solved = (high < most) & (unsolved < rules.unsolved_above - UNSOLVED_MARGIN)
        stays = {
            "ok": solved & (low > least),
            "too_easy": solved & (high < least),
            "too_hard": (low > most) | (unsolved > rules.unsolved_above + UNSOLVED_MARGIN),
        }
        may_swing = strengths.max(axis=1) >= rules.swingy_lead
        for at, (each, _) in enumerate(alike):
            if may_swing[at] or not (each.verdict in stays and stays[each.verdict][at]):
                yield each
