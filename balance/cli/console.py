"""Results go to stdout; notices, warnings and progress go to stderr."""

import atexit
import gc
import io
import os
import shutil
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from balance.cli.options import Format

if TYPE_CHECKING:
    from balance.reporting.page import Block, Finding
    from balance.reporting.run import Answer, Track


def prepare() -> None:
    """A card's name must not crash a terminal that cannot show it."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")


def result(text: str) -> None:
    _write(sys.stdout, text)


def tell(message: str) -> None:
    from balance.reporting.formats.terminal import printable

    _write(sys.stderr, printable(message.rstrip("\n")) + "\n")


def laid_out(blocks: Iterable["Block"]) -> str:
    from balance.reporting.formats.terminal import as_text

    return as_text(blocks, shutil.get_terminal_size().columns)


def remark(notices: Sequence[str], warnings: Sequence["Finding"]) -> None:
    from balance.reporting.page import Findings, Prose

    if notices or warnings:
        tell(laid_out([Findings(tuple(warnings)), *map(Prose, notices)]))


def show(answer: "Answer", format: Format) -> None:
    from balance.reporting.formats.text import as_csv, as_json, as_markdown
    from balance.reporting.page import Prose

    if format is not Format.TABLE and isinstance(sys.stdout, io.TextIOWrapper):
        # These end up in files, which must not depend on the locale.
        sys.stdout.reconfigure(encoding="utf-8", errors="backslashreplace", newline="\n")
    match format:
        case Format.TABLE:
            result(laid_out(answer.blocks))
        case Format.JSON:
            result(as_json(answer.document))
        case Format.CSV:
            result(as_csv(answer.table))
        case Format.MD:
            result(as_markdown([*answer.blocks, *map(Prose, answer.notices)]))
    remark(answer.notices, answer.warnings)


def hurry() -> None:
    """Importing makes many objects and little garbage; looking for it slows a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextmanager
def compile_notices() -> Iterator[None]:
    """The warning that a game is being compiled, as a plain line."""
    usual = warnings.showwarning

    def show(message: Warning | str, category: type[Warning], *where: Any, **more: Any) -> None:
        # By its name, because importing the class would load Numba.
        if category.__name__ == "Compiling":
            tell(str(message))
        else:
            usual(message, category, *where, **more)

    with warnings.catch_warnings():
        warnings.filterwarnings("default", "Compiling the game")
        warnings.showwarning = show
        yield


@contextmanager
def progress() -> Iterator["Track | None"]:
    """A bar that names the current step, on a terminal only, and gone when the work is."""
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TimeElapsedColumn

    columns = ("{task.description}", BarColumn(), TimeElapsedColumn())
    console = Console(stderr=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:

        def track(step: str) -> Callable[[int, int], None]:
            for finished in bar.task_ids:
                bar.remove_task(finished)
            task = bar.add_task(step, total=None)
            return lambda done, total: bar.update(task, completed=done, total=total)

        yield track


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Python would complain again on exit.
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
