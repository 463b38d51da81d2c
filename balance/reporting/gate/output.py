"""A check in each of its formats. None lets a card's text through as a command to a CI runner."""

from collections.abc import Iterable, Mapping
from pathlib import Path

from balance.errors import BalanceError
from balance.files import write_file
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


def write_outputs(outcome: Outcome, files: Mapping[str, Path | None], config: Path) -> None:
    """Write each format that has a file, unless that file is one of the check's own inputs."""
    wanted = {format: path for format, path in files.items() if path}
    taken = [config, outcome.check.baseline, *(deck.path for deck in outcome.check.decks)]
    for path in wanted.values():
        if _among(path, taken) or (path.exists() and not path.is_file()):
            raise BalanceError(f"{path}: it is in use for something else; name another file")
        taken.append(path)
    for format, path in wanted.items():
        write_file(path, render(outcome, format))


def _among(path: Path, others: Iterable[Path]) -> bool:
    return any(
        path.samefile(other)
        if path.exists() and other.exists()
        else path.resolve() == other.resolve()
        for other in others
    )
