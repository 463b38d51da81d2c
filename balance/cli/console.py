"""Results go to stdout; notices, warnings and progress go to stderr."""

import atexit
import gc
import sys
import warnings
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, TextIO

from balance.cli import streams
from balance.cli.options import Format
from balance.playing import slow_card_listener

if TYPE_CHECKING:
    from balance.reporting.gate.outcome import Outcome
    from balance.reporting.page import Block, Finding
    from balance.reporting.run import Answer, Track


def result(text: str) -> None:
    streams.write(sys.stdout, text)


def tell(message: str) -> None:
    from balance.reporting.formats.terminal import printable

    if message:
        streams.write(sys.stderr, printable(message.rstrip("\n")) + "\n")


def laid_out(blocks: Iterable["Block"], stream: TextIO | None = None) -> str:
    from balance.reporting.formats.terminal import as_text

    with streams.fitted_to(stream or sys.stdout) as width:
        return as_text(blocks, width)


def remark(notices: Sequence[str], warnings: Sequence["Finding"]) -> None:
    from balance.reporting.page import Findings, Prose

    if notices or warnings:
        tell(laid_out([Findings(tuple(warnings)), *map(Prose, notices)], sys.stderr))


def show(answer: "Answer", format: Format) -> None:
    from balance.reporting.formats.text import as_csv, as_json, as_markdown
    from balance.reporting.page import Prose

    if format is not Format.TABLE:
        streams.for_a_file()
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


@contextmanager
def log(format: str) -> Iterator[None]:
    """For a command whose output a CI runner reads."""
    from balance.reporting.gate.log import errors_for_a_log

    if format != Format.TABLE:
        streams.for_a_file()
    with errors_for_a_log(format, result, sys.stderr.encoding or "utf-8"):
        yield


def show_check(outcome: "Outcome", format: str) -> None:
    from balance.reporting.gate.log import warnings_text
    from balance.reporting.gate.output import render

    with streams.fitted_to(sys.stderr) as width:
        tell(warnings_text(outcome, format, width))
    with streams.fitted_to(sys.stdout) as width:
        result(render(outcome, format, width))


def hurry() -> None:
    """Importing makes many objects and little garbage; looking for it slows a short command."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)


@contextmanager
def compile_notices() -> Iterator[None]:
    """That a game is being compiled, or a card takes long, as plain lines."""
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
