"""Finds a deck's play-test logs, and reads any number of them as one."""

import os
from collections.abc import Iterable, Sequence
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log, load_log, log_beside, unstarted
from balance.games.guessing.fit.records import Round
from balance.settings import Settings
from balance.sheets.read.text import read_bytes
from balance.text.phrase import Text


def log_files(settings: Settings, deck: ClueDeck) -> list[Path]:
    """The logs that are named, else the one beside each of the deck's files. Some may not exist."""
    return (
        in_folders(map(Path, settings.decks.logs))
        if settings.decks.logs
        else [*map(log_beside, deck.files)]
    )


def in_folders(paths: Iterable[Path]) -> list[Path]:
    """The paths, with each folder's CSV files in its place."""
    return [
        file
        for path in paths
        for file in (sorted(path.glob("[!.~]*.[cC][sS][vV]")) if os.path.isdir(path) else [path])
    ]


def load_logs(
    paths: Sequence[Path],
    deck: ClueDeck | None,
    settings: Settings,
    sheet: str | None = None,
    *,
    empty: bool = False,
    borrowed: bool = False,
) -> Log:
    """The rounds of all the files, each once: by its id, or else because its file is a copy.

    The flags are those of `load_log`. A BalanceError lists the faults of all files.
    """
    rounds: dict[object, Round] = {}
    doubts: list[Text] = []
    contents: dict[bytes, Path] = {}
    errors = []
    for path in (each for each in paths if not (empty and unstarted(each))):
        try:
            may_be_empty = empty or len(paths) > 1
            log = load_log(
                path, deck, sheet, settings, empty=may_be_empty, noted=True, borrowed=borrowed
            )
        except BalanceError as error:
            errors.append(str(error))
            continue
        if (content := read_bytes(path)) not in contents:
            contents[content] = path
            doubts += log.doubts
            for each in log.rounds:
                # With the play, as a row that was copied and typed over is another round.
                key = (each.id, each.card, each.clues) if each.id else len(rounds)
                rounds.setdefault(key, each)
    if errors:
        raise BalanceError("\n".join(dict.fromkeys(errors)))
    first = next(iter(contents.values()), paths[0])
    return Log(tuple(rounds.values()), first, tuple(doubts), len(contents))
