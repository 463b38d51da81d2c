"""Judges a project's clue deck by its play-test logs."""

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.guessing.deck.log import Log, unstarted
from balance.games.guessing.deck.logs import load_logs, log_files
from balance.games.guessing.fit.findings import log_warnings
from balance.games.guessing.fit.records import Fit
from balance.project.project import Project
from balance.results.finding import Finding
from balance.sheets.sheet import DeckError
from balance.sheets.write.atomic import same_file
from balance.text.language import say
from balance.text.phrase import phrase


def judged(deck: ClueDeck, project: Project) -> ClueDeck:
    """The deck with the figures of its logs, or as it is if they have no rounds."""
    log, fit = fitted(deck, project)
    if fit:
        from balance.games.guessing.fit.judged import judged_by

        deck = judged_by(deck, log, fit)
    elif log.doubts:
        deck = replace(deck, log_warnings=tuple(log_warnings(log)), unjudged=deck)
    remedy = phrase("Play some rounds, or correct log under [decks].")
    missing = tuple(
        Finding("reading", "warning", phrase("There is no log {path}.", path=path), remedy=remedy)
        for path in project.settings.decks.logs
        if not os.path.exists(path)
    )
    missing += tuple(_left_out(deck, project))
    if not missing:
        return deck
    return replace(deck, log_warnings=(*deck.log_warnings, *missing), unjudged=deck.written)


def _left_out(deck: ClueDeck, project: Project) -> Iterator[Finding]:
    """A warning for each log that would be read without `--log`, and is not read with it."""
    if not project.sets("decks.log"):
        return
    others = [each for each in project.overrides if each.partition("=")[0].strip() != "decks.log"]
    plain, named = Project.load(project.config, others), log_files(project.settings, deck)
    for path in () if _is_borrowed(deck, plain) else log_files(plain.settings, deck):
        if not (unstarted(path) or any(same_file(path, each) for each in named)):
            message = phrase("--log leaves out the deck's own log, {path}.", path=path)
            remedy = phrase("Add --log {path} to count its rounds too.", path=path)
            yield Finding("reading", "warning", message, remedy=remedy)


def fitted(deck: ClueDeck, project: Project) -> tuple[Log, Fit | None]:
    """The deck's logs and their fit. It has a fixed seed, so that all commands share it."""
    settings = project.for_deck(deck).settings
    if not (paths := log_files(settings, deck)):
        return Log((), deck.path), None
    log = load_logs(paths, deck, settings, empty=True, borrowed=_is_borrowed(deck, project))
    if not log.rounds:
        return log, None
    if faults := [str(DeckError(part.sheet, part.faults)) for part in deck.files if part.faults]:
        raise BalanceError("\n".join(faults))
    from balance.games.guessing.fit.judged import fit_deck  # SciPy is slow to load

    progress = project.plan(2).step(say("Fitting strengths"))
    return log, fit_deck(log, deck, settings.guessing, progress=progress)


def _is_borrowed(deck: ClueDeck, project: Project) -> bool:
    """Whether the log is that of the project's clue deck, and this is another, such as a copy."""
    named = project.settings.decks
    if project.sets("decks.log") or not (named.logs and named.clue_files):
        return False
    return not any(same_file(deck.path, Path(each)) for each in named.files)
