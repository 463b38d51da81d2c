"""Remedies are checked as a designer would: by typing them into the sheet, and running again."""

import csv
import random
from dataclasses import replace
from pathlib import Path

import msgspec
import pytest

from balance import load_deck
from balance.games.zocken.analysis import TaskAnalysis
from balance.games.zocken.annotations import task_annotations
from balance.games.zocken.gate import task_subject
from balance.games.zocken.rewards import mending
from balance.games.zocken.rewards.measure import measure_rewards
from balance.games.zocken.tune.proposal import Brief
from balance.games.zocken.tune.propose import _without_warnings
from balance.games.zocken.tune.repair import Repair
from balance.render.terminal import screen_as_text
from balance.results.dismissal import Dismissal, WarningSettings
from balance.run import plan
from balance.settings import Settings
from balance.text.language import speaking

CARDS = Path(__file__).parents[3] / "cards"
NO_GAMES = msgspec.convert({"check": {"games": 0, "trials": 100, "min_odds": 0.05}}, Settings)
FIELDS = ("id", "players", "chips", "dice", "rolls", "keep", "goal", "text", "text_de", "odds")
GOALS = (
    *(f"sum >= {n}" for n in (2, 5, 8, 10, 13)),
    *("kind >= 2", "kind >= 3", "has(6)", "has(6, 6)", "has(7)", "not has(1)", "distinct == 3"),
    *("total(sum) <= 11", "has(1) then has(2)", "sum == 7", "straight >= 3", "max <= 3"),
)


def rows_of(name):
    return list(csv.DictReader((CARDS / name).read_text("utf-8-sig").splitlines()))


def generated(seed):
    draw = random.Random(seed)
    rows, flat = [], seed % 4 == 3
    for number in range(10):
        dice = draw.randint(1, 4)
        said = draw.choice(["", f"Roll {dice} dice." * (dice > 1), "Roll three times."])
        cells = (
            f"card-{number}",
            draw.choice([1, 1, 1, 1, 2, "all"]),
            2 if flat else draw.choice([1, 2, 3, 4, 5, ""]),
            dice,
            draw.randint(1, 3),
            draw.choice(["yes", "no"]),
            draw.choice(GOALS),
            said,
        )
        rows.append(dict(zip(FIELDS, cells, strict=False)))
    return [*rows, rows[0] | {"id": "twin"}]


@pytest.fixture
def analyse(tmp_path):
    def analyse(rows, edits=(), run=None):
        rows = {row["id"]: dict(row) for row in rows}
        for edit in edits:
            rows[edit.card][edit.field] = edit.value
        with (tmp_path / "deck.csv").open("w", newline="", encoding="utf-8") as file:
            writer = csv.DictWriter(file, FIELDS, extrasaction="ignore")
            writer.writeheader()
            writer.writerows(rows.values())
        return TaskAnalysis(load_deck(tmp_path / "deck.csv"), run or plan(4))

    return analyse


def faults(tasks):
    """By kind and card. A band is told from the others by its cards' group and reward."""
    result = measure_rewards(tasks)
    return {
        (each.kind, each.card or (each.kind == "wide_band" and band_of(each))): each
        for each in (*result.warnings, *result.findings)
        if each.level in ("fix", "warning")
    }


def band_of(finding):
    return str(finding.message).partition(" from ")[0]


def faults_after(analyse, rows, edits):
    tasks = analyse(rows, edits)
    vars(tasks)["plan"] = mending.Plan()  # the second run's own remedies are not needed
    return faults(tasks).keys()


def check_remedies(analyse, rows):
    before = faults(analyse(rows))
    mended = {key: each for key, each in before.items() if each.edits}
    assert all(str(each.remedy).endswith((".", '"')) for each in before.values())
    for key, each in mended.items():
        after = faults_after(analyse, rows, each.edits)
        assert key not in after
        assert not [new for new in after - before.keys() if new[1] and new[1] == each.card]
    edits = {edit for each in mended.values() for edit in each.edits}
    assert len({(edit.card, edit.field) for edit in edits}) == len(edits)
    after = faults_after(analyse, rows, edits)
    assert not after & mended.keys()
    assert not [new for new in after - before.keys() if new[1] in {c for _, c in mended if c}]
    return before, mended, after


def test_a_twin_gets_other_odds(analyse):
    card = {"players": 1, "chips": 3, "dice": 2, "rolls": 3, "keep": "no", "goal": "sum == 7"}
    rows = [card | {"id": "a"}, card | {"id": "b"}]
    edits = faults(analyse(rows))["same_task", "b"].edits
    a, b = (each.odds.p for each in analyse(rows, edits).solved.values())
    assert abs(a - b) > 0.05


def test_the_gate_gives_the_remedy_that_was_tried():
    subject = task_subject(load_deck(CARDS / "draft.csv"), NO_GAMES, 4, 1)
    found = subject.measure(4, None, 0.001).faults
    (jewels,) = (each for each in found if each.card == "crown-jewels")
    assert [str(edit) for edit in jewels.edits] == ["crown-jewels.keep=yes"]


def test_tuning_takes_the_price_that_draws_no_warning(analyse):
    tasks = analyse(
        [
            {"id": f"c{p}", "players": 1, "odds": f"{p}%", "chips": chips}
            for p, chips in ((85, 1), (70, 1), (52, 3), (45, 2), (44, 2), (30, 3))
        ]
    )
    deck, brief = list(tasks.solved.values()), Brief(4, 0)
    wide = Repair({"c52": 1}, (), ())
    found = _without_warnings(deck, brief, wide, ["c52"], {1: 2, 2: 3, 3: 1}, tasks.solved)
    assert found.chips == {"c52": 2}


