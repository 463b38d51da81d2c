"""Refreshes reports/starter/, the starter decks' published tables.

python scripts/publish_tables.py
"""

import shutil
import tempfile
from pathlib import Path

import balance
from balance.project.load import starter_path

FOLDER = Path(__file__).parents[1] / "reports" / "starter"


def publish(folder: Path) -> None:
    """Without the Monte Carlo check or whole games, which depend on NumPy's version."""
    decks = [balance.load_deck(starter_path(name)) for name in ("zocken.csv", "clues.csv")]
    with tempfile.TemporaryDirectory() as scratch:
        for path in balance.write_report(decks, scratch, formats="md,csv,svg", trials=0, games=0):
            if path.name not in ("goals.csv", "players.csv"):  # long, and in the Markdown too
                shutil.copyfile(path, folder / path.name)
        balance.write_report(decks[0], scratch, formats="md", trials=0, games=0, lang="de")
        shutil.copyfile(Path(scratch, "players.md"), folder / "players.de.md")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as fresh:
        publish(Path(fresh))
        shutil.rmtree(FOLDER, ignore_errors=True)
        shutil.copytree(fresh, FOLDER)
    FOLDER.chmod(0o755)
    print(f"Wrote {FOLDER}")
