"""Results go to stdout; notices, warnings and progress go to stderr."""

import atexit
import errno
import gc
import io
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from balance.defaults import slow_card_listener
from balance.errors import BalanceError
from balance.sheets.write.atomic import advice
from balance.text.charset import STAND_INS, limited_to, printable
from balance.text.language import say

if TYPE_CHECKING:
    from balance.gate.result import Check, Diff
    from balance.results.page import Block
    from balance.results.result import Result
    from balance.run import Track


def prepare() -> None:
    """A card's name must not crash a terminal that cannot show it."""
    for name in ("stdout", "stderr"):
        stream = getattr(sys, name)
        if stream is None:  # closed by the shell
            setattr(sys, name, io.StringIO())
        elif isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors=STAND_INS)


def _for_a_file() -> None:
    """Formats that end up in files must not depend on the locale."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")


@contextmanager
def _fitted_to(stream: TextIO) -> Iterator[int]:
    """Gives the width to lay text out for, in the signs that the stream has."""
    with limited_to(stream.encoding or "utf-8"):
        yield shutil.get_terminal_size().columns


def write(stream: TextIO, text: str) -> None:
    """Writes at once. A reader that has closed the pipe is no error."""
    try:
        stream.write(text)
        stream.flush()
    except OSError as error:
        settle(stream)
        if stream is sys.stdout and not is_closed_pipe(error):
            raise BalanceError(
                say("cannot write the output: {cause}", cause=advice(error))
            ) from error


def is_closed_pipe(error: OSError) -> bool:
    """The reader has seen enough, as `head` does. Windows reports that as EINVAL."""
    return isinstance(error, BrokenPipeError) or (error.errno, error.filename) == (
        errno.EINVAL,
        None,
    )


def settle(stream: TextIO) -> None:
    """Drop what cannot be written, or Python would try again on exit, and complain."""
    try:
        stream.flush()
    except OSError:
        with open(os.devnull, "wb") as nowhere:
            os.dup2(nowhere.fileno(), stream.fileno())


def result(text: str) -> None:
    """Prints on stdout."""
    write(sys.stdout, text)


def tell(message: str) -> None:
    """Prints a line on stderr, unless it is empty."""
    if message:
        write(sys.stderr, printable(message.rstrip("\n")) + "\n")


def laid_out(blocks: Iterable["Block"], stream: TextIO | None = None) -> str:
    """The blocks as text that fits the window, in the signs that the stream has."""
    from balance.render.terminal import as_text

    with _fitted_to(stream or sys.stdout) as width:
        return as_text(blocks, width)


def show(found: "Result", format: str, everything: bool = False) -> None:
    """Prints a result in one of the formats, and its notices and other warnings on stderr.

    As a table it is one screen with those in it, unless `everything` is asked for.
    """
    from balance.render.terminal import screen_as_text, with_kinds
    from balance.render.text import as_csv, as_json, as_markdown
    from balance.results.page import Findings, Prose, dismissed_points

    if format != "table":
        _for_a_file()
    elif not everything and (screen := found.screen()):
        with _fitted_to(sys.stdout) as width:
            result(screen_as_text(screen, list(map(str, found.notices)), width))
        return
    warnings, notices = found.warnings, [Prose(str(notice)) for notice in found.notices]
    match format:
        case "table":
            blocks = list(found.blocks() if everything else found.brief())
            told = [each for block in blocks if isinstance(block, Findings) for each in block.items]
            warnings = tuple(each for each in warnings if each not in told)
            if everything:
                blocks = [*map(with_kinds, blocks), *dismissed_points(found.dismissed)]
            result(laid_out(blocks))
        case "json":
            result(as_json(found))
        case "csv":
            result(as_csv(found.table()))
        case "md":
            result(as_markdown([*found.blocks(), *dismissed_points(found.dismissed), *notices]))
    if warnings or notices:
        listed = with_kinds(Findings(warnings)) if everything else Findings(warnings)
        tell(laid_out([listed, *notices], sys.stderr))


@contextmanager
def log(format: str) -> Iterator[None]:
    """For a command whose output a CI runner reads."""
    from balance.render.ci import errors_for_a_log

    if format != "table":
        _for_a_file()
    with errors_for_a_log(format, result, sys.stderr.encoding or "utf-8"):
        yield


def show_check(outcome: "Check | Diff", format: str) -> None:
    """Prints what `check` or `diff` found, and its warnings on stderr."""
    from balance.render.ci import render, warnings_text

    with _fitted_to(sys.stderr) as width:
        tell(warnings_text(outcome, format, width))
    with _fitted_to(sys.stdout) as width:
        result(render(outcome, format, width))


def defer_garbage_collection() -> None:
    """Importing makes many objects and little garbage; looking for it slows a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextmanager
def compile_notices() -> Iterator[None]:
    """That a game is being compiled, or a card takes long, as plain lines."""
    usual = warnings.showwarning
    told: set[str] = set()  # a report compiles several loops

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        # By its name, because importing the class would load Numba.
        if category.__name__ == "Compiling":
            if str(message) not in told:
                told.add(str(message))
                tell(str(message))
        else:
            usual(message, category, *where, **more)

    with warnings.catch_warnings():
        warnings.filterwarnings("default", module=r"balance\Z")
        warnings.showwarning = show
        listening = slow_card_listener.set(tell)
        try:
            yield
        finally:
            slow_card_listener.reset(listening)


@contextmanager
def progress() -> Iterator["Track | None"]:
    """A bar that names the current step, on a terminal only, and gone when the work is."""
    if not sys.stderr.isatty():
        yield None
        return
    with ExitStack() as stack:

        def track(step: str) -> Callable[[int, int], None]:
            from rich.console import Console  # not before a first step, which may never come
            from rich.progress import BarColumn, Progress, TimeElapsedColumn

            stack.close()
            columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
            bar = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            task = bar.add_task(step, total=None)
            stack.enter_context(bar)
            return lambda done, total: bar.update(task, completed=done, total=total)

        yield track
