"""The commands for working on dice cards."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from balance import defaults
from balance.cli import console, options
from balance.cli.parser import command
from balance.errors import BalanceError
from balance.text.language import N_, say

if TYPE_CHECKING:
    from balance.project.project import Project

# `try` and `invent` take these alike, with their own defaults.
_DICE = Option(
    "--dice", callback=options.text, metavar="D", help=N_("Such as 5, 2d8, 3..6 or 2..4d8.")
)
_ROLLS = Option(
    "--rolls",
    callback=options.text,
    metavar="R",
    help=N_("Such as 3, unlimited, 1..4 or 1,3,unlimited."),
)
_WHO = Option("--for", metavar="WHO", help=N_("Who rolls: 1, 2 (a duel), all, or a list."))


def _require_deck(project: "Project", deck: Path | None) -> None:
    if project.settings.decks.expansions and deck is None:
        raise BalanceError(say("--with adds to a deck; name that deck with --deck"))


@command(
    N_(
        "Write a better-balanced copy of a task deck.\n\n"
        "Changes the chips of as few cards as it can, until harder cards never pay less. With"
        " --vary it also evens out how much each card helps or hurts. Cards marked in a "
        '"locked" column stay. With an expansion, only its cards change, to fit the base '
        "deck."
    ),
    "balance tune cards.csv --out tuned.csv",
    "balance tune cards.xlsx --out tuned.xlsx --vary dice,rolls --max-changes 8",
    "balance tune cards.csv --with more.csv --out more-tuned.csv",
)
def tune(
    shared: options.Shared,
    out: options.NewDeck,
    deck: options.DeckPath = None,
    vary: Annotated[
        str, Option("--vary", metavar="LIST", help=N_("What else may change: dice, rolls or both."))
    ] = "",
    max_changes: Annotated[
        int | None, Option("--max-changes", metavar="N", help=N_("Change at most so many cards."))
    ] = None,
    games: Annotated[
        int | None,
        Option(
            "--games",
            callback=options.games_limit,
            metavar="N",
            help=N_("Games for each deck tried. Default: 200,000."),
        ),
    ] = None,
    bots: Annotated[
        str, Option("--bots", metavar="NAMES", help=N_("One bot for all seats, or one for each."))
    ] = defaults.BOTS,
    only: options.Only = None,
    force: options.Force = False,
    players: options.Players = defaults.PLAYERS,
    seed: options.Seed = None,
    everything: options.Everything = False,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance tune`."""
    from balance.api import tune_deck

    with shared.project() as project:
        result = tune_deck(
            project,
            deck,
            out,
            vary=vary,
            max_changes=max_changes,
            players=players,
            games=games,
            bots=bots,
            seed=seed,
            force=force,
            only=only,
        )
    console.show(result, format, everything)


