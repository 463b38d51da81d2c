"""Finds the header of a sheet, and with it the kind of deck and the place of each column."""

import re
import shlex
from collections.abc import Collection
from dataclasses import dataclass, replace
from difflib import get_close_matches

from balance.decks.columns import (
    GERMAN_CLUE,
    LAYOUTS,
    LOG,
    MAPPED,
    PLAIN,
    RULEBOOK,
    Layout,
    Reading,
    counts_rerolls,
    spelling,
    unnumbered,
)
from balance.decks.read.values import is_figure
from balance.decks.sheet import HEADER_WITHIN, Fault, Row, Sheet, in_words
from balance.text.language import N_, remark, say

_GERMAN = re.compile(r"hinweis|\b(de|deutsch|german)\b")


@dataclass(frozen=True)
class Header:
    sheet: Sheet
    row: Row
    layout: Layout
    columns: dict[str, int]
    guesses: tuple[str, ...] = ()  # remarks on the columns that no heading names
    doubts: tuple[str, ...] = ()  # refusals of columns that could be read in two ways
    beside: frozenset[int] = frozenset()  # the columns of a table beside this one
    unread_sheets: tuple[str, ...] = ()  # the workbook's others that seem to hold cards

    @classmethod
    def of(cls, sheet: Sheet, row: Row, layout: Layout) -> "Header":
        return cls(sheet, row, layout, _columns(row, layout, _reading(sheet)))

    @property
    def complete(self) -> bool:
        return self.layout.is_met(self.columns)

    @property
    def slots(self) -> list[int]:
        """The numbers of the columns "clue 1", "clue 2" and so on, if a row is a whole card."""
        numbers = sorted(int(name[5:]) for name in self.columns if name.startswith("clue "))
        return numbers if len(numbers) > ("clue" in self.columns) else []

    @property
    def deciding(self) -> list[int]:
        """The columns that can make a row a card's, which a clue's translation cannot."""
        named = self.columns.items()
        return [at for name, at in named if name.partition(" ")[0] not in GERMAN_CLUE]

    @property
    def rerolls(self) -> bool:
        """Whether the column for rolls leaves the first one out."""
        at = self.columns.get("rolls")
        return at is not None and counts_rerolls(self.row.cell(at))

    @property
    def free(self) -> dict[int, str]:
        """The headings that stand for no column, by their index."""
        reading, used = _reading(self.sheet), set(self.columns.values())
        return {
            at: " ".join(cell.split())
            for at, cell in enumerate(self.row.cells)
            if cell.strip()
            and at not in used
            and not reading.ignores(cell)
            and (reading.column(self.layout, cell) or "").partition(" ")[0] in ("", *GERMAN_CLUE)
        }

    @property
    def unknown(self) -> list[str]:
        return list(self.free.values())

    @property
    def is_heading_row(self) -> bool:
        """Whether this is no card, though a card called Chance that keeps "no" names two."""
        cells = self.row.texts
        return (
            len(self.columns) >= max(2, min(3, len(cells) / 2))
            and not any(map(is_figure, self.unknown))
            and not is_commented(self.row)
        )


def is_commented(row: Row) -> bool:
    """Whether the row starts with "#", unless as in "#", "#7", "# of dice" or "#REF!"."""
    first = next(iter(row.texts), "")
    return first[:1] == "#" and not re.fullmatch(r"#\s*(\d+\w?|of \w+)?|#[A-Z/0]+[!?]|#N/A", first)


def flag(field: str, heading: str) -> str:
    """The `--column` that maps a heading, to be pasted into a shell."""
    pair = f"{field}={heading}"
    if re.fullmatch(r"[\w=.-]+", pair):
        return f"--column {pair}"
    return f"--column {shlex.quote(pair)}" if re.search(r'["$`\\!]', pair) else f'--column "{pair}"'


def count_headings(row: Row, reading: Reading = PLAIN) -> int:
    return max(len(_columns(row, layout, reading)) for layout in LAYOUTS)


def find_header(sheet: Sheet) -> Header | None:
    """The row that names most columns; the first, if several do."""
    headers = [
        Header.of(sheet, row, layout)
        for row in sheet.filled(across=False)[: 1 if sheet.is_list else HEADER_WITHIN]
        for layout in LAYOUTS
    ]
    named = [header for header in headers if len(header.columns) > 1]
    best = max(named, key=fit, default=None)
    if best and not (best.complete and best.is_heading_row):
        sure = [header for header in named if header.complete and header.is_heading_row]
        if best.complete or len(best.columns) < 4 or is_commented(best.row):
            return max(sure, key=fit, default=best)
    return best


def fit(header: Header) -> tuple[bool, int]:
    """A log may carry any of a deck's columns, but no deck has a log's."""
    log = header.layout is LOG and {"guessers", "solved"} <= header.columns.keys()
    return log, len(header.columns) + header.complete


def _reading(sheet: Sheet) -> Reading:
    """A list's keys were mapped when it was laid out."""
    if not sheet.is_list or not sheet.reading.columns:
        return sheet.reading
    return replace(sheet.reading, columns=tuple(p for p in sheet.reading.columns if not p[1]))


def _columns(row: Row, layout: Layout, reading: Reading) -> dict[str, int]:
    return {column: min(found)[1] for column, found in _claims(row, layout, reading).items()}


