import json

import pytest

from balance.api import diff
from balance.errors import BalanceError


def test_decks_and_baselines_give_the_same_changes_largest_first(project, tmp_path):
    old_deck, old_baseline = tmp_path / "old.csv", tmp_path / "old.json"
    old_deck.write_text(project.tasks.read_text())
    old_baseline.write_text(project.baseline.read_text())
    project.edit(project.tasks, "1,4,1,1,no", "1,4,1,2,no")
    project.edit(project.tasks, "1,3,1,1,no", "1,3,1,3,no")
    project.update()
    for old in (old_deck, old_baseline):
        for new in (project.tasks, project.baseline):
            assert [each.message for each in diff(old, new).changes if each.card] == [
                "even: rolls 1 → 3: 50.0% → 87.5%",
                "six: rolls 1 → 2: 16.7% → 30.6%",
            ]


def test_a_change_at_one_table_size_is_seen(project, tmp_path):
    other = tmp_path / "other.json"
    stored = json.loads(project.baseline.read_text())
    stored["decks"][0]["cards"]["all"]["figures"]["odds_6_seat_6"]["chance"] = 0.5
    other.write_text(json.dumps(stored))
    (change,) = diff(project.baseline, other).changes
    assert change.effect.endswith("50.0% for the last player at a table of 6")


def test_baselines_of_other_tables_say_what_is_not_compared(project, tmp_path):
    project.update(players=3, baseline=tmp_path / "three.json")
    found = diff(project.baseline, tmp_path / "three.json")
    assert found.changes == ()
    assert "not compared" in found.notes[0]


def test_decks_of_two_kinds_are_refused(project):
    with pytest.raises(BalanceError, match="one kind"):
        diff(project.tasks, project.clues)


@pytest.mark.parametrize(
    ("card", "old", "new", "said"),
    [
        ('2,3,2,"yes, reroll 2",kind >= 3', "reroll 2", "reroll 1", "keep yes, reroll 2 → yes, r"),
        ("score,1,1,no,score sum - 3 if sum >= 5", "- 3", "- 2", "mean score 0.83 → 1.17"),
        ("score,1,1,no,score sum - 2 if sum >= 4", "sum - 2", "3", "spread of scores"),
        ("score,1,1,no,score sum - 3 if sum >= 5", "score,", ",", "chips score → none"),
    ],
)
def test_an_edit_to_a_rule_or_a_score_is_drift(project, card, old, new, said):
    project.edit(project.tasks, "duel,Duel", f"new,,,1,{card},1\nduel,Duel")
    project.update("check.games=0", accept=True)
    assert project.check("check.games=0").passed
    project.edit(project.tasks, old, new)
    assert any(said in each.message for each in project.check("check.games=0").failures)


@pytest.mark.parametrize(
    ("old", "new", "drifts"),
    [
        ("1,3,2,2,yes,has(6)", "1,3,2,2,yes,has(6) of new", True),
        ('1,3,2,2,yes,"has(6, 6)"', '1,3,2,2,"yes, only(6)","has(6, 6)"', True),
        ("2,3,1,1,no,most sum", '2,3,1,1,no,"most sum, least max"', True),
        ("2,3,1,1,no,most sum", "2,3,1,1,no,versus sum >= sum of rival", True),
        ("2,3,1,1,no,versus matches == 1", "2,3,1,1,no,versus sum == sum of rival", False),
    ],
)
def test_another_way_to_play_is_drift_at_the_same_odds(tmp_path, old, new, drifts):
    paths = tmp_path / "old.csv", tmp_path / "new.csv"
    for path, row in zip(paths, (old, new), strict=True):
        path.write_text(f"id,players,chips,dice,rolls,keep,goal\ncard,{row}\n")
    assert [each.rule for each in diff(*paths).changes] == ["odds_drift"] * drifts
