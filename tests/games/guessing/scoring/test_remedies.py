import csv
import random

import pytest

from balance.cli import main
from balance.games.guessing.analysis import ClueAnalysis
from balance.games.guessing.rules import GuessingRules
from balance.games.guessing.scoring.findings import card_faults, clue_findings
from balance.games.guessing.scoring.verdicts import FAULTY
from balance.project.load import load_deck, starter_path
from balance.run import Run
from balance.settings import Settings

KINDS = ([0.002, 0.01], [0.04, 0.1, 0.25], [0.5, 0.9], [0.04] * 7 + [0.8], [0, 0.02, 0.3, 1])


def draft(seed, cards=12, fitted=False):
    """Cards of one row each, most of them faulty."""
    rng, rows = random.Random(seed), []
    slots = rng.choice([6, 10, 20])
    for at in range(cards):
        row = {"answer": f"Card{at}", "familiarity": rng.choice([0.1, 0.4, 0.7, 0.9, 1])}
        for n in range(1, slots + 1):
            special = rng.choice("?!") if n == 3 and at % 4 == 0 else ""
            row[f"clue {n}"] = special or f"Fact {at} {n}"
            row[f"strength {n}"] = "" if special else rng.choice(KINDS[at % len(KINDS)])
        for name, value in [*row.items()] * fitted:
            if not isinstance(value, str):
                stem, space, n = name.partition(" ")
                notes = {"low": round(value * 0.9, 4), "high": min(round(value * 1.1, 4), 1)}
                row |= {f"{stem}_{k}{space}{n}": v for k, v in (notes | {"rounds": 50}).items()}
        rows.append(row)
    return rows


def saved(rows, path):
    with path.open("w", newline="") as file:
        writer = csv.DictWriter(file, [*{name: 0 for row in rows for name in row}])
        writer.writeheader()
        writer.writerows(rows)
    return path


def study(rows, folder, players=4, **rules):
    run = Run(settings=Settings(guessing=GuessingRules(**rules)), players=players, trials=0, seed=1)
    return ClueAnalysis(load_deck(saved(rows, folder / "draft.csv")), run)


@pytest.mark.parametrize("seed", range(12))
def test_the_edits_clear_every_fault_and_raise_no_other(tmp_path, seed):
    rows = draft(seed, fitted=seed >= 9)
    table = {"players": 2 + seed % 3, "order": ("random", "printed")[seed % 2]}
    before = study(rows, tmp_path, **table)
    faults = card_faults(before)
    assert len(faults) >= 4
    assert all(each.edits and str(each.remedy) for each in faults)
    cards = {row["answer"]: row for row in rows}
    for edit in (edit for each in clue_findings(before) for edit in each.edits):
        assert edit.field in cards[edit.card]
        cards[edit.card][edit.field] = edit.value
    after = study(rows, tmp_path, **table)
    assert card_faults(after) == []
    assert len(after.deck.doubts) <= len(before.deck.doubts)


def test_a_lone_giveaway_is_the_only_clue_to_change(tmp_path):
    row = {"answer": "Owl"}
    for n in range(1, 21):
        row |= {f"clue {n}": f"Fact {n}", f"strength {n}": 0.9 if n == 7 else 0.05}
    (found,) = card_faults(study([row], tmp_path))
    assert [(edit.field, edit.value) for edit in found.edits] == [("strength 7", 0.05)]
    assert str(found.remedy) == 'Make clue 7 ("Fact 7") harder, with a strength of about 5%.'


def test_the_gate_names_the_clues_by_their_numbers_in_the_deck(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    row = {"answer": "Owl"}
    for n in range(1, 21):
        row |= {f"clue {n}": f"Fact {n}", f"strength {n}": 0.9 if n in (3, 7) else 0.05}
    saved([row], tmp_path / "draft.csv")
    with pytest.raises(SystemExit):
        main(["check", "draft.csv", "--update", "--set", "check.games=0"])
    assert "Make clues 3 and 7 harder" in " ".join("".join(capsys.readouterr()).split())


def test_a_card_that_no_strength_mends_gets_advice_but_no_edits(tmp_path):
    row = {"answer": "Owl", **{f"clue {n}": "!Miss a turn" for n in range(1, 6)}}
    row |= {"clue 6": "Hoot", "strength 6": 0.1}  # every round uses all six slots
    (found,) = card_faults(study([row], tmp_path, order="printed"))
    assert (found.kind in FAULTY, found.edits) == (True, ())
    assert "more clues" in str(found.remedy)


@pytest.mark.parametrize("lang", ["en", "de"])
@pytest.mark.parametrize("deck", ["starter", "draft", "fitted"])
def test_clues_fits_one_screen(tmp_path, capsys, deck, lang):
    path = starter_path("clues.csv")
    if deck != "starter":
        path = saved(draft(1, 20, deck == "fitted"), tmp_path / "draft.csv")
    with pytest.raises(SystemExit):
        main(["clues", str(path), "--lang", lang, "--trials", "0"])
    lines = "".join(capsys.readouterr()).splitlines()
    assert 3 < len(lines) <= (30 if deck == "starter" else 40)
    assert any(line.startswith(("Fix", "Beheben", "Ändern")) for line in lines) == (
        deck != "starter"
    )
