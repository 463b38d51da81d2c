"""`print`: a PDF of cards to cut out."""

from collections.abc import Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

import msgspec

from balance.commands.project import DeckSource, Project
from balance.decks.deck import ClueDeck, Deck, TaskDeck, shuffled
from balance.decks.project import kind_of, protect
from balance.decks.settings import Settings
from balance.decks.write.outputs import check_outputs, write_outputs
from balance.defaults import PLAYERS
from balance.errors import BalanceError
from balance.games.zocken.analysis import TaskAnalysis
from balance.run import Run
from balance.text.language import say, speaking
from balance.text.numbers import whole
from balance.views.answer import Answer
from balance.views.page import Finding
from balance.views.printing import (
    Printed,
    face_warnings,
    faces_of,
    fit_warnings,
    lacking,
    print_answer,
)

MOST_CARDS = 20_000


def run_print(
    project: Project,
    deck: "DeckSource | None",
    out: str | PathLike[str],
    *,
    odds: bool = False,
    changed_since: Sequence[DeckSource] = (),
    players: int = PLAYERS,
    seed: int | None = None,
    force: bool = False,
) -> Answer:
    target, run = Path(out), project.plan(players, seed=seed)
    decks = project.decks(None if deck is None else [deck])
    decks = tuple(sorted(decks, key=lambda each: isinstance(each, ClueDeck)))
    cards, old = _pair(project, decks, changed_since)
    read = [part.path for each in (*decks, old) if each for part in each.files]
    logo = project.settings.publish.logo
    protect([target], project.settings, project.config, [*read, *([Path(logo)] if logo else [])])
    if target.suffix.lower() != ".pdf":
        raise BalanceError(say("{path}: the cards are a PDF; end the name in .pdf", path=target))
    check_outputs([target], force)
    printed = cut_outs(cards, run, odds, old)
    if printed.content:
        write_outputs({target: printed.content}, force)
    notices = [
        say(
            "{place} is not printed; to print it, name its file, or its sheet with --sheet.",
            place=each.sheet.place(),
        )
        for each in decks
        if each is not cards and not each.starter
    ]
    if odds and isinstance(cards, ClueDeck):
        notices.append(say("--odds is for task cards; clue cards are printed without."))
    return print_answer(printed, cards, run, target, notices)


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
        answer = run_print(
            Project.of(settings),
            deck,
            out,
            odds=odds,
            changed_since=old,
            players=players,
            seed=seed,
            force=force,
        )
        return tuple(found.text for found in answer.warnings)


def _pair(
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
    deck: Deck, run: Run, odds: bool = False, old: Deck | None = None, download: bool = False
) -> Printed:
    """A `download` has no terminal to warn on, so its warnings are its last page."""
    from balance.render.cutouts import press_for

    tasks = TaskAnalysis(deck, run) if odds and isinstance(deck, TaskDeck) else None
    faces = faces_of(deck, run.players, odds, tasks.solved if tasks else None)
    if not faces:
        raise BalanceError(say("No card has a copy."))
    before = faces_of(old, run.players, odds) if old else []
    wanted = list(lacking(faces, before))
    if (count := sum(copies for _, copies in wanted)) > MOST_CARDS:
        raise BalanceError(
            say(
                "{deck}: {count} cards are too many to print; the limit is {most}. Lower the "
                "copies, or split the deck.",
                deck=deck.name,
                count=whole(count),
                most=whole(MOST_CARDS),
            )
        )
    run.step(say("Setting the cards"))
    publish = run.settings.publish
    press = press_for(faces, publish)
    press.require_room()
    cards = [(press.set(face), copies) for face, copies in wanted]
    warnings = [
        *face_warnings(deck, [face for face, _ in wanted], run, tasks),
        *fit_warnings((each.face, each.fit) for each, _ in cards),
        *press.warnings(each for each, _ in cards),
    ]
    if before and press_for(before, publish).card != press.card:
        message = say("The older deck's cards have another size, so the two will not mix.")
        warnings.append(Finding("warning", message, say("Print the whole deck again.")))
    notes = [found.text for found in warnings if download]
    form = isinstance(deck, ClueDeck) and not old
    content, pages = press.pdf(cards, deck.path.stem, notes, form) if cards else (b"", 0)
    rows = [(each.face, copies, each.fit) for each, copies in cards]
    return Printed(content, rows, press.card, pages, warnings, list(lacking(before, faces)), form)
