"""A rule change beside the base game of Zocken."""

from collections.abc import Iterator

from balance.reporting import estimates as e
from balance.reporting.comparison import (
    MEAN,
    POINTS,
    SHARE,
    Compared,
    Row,
    change_records,
    change_table,
    difference,
    win_rows,
)
from balance.reporting.estimates import record
from balance.reporting.games.findings import unfinished
from balance.reporting.games.study import ACTION_NAMES, GameStudy
from balance.zocken.game.setup import Setup
from balance.zocken.study.results import Comparison


def compared(study: GameStudy, label: str, variant: Setup) -> Compared:
    both = study.compare(variant)
    rows = list(_rows(both))
    note = (
        "Both play the same deals and dice, so a change is measured game by game. A change of a "
        f"percentage is in points. Luck is 0 if the deal tells nothing, and 100 if the easiest "
        f"hand always wins. Actions are counted a game. {e.INTERVALS}"
    )
    table = change_table("game-compare", f"{label}, in {study.setting}", label, rows, note)
    document: dict[str, object] = {
        "setting": label,
        "figures": change_records(table),
        "cards": [
            {"id": old.id, "base": record(old.effect), "variant": record(new.effect)}
            | {"change": record(change), "deck": study.tasks.deck.home(old.id).name}
            for old, new, change in zip(
                both.base.cards, both.variant.cards, both.effects, strict=True
            )
        ],
    }
    stopped = unfinished(both.variant, variant.rules.round_limit, f" with {label}")
    return Compared((difference(label, rows), *stopped), table, document)


def _rows(both: Comparison) -> Iterator[Row]:
    old, new = both.base, both.variant
    yield from win_rows(old.seats, new.seats, both.seats)
    for key, label, writers in (
        ("rounds", "Rounds", MEAN),
        ("attempts", "Attempts", MEAN),
        ("unfinished", "Unfinished games", SHARE),
        ("tie_breaks", "Tie-breaks", SHARE),
        ("ties", "Shared wins", SHARE),
        ("bank_dry", "Dry banks", SHARE),
        ("effect_spread", "Card effect spread", POINTS),
    ):
        yield Row(key, label, getattr(old, key), getattr(new, key), getattr(both, key), writers)
    was, now = (each.luck.share if each.luck else None for each in (old, new))
    yield Row("luck", "Luck, of 100", was, now, both.luck, POINTS)
    bought = zip(ACTION_NAMES.items(), old.purchases, new.purchases, both.purchases, strict=True)
    for (action, name), before, after, change in bought:
        yield Row(f"bought_{action}", f"{name}s", before, after, change, MEAN)
