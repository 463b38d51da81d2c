"""What a project says about how its files are read: their headings and their encoding."""

import re
from dataclasses import dataclass
from functools import lru_cache

from balance.decks.columns import CLUES, LAYOUTS, Layout, plain, spelling, unnumbered
from balance.errors import BalanceError, did_you_mean

MAPPED, OWN_NAME, VARIANT, SYNONYM, RULEBOOK = range(5)  # how well a heading names a column
_FIELDS = tuple(dict.fromkeys(field for layout in LAYOUTS for field in layout.synonyms))


@dataclass(frozen=True)
class Reading:
    """One of these serves all of a project's files, so each takes only what fits it."""

    columns: tuple[tuple[str, str], ...] = ()  # (field, heading); no heading says "there is none"
    encoding: str | None = None
    # As the first release read a file, which is what its baselines record.
    first: bool = False

    def __post_init__(self) -> None:
        for field, heading in self.columns:
            if field not in _FIELDS and not re.fullmatch(r"(clue|strength) [1-9]\d{0,2}", field):
                near = did_you_mean(field, _FIELDS)
                raise BalanceError(
                    f'--column or [columns]: "{field}" is not a field; '
                    + (near or f"write FIELD=HEADING with one of {', '.join(_FIELDS)}")
                )
            for layout in LAYOUTS:
                own = self.mapped(layout)
                same = [each for each in own if spelling(own[each]) == spelling(heading)]
                if heading and len(same) > 1:
                    raise BalanceError(
                        f'--column or [columns]: "{heading}" cannot hold both {same[0]} and '
                        f"{same[1]}; give it to one of them"
                    )
        if self.encoding:
            try:
                "a".encode(self.encoding)
            except (LookupError, ValueError):
                raise BalanceError(
                    f'--encoding or decks.encoding: "{self.encoding}" is not an encoding; '
                    "write one like utf-8, windows-1250, windows-1251 or shift-jis"
                ) from None

    def mapped(self, layout: Layout) -> dict[str, str]:
        return {
            field: heading
            for field, heading in self.columns
            if field in layout.synonyms or (layout is CLUES and " " in field)
        }

    def dismisses(self, column: str) -> bool:
        return (column, "") in self.columns or (column.partition(" ")[0], "") in self.columns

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
        own = heading.strip().casefold() == column
        rank = OWN_NAME if own and plain(heading) == column else SYNONYM
        rank = VARIANT if own != (plain(heading) == column) else rank
    elif not reading.first:
        column, rank = layout.rulebook_column(heading), RULEBOOK
    return (column, rank) if column and not reading.dismisses(column) else None


PLAIN = Reading()
