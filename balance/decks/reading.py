"""What a project says about how its files are read: their headings and their encoding."""

from dataclasses import dataclass
from functools import lru_cache

from balance.decks.columns import LAYOUTS, Layout, plain, spelling, unnumbered
from balance.errors import BalanceError

MAPPED, OWN_NAME, VARIANT, SYNONYM, RULEBOOK = range(5)  # how well a heading names a column


@dataclass(frozen=True)
class Reading:
    """One of these serves all of a project's files, so each takes only what fits it."""

    columns: tuple[tuple[str, str], ...] = ()  # (field, heading); no heading says "there is none"
    encoding: str | None = None
    # As the first release read a file, which is what its baselines record.
    first: bool = False

    def __post_init__(self) -> None:
        for layout in LAYOUTS:
            fields: dict[str, str] = {}
            for field, heading in self.mapped(layout).items():
                if heading and (other := fields.setdefault(spelling(heading), field)) != field:
                    raise BalanceError(
                        f'--column or [columns]: "{heading}" cannot hold both {other} and '
                        f"{field}; give it to one of them"
                    )

    def mapped(self, layout: Layout) -> dict[str, str]:
        return {field: heading for field, heading in self.columns if field in layout.synonyms}

    def dismisses(self, column: str) -> bool:
        return (column.partition(" ")[0], "") in self.columns

    def claim(self, layout: Layout, heading: str) -> tuple[str, int] | None:
        """The column that a heading stands for, and how well it names it."""
        return _claim(self, layout, heading)

    def column(self, layout: Layout, heading: str) -> str | None:
        claim = _claim(self, layout, heading)
        return claim[0] if claim else None


@lru_cache(maxsize=8192)
def _claim(reading: Reading, layout: Layout, heading: str) -> tuple[str, int] | None:
    if reading.columns:
        fields = {spelling(name): field for field, name in reading.mapped(layout).items() if name}
        spelt = spelling(heading)
        if spelt in fields:
            return fields[spelt], MAPPED
        if (numbered := unnumbered(spelt)) and fields.get(numbered[0]) in layout.per_slot:
            return f"{fields[numbered[0]]} {numbered[1]}", MAPPED
    if column := layout.column(heading):
        rank = OWN_NAME + (heading.strip().casefold() != column) + (plain(heading) != column)
    else:
        column, rank = None if reading.first else layout.rulebook_column(heading), RULEBOOK
    return (column, rank) if column and not reading.dismisses(column) else None


PLAIN = Reading()
