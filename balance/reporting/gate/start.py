"""`balance init`: a project in which `balance check` passes at once."""

from pathlib import Path
from tempfile import TemporaryDirectory

from balance.decks.project import create_all, require_room, starter_files
from balance.decks.settings import CONFIG_NAME, load_settings
from balance.regression.gate import update
from balance.reporting.gate.source import find_source
from balance.reporting.gate.workflow import source_notice, workflow
from balance.reporting.page import Block, Points, Prose

BASELINE = "reports/baseline.json"
WORKFLOW = ".github/workflows/balance.yml"


def start_project(folder: Path, source: str | None = None) -> list[Block]:
    """Write the project, and say what was done."""
    found = find_source(source)
    files = starter_files() | {WORKFLOW: workflow(found).encode()}
    require_room(folder, [*files, BASELINE])
    # The baseline is made elsewhere first, so that an interruption leaves nothing behind.
    with TemporaryDirectory() as name:
        draft = Path(name)
        create_all(draft, files)
        update(settings=load_settings(draft / CONFIG_NAME), baseline=draft / BASELINE)
        files[BASELINE] = (draft / BASELINE).read_bytes()
    create_all(folder, files)
    notes = [
        "The decks are starter decks: our own invention, not the published games' cards. Edit or "
        "replace them, then run balance report and balance check in that folder. After putting "
        "in your own, run balance check --update once to make them the baseline.",
        source_notice(found),
    ]
    place = folder.resolve()
    top = next((each for each in (place, *place.parents) if (each / ".git").exists()), place)
    if top != place:
        notes.append(
            f"GitHub looks for workflows only at the top of a repository. Move {WORKFLOW} to "
            f"{top}, and add working-directory: {place.relative_to(top).as_posix()} to its last "
            "step."
        )
    return [Points(f"Started a project in {place}", tuple(sorted(files))), *map(Prose, notes)]
