"""Typer, set up for this program: the shared flags, the language, and errors as exit codes."""

import inspect
import re
import sys
from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any, NoReturn, TypeVar

import typer
from typer.core import TyperCommand, TyperGroup

from balance.cli import console, options
from balance.errors import BalanceError
from balance.sheets.write.atomic import advice
from balance.text.language import LANGUAGES, N_, say, speaking

Flags = TypeVar("Flags", bound=Callable[..., None])

_START_WITH = {
    "balance report": N_("a report on the starter decks"),
    "balance report cards.xlsx": N_("a report on your own"),
    'balance try "sum >= 10" --dice 2': N_("the odds of one idea"),
    "balance init my-game": N_("a project of your own, with a CI check"),
}
_GROUPS = {  # of the help; the commands that none names are for both
    N_("For dice cards"): ("odds", "rewards", "tune", "try", "invent", "advise", "goals"),
    N_("For clue cards"): ("clues", "fit", "quiz"),
}
_COMMON = ("players", "trials", "seed", "everything", "format")  # after a command's own flags
EXAMPLES: dict[str, tuple[str, ...]] = {}  # by command

# The help of Typer's own flags is said like ours. Its headings and usage errors stay English.
_TYPER_FLAGS = (
    N_("Show this message and exit."),
    N_("Install completion for the current shell."),
    N_("Show completion for the current shell, to copy it or customize the installation."),
)
_LANG_SETTING = r"""(?m)^[^\w#\n]*(?:output\W+)?lang["']?\s*=\s*["']+(\w+)"""


class _TranslatedHelp:
    """Help is declared in English, and translated when it is asked for."""

    def get_help(self: Any, ctx: Any) -> str:
        if self.name in EXAMPLES:
            lines: Sequence[str] = EXAMPLES[self.name]
            title = say("Examples:") if len(lines) > 1 else say("Example:")
        else:
            lines = [f"{line:35}{say(what)}" for line, what in _START_WITH.items()]
            title = say("Start with:")
        helps = [(each, "help") for each in (self, *self.get_params(ctx))]
        helps += [(each, "short_help") for each in getattr(self, "commands", {}).values()]
        english = [getattr(*each) for each in helps]
        for (each, name), text in zip(helps, english, strict=True):
            if name == "short_help":  # or the list would cut a long summary instead of wrapping it
                each.short_help = say(each.help).partition("\n")[0]
            else:
                each.help = text and say(text)
        self.help += "\n  ".join([f"\n\n\b\n{title}", *lines])
        try:
            return super().get_help(ctx)  # type: ignore[misc, no-any-return]
        finally:
            for (each, name), text in zip(helps, english, strict=True):
                setattr(each, name, text)


class _Command(_TranslatedHelp, TyperCommand):
    def collect_usage_pieces(self, ctx: Any) -> list[str]:
        # Typer puts a required argument in braces, which here would read as a die's faces.
        return [piece.strip("{}") for piece in super().collect_usage_pieces(ctx)]


class _Group(_TranslatedHelp, TyperGroup):
    def format_commands(self, ctx: Any, formatter: Any) -> None:
        both = [name for name in self.commands if all(name not in g for g in _GROUPS.values())]
        size = max(map(len, self.commands))
        for title, names in (*_GROUPS.items(), (N_("For both"), both)):
            with formatter.section(say(title)):
                formatter.write_dl([(n.ljust(size), self.commands[n].short_help) for n in names])


app = typer.Typer(
    cls=_Group,
    no_args_is_help=True,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        console.result(f"balance {version('tabletop-balance')}\n")
        raise typer.Exit


@app.callback(help=N_("Is this deck fair, and what should change if it is not?"))
def _balance(
    version: Annotated[
        bool,
        typer.Option(
            "--version", callback=_show_version, is_eager=True, help=N_("Show the version.")
        ),
    ] = False,
    lang: options.Lang = options.Language.EN,
) -> None:
    pass


def command(help: str, *examples: str, name: str | None = None) -> Callable[[Flags], Flags]:
    """Adds a command, with `--lang`, and with the flags of `Shared` if it takes `shared`."""

    def add(function: Flags) -> Flags:
        own = dict(inspect.signature(function).parameters)
        shared = inspect.signature(options.Shared).parameters if own.pop("shared", None) else {}
        keyword = inspect.Parameter.KEYWORD_ONLY
        lang = inspect.Parameter(
            "lang", keyword, default=options.Language.EN, annotation=options.Lang
        )
        first = sorted(own.values(), key=lambda each: each.name in _COMMON)
        flags = [each.replace(kind=keyword) for each in (*first, lang, *shared.values())]

        def call(lang: options.Language, **given: Any) -> None:  # `run` has set the language
            if shared:
                given["shared"] = options.Shared(**{key: given.pop(key) for key in shared})
            function(**given)

        call.__signature__ = inspect.Signature(flags)  # type: ignore[attr-defined]
        call.__annotations__ = {each.name: each.annotation for each in flags}
        EXAMPLES[name or function.__name__] = examples
        app.command(name or function.__name__, cls=_Command, help=help)(call)
        return function

    return add


def run(app: typer.Typer, args: Sequence[str] | None) -> None:
    """Runs one command line in the language that it asks for. Bad input exits with 2."""
    console.prepare()
    console.defer_garbage_collection()
    with speaking(_language_asked(sys.argv[1:] if args is None else args)):
        try:
            with console.compile_notices():
                app(args, prog_name="balance")
        except BalanceError as error:
            _fail(str(error))
        except OSError as error:  # such as no room for a library's scratch file, or for --help
            console.settle(sys.stdout)
            if console.is_closed_pipe(error):  # Typer knows only EPIPE, and ends like this for it
                raise SystemExit(1) from None
            if error.filename:
                _fail(say("cannot use {file}: {cause}", file=error.filename, cause=advice(error)))
            _fail(say("cannot use the disk: {cause}", cause=advice(error)))
        except RuntimeError as error:  # how Python before 3.13 reports a link that leads to itself
            if not str(error).startswith("Symlink loop"):
                raise
            link = str(error).removeprefix("Symlink loop from ")
            _fail(say("Symlink loop from {link}. Name the file itself.", link=link))
        except MemoryError:
            _fail(say("out of memory. Close other programs, or try fewer cards or smaller ones."))


def _language_asked(args: Sequence[str]) -> str:
    """By `--lang`, `--set` or the settings file: before parsing, since that has its own errors."""
    words = [word for arg in args for word in (arg.split("=", 1) if arg[:2] == "--" else [arg])]

    def values(flag: str) -> list[str]:
        return [value for before, value in pairwise(words) if before == flag]

    # A pattern, unlike the TOML parser, finds it in a file with a fault to be reported.
    asked = []
    config = Path(["balance.toml", *values("--config")][-1])
    with suppress(OSError, ValueError):
        if config.is_file():  # a pipe can be read only once
            with config.open("rb") as file:
                text = (
                    file.read(1 << 20).replace(b"\0", b"").decode("ascii", "ignore")
                )  # UTF-16 too
            asked += re.findall(_LANG_SETTING, text)
    asked += re.findall(r"""(?m)^\s*output\.lang\s*=\s*["']?(\w+)""", "\n".join(values("--set")))
    return ["en", *(each for each in (*asked, *values("--lang")) if each in LANGUAGES)][-1]


def _fail(message: str) -> NoReturn:
    console.tell(message)
    raise SystemExit(2) from None
