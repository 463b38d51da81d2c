"""What a published file was made from, so that its figures can be made again."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import msgspec

from balance.decks.deck import Deck
from balance.decks.settings import Settings
from balance.language import language, say
from balance.reporting.defaults import PROGRAM
from balance.reporting.page import Points
from balance.reporting.run import Run

_SHAPING = ("guessing", "rewards", "zocken", "columns")  # [check] changes no figure of a report


@dataclass(frozen=True)
class Provenance:
    decks: tuple[Deck, ...]
    run: Run
    assumptions: tuple[Points, ...]  # one for each deck

    def record(self) -> dict[str, object]:
        return {
            "program": PROGRAM,
            "version": version(PROGRAM),
            "seed": self.run.seed,
            "players": self.run.players,
            "lang": language(),
            "inputs": [
                {"file": deck.name, "sheet": deck.sheet.name, "sha256": deck.sheet.sha256}
                for deck in self._files()
            ],
            "settings": {"sha256": self._settings_sha256(), "changed": self._changed()},
        }

    def origin(self) -> Points:
        made = say(
            "Made by {program} {version}, with seed {seed}, for a table of {players}.",
            program=PROGRAM,
            version=version(PROGRAM),
            seed=self.run.seed,
            players=self.run.players,
        )
        changed = ", ".join(
            f"{key}={msgspec.json.encode(value).decode()}" for key, value in self._changed().items()
        )
        settings = say(
            "Settings ({changed}): SHA-256 {checksum}",
            changed=changed or say("all at their defaults"),
            checksum=self._settings_sha256(),
        )
        files = (f"{_named(deck)}: SHA-256 {deck.sheet.sha256}" for deck in self._files())
        return Points(say("Made from"), (made, *files, settings))

    def blocks(self) -> tuple[Points, ...]:
        return (*self.assumptions, self.origin())

    def lines(self) -> list[str]:
        """Everything as plain text, for a file's metadata."""
        return [*self.origin().items, *(text for each in self.assumptions for text in each.items)]

    def _files(self) -> list[Deck]:
        return [part for deck in self.decks for part in deck.files]

    def _settings_sha256(self) -> str:
        """Of the values in force, since a file's bytes would miss `--set` and the defaults."""
        return hashlib.sha256(msgspec.json.encode(_values(self.run.settings))).hexdigest()

    def _changed(self) -> dict[str, object]:
        usual = _values(Settings())
        return {
            k: value for k, value in _values(self.run.settings).items() if value != usual.get(k)
        }


def provenance(assumed: Sequence[tuple[Deck, tuple[str, ...]]], run: Run) -> Provenance:
    points = tuple(Points(deck.name, texts) for deck, texts in assumed)
    return Provenance(tuple(deck for deck, _ in assumed), run, points)


def _named(deck: Deck) -> str:
    return f"{deck.name} ({deck.sheet.name})" if deck.sheet.name else deck.name


def _values(settings: Settings) -> dict[str, object]:
    encoding = settings.decks.encoding
    return {
        f"{table}.{key}": value
        for table in _SHAPING
        for key, value in sorted(msgspec.to_builtins(getattr(settings, table)).items())
    } | ({"decks.encoding": encoding} if encoding else {})
