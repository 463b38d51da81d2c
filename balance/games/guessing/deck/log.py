"""From a play-test log to its rounds."""

import os
import re
from collections import Counter
from dataclasses import dataclass
from difflib import get_close_matches
from functools import cache, partial
from os import PathLike
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.fields import MOST_COUNT, parse_solved
from balance.games.guessing.deck.layout import LOG
from balance.games.guessing.deck.notes import (
    Note,
    add_notes,
    notes_path,
    read_notes,
    refuse_strays,
    with_notes,
)
from balance.games.guessing.fit.heard import with_rewrites, wordings
from balance.games.guessing.fit.records import Round
from balance.settings import Settings, reading_of
from balance.sheets.choices import offer, sheet_list
from balance.sheets.read.files import load_sheets
from balance.sheets.read.guess import turned
from balance.sheets.read.header import Header, find_header
from balance.sheets.read.rows import REMARK, TITLE
from balance.sheets.read.table import Rows
from balance.sheets.sheet import Row, Sheet, in_words, quoted, warning_at
from balance.text.language import N_, say
from balance.text.phrase import Text, phrase

_AS_TEXT = N_("format the column as text and write the slots with spaces, like 7 12 3")
_CUT = N_(
    'the deck no longer has "{name}", so its rounds are left out; if you renamed the card, '
    "rename it here too"
)
_COUNT_OR_SLOT = N_(
    'were {number} clues read, or only slot {number}? For only that slot, write "slot {number}"; '
    'else list the slots that were read, like 7 12 3, or in printed order write "1 to {number}"'
)
_UNNOTED = N_(
    "{path}: {notes} cannot be written, so the new rounds count for the clues as they read now; "
    "run balance clues where it can, and commit that file"
)


@dataclass(frozen=True)
class Log:
    """The rounds of a play test, as one file or several record them."""

    rounds: tuple[Round, ...]
    path: Path  # of the first
    doubts: tuple[Text, ...] = ()  # what to warn of, each with its place
    files: int = 1

    @property
    def name(self) -> Text:
        """What to call it."""
        return self.path.name if self.files < 2 else phrase("{count} logs", count=self.files)

    @property
    def warnings(self) -> tuple[str, ...]:
        """What was doubtful in reading the log, in the current language."""
        return tuple(map(str, self.doubts))


def load_log(
    path: str | PathLike[str],
    deck: ClueDeck | None = None,
    sheet: str | None = None,
    settings: Settings | None = None,
    *,
    empty: bool = False,
    noted: bool = False,
    borrowed: bool = False,
) -> Log:
    """The rounds in a file of any format that a deck may have, checked against `deck` if given.

    A BalanceError lists all the faults of the file at once. Only if `empty` may it have no rounds.
    If `noted`, what typed rounds heard is read from the log's notes, and added to them. A log that
    is `borrowed` from another deck gets no notes, and may have cards that this one lacks.
    """
    path = Path(path)
    reading = deck.sheet.reading if deck and not settings else reading_of(settings or Settings())
    table = log_rows(path, load_sheets(path, sheet, reading))
    for each in table.left_out():
        if each.reason not in (say(REMARK), say(TITLE)):
            table.warnings.append(
                warning_at(phrase("skipped: {reason}", reason=each.why), each.row)
            )
    known = read_notes(path) if noted and deck else None
    reader = _Reader(table, deck, {each.card for each in known or ()}, borrowed)
    rows = list(table.rows())
    read = [reader.round(row) for row in rows]
    marked = with_rewrites([*zip(read, map(reader.rewritten, rows), strict=True)])
    new: list[Note] = []
    if known is not None:
        typed = {at: marked[at] for at, each in enumerate(read) if each.clues and not each.heard}
        if not (known or borrowed):
            refuse_strays(path, typed, reader.cards)
        heard, new = with_notes(typed, known, reader.cards)
        marked = [heard.get(at, each) for at, each in enumerate(marked)]
    for row, played in zip(rows, marked, strict=True):
        reader.check(row, played)
    rounds = tuple(each for each in marked if each.card not in reader.cut)
    for name, row in () if borrowed else reader.cut.items():
        if rounds or empty:
            table.warn(row, "card", phrase(_CUT, name=name))
        else:  # rather the wrong deck
            table.error(row, "card", reader.unknown(name))
    doubts = table.finish(len(rounds) or empty, N_("the log has no rounds"))
    if new and not borrowed:
        try:
            add_notes(path, new, known or ())
        except BalanceError:
            doubts += (phrase(_UNNOTED, path=path, notes=notes_path(path).name),)
    return Log(rounds, path, doubts)