def _claims(row: Row, layout: Layout, reading: Reading) -> dict[str, list[tuple[int, int]]]:
    """Each column's headings as (rank, index). A mapped one leaves no room for others."""
    found = [
        (*claim, index)
        for index in range(len(row.cells))
        if (
            claim := reading.claim(
                layout, row.heading(index) if reading.columns else row.cells[index]
            )
        )
    ]
    mapped = {column.partition(" ")[0] for column, rank, _ in found if rank == MAPPED}
    if not any(column.partition(" ")[0] == "clue" for column, *_ in found):
        # With nothing to translate, the German columns may be the deck's own.
        found = [each for each in found if each[0].partition(" ")[0] not in GERMAN_CLUE]
    claims: dict[str, list[tuple[int, int]]] = {}
    for column, rank, index in found:
        if rank == MAPPED or column.partition(" ")[0] not in mapped:
            claims.setdefault(column, []).append((rank, index))
    return claims


def check_header(header: Header, told: Collection[str] = ()) -> tuple[list[Fault], list[Fault]]:
    """The errors and the warnings. A heading that is passed over must not change odds unseen.

    The headings in `told` are reported in another way.
    """
    layout, row, reading = header.layout, header.row, _reading(header.sheet)
    errors, missed = [Fault(doubt, row.number) for doubt in header.doubts], set()
    warnings = [Fault(guess, row.number) for guess in header.guesses]
    claims = _claims(row, layout, reading)
    twice = [column for column, found in claims.items() if len(found) > 1]
    for column, found in claims.items():
        if len(found) > 1 and column.partition(" ")[0] not in layout.labels:
            (best, used), (second, other) = sorted(found)[:2]
            both = remark(
                '"{used}" and "{other}" both mean {column}',
                used=row.cells[used].strip(),
                other=row.cells[other].strip(),
                column=column,
            )
            if best == second != RULEBOOK:
                if layout.is_met(twice) and len(twice) > 1:
                    beside = say(
                        "two tables stand side by side, each with {columns}; move the "
                        "second below the first, or to a sheet of its own",
                        columns=in_words(twice),
                    )
                    return [Fault(beside, row.number)], []
                errors.append(Fault(say("{both}; rename or delete one", both=both), row.number))
            elif column.partition(" ")[0] == "clue" and _GERMAN.search(spelling(row.cells[other])):
                form = N_(
                    "{both}; the first of these is used. For a translation, use the headings "
                    '"answer_de" and "{clue}"'
                )
                if column in ("clue", "clue 1") or "clue 1" not in twice:  # once, not for each slot
                    clue = column.replace("clue", "clue_de")
                    warnings.append(Fault(remark(form, both=both, clue=clue), row.number))
            else:
                first = remark("{both}; the first of these is used", both=both)
                warnings.append(Fault(first, row.number))
    for heading in header.unknown:
        slip = layout.near_miss(heading)
        meant = slip or layout.mentioned(heading)
        if meant is None or _has(header, meant) or reading.dismisses(meant) or heading in told:
            continue
        missed.add(meant)
        message = remark(
            N_('unknown field "{heading}"; did you mean "{meant}"?')
            if header.sheet.is_list
            else N_('unknown column "{heading}"; did you mean "{meant}"?'),
            heading=heading,
            meant=meant,
        )
        if slip and meant not in layout.labels:
            fix = say(
                "If so, rename it or add {yes}; if not, add {no}",
                yes=flag(meant, heading),
                no=flag(meant, ""),
            )
            errors.append(Fault(f"{message} {fix}", row.number))
        else:
            unread = remark("{question} It is not read", question=message)
            warnings.append(Fault(unread, row.number))
    for field, heading in header.sheet.reading.mapped(layout).items():
        # Another of the project's files may be the one that is meant.
        if heading and not _has(header, field):
            message = remark(
                'no column is headed "{heading}", which is to hold {field}',
                heading=heading,
                field=field,
            )
            if near := _near(heading, header.unknown):
                errors.append(
                    Fault(
                        say(
                            "{message}; did you mean {flag}?",
                            message=message,
                            flag=flag(field, near),
                        ),
                        row.number,
                    )
                )
            else:
                (warnings if header.complete else errors).append(Fault(message, row.number))
    absent = layout.absent(header.columns)
    if not header.complete and not (errors and missed.issuperset(absent)):
        lack = (
            say(
                "no {absent} field; a {noun} has fields like {example}",
                absent=in_words(absent),
                noun=layout.noun,
                example=layout.example,
            )
            if header.sheet.is_list
            else say(
                "no {absent} column; a {noun} has a header like {example}",
                absent=in_words(absent),
                noun=layout.noun,
                example=layout.example,
            )
        )
        errors.append(Fault(lack, row.number))
    return errors, warnings


def _has(header: Header, column: str) -> bool:
    return column in header.columns or f"{column} 1" in header.columns


def _near(heading: str, headings: list[str]) -> str | None:
    stems = {(unnumbered(spelling(each)) or (spelling(each),))[0]: each for each in headings}
    near = get_close_matches(spelling(heading), stems, 1, 0.8)
    return None if not near else stems[near[0]] if near[0] == spelling(stems[near[0]]) else near[0]
