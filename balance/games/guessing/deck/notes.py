"""Notes which words each typed round heard, in a file beside its log.

A typed row has no id, so it is known by what it says; rows that say the same can swap notes at no
cost. No note is ever dropped, so a row that is cut and pasted back is not taken for a new round.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

import msgspec

from balance.errors import BalanceError
from balance.games.guessing.card import ClueCard
from balance.games.guessing.deck.lock import locked
from balance.games.guessing.fit.heard import is_marked, wording_mark, wordings
from balance.games.guessing.fit.records import Round, digest
from balance.sheets.read.text import read_bytes
from balance.sheets.write.atomic import write_file
from balance.text.language import say

_ENDING = ".heard.jsonl"


class Note(msgspec.Struct, frozen=True):
    """One line of the file. `heard` has the `wording_mark` of each slot read."""

    card: str
    guessers: int
    clues: tuple[int, ...]
    solved: bool
    heard: tuple[str, ...]

    def __post_init__(self) -> None:
        if len(self.clues) != len(self.heard):
            raise ValueError


def notes_path(log: Path) -> Path:
    """Without the log's ending, so that a log saved in another format keeps its notes."""
    return log.with_suffix(_ENDING)


def read_notes(log: Path) -> list[Note]:
    """Damage is an error: to pass over it would credit old rounds to new words."""
    path, notes = notes_path(log), []
    lines = read_bytes(path).removeprefix(b"\xef\xbb\xbf").splitlines() if path.exists() else []
    for number, line in enumerate(lines, 1):
        try:
            notes += [msgspec.json.decode(line, type=Note)] if line.strip() else []
        except (msgspec.DecodeError, UnicodeError):
            raise BalanceError(
                say(
                    "{path}, line {line}: this is no note of a round; restore the file from "
                    "version control, or after a merge keep the lines of both sides",
                    path=path,
                    line=number,
                )
            ) from None
    return notes


def refuse_strays(log: Path, typed: Mapping[int, Round], cards: Mapping[str, ClueCard]) -> None:
    """Refuses to note a renamed log afresh, if the notes that it left behind know older words.

    They are not simply taken over, since a new log may repeat the rows of a deleted one.
    """
    fresh = with_notes(typed, (), cards)[0]
    for path in sorted(log.parent.glob(f"*{_ENDING}")) if fresh else ():
        stem = path.name.removesuffix(_ENDING)
        if any(each.stem == stem for each in log.parent.iterdir()):
            continue
        notes = read_notes(path.with_name(f"{stem}.csv"))
        fits = 2 * len(_matched(typed, notes, cards)) >= min(len(typed), len(notes))
        if fits and with_notes(typed, notes, cards)[0] != fresh:
            raise BalanceError(
                say(
                    "{log} has no notes of what its rounds heard, but {path} fits its rows; if "
                    "you renamed the log, rename that file to {name}, and otherwise delete it",
                    log=log,
                    path=path,
                    name=notes_path(log).name,
                )
            )


def _matched(
    rounds: Mapping[int, Round], notes: Sequence[Note], cards: Mapping[str, ClueCard]
) -> dict[int, Note]:
    """Each round's note, if it has one. A corrected row keeps the note that it has left over."""
    found: dict[int, Note] = {}
    left = list(notes)

    def pair(key: Callable[[Round | Note], Hashable], free: Callable[[Note], bool]) -> None:
        waiting = defaultdict(list)
        for at in reversed([at for at in rounds if at not in found]):
            waiting[key(rounds[at])].append(at)
        notes, left[:] = left[:], []
        for note in notes:
            if free(note) and (rows := waiting[key(note)]):
                found[rows.pop()] = note
            else:
                left.append(note)

    pair(_play, lambda _: True)
    pair(lambda each: (each.card, each.clues), lambda _: True)
    # Its card was renamed, in the deck and in the log.
    pair(lambda each: (each.guessers, each.clues, each.solved), lambda note: note.card not in cards)
    return found


def with_notes(
    typed: Mapping[int, Round], known: Sequence[Note], cards: Mapping[str, ClueCard]
) -> tuple[dict[int, Round], list[Note]]:
    """The typed rounds with what they heard, and the notes for those that are new.

    A new round heard the card as it is now, unless the rest of its log says otherwise.
    """
    typed = {at: each for at, each in typed.items() if each.card in cards}
    found, rounds, new = _matched(typed, known, cards), {}, []
    present = {id: {each for slot in cards[id].slots for each in wordings(slot)} for id in cards}
    for at, each in typed.items():
        said, now = each.heard or ("",) * len(each.clues), present[each.card]
        marks = found[at].heard if at in found else tuple(_first_seen(each, said, cards[each.card]))
        if (note := Note(*_play(each), marks)) != found.get(at):
            new.append(note)
        # It may have been played in either language, so a change to one of them counts.
        heard = (
            own if is_marked(own) else min(mark.split("/"), key=now.__contains__)
            for own, mark in zip(said, note.heard, strict=True)
        )
        rounds[at] = replace(each, heard=tuple(heard))
    return rounds, new


def _first_seen(played: Round, said: Sequence[str], card: ClueCard) -> Iterator[str]:
    slots = {slot.number: slot for slot in card.slots}
    for number, heard in zip(played.clues, said, strict=True):
        if heard and not is_marked(heard):
            yield heard
        elif number not in slots and not heard:
            yield ""  # mistyped, which the log's reader then says
        elif number in slots and (
            slots[number].kind != "clue" or wordings(slots[number]).isdisjoint(said)
        ):
            yield wording_mark(slots[number])
        else:  # its present words were read from another slot, so this one had others
            yield digest(f"slot {number}")


def _play(each: Round | Note) -> tuple[str, int, tuple[int, ...], bool]:
    return each.card, each.guessers, each.clues, each.solved


def add_notes(log: Path, new: Sequence[Note], known: Sequence[Note]) -> None:
    """Adds the `new` notes, but for those that another run has added since `known` was read."""
    with locked(log):
        notes = read_notes(log)
        since = notes[len(known) :]
        for note in new:
            if note in since:
                since.remove(note)
            else:
                notes.append(note)
        write_file(notes_path(log), msgspec.json.Encoder().encode_lines(notes))