def unstarted(path: Path) -> bool:
    """Whether the log is yet to be written."""
    return not os.path.exists(path) or (path.is_file() and not path.stat().st_size)


def log_rows(path: Path, sheets: list[Sheet]) -> Rows:
    """The rows of the one log among a file's sheets."""
    return Rows(_header(path, sheets))


def _header(path: Path, sheets: list[Sheet]) -> Header:
    headers = list(filter(None, map(find_header, sheets)))
    logs = [each for each in headers if each.layout is LOG and each.complete]
    logs = [each for each in logs if each.sheet.reading.picks(each.sheet.name)] or logs
    if len(logs) > 1:
        names = [each.sheet.name or "" for each in logs]
        message = say(
            "{path}: {names} each hold a log; pick one with --sheet", path=path, names=quoted(names)
        )
        raise BalanceError(offer(message, sheet_list(names, sheets[0].reading.sheets)))
    # A log that lacks a column can pass for a clue deck.
    for each in logs or headers:
        log = Header.of(each.sheet, each.row, LOG)
        if each.layout is LOG:
            return each
        if log.columns.keys() & {"guessers", "solved"}:
            return log
    if turn := next(filter(None, map(turned, sheets)), None):
        raise BalanceError(turn)
    raise BalanceError(
        say(
            "{path}: this is a {noun}; name a play-test log here, with a "
            "header like {example}, and give a clue deck with --deck",
            path=path,
            noun=headers[0].layout.noun,
            example=LOG.example,
        )
        if headers
        else say(
            "{path}: no row names the columns; name a play-test log "
            "here, with a header like {example}, or say which heading "
            "holds each with --column FIELD=HEADING",
            path=path,
            example=LOG.example,
        )
    )


