"""Takes the files that players saved from the quiz into the deck's log."""

from pathlib import Path
from tempfile import TemporaryDirectory

from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log, load_log, log_path, unstarted
from balance.games.guessing.deck.logs import log_files
from balance.games.guessing.deck.recording import add_rows, rows_in
from balance.games.guessing.fit.heard import wordings
from balance.settings import Settings, reading_of
from balance.text.language import say, say_for


def add_file(name: str, content: bytes, deck: ClueDeck, settings: Settings) -> list[str]:
    """Adds the file's rounds that no log has yet, and says what it did."""
    reading, path = reading_of(settings), log_path(settings, deck)
    with TemporaryDirectory() as folder:
        copy = Path(folder, "rounds.csv")
        copy.write_bytes(content)
        try:
            rows = rows_in(copy, reading)
        except BalanceError:
            rows = []
        # Without an id, a round could not be told from its copy.
        if not rows or not all(row["round_id"] for row in rows):
            raise BalanceError(
                say(
                    "{name} was not added, as it is no file of rounds from the quiz. Ask the "
                    "player for the file that the quiz saves. A typed log is named as decks.log.",
                    name=name,
                )
            )
        try:
            log = load_log(copy, deck, None, settings, empty=True)
        except BalanceError as error:
            refusal = say("{name} was not added, as it has faults:", name=name)
            raise BalanceError(f"{refusal}\n{str(error).replace(str(copy), name)}") from None
    if not _is_of(deck, log):
        raise BalanceError(
            say(
                "{name} was not added, as its clues are not those of {deck}. Add it in the studio "
                "of the deck that its quiz was made from.",
                name=name,
                deck=deck.name,
            )
        )
    wanted = {each.id for each in log.rounds} - _ids_elsewhere(path, deck, settings)
    new = [row for row in rows if row["round_id"] in wanted]
    if count := add_rows(path, new, reading, deck.sheet.separator):
        told = say_for(
            count,
            "{name}: {count} new round added.",
            "{name}: {count} new rounds added.",
            name=name,
            count=count,
        )
    else:
        told = say("{name}: the log has all its rounds already.", name=name)
    return [told, *(each.replace(str(copy), name) for each in log.warnings)]


def _is_of(deck: ClueDeck, log: Log) -> bool:
    """Ids alone do not tell, as two decks may both number their cards from 1."""
    clues = {
        (card.id, digest)
        for card in deck.cards
        for slot in card.slots
        if slot.kind == "clue"
        for digest in wordings(slot)
    }
    return any((each.card, digest) in clues for each in log.rounds for digest in each.heard)


def _ids_elsewhere(log: Path, deck: ClueDeck, settings: Settings) -> set[str]:
    """The rounds of the other logs, which the studio only reads."""
    others = (path for path in log_files(settings, deck) if path != log and not unstarted(path))
    return {row["round_id"] for path in others for row in rows_in(path, reading_of(settings))}
