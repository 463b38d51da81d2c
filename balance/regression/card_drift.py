"""How one card differs from what it was, and why."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from balance.decks.check_settings import CheckSettings
from balance.figures import Figure
from balance.regression.record import ClueRecord, TaskRecord
from balance.regression.results import Change
from balance.regression.wording import few, moved

DUST = 3e-9  # twice the error of a figure that is no fraction, and its rounding
CHIP, COPY = 0.05, 0.02  # where one chip or copy ranks among changes in chance
_TASK_FIELDS = ("players", "dice", "rolls", "keep", "goal")


@dataclass(frozen=True)
class Limits:
    check: CheckSettings
    rate: float

    def exceeded(self, old: Figure, new: Figure, dust: float = 0) -> bool:
        gap, check, is_chance = abs(new.value - old.value), self.check, old.spread is None
        if not old.trials and not new.trials:
            tolerance = check.odds_tolerance if is_chance else check.points_tolerance
            # Rounding must not carry a gap of just the tolerance past it.
            return gap > (tolerance + max(dust, 2e-12) if tolerance else dust)
        threshold = check.chance_drift if is_chance else check.mean_drift * old.value
        return gap > threshold and old.differs(new, self.rate)


def task_changes(
    id: str, old: TaskRecord, new: TaskRecord, tables: tuple[int, int], limits: Limits
) -> Iterator[Change]:
    if change := _odds_change(id, old, new, tables, limits):
        yield change
    if old.chips != new.chips:
        before, after = ("none" if each.chips is None else each.chips for each in (old, new))
        size = min(1.0, CHIP * max(1, abs((new.chips or 0) - (old.chips or 0))))
        yield Change("chips_drift", id, f"chips {before} → {after}", "", size, old.chips, new.chips)
    if old.copies != new.copies:
        cause, size = f"copies {old.copies} → {new.copies}", COPY * abs(new.copies - old.copies)
        yield Change("copies_drift", id, cause, "", min(1.0, size), old.copies, new.copies)


def task_cause(old: TaskRecord, new: TaskRecord) -> str:
    return ", ".join(
        f"{field} {getattr(old, field) or 'none'} → {getattr(new, field) or 'none'}"
        for field in _TASK_FIELDS
        if getattr(old, field) != getattr(new, field)
    )


def _odds_change(
    id: str, old: TaskRecord, new: TaskRecord, tables: tuple[int, int], limits: Limits
) -> Change | None:
    players = tables[1]
    dust = DUST if {old.method, new.method} & {"numeric", "sampled"} else 0
    main = "", old.chance(players), new.chance(players)
    pairs = [main] if old.players != "all" or (players, 0) in old.chances() else []
    before, after = old.chances(), new.chances()
    for size, seat in sorted(before.keys() & after.keys()):
        where = f" at a table of {size}" if new.players == "all" else ""
        pairs.append((f" for seat {seat}{where}", before[size, seat], after[size, seat]))
    drifted = [pair for pair in pairs if limits.exceeded(pair[1], pair[2], dust)]
    comparable = tables[0] == players or new.players != "all"
    if not drifted and comparable and old.extra_roll is not None and new.extra_roll is not None:
        extra = " with the extra roll", Figure(old.extra_roll), Figure(new.extra_roll)
        drifted = [extra] if limits.exceeded(extra[1], extra[2], DUST) else []
    unseen = old.exact and new.exact and old.exact != new.exact and not limits.check.odds_tolerance
    if not drifted and not unseen and old.players == new.players:
        return None
    largest = max(drifted, key=lambda pair: abs(pair[2].value - pair[1].value), default=main)
    where, was, now = main if main in drifted else largest
    effect = moved(was, now) + where if drifted or unseen else ""
    cause = task_cause(old, new) or ("odds" if new.goal else "given odds")
    return Change("odds_drift", id, cause, effect, abs(now.value - was.value), was.value, now.value)


def clue_change(id: str, old: ClueRecord, new: ClueRecord, limits: Limits) -> Change | None:
    """The cause is blank if the card itself is as it was."""
    before, after = old.figures(), new.figures()
    drifted = [name for name in before if limits.exceeded(before[name], after[name], DUST)]
    if not drifted:
        return None
    was, now = before[drifted[0]], after[drifted[0]]
    size = abs(now.value - was.value) / (1 if was.spread is None else len(new.slots.split()) or 1)
    effect = f"{drifted[0]} {moved(was, now)}"
    return Change("clue_drift", id, clue_cause(old, new), effect, size, was.value, now.value)


def clue_cause(old: ClueRecord, new: ClueRecord) -> str:
    before, after = Counter(old.slots.split()), Counter(new.slots.split())
    gone, come = (few(list(each.elements())) for each in (before - after, after - before))
    causes = []
    if gone and come:
        causes.append(f"strength {gone} → {come}")
    elif gone or come:
        causes.append(f"slot {'removed' if gone else 'added'} ({gone or come})")
    elif old.slots != new.slots:
        causes.append("slots in another order")
    if old.familiarity != new.familiarity:
        causes.append(f"familiarity {old.familiarity:g} → {new.familiarity:g}")
    return ", ".join(causes)