class _Reader:
    def __init__(self, table: Rows, deck: ClueDeck | None, noted: set[str], borrowed: bool) -> None:
        self.table, self.deck, self.borrowed = table, deck, borrowed
        self.noted = {id.casefold() for id in noted}
        self.cards = {card.id: card for card in deck.cards} if deck else {}
        self.called: dict[str, set[str]] = {}
        for card in self.cards.values():
            for name in (card.id, card.answer, card.answer_de or card.answer):
                self.called.setdefault(name.casefold(), set()).add(card.id)
        self.spellings: dict[str, list[str]] = {}
        self.cut: dict[str, Row] = {}  # recorded cards that have left the deck
        self.unknown, self.wordings = cache(self._unknown), cache(self._wordings)
        # Where a comma is the decimal mark, 7,10 is saved as 7,1.
        decimal_comma = table.header.sheet.separator not in (None, ",")
        self.parse_slots = partial(_parse_slots, decimal_comma=decimal_comma)

    def round(self, row: Row) -> Round:
        """What the row says, whether or not that can be."""
        table = self.table
        table.require(row, "card", "guessers", "clues")
        stolen = bool(table.read(row, "stolen"))
        if not stolen:
            table.require(row, "solved")
        id = self._id(row)
        guessers = table.read(row, "guessers") or 0
        clues: tuple[int, ...] = table.read(row, "clues", self.parse_slots) or ()
        solved = table.read(row, "solved")
        solved = stolen or solved
        solver = None
        if (solved is not False and not stolen) or table.typed(row, "solver") not in ("-", "0"):
            solver = table.read(row, "solver")
        heard, round_id = self._heard(row, clues), table.typed(row, "round_id")
        lone = len(clues) == 1 and clues[0] > 1 and table.typed(row, "clues")[0].isdigit()
        if lone and solved is False and not (heard or round_id) and clues[0] <= MOST_COUNT:
            table.error(row, "clues", say(_COUNT_OR_SLOT, number=clues[0]))
            clues = ()
        if solved is None:  # that is a fault already, and says nothing against the solver
            solver = None
        guesses = map(str.strip, re.split(r"[;|\n]", table.typed(row, "guesses")))
        return Round(
            *(id, guessers, clues, bool(solved), solver, stolen, heard),
            player=table.typed(row, "player"),
            guesses=tuple(filter(None, guesses)),
            knew=self._knew(row),
            id=round_id,
        )

    def check(self, row: Row, played: Round) -> None:
        """Notes an error for each way in which the round cannot have gone as the row says."""
        table, card, clues = self.table, self.cards.get(played.card), played.clues
        guessers, solved, solver, stolen = (
            played.guessers,
            played.solved,
            played.solver,
            played.stolen,
        )
        # The card as it is now says nothing of a round that heard other words.
        heard = {each for each in zip(clues, played.heard, strict=False) if each[1]}
        edited = card and not self.wordings(card.id) >= heard
        kinds = self._kinds(row, None if edited else card, clues)
        if solved and kinds[-1:] == ["action"]:
            table.error(
                row,
                "clues",
                say(
                    "the round is solved on slot {slot}, an action slot, where nobody "
                    "guesses; end the list with the slot that solved it",
                    slot=clues[-1],
                ),
            )
        if stolen and (guessers == 1 or kinds[-1:] == ["question"]):
            fix = say("a steal takes two guessers or more, and a clue as the last slot")
            table.error(row, "stolen", fix)
        if solver and (fault := _solver_fault(solver, solved, stolen, guessers, kinds)):
            table.error(row, "solver", fault)

    def _knew(self, row: Row) -> bool | None:
        """An older log may have notes under this heading, so a fault is only a warning."""
        try:
            return parse_solved(typed) if (typed := self.table.typed(row, "knew")) else None
        except BalanceError:
            self.table.warn(row, "knew", phrase("not read; write yes or no, or leave it blank"))
            return None

    def rewritten(self, row: Row) -> tuple[int, ...]:
        """An older log may have notes under this heading, so a fault is only a warning."""
        if not (typed := self.table.typed(row, "rewritten")):
            return ()
        try:
            return self.parse_slots(typed)
        except BalanceError:
            message = phrase("not read; list the slots rewritten after this round, like 7 12")
            self.table.warn(row, "rewritten", message)
            return ()

    def _heard(self, row: Row, clues: tuple[int, ...]) -> tuple[str, ...]:
        digests = tuple(self.table.typed(row, "heard").casefold().split())
        if len(digests) == len(clues) and all(re.fullmatch("[a-z]{5}", each) for each in digests):
            return digests
        if digests and clues:
            message = phrase("not one digest for each slot, so the clues count as they read now")
            self.table.warn(row, "heard", message)
        return ()

    def _wordings(self, id: str) -> set[tuple[int, str]]:
        """Each slot's number, with each digest of its present text."""
        return {(slot.number, each) for slot in self.cards[id].slots for each in wordings(slot)}

    def _id(self, row: Row) -> str:
        name = self.table.text(row, "card")
        if not name or name in self.cards:
            return name
        if self.deck is None:
            known = self.spellings.setdefault(name.casefold(), [name])
            if name not in known:
                known.append(name)
                self.table.warn(
                    row,
                    "card",
                    phrase(
                        '"{card}" and "{other}" are read as two cards', card=name, other=known[0]
                    ),
                )
        elif len(ids := self.called.get(name.casefold(), set())) == 1:
            return min(ids)
        elif not ids and (
            # Recorded, or once in the deck, so not mistyped.
            self.table.typed(row, "round_id") or name.casefold() in self.noted or self.borrowed
        ):
            self.cut.setdefault(name, row)
        else:
            self.table.error(row, "card", self.unknown(name))
        return name

    def _unknown(self, name: str) -> str:
        deck = self.deck.path.name if self.deck else ""
        if ids := self.called.get(name.casefold()):
            return say(
                '{deck} has several cards called "{name}"; write one of the ids {ids}',
                deck=deck,
                name=name,
                ids=in_words(sorted(ids)),
            )
        # A spreadsheet drops the zeros of 007.
        near = [each for each in self.called if each.lstrip("0") == name]
        near = near or get_close_matches(name.casefold(), self.called, 1)
        fix = (
            say('did you mean "{word}"?', word=min(self.called[near[0]]))
            if near
            else say("add it, or mend the name")
        )
        return say('{deck} has no card "{name}"; {fix}', deck=deck, name=name, fix=fix)

    def _kinds(self, row: Row, card: ClueCard | None, clues: tuple[int, ...]) -> list[str]:
        """The kind of each slot that was read, or nothing if that cannot be told."""
        if twice := [number for number, count in Counter(clues).items() if count > 1]:
            self.table.error(
                row,
                "clues",
                say(
                    "slot {slots} is read twice; a round uses each number once",
                    slots=in_words(twice),
                ),
            )
        if card is None:
            if large := [number for number in clues if number > MOST_COUNT]:
                self.table.error(
                    row,
                    "clues",
                    say(
                        "{number} is no slot number, and may be several run together; {fix}",
                        number=large[0],
                        fix=say(_AS_TEXT),
                    ),
                )
            return []
        counts = Counter(slot.number for slot in card.slots)
        if absent := [number for number in clues if number not in counts]:
            fix = say("its slots run from {first} to {last}", first=min(counts), last=max(counts))
            if max(absent) > MOST_COUNT:
                fix = say("if a spreadsheet made one number of several, {fix}", fix=say(_AS_TEXT))
            self.table.error(
                row,
                "clues",
                say(
                    '"{card}" has no slot {slots}; {fix}',
                    card=card.id,
                    slots=in_words(absent),
                    fix=fix,
                ),
            )
        if unclear := [number for number in clues if counts[number] > 1]:
            self.table.error(
                row,
                "clues",
                say(
                    '"{card}" has slot {slots} more than once; renumber the card in the deck',
                    card=card.id,
                    slots=in_words(unclear),
                ),
            )
        kinds = {slot.number: slot.kind for slot in card.slots}
        return [] if twice or absent or unclear else [kinds[number] for number in clues]


