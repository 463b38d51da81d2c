"""The settings that each `--compare` asks for."""

from collections.abc import Sequence
from pathlib import Path

from balance.decks.settings import Settings, load_settings
from balance.errors import BalanceError


def changed_settings(
    config: Path | None, overrides: Sequence[str], changes: Sequence[str]
) -> dict[str, Settings]:
    """Each change on its own, on top of the base settings, by its "KEY=VALUE"."""
    changed = {}
    for change in changes:
        try:
            changed[change.strip()] = load_settings(config, [*overrides, change])
        except BalanceError as error:
            message = str(error).replace(f"--set {change}", f"--compare {change}")
            raise BalanceError(message) from None
    return changed
