"""A check's result, sorted the way that every format shows it."""

from dataclasses import dataclass, field

from balance.regression.results import Check, CheckedDeck, Finding, Status, Update
from balance.reporting.gate.places import Place, Places, repository_path
from balance.reporting.numbers import counted


@dataclass(frozen=True)
class Outcome:
    """Each finding is in exactly one of `failures`, `known`, `excused` and `warnings`."""

    check: Check
    update: Update | None = None
    places: Places = field(default_factory=Places)

    @classmethod
    def of(cls, result: Check | Update) -> "Outcome":
        check, update = (result.check, result) if isinstance(result, Update) else (result, None)
        return cls(check, update, Places(check.decks[0].reading))

    @property
    def failures(self) -> tuple[Finding, ...]:
        return self.check.failures

    @property
    def known(self) -> tuple[Finding, ...]:
        return self._passing("known")

    @property
    def excused(self) -> tuple[Finding, ...]:
        return self._passing("excused")

    @property
    def warnings(self) -> tuple[Finding, ...]:
        return self._passing("warning")

    @property
    def skipped(self) -> tuple[str, ...]:
        """A sentence for each reason that kept rules from being checked."""
        rules: dict[tuple[str, str], list[str]] = {}
        for deck in self.check.decks:
            for rule, why in deck.skipped:
                rules.setdefault((deck.path.name, why.rstrip(".")), []).append(rule)
        return tuple(
            f"Not checked in {name} ({', '.join(names)}): {why}."
            for (name, why), names in rules.items()
        )

    @property
    def deck_warnings(self) -> tuple[str, ...]:
        return tuple(text for deck in self.check.decks for text in deck.warnings)

    @property
    def verdict(self) -> str:
        counts = {
            "finding": len(self.failures),
            "known finding": len(self.known),
            "excused finding": len(self.excused),
            "warning": len(self.warnings),
        }
        parts = [counted(count, noun) for noun, count in counts.items() if count]
        if self.check.passed:
            return f"Balance check passed{', with ' if parts else ''}{', '.join(parts)}."
        others = f" (besides {', '.join(parts[1:])})" if parts[1:] else ""
        return f"Balance check failed: {parts[0]}{others}."

    @property
    def advice(self) -> tuple[str, ...]:
        baseline = repository_path(self.check.baseline)
        if self.update:
            if not self.update.written:
                return (f"The baseline {baseline} was up to date.",)
            return (f"{'Wrote' if self.update.created else 'Updated'} the baseline {baseline}.",)
        if any(found.status == "new" for found in self.failures):
            return (f"If that is intended, run balance check --update and commit {baseline}.",)
        if self.failures:
            return ("With --strict, known findings fail too: fix them, or excuse them.",)
        return ()

    @property
    def basis(self) -> str:
        check = self.check
        decks = ", ".join(map(_described, check.decks))
        games = f"{check.games:,} games, {check.bots} bots" if check.games else "no whole games"
        return f"Checked {decks}: {check.players} players, {games}, seed {check.seed}."

    def place(self, found: Finding) -> Place:
        return self.places.of(found.deck, found.row)

    def _passing(self, status: Status) -> tuple[Finding, ...]:
        found = self.check.findings
        return tuple(each for each in found if each.status == status and not self.check.fails(each))


def _described(deck: CheckedDeck) -> str:
    rows = f", {counted(len(deck.skipped_rows), 'row')} skipped" if deck.skipped_rows else ""
    files = " + ".join(path.name for path in deck.files)
    return f"{files} ({counted(len(deck.cards), 'card')}{rows})"