def _solver_fault(
    solver: int, solved: bool, stolen: bool, guessers: int, kinds: list[str]
) -> str | None:
    if not solved:
        return say("a round that was not solved has no solver; clear it, or write yes under solved")
    if guessers and solver > guessers:
        return say(
            "there is no guesser {solver} among {guessers}; count from 1 at the reader's left",
            solver=solver,
            guessers=guessers,
        )
    # Any number of guessers may have had a turn on a "?" slot.
    if guessers and kinds and "question" not in kinds:
        on_turn = (len(kinds) - 1) % guessers + 1
        if stolen and solver == on_turn:
            return say(
                "guesser {solver} was on turn, and so cannot steal; name the one who stole, or "
                "clear the cell",
                solver=solver,
            )
        if not stolen and solver != on_turn:
            return say(
                "after {count} slot(s) it was the turn of guesser "
                "{on_turn}, not {solver}; count from 1 at the reader's "
                "left, or write yes under stolen",
                count=len(kinds),
                on_turn=on_turn,
                solver=solver,
            )
    return None


def _parse_slots(text: str, decimal_comma: bool) -> tuple[int, ...]:
    decimal = r"\d+[.,]\d+" if decimal_comma else r"\d+\.\d+"
    if re.fullmatch(rf"{decimal}|[\d.,]+e\+?\d+", text, re.IGNORECASE):
        raise BalanceError(
            say('a spreadsheet takes "{text}" for one number; {fix}', text=text, fix=say(_AS_TEXT))
        )
    if run := re.fullmatch(r"1 (?:to|bis) ([1-9][0-9]?)", text, re.IGNORECASE):
        return tuple(range(1, int(run[1]) + 1))
    words = re.findall(r"[^ ,;]+", re.sub(r"(?i)^(slot|feld) ", "", text))
    if not words or not all(re.fullmatch(r"0*[1-9][0-9]{0,50}", word) for word in words):
        raise BalanceError(
            say('"{text}" is not a list of slot numbers from 1 up; write it like 7 12 3', text=text)
        )
    return tuple(map(int, words))


def log_path(settings: Settings, deck: ClueDeck) -> Path:
    """Where the studio records a play test of this deck."""
    if not (named := settings.decks.logs):
        return log_beside(deck)
    first = Path(named[0])
    return first / log_beside(deck).name if os.path.isdir(first) else first


def log_beside(deck: ClueDeck) -> Path:
    """The log that is read if none is named."""
    return (Path() if deck.starter else deck.path.parent) / f"{deck.path.stem}-log.csv"
