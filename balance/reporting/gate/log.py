"""What a check says beside its result. It may quote a card, and a CI runner reads stderr too."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from balance.errors import BalanceError
from balance.lettering import limited_to
from balance.reporting.formats.terminal import as_text, printable
from balance.reporting.gate.github import command, defused
from balance.reporting.gate.outcome import Outcome
from balance.reporting.page import Finding, Findings


def warnings_text(outcome: Outcome, format: str, width: int) -> str:
    if not outcome.deck_warnings or format == "github":  # which has them as annotations
        return ""
    warnings = Findings(tuple(Finding("warning", text) for text in outcome.deck_warnings))
    return defused(as_text([warnings], width))


@contextmanager
def errors_for_a_log(format: str, annotate: Callable[[str], None], encoding: str) -> Iterator[None]:
    try:
        yield
    except BalanceError as error:
        if format == "github":
            annotate(command("error", str(error), "balance check could not run"))
        with limited_to(encoding):  # a stand-in, too, might spell a command
            raise BalanceError(defused(printable(str(error)))) from None