def test_the_draft_is_mended_whole_by_its_remedies(analyse):
    before, mended, after = check_remedies(analyse, rows_of("draft.csv"))
    assert mended.keys() == before.keys() and not after
    cells = {key[1]: {e.field: e.value for e in each.edits} for key, each in mended.items()}
    assert cells["crown-jewels"] == {"keep": "yes"}
    assert cells["stampede"]["players"] == 2
    assert cells["stampede"]["text"].startswith("Both players roll at once.")


@pytest.mark.parametrize("seed", range(4))
def test_remedies_work_on_generated_drafts(analyse, seed):
    before, mended, _ = check_remedies(analyse, generated(seed))
    assert len(mended) > len(before) / 2


def card(id, chips, dice, goal, **more):
    return {"id": id, "players": 1, "chips": chips, "dice": dice, "rolls": 1, "goal": goal} | more


def test_a_certain_card_is_not_told_to_pay_more(analyse):
    rows = [card(f"over-{n}", 20, 2, f"sum >= {n}") for n in (5, 6, 7, 8)]
    found = faults(analyse([*rows, card("sure", 1, 2, "sum >= 2")]))
    assert [kind for kind, id in found if id == "sure"] == ["certain"]
    assert "goal" in {edit.field for edit in found["certain", "sure"].edits}


def test_impossible_cards_say_why_and_are_no_twins(analyse):
    found = faults(analyse([card("high", 5, 2, "sum > 12"), card("alike", 5, 2, "kind >= 3")]))
    assert found.keys() == {("impossible", "high"), ("impossible", "alike")}
    assert str(found["impossible", "high"].message) == (
        "high: The card can never be won, because the highest sum of 2d6 is 12."
    )


def test_without_an_edit_that_works_the_remedy_says_so(analyse):
    rows = [{"id": f"at-{p}", "players": 1, "chips": 2, "odds": f"{p}%"} for p in (50, 55, 60, 65)]
    found = faults(analyse([*rows, {"id": "rare", "players": 1, "chips": 5, "odds": "1%"}]))
    assert found["outlier", "rare"].edits == ()
    assert "No small change was found" in str(found["outlier", "rare"].remedy)


@pytest.mark.parametrize(
    ("column", "wrong", "right"),
    [
        ("text", "Roll three dice.", "Roll two dice."),
        ("text", "Roll twice.", "Roll once."),
        ("text_de", "Würfle mit 3 Würfeln.", "Würfle mit 2 Würfeln."),
        ("text_de", "Würfle dreimal.", "Würfle einmal."),
    ],
)
def test_a_wrong_text_is_reworded(analyse, column, wrong, right):
    (edit,) = faults(analyse([card("a", 2, 2, "sum > 7", **{column: wrong})]))["text", "a"].edits
    assert (edit.field, edit.value) == (column, right)


@pytest.mark.parametrize(
    ("column", "text", "warned"),
    [
        ("text", "Your opponent rolls once.", False),
        ("text", "The player to your left rolls three dice.", False),
        ("text", "Each other player may roll twice.", False),
        ("text", "Then your opponent may keep any dice.", False),
        ("text_de", "Dein Gegner würfelt einmal.", False),
        ("text_de", "Dann wirft er. Dein Gegenüber würfelt mit drei Würfeln.", False),
        ("text", "Your opponent rolls once. Roll twice.", True),
        ("text", "Your opponent rolls once and you have two rolls.", True),
        ("text", "You and your opponent roll three dice.", True),
    ],
)
def test_what_another_player_rolls_is_no_claim_about_the_card(analyse, column, text, warned):
    row = card("a", 2, 2, "most sum", players=2, rolls=3, keep="no", **{column: text})
    assert bool(analyse([row]).contradictions["a"]) == warned


def test_a_spent_search_still_reprices(analyse, monkeypatch):
    monkeypatch.setattr(mending, "MOST_JUDGED", 0)
    found = faults(analyse(rows_of("draft.csv")))
    assert [(e.field, e.value) for e in found["underpaid", "downhill"].edits] == [("chips", 5)]
    assert found["outlier", "crown-jewels"].edits == ()


def test_doubtful_goals_come_first_and_their_cards_read_doubtful(analyse):
    tasks = analyse(rows_of("draft.csv"))
    result, doubted = measure_rewards(tasks), {"thin-ice", "light-luggage"}
    assert {each.card for each in result.screen().findings[:2]} == doubted
    assert {card.id for card in result.cards if card.verdict == "doubtful"} == doubted
    notes = task_annotations(tasks).cards
    assert {card.id for card in notes if card.balance_verdict == "doubtful"} == doubted


def test_a_dismissed_doubt_leaves_the_goal_alone(analyse):
    warnings, run = WarningSettings((Dismissal("a", "denial", "meant so"),)), plan(4)
    run = replace(run, settings=msgspec.structs.replace(run.settings, warnings=warnings))
    tasks = analyse([card("a", 1, 2, "not has(1)", rolls=2, keep="no")], run=run)
    assert measure_rewards(tasks).cards[0].verdict == "ok" and not tasks.plan.cards


@pytest.mark.parametrize("language", ["en", "de"])
@pytest.mark.parametrize("deck", ["zocken.csv", "draft.csv"])
def test_rewards_fit_one_screen(deck, language):
    result = measure_rewards(TaskAnalysis(load_deck(CARDS / deck), plan(4)))
    with speaking(language):
        assert len(screen_as_text(result.screen(), []).splitlines()) <= 40
