"""A check in each of its formats. None lets a card's text through as a command to a CI runner."""

from collections.abc import Iterable, Mapping
from itertools import combinations
from pathlib import Path

from balance.decks.project import protect
from balance.decks.settings import Settings
from balance.errors import BalanceError
from balance.files import same_file, write_files
from balance.regression.baseline import DEFAULT_PATH
from balance.reporting.formats.terminal import as_text
from balance.reporting.formats.text import as_csv, as_json, as_markdown
from balance.reporting.gate import answer
from balance.reporting.gate.github import as_annotations, defused
from balance.reporting.gate.junit import as_junit
from balance.reporting.gate.outcome import Outcome


def render(outcome: Outcome, format: str, width: int = 80) -> str:
    match format:
        case "json":
            return as_json(answer.document(outcome))
        case "junit":
            return as_junit(outcome)
        case "github":
            return as_annotations(outcome)
        case "csv":
            return defused(as_csv(answer.findings_table(outcome, outcome.check.findings)))
        case "md":
            body = as_markdown(answer.summary_blocks(outcome))
            return defused(f"## {outcome.verdict.removesuffix('.')}\n\n{body}")
        case _:
            return defused(as_text(answer.terminal_blocks(outcome), width))


def protect_outputs(
    files: Mapping[str, Path | None],
    settings: Settings,
    config: Path | None,
    named: Iterable[Path | None],
) -> None:
    """Before the run, so that a refusal leaves the baseline alone. `named` are its own files."""
    wanted = [path for path in files.values() if path]
    protect(wanted, settings, config, read=[DEFAULT_PATH, *filter(None, named)])
    for one, other in combinations(wanted, 2):
        if same_file(one, other):
            raise BalanceError(f"{one}: it is in use for another output; name another file")


def write_outputs(
    outcome: Outcome, files: Mapping[str, Path | None], config: Path | None = None
) -> None:
    """Write each format that has a file: all of them, or none."""
    read = [outcome.check.baseline, *(path for deck in outcome.check.decks for path in deck.files)]
    protect_outputs(files, Settings(), config, read)
    write_files({path: render(outcome, format) for format, path in files.items() if path})