@command(
    N_(
        "The odds of one idea, without a file.\n\n"
        "Ranges and lists give a grid of up to 200 variants."
    ),
    'balance try "kind >= 4" --dice 5 --rolls 3 --keep yes',
    'balance try "kind >= 4" --dice 4..6 --rolls 1..4 --keep yes,no --target 35%',
    'balance try "most sum" --dice 2d8 --for all --players 5 --deck cards.csv',
    name="try",
)
def try_goal(
    shared: options.Shared,
    goal: Annotated[
        str,
        Argument(metavar="GOAL", callback=options.text, help=N_('In quotes, such as "kind >= 4".')),
    ],
    dice: Annotated[str, _DICE],
    rolls: Annotated[str, _ROLLS] = "1",
    keep: Annotated[
        str | None,
        Option(
            "--keep",
            callback=options.text,
            metavar="K",
            help=N_('no, yes, lock, "yes, reroll 2", or a list. Default: no.'),
        ),
    ] = None,
    who: Annotated[str, _WHO] = "1",
    target: Annotated[
        str | None,
        Option(
            "--target",
            metavar="P",
            help=N_(
                "Mark the variant nearest these odds or this mean score, or all within a range "
                "such as 30..40%."
            ),
        ),
    ] = None,
    deck: Annotated[
        Path | None,
        Option("--deck", metavar="DECK", help=N_("Say what it should pay in this deck.")),
    ] = None,
    play: options.Playing = options.Play.BEST,
    players: options.Players = defaults.PLAYERS,
    trials: options.Trials = None,
    seed: options.Seed = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance try`."""
    from balance.api import try_goal

    with shared.project() as project:
        _require_deck(project, deck)
        result = try_goal(
            project,
            goal,
            dice,
            rolls,
            keep,
            who,
            players=players,
            target=target,
            deck=deck,
            play=play.value,
            trials=trials,
            seed=seed,
        )
    console.show(result, format)


@command(
    N_(
        "Find new cards with the odds that you ask for.\n\n"
        "Each has a ready text and a reward. With a deck and no --odds, it fills the deck's gaps."
    ),
    "balance invent --odds 20..30%",
    "balance invent --odds 30..40% --for 2 --count 5 --deck cards.csv",
    "balance invent --deck cards.csv",
)
def invent(
    shared: options.Shared,
    odds: Annotated[
        str | None,
        Option("--odds", callback=options.text, metavar="P", help=N_("Such as 20..30% or 35%.")),
    ] = None,
    count: Annotated[
        int, Option("--count", metavar="N", help=N_("How many cards, up to 50."))
    ] = 10,
    deck: Annotated[
        Path | None,
        Option(
            "--deck",
            metavar="DECK",
            help=N_("Price them for this deck, and repeat none of its cards."),
        ),
    ] = None,
    dice: Annotated[str | None, _DICE] = None,
    rolls: Annotated[str | None, _ROLLS] = None,
    keep: Annotated[
        str | None,
        Option("--keep", callback=options.text, metavar="K", help=N_("no, yes, lock, or a list.")),
    ] = None,
    who: Annotated[str | None, _WHO] = None,
    players: options.Players = defaults.PLAYERS,
    seed: Annotated[
        int | None, Option("--seed", metavar="S", help=N_("Another seed gives other cards."))
    ] = None,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance invent`."""
    from balance.api import invent

    with shared.project() as project:
        _require_deck(project, deck)
        result = invent(
            project,
            odds,
            deck,
            count=count,
            dice=dice,
            rolls=rolls,
            keep=keep,
            who=who,
            players=players,
            seed=seed,
        )
    console.show(result, format)


@command(
    N_("What to keep, call or do next, with the odds of every choice."),
    "balance advise --card full-house --throw 1,1,3,4,6",
    "balance advise --card full-house --throw 1,1,3,4,6 --throw 1,1,3,3,5",
    "balance advise cards.csv --card duel --throw 2,5,6 --beat 14",
    'balance advise --goal "kind >= 4" --dice 5 --rolls 3 --keep yes --throw 2,2,3,5,5',
)
def advise(
    shared: options.Shared,
    card: Annotated[
        str | None,
        Option("--card", callback=options.text, metavar="ID", help=N_("The card's id or name.")),
    ] = None,
    deck: options.DeckPath = None,
    named_deck: Annotated[
        Path | None, Option("--deck", metavar="DECK", help=N_("Another way to name the deck."))
    ] = None,
    goal: Annotated[
        str | None,
        Option(
            "--goal",
            callback=options.text,
            metavar="GOAL",
            help=N_("In place of a deck and --card."),
        ),
    ] = None,
    dice: Annotated[
        str | None,
        Option(
            "--dice", callback=options.text, metavar="D", help=N_("With --goal: such as 5 or 2d8.")
        ),
    ] = None,
    rolls: Annotated[
        str | None,
        Option(
            "--rolls",
            callback=options.text,
            metavar="R",
            help=N_("With --goal: such as 3 or unlimited. Default: 1."),
        ),
    ] = None,
    keep: Annotated[
        str | None,
        Option(
            "--keep",
            callback=options.text,
            metavar="K",
            help=N_("With --goal: no, yes or lock, and any rules. Default: no."),
        ),
    ] = None,
    who: Annotated[
        str | None,
        Option("--for", metavar="WHO", help=N_("With --goal: 1, 2 (a duel) or all. Default: 1.")),
    ] = None,
    throws: Annotated[
        list[str] | None,
        Option(
            "--throw",
            metavar="FACES",
            help=N_(
                "All the dice after a roll; once for each roll. Write a colour as red:6, a die "
                "that was kept as 6*, and one then placed on line 2 as 6@2."
            ),
        ),
    ] = None,
    calls: Annotated[
        list[str] | None,
        Option("--call", metavar="X", help=N_("What was called; for `call each`, once a throw.")),
    ] = None,
    locked: Annotated[
        str | None,
        Option("--locked", metavar="FACES", help=N_("Dice locked before the last throw, or none.")),
    ] = None,
    rival: Annotated[
        str | None,
        Option("--rival", metavar="FACES", help=N_("On a versus card, the opponent's throw.")),
    ] = None,
    beat: Annotated[
        str | None,
        Option(
            "--beat",
            metavar="SCORE",
            help=N_("In a contest, the score to beat. Add any tie-breakers, as in 2,14."),
        ),
    ] = None,
    seat: Annotated[
        int | None,
        Option(
            "--seat", metavar="N", help=N_("In a contest. Default: 0, or with --beat the last.")
        ),
    ] = None,
    players: options.Players = defaults.PLAYERS,
    format: options.OutputFormat = options.Format.TABLE,
) -> None:
    """The flags of `balance advise`."""
    from balance.api import advise

    if deck and named_deck and deck != named_deck:
        raise BalanceError(say("advice is for a card of one deck; name only one"))
    with shared.project() as project:
        result = advise(
            project,
            card,
            deck or named_deck,
            goal=goal,
            dice=dice,
            rolls=rolls,
            keep=keep,
            who=who,
            throws=throws or (),
            calls=calls or (),
            locked=locked,
            rival=rival,
            beat=beat,
            seat=seat,
            players=players,
        )
    console.show(result, format)


@command(N_("The goal language at a glance."), "balance goals")
def goals() -> None:
    """The flags of `balance goals`."""
    from balance.api import goals

    console.result(str(goals()))
