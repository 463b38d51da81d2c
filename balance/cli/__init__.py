"""The command line. Nothing slow is imported until Ctrl-C can be caught."""

import signal
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any


def main(args: Sequence[str] | None = None) -> None:
    """Run a command and exit: 0 fine, 1 a failed check, 2 bad input or no room, 130 interrupted."""
    with _interruptible():
        from balance.cli.commands import app
        from balance.cli.parser import run

        run(app, args)


@contextmanager
def _interruptible() -> Iterator[None]:
    """Ctrl-C during an import may come out as another error, or be printed and ignored."""
    pressed = []
    usual, complain = signal.getsignal(signal.SIGINT), sys.unraisablehook

    def interrupt(*_: object) -> None:
        pressed.append(True)
        raise KeyboardInterrupt

    def ignored(unraisable: Any) -> None:
        if unraisable.exc_type is KeyboardInterrupt:
            from threading import Timer

            Timer(0.01, signal.raise_signal, [signal.SIGINT]).start()  # once out of here
        else:
            complain(unraisable)

    try:
        if usual is signal.default_int_handler:
            with suppress(ValueError):  # not the main thread
                signal.signal(signal.SIGINT, interrupt)
        sys.unraisablehook = ignored
        yield
    except BaseException as error:
        if pressed or isinstance(error, KeyboardInterrupt):
            raise SystemExit(130) from None
        raise
    finally:
        sys.unraisablehook = complain
        if signal.getsignal(signal.SIGINT) is interrupt:
            signal.signal(signal.SIGINT, usual)


def __getattr__(name: str) -> Any:
    if name != "app":
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from balance.cli.commands import app

    return app
