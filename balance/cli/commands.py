"""The commands. Each imports its work only when it runs, to start quickly."""

import sys
from collections.abc import Sequence
from typing import Annotated, NoReturn

import typer

from balance.cli import console, workbench
from balance.cli import console as streams
from balance.cli import decks as clues
from balance.cli import decks as fit
from balance.cli import decks as odds
from balance.cli import decks as report
from balance.cli import decks as rewards
from balance.cli import decks as simulate
from balance.cli import decks as tune
from balance.cli import gate as check
from balance.cli import gate as diff
from balance.cli import gate as init
from balance.cli import workbench as advise
from balance.cli import workbench as goals
from balance.decks.write.atomic import advice
from balance.errors import BalanceError

app = typer.Typer(
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for command in (
    report.report,
    odds.odds,
    rewards.rewards,
    simulate.simulate,
    tune.tune,
    clues.clues,
    fit.fit,
    check.check,
    diff.diff,
    init.init,
    workbench.try_goal,
    advise.advise,
    goals.goals,
):
    # Left to itself, the list of commands cuts a long summary short instead of wrapping it.
    summary = (command.__doc__ or "").partition("\n")[0]
    app.command("try" if command is workbench.try_goal else None, short_help=summary)(command)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        console.result(f"balance {version('tabletop-balance')}\n")
        raise typer.Exit


@app.callback()
def _balance(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Is this deck fair, and what should change if it is not?

    \b
    Start with:
      balance report                     a report on the starter decks
      balance report cards.xlsx          a report on your own
      balance try "sum >= 10" --dice 2   the odds of one idea
      balance init my-game               a project of your own, with a CI check
    """


def run(args: Sequence[str] | None) -> None:
    streams.prepare()
    console.hurry()
    try:
        with console.compile_notices():
            app(args, prog_name="balance")
    except BalanceError as error:
        _fail(str(error))
    except OSError as error:  # such as no room for a library's scratch file, or for --help
        streams.settle(sys.stdout)
        if streams.is_closed_pipe(error):  # Typer knows only EPIPE, and ends like this for it
            raise SystemExit(1) from None
        _fail(f"cannot use {error.filename or 'the disk'}: {advice(error)}")
    except RuntimeError as error:  # how Python before 3.13 reports a link that leads to itself
        if not str(error).startswith("Symlink loop"):
            raise
        _fail(f"{error}. Name the file itself.")
    except MemoryError:
        _fail("out of memory. Close other programs, or try fewer cards or smaller ones.")


def _fail(message: str) -> NoReturn:
    console.tell(message)
    raise SystemExit(2) from None
