"""`print`: a PDF of cards to cut out."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, cast

import msgspec

from balance.commands.project import DeckSource, Project
from balance.decks.project import kind_of, protect
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.guessing.deck.deck import ClueDeck
from balance.games.zocken.deck.deck import TaskDeck
from balance.run import Run
from balance.settings import Settings
from balance.sheets.deck import Deck, shuffled
from balance.sheets.write.outputs import check_outputs, write_outputs
from balance.text.language import say, speaking
from balance.text.phrase import phrase

if TYPE_CHECKING:
    from balance.render.printed import Printed


def print_deck(
    project: Project,
    deck: "DeckSource | None",
    out: str | PathLike[str],
    *,
    odds: bool = False,
    changed_since: Sequence[DeckSource] = (),
    players: int = PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> "Printed":
    """Writes a PDF of the deck's cards, or of those that the decks in `changed_since` lack."""
    target, run = Path(out), project.plan(players, seed=seed)
    decks = project.decks(None if deck is None else [deck])
    decks = tuple(sorted(decks, key=lambda each: isinstance(each, ClueDeck)))
    cards, old = _with_older(project, decks, changed_since)
    read = [part.path for each in (*decks, old) if each for part in each.files]
    logo = project.settings.publish.logo
    protect([target], project.settings, project.config, [*read, *([Path(logo)] if logo else [])])
    if target.suffix.lower() != ".pdf":
        raise BalanceError(say("{path}: the cards are a PDF; end the name in .pdf", path=target))
    check_outputs([target], force)
    printed = cut_outs(cards, run, odds, old, target)
    if printed.content:
        write_outputs({target: printed.content}, force)
    notices = [
        phrase(
            "{place} is not printed; to print it, name its file, or its sheet with --sheet.",
            place=each.sheet.place(),
        )
        for each in decks
        if each is not cards and not each.starter
    ]
    if odds and isinstance(cards, ClueDeck):
        notices.append(phrase("--odds is for task cards; clue cards are printed without."))
    return replace(printed, notices=(*printed.notices, *notices))


def print_cards(
    deck: DeckSource,
    out: str | PathLike[str],
    *,
    odds: bool = False,
    changed_since: "DeckSource | None" = None,
    players: int = PLAYERS,
    seed: int | None = None,
    settings: Settings | None = None,
    lang: str = "en",
    force: bool = False,
) -> tuple[str, ...]:
    """Write a PDF of cards to cut out, and return the warnings, such as of text that is too long.

    With `changed_since`, only the cards that this older deck lacks; if there are none, no file.
    A file that is not our own output, or was edited since, is replaced only with `force`.
    """
    old = [] if changed_since is None else [changed_since]
    with speaking(lang):
        printed = print_deck(
            Project.of(settings),
            deck,
            out,
            odds=odds,
            changed_since=old,
            players=players,
            seed=seed,
            force=force,
        )
        return tuple(found.text for found in printed.warnings)


def _with_older(
    project: Project, decks: Sequence[Deck], older: Sequence[DeckSource]
) -> tuple[Deck, Deck | None]:
    """The deck to print, and the older one of its kind."""
    if not older:
        return decks[0], None
    for path in (Path(each) for each in older if isinstance(each, str | PathLike)):
        if kind_of(path, project.settings) == say("a baseline"):
            raise BalanceError(
                say("--changed-since {old}: this is a baseline; name the older deck", old=path)
            )
    # An expansion that is added now is new, so the older deck does not get it.
    paths = msgspec.structs.replace(project.settings.decks, expansions=())
    alone = replace(project, settings=msgspec.structs.replace(project.settings, decks=paths))
    olds = alone.decks(older)
    for deck in decks:
        if alike := [old for old in olds if type(old) is type(deck)]:
            return deck, shuffled(alike)
    raise BalanceError(
        say(
            "--changed-since {old}: a task deck and a clue deck cannot be compared; name an older "
            "version of {new}",
            old=olds[0].path,
            new=decks[0].name,
        )
    )


def cut_outs(
    deck: Deck, run: Run, odds: bool = False, old: Deck | None = None, target: Path | None = None
) -> "Printed":
    """The PDF, not yet written. Without a `target` it is a download, and ends with its warnings."""
    from balance.games.guessing.printing import clue_print_job
    from balance.games.zocken.printing.cards import task_print_job
    from balance.render.printed import print_job

    if isinstance(deck, TaskDeck):
        job = task_print_job(deck, run, odds, cast(TaskDeck | None, old))
    else:
        job = clue_print_job(cast(ClueDeck, deck), cast(ClueDeck | None, old))
    run.step(say("Setting the cards"))
    return print_job(job, run.settings.publish, run.players, target)
