"""Runs a user's Python file, and turns whatever goes wrong in it into a message with its line."""

import ctypes
import dis
import linecache
import random
import re
import sys
import threading
import traceback
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, redirect_stdout
from dataclasses import is_dataclass
from os import PathLike
from pathlib import Path
from types import CodeType, FrameType, FunctionType, ModuleType
from typing import Any, cast

import msgspec

from balance.errors import BalanceError
from balance.game import Game
from balance.text.language import N_, say

PATIENCE = 10.0  # seconds that one round may take
_LOOKS = 20  # in that time; counting them, a computer that slept does not take it for a hang
_PARTS = {
    "settings": N_(
        "the game needs settings, a dataclass object with the defaults, as in settings = Settings()"
    ),
    "bots": N_('the game needs bots, a dict of at least one, as in bots = {{"careful": careful}}'),
    "play": N_("the game needs a function play(table) that yields the standings after each round"),
}


class MistakeError(BalanceError):
    """A mistake in a game's file. The message opens with the file and, if known, the line."""

    def __init__(self, file: str, line: int | None, cause: str) -> None:
        place = say("{file}, line {line}", file=file, line=line) if line else file
        super().__init__(f"{place}: {cause}")


class _Hang(BaseException):
    """No `Exception`, so that a game's own `except Exception` does not swallow it."""


def load_game(path: str | PathLike[str]) -> Game:
    """Runs the file and returns the game that it describes. Nothing else runs a user's file."""
    file = Path(path)
    if file.suffix.lower() != ".py":
        raise MistakeError(str(file), None, say("a game is a Python file, whose name ends in .py"))
    try:
        source = file.read_bytes()
    except OSError as error:
        cause = say("cannot read the game's file ({cause})", cause=error.strerror)
        raise MistakeError(str(file), None, cause) from None
    module = ModuleType(f"_balance_game_{file.stem}")
    module.__file__ = str(file)
    sys.modules[module.__name__] = module  # dataclasses look their module up there
    # As with `python FILE.py`, it can import its neighbours, though they hide no library.
    if (folder := str(file.resolve().parent)) not in sys.path:
        sys.path.append(folder)
    with mistakes_in(str(file)):
        exec(compile(source, str(file), "exec", dont_inherit=True), vars(module))
    return checked(module)


def checked(game: Any) -> Game:
    """The object itself, if it has the parts of a game."""
    settings, bots = getattr(game, "settings", None), getattr(game, "bots", None)
    if isinstance(settings, type):
        cause = say("the brackets are missing; write settings = {name}()", name=settings.__name__)
        raise _mistake_at(game, r"\s*settings\b[^=]*=", cause)
    fine = {
        "settings": isinstance(settings, msgspec.Struct) or is_dataclass(settings),
        "bots": isinstance(bots, Mapping) and bots and all(isinstance(name, str) for name in bots),
        "play": callable(getattr(game, "play", None)),
    }
    faults = [say(_PARTS[part]) for part in _PARTS if not fine[part]]
    sizes = getattr(game, "players", [2])
    if not isinstance(sizes, list | tuple | range) or {type(size) for size in sizes} != {int}:
        faults.append(say("players must list the table sizes, as in players = [2, 3, 4]"))
    if faults:
        raise MistakeError(file_of(game), None, "; ".join(faults))
    _check_typed(game, type(settings))
    return cast(Game, game)


def _check_typed(game: object, kind: type) -> None:
    """Python takes a field without a type for a constant, which nothing could then change."""
    typed = {name for each in kind.__mro__ for name in getattr(each, "__annotations__", ())}
    for name, value in vars(kind).items():
        plain = isinstance(value, int | float | str | list | tuple)
        if plain and name not in typed and not (name.startswith("_") or name.isupper()):
            cause = say(
                "{name} has no type, so it is no setting; write {line}",
                name=name,
                line=f"{name}: {type(value).__name__} = {value!r}",
            )
            raise _mistake_at(game, rf"\s+{re.escape(name)}\s*=", cause)


