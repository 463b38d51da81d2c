"""What a report was made from: the program, the seed, the files and the settings."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.metadata import version

import msgspec

from balance.defaults import PROGRAM
from balance.results.page import Chapter, Input, Points
from balance.text.language import language, say


@dataclass(frozen=True)
class Provenance:
    """Every file of a report holds this, so that a figure can be traced and made again."""

    chapters: Sequence[Chapter]
    players: int
    seed: int

    def record(self) -> dict[str, object]:
        """For report.json."""
        return {
            "program": PROGRAM,
            "version": version(PROGRAM),
            "seed": self.seed,
            "players": self.players,
            "lang": language(),
            "inputs": self._inputs(),
            "settings": {"sha256": self._settings_sha256(), "changed": self._changed()},
        }

    def origin(self) -> Points:
        """The same for people."""
        made = say(
            "Made by {program} {version}, with seed {seed}, for a table of {players}.",
            program=PROGRAM,
            version=version(PROGRAM),
            seed=self.seed,
            players=self.players,
        )
        changed = ", ".join(
            f"{key}={msgspec.json.encode(value).decode()}" for key, value in self._changed().items()
        )
        settings = say(
            "Settings ({changed}): SHA-256 {checksum}",
            changed=changed or say("all at their defaults"),
            checksum=self._settings_sha256(),
        )
        files = (f"{_named(each)}: SHA-256 {each.sha256}" for each in self._inputs())
        return Points(say("Made from"), (made, *files, settings))

    def assumptions(self) -> list[Points]:
        """A list for each chapter."""
        return [Points(each.name, each.assumptions) for each in self.chapters]

    def lines(self) -> list[str]:
        """Everything as plain text, for a file's metadata."""
        return [text for each in (self.origin(), *self.assumptions()) for text in each.items]

    def _inputs(self) -> list[Input]:
        return [file for each in self.chapters for file in each.inputs]

    def _settings_sha256(self) -> str:
        """Of the values in force, since a file's bytes would miss `--set` and the defaults."""
        values = {key: value for each in self.chapters for key, value in each.settings.items()}
        return hashlib.sha256(msgspec.json.encode(values)).hexdigest()

    def _changed(self) -> dict[str, object]:
        return {
            key: value
            for each in self.chapters
            for key, value in each.settings.items()
            if value != each.defaults.get(key)
        }


def _named(file: Input) -> str:
    return f"{file.file} ({file.sheet})" if file.sheet else file.file
