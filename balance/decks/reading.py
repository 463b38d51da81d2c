"""What a project says about how its files are read."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Reading:
    columns: tuple[tuple[str, str], ...] = ()  # (field, heading); no heading says "there is none"
    encoding: str | None = None
    # As the first release read a file, which is what its baselines record.
    first: bool = False


PLAIN = Reading()