def _mistake_at(game: object, pattern: str, cause: str) -> MistakeError:
    """A mistake at the first line of the game's file that starts with this pattern."""
    file = file_of(game)
    linecache.checkcache(file)
    lines = enumerate(linecache.getlines(file), 1)
    return MistakeError(file, next((at for at, s in lines if re.match(pattern, s)), None), cause)


def check_reads_table(game: Game) -> None:
    """Refuses a file whose functions read its own `settings`, since no change would reach those."""
    file = file_of(game)
    names = vars(game).values() if isinstance(game, ModuleType) else ()
    codes = [each.__code__ for each in (*names, *game.bots.values()) if type(each) is FunctionType]
    lines: dict[str, int | None] = {}
    while codes:
        if (code := codes.pop()).co_filename == file:
            codes += (each for each in code.co_consts if isinstance(each, CodeType))
            uses = (each for each in dis.get_instructions(code) if each.argval == "settings")
            lines |= {each.opname: each.positions and each.positions.lineno for each in uses}
    if names and "LOAD_GLOBAL" in lines and "STORE_GLOBAL" not in lines:
        cause = say(
            "this reads the file's settings, which --set and --compare do not change; read "
            "table.settings instead"
        )
        raise MistakeError(file, lines["LOAD_GLOBAL"], cause)


def global_random_line(file: str, replay: Callable[[], object]) -> int | None:
    """The first line of `file` that draws from the module `random` while `replay` runs."""
    shared, lines = cast(Any, random.random).__self__, list[int]()

    def watch(frame: FrameType, event: str, called: object) -> None:
        if not lines and event == "c_call" and getattr(called, "__self__", None) is shared:
            stack = traceback.walk_stack(frame)
            lines.extend(line for each, line in stack if each.f_code.co_filename == file)

    before = sys.getprofile()
    sys.setprofile(watch)
    try:
        replay()
    finally:
        sys.setprofile(before)
    return lines[0] if lines else None


def file_of(game: object) -> str:
    """The file in which a game is written."""
    code = getattr(getattr(game, "play", None), "__code__", None)
    return str(getattr(game, "__file__", code.co_filename if code else type(game).__name__))


@contextmanager
def mistakes_in(file: str) -> Iterator[None]:
    """Reports any exception at the last line of `file` that it passed through.

    What the game prints goes to stderr, where it cannot spoil JSON or CSV.
    """
    try:
        with redirect_stdout(sys.stderr):
            yield
    except MistakeError:
        raise
    except SyntaxError as error:
        raise MistakeError(error.filename or file, error.lineno, _cause(error)) from error
    except (Exception, SystemExit, _Hang) as error:
        frames = traceback.walk_tb(error.__traceback__)
        lines = [line for frame, line in frames if frame.f_code.co_filename == file]
        raise MistakeError(file, lines[-1] if lines else None, _cause(error)) from error


def _cause(error: BaseException) -> str:
    if isinstance(error, _Hang):
        return say(
            "a round has not ended after {seconds} seconds; check that this loop ends, and "
            "yield the standings after each round",
            seconds=round(PATIENCE),
        )
    if isinstance(error, BalanceError):
        return str(error)
    text = error.msg if isinstance(error, SyntaxError) else str(error)
    return f"{type(error).__name__}: {text}" if text else type(error).__name__


@contextmanager
def watchdog(position: Callable[[], object]) -> Iterator[None]:
    """Interrupts the calling thread once `position` has stayed the same for `PATIENCE` seconds.

    A timer signal would do, but not on Windows or outside the main thread.
    """
    done, thread = threading.Event(), ctypes.c_ulong(threading.get_ident())

    def watch() -> None:
        last, looks = position(), 0
        while not done.wait(PATIENCE / _LOOKS):
            now = position()
            last, looks = now, looks + 1 if now == last else 0
            if looks >= _LOOKS:
                looks = 0
                ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(_Hang))

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield
    finally:
        done.set()
