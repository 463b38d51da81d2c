"""reports/starter/ must be what the code gives today. scripts/publish_tables.py refreshes it."""

import re
from xml.etree import ElementTree

import pytest

from scripts.publish_tables import FOLDER, publish

FLOAT = re.compile(r"(?<![\w.])(\d+\.\d+(?:e-\d+)?|\d+e-\d+)(?=[,\n])")


def comparable(path):
    """Text is exact. A float's last digits and a plot's shapes may differ between machines."""
    if path.suffix == ".svg":
        return [ElementTree.parse(path).find(".//{*}description").text.splitlines()[1:]], []
    # The reader's share at the largest tables is sampled, by NumPy's generator.
    text = re.sub(r"(?m)^[|\d].*\bsimulated\b.*$", "", path.read_text(encoding="utf-8"))
    if path.suffix == ".md":
        return text.splitlines(), []
    parts = FLOAT.split(text)
    return parts[::2], list(map(float, parts[1::2]))


def test_the_published_tables_are_current(tmp_path):
    publish(tmp_path)
    stale = "run: python scripts/publish_tables.py"
    assert sorted(p.name for p in FOLDER.iterdir()) == sorted(p.name for p in tmp_path.iterdir())
    for fresh in tmp_path.iterdir():
        (words, figures), (old_words, old_figures) = map(comparable, (fresh, FOLDER / fresh.name))
        assert old_words == words, f"{fresh.name}; {stale}"
        assert old_figures == pytest.approx(figures, rel=1e-9, abs=1e-12), f"{fresh.name}; {stale}"


def test_they_stay_small():
    assert sum(path.stat().st_size for path in FOLDER.iterdir()) < 450_000
