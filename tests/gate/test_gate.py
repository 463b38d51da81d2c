from dataclasses import replace
from pathlib import Path

import pytest

from balance.api import diff
from balance.errors import BalanceError
from balance.games.zocken.deck.deck import TaskDeck
from balance.gate.baseline import read_baseline
from balance.library import check
from balance.odds.solve import Odds
from balance.settings import load_settings


def skipped(deck):
    return {each.rule: each.reason for each in deck.skipped}


def test_the_starter_decks_pass_strictly():
    settings = load_settings(Path(__file__).parents[2] / "cards/balance.toml")
    assert check(settings=settings, strict=True, seed=1).rulings == []


def test_harmless_edits_pass(project, tmp_path, monkeypatch):
    project.edit(project.tasks, "kind >= 2", "distinct < 3")
    project.edit(project.tasks, "Six,Roll a six", "Sixer,Throw a 6")
    for deck in (project.tasks, project.clues):
        header, *rows = deck.read_text().splitlines()
        deck.write_text("\r\n".join([header, *reversed(rows)]), encoding="utf-8-sig")
    project.tasks.rename(tmp_path / "renamed.csv")
    project.edit(project.config, "tasks.csv", "renamed.csv")
    monkeypatch.chdir(tmp_path.parent)
    assert project.check("zocken.round_limit=300", seed=7).passed
    assert project.found("warning") == {("text_changed", "six")}


@pytest.mark.parametrize(
    ("old", "new", "expected"),
    [
        ("1,4,1,1,no", "1,4,1,2,no", ("odds_drift", "six")),
        ("1,4,1,1,no", "1,1,1,1,no", ("chips_drift", "six")),
        ("has(6),8", "has(6),9", ("copies_drift", "six")),
        ("has(6)", "sum > 6", ("impossible", "six")),
        ("has(6)", "sum > 0", ("certain", "six")),
        ("1,1,no,has(6)", "3,1,no,sum == 18", ("odds_range", "six")),
        ("Roll a pair,1,2", "Roll a pair,1,9", ("reward_order", "pair")),
        ("wins,2,", "wins,all,", ("odds_drift", "duel")),
        ("six,Six", "seis,Six", ("card_added", "seis")),
        ("six,Six", "seis,Six", ("card_removed", "six")),
        ("1,1,no,has(6)", "1,9,no,has(6)", ("game_drift", None)),
    ],
)
def test_an_edit_to_a_task_fails(project, old, new, expected):
    project.edit(project.tasks, old, new)
    assert expected in project.found("new")


def test_a_finding_has_its_place_and_cause(project):
    project.edit(project.tasks, "1,4,1,1,no", "1,4,1,2,no")
    (found,) = (each for each in project.check().failures if each.rule == "odds_drift")
    assert (Path(found.file).name, found.row, found.line) == ("tasks.csv", 2, 2)
    assert found.message == "six: rolls 1 → 2: 16.7% → 30.6%"  # 1/6, and 1 - (5/6)^2
    assert ("odds_drift", "six") not in project.found("new", "check.odds_tolerance=0.2")


def test_a_giveaway_clue_fails(project):
    project.edit(project.clues, "weak", "0.95")
    assert {("clue_drift", "Owl"), ("swingy", "Owl")} <= project.found("new")


def test_a_cheaper_action_fails_though_no_bot_buys_it(project):
    project.update("check.bots=simple")
    (found,) = project.check("check.bots=simple", "zocken.swap_cost=2").failures
    assert found.message == "zocken.swap_cost 3 → 2"


def test_a_cheap_extra_turn_moves_the_figures_of_whole_games(project):
    assert ("game_drift", None) in project.found("new", "zocken.extra_turn_cost=1")


def test_an_update_accepts_drift_and_only_accept_takes_a_new_fault(project):
    project.edit(project.tasks, "has(6)", "sum > 6")
    check = project.check("check.games=0")
    assert [(each.group, each.rule) for each in check.failures] == [
        ("broken", "impossible"),
        ("changed", "odds_drift"),
    ]
    assert all(each.remedy for each in check.failures)
    for _ in range(2):
        assert project.update("check.games=0").accepted == ()
        assert project.found("new", "check.games=0") == {("impossible", "six")}
    project.update("check.games=0", accept=True)
    project.edit(project.tasks, "sum > 6", "sum > 7")
    project.update("check.games=0")
    assert ("impossible", "six") in project.found("known", "check.games=0")


@pytest.mark.parametrize(
    ("rule", "card", "cell", "values"),
    [
        ("odds_drift", "six", "1,4,1,{},no", "123"),
        ("copies_drift", "six", "has(6),{}", "897"),
        ("rules_drift", None, "swap_cost = {}", "321"),
    ],
)
@pytest.mark.parametrize("named", [True, False])
def test_an_excuse_for_drift_covers_one_change(project, rule, card, cell, values, named):
    project.edit(project.config, "[check]", "[zocken]\nswap_cost = 3\n[check]")
    project.edit(project.config, "games = 2000", "games = 0")
    file, cells = project.tasks if card else project.config, [*map(cell.format, values)]
    project.edit(file, cells[0], cells[1])
    project.excuse(rule=rule, reason="meant", **({"card": card} if card else {}))
    check = project.check()
    (excused,), (warning,) = check.excused, [w for w in check.warnings if w.rule == "open_excuse"]
    assert f'change = "{excused.change}"' in warning.remedy
    if named:
        project.edit(project.config, "reason =", f'change = "{excused.change}"\nreason =')
        assert project.found("excused", seed=5) == {(rule, card)}
        assert ("open_excuse", card) not in project.found("warning")
    else:
        project.update()
        assert not project.update().written
    project.edit(file, cells[1], cells[2])
    assert (rule, card) in project.found("new")
    assert ("stale_excuse", card) in project.found("warning")
    if not named:
        project.edit(project.config, "meant", "meant again")
        assert project.found("excused") == {(rule, card)}


def test_known_findings_fail_only_when_strict(project):
    accepted = project.update("check.min_odds=0.2", accept=True).accepted
    assert [(each.rule, each.card) for each in accepted] == [("odds_range", "six")]
    assert project.check("check.min_odds=0.19").passed  # worded differently
    assert not project.check("check.min_odds=0.2", strict=True).passed
    assert ("fixed", "six") in project.found("warning")


def test_a_finding_at_its_limit_does_not_flicker(project):
    def broken(limit, **options):
        findings = project.check(f"check.max_rounds={limit}", **options).rulings
        return any(each.rule == "game_length" and each.kind == "tasks" for each in findings)

    low, high = 3, 100
    for _ in range(12):
        middle = (low + high) / 2
        low, high = (middle, high) if broken(middle) else (low, middle)
    assert all(broken(low, seed=seed) and not broken(high, seed=seed) for seed in range(6))


def test_sampling_that_refutes_the_solver_fails(project, monkeypatch):
    honest = Odds.sample
    monkeypatch.setattr(Odds, "sample", lambda *args: replace(honest(*args), hits=0))
    assert ("agreement", "even") in project.found("new")


def test_excuses_waive_one_rule_and_go_stale(project):
    project.excuse(card="six", rule="odds_range", reason="the jackpot")
    project.excuse(card="sixx", rule="certain", reason="a typo")
    assert project.found("excused", "check.min_odds=0.2") == {("odds_range", "six")}
    assert project.found("warning") == {("stale_excuse", "six"), ("stale_excuse", "sixx")}


@pytest.mark.parametrize(
    ("fields", "fault"),
    [
        ({"card": "six", "rule": "certain"}, "no reason"),
        ({"card": "six", "rule": "certian", "reason": "x"}, 'did you mean "certain"'),
        ({"rule": "certain", "reason": "x"}, "names no card"),
        ({"card": "six", "rule": "certain", "reason": "x", "change": "1"}, "names a change"),
        ({"card": "six", "rule": "certain", "why": "x"}, "card, rule and reason"),
    ],
)
def test_a_faulty_excuse_is_refused(project, fields, fault):
    project.excuse(**fields)
    with pytest.raises(BalanceError, match=fault):
        project.check()


def test_drift_is_measured_at_the_baselines_table(project):
    findings = project.check("check.bots=simple", players=3).rulings
    assert not [each for each in findings if each.rule.endswith("drift")]
    assert "baseline_differs" in {each.rule for each in findings}
    project.edit(project.clues, "weak", "fair")
    assert ("clue_drift", "Owl") in project.found("new", players=3)


def test_a_deck_lost_from_the_settings_fails_but_a_chosen_one_passes(project):
    assert project.check(paths=[project.tasks]).passed
    assert not project.update(paths=[project.tasks]).written
    project.edit(project.config, 'clues = "clues.csv"\n', "")
    assert project.found("new") == {("deck_removed", None)}


@pytest.mark.parametrize(
    ("old", "new", "why"), [(",8", ",1", "too small"), ("1,4,", "1,,", "chips")]
)
def test_a_deck_that_cannot_be_played_is_still_checked(project, old, new, why):
    project.edit(project.tasks, old, new)
    project.update()
    deck = project.check().decks[0]
    assert why in skipped(deck)["seat_advantage"]
    assert "odds_drift" in deck.rules


def test_no_deck_no_ids_and_no_cards_are_refused(project):
    with pytest.raises(BalanceError, match="no deck to check"):
        check(baseline=project.baseline)
    project.tasks.write_text("name,dice,goal\nSix,1,has(6)\n")
    with pytest.raises(BalanceError, match="no id column"):
        project.check()
    project.tasks.write_text("id,dice,goal\n")
    with pytest.raises(BalanceError, match="no cards"):
        project.check()


def test_a_stale_excuse_suggests_only_cards_under_its_rule(project):
    for card, rule in (("sixx", "certain"), ("Owls", "certain"), ("Owl", "impossible")):
        project.excuse(card=card, rule=rule, reason="x")
    project.excuse(card="Owl", rule="swingy", reason="x")
    project.excuse(rule="unfinished", reason="x")
    stale = [each for each in project.check().rulings if each.rule == "stale_excuse"]
    no_card = "but no card under that rule has this id."
    assert [each.message for each in stale] == [
        f'An excuse for certain names "sixx", {no_card} Correct the id; did you mean "six"?',
        f'An excuse for certain names "Owls", {no_card} Delete its excuse.',
        f'An excuse for impossible names "Owl", {no_card} Delete its excuse.',
        "Owl does not break swingy. Delete its excuse.",
        "The deck does not break unfinished. Delete its excuse.",
    ]
    assert not any(each.reason for each in stale)  # or it would read as excused


def test_a_sampled_card_raises_no_false_alarm_but_an_edit_is_caught(project, monkeypatch):
    project.edit(project.tasks, "1,4,1,1,no,has(6)", "1,4,10d20,1,no,kind >= 3 and product > 0")
    quick = "check.games=0", "check.chance_drift=0"
    project.update(*quick)
    assert read_baseline(project.baseline)[0].cards["six"].figures["odds_1"].trials
    for seed in range(1, 5):
        assert project.check(*quick, seed=seed).passed
    # The run's seed leaves such a card alone, so roll it afresh as a new release might.
    honest, seen = TaskDeck.solve, set()

    def afresh(deck, players, progress, basis):
        solved = honest(deck, players, progress, replace(basis, seed=len(seen)))
        seen.add(solved[-1].odds.p)
        return solved

    monkeypatch.setattr(TaskDeck, "solve", afresh)
    assert all(project.check(*quick).passed for _ in range(4))
    assert len(seen) == 4
    project.edit(project.tasks, "10d20", "11d20")
    assert ("odds_drift", "six") in project.found("new", "check.games=0")


@pytest.mark.parametrize(
    ("id", "row"),
    [("six", "1,4,{}kind >= 3"), ("duel", "2,2,{}most sum"), ("all", "all,3,{}most sum")],
)
def test_keeping_on_a_one_roll_card_drifts_by_its_extra_roll(project, id, row):
    project.edit(project.tasks, "1,4,1,1,no,has(6)", "1,4,3,1,no,kind >= 3")
    project.update("check.games=0")
    dice = 3 if id == "six" else 2
    project.edit(project.tasks, row.format(f"{dice},1,no,"), row.format(f"{dice},1,yes,"))
    (found,) = project.check("check.games=0").failures
    assert (found.rule, found.card) == ("odds_drift", id)
    assert found.message.startswith(f"{id}: keep no → yes: ")
    assert found.message.endswith(" with the extra roll")


def test_messages_give_the_name_beside_the_id(project):
    project.edit(project.tasks, "six,Six", "six,Lucky one")
    project.update("check.games=0")
    project.edit(project.tasks, "has(6)", "sum > 6")
    found = [each for each in project.check("check.games=0").failures if each.card == "six"]
    assert {"impossible", "odds_drift"} <= {each.rule for each in found}
    assert all(each.message.startswith("six (Lucky one)") for each in found)
    project.edit(project.tasks, "six,Lucky one", "seis,Seis")
    assert "six (Lucky one): card removed" in str(project.check("check.games=0").failures)


@pytest.mark.parametrize(
    ("setting", "other"),
    [
        ("reader_points=1,2,3,4,5,6", "reader_points=1,2,3,4,5,5"),
        ("reader_points=1,2,3,4,5,6,7,8", "reader_points=1"),
        ("solver_points=5,4,3,2,1,0", "solver_points=5,4,3,2,1"),
        ("unsolved_points=6", "unsolved_points=0"),
    ],
)
def test_a_default_written_out_is_no_drift(project, setting, other):
    assert project.check(f"guessing.{setting}").passed
    assert ("rules_drift", None) in project.found("new", f"guessing.{other}")
    project.update(f"guessing.{setting}")
    assert project.check().passed


def test_a_card_that_loses_its_goal_fails(project):
    project.edit(project.tasks, "1,4,1,1,no,has(6),8", ",,,,,,")
    (found,) = (each for each in project.check().failures if each.card == "six")
    assert (found.rule, found.row) == ("card_removed", 2)
    assert "lost its goal" in found.message


def test_a_card_without_copies_is_in_no_ranking_and_no_game(project):
    games = read_baseline(project.baseline)[0].games
    project.edit(project.tasks, "duel,Duel", "spare,Spare,,1,40,1,1,no,sum > 1,0\nduel,Duel")
    assert project.found("new") == {("card_added", "spare")}
    project.baseline.unlink()
    project.update()
    assert read_baseline(project.baseline)[0].games == games


GIVEN = "id,text,players,chips,dice,rolls,keep,odds\nstack,Stack,1,3,5,2,no,0.3\n"


@pytest.mark.parametrize(
    ("old", "new", "said"),
    [
        (",5,2,", ",4,2,", "dice 5d6 → 4d6"),
        (",5,2,", ",5,3,", "rolls 2 → 3"),
        (",no,", ",yes,", "keep no → yes"),
        ("Stack", "Stack blindfolded", "its text changed"),
    ],
)
def test_a_task_that_changes_without_its_given_odds_fails(project, old, new, said):
    project.tasks.write_text(GIVEN)
    project.update()
    project.edit(project.tasks, old, new)
    (found,) = project.check().failures
    assert (found.rule, found.row) == ("stale_odds", 2)
    assert found.message == f"stack: {said}: its given odds did not change"
    assert [each.rule for each in diff(project.baseline, project.tasks).changes] == ["stale_odds"]
    project.edit(project.tasks, "0.3", "0.4")
    assert project.found("new") == {("odds_drift", "stack")}


@pytest.mark.parametrize("tolerance", [0, 0.1])
def test_new_odds_for_one_table_leave_those_for_another_stale(project, tolerance):
    project.tasks.write_text("id,players,chips,dice,odds,odds_2\nstack,all,3,5,30%,50%\n")
    project.update("check.games=0")
    project.edit(project.tasks, "5,30%,50%", "4,30%,55%")
    settings = "check.games=0", f"check.odds_tolerance={tolerance}"
    found = {each.rule: each.message for each in project.check(*settings).failures}
    assert found.pop("stale_odds") == (
        "stack: dice 5d6 → 4d6: its given odds for a table of 4 did not change"
    )
    assert list(found) == ([] if tolerance else ["odds_drift"])
    project.edit(project.tasks, "30%", "35%")
    assert ("stale_odds", "stack") not in project.found("new", *settings)


def test_an_impossible_card_fails_with_the_reason_that_rewards_gives(project):
    project.edit(project.tasks, "has(6)", "has(7)")
    (found,) = (
        each for each in project.check("check.games=0").failures if each.rule == "impossible"
    )
    assert "no die of 1d6 can show 7" in found.message


def test_a_card_without_copies_can_still_be_impossible(project):
    project.edit(project.tasks, "has(6),8", "sum > 6,0")
    assert ("impossible", "six") in project.found("new", "check.games=0")


@pytest.mark.parametrize(("clue", "number"), [("I hoot.,weak", 1), ("I eat mice.,fair", 6)])
def test_advice_on_a_giveaway_names_the_clue_by_its_number_in_the_deck(project, clue, number):
    text = clue.split(",")[0]
    project.edit(project.clues, clue, f"{text},0.95")
    (found,) = (each for each in project.check("check.games=0").failures if each.rule == "swingy")
    assert f"clue {number}" in found.message
    assert text.rstrip(".") in found.message


def test_dice_that_no_goal_could_use_count_as_part_of_the_task(project):
    project.tasks.write_text(GIVEN.replace(",5,2,", ",a few,2,"))
    project.update()
    project.edit(project.tasks, "a few", "many")
    assert project.found("new") == {("stale_odds", "stack")}


@pytest.mark.parametrize("players", ["2", "all"])
def test_given_odds_fail_when_others_play(project, players):
    project.tasks.write_text(GIVEN)
    project.update()
    project.edit(project.tasks, "Stack,1", f"Stack,{players}")
    assert project.found("new") == {("odds_drift", "stack")}


BY_TABLE = "id,players,chips,copies,odds,odds_2,odds_6\nstack,all,3,30,0.3,0.55,\n"


@pytest.mark.parametrize("players", [4, 3])
@pytest.mark.parametrize(
    ("cells", "said"),
    [
        ("0.35,0.55,", "30.0% → 35.0%"),
        ("0.3,0.6,", "55.0% → 60.0% for the first player at a table of 2"),
        ("0.3,,", "odds_2 55.0% → none"),
        (",0.55,", "odds_4 30.0% → none"),
        ("0.3,0.55,0.2", "odds_6 none → 20.0%"),
        ("0.3,,0.55", "odds_2 55.0% → none, odds_6 none → 55.0%"),
    ],
)
def test_an_edit_to_the_odds_for_any_table_is_drift(project, players, cells, said):
    project.tasks.write_text(BY_TABLE)
    project.update("check.games=0", players=players)
    project.edit(project.tasks, "0.3,0.55,", cells)
    (found,) = project.check("check.games=0", players=players).failures
    assert (found.rule, said in found.message) == ("odds_drift", True)


def test_a_card_without_odds_for_the_table_is_recorded_but_not_judged_or_played(project):
    project.tasks.write_text(BY_TABLE.replace("0.3,0.55", "0.001,0.001"))
    project.update(accept=True)
    assert ("odds_range", "stack") in project.found("known")
    check = project.check(players=3)
    assert [each for each in check.rulings if each.card == "stack"] == []
    assert "odds_3" in skipped(check.decks[0])["seat_advantage"]
    assert project.update(players=3).changes == ()
    project.edit(project.tasks, "all,3,", "all,4,")
    assert project.found("new", players=3) == {("chips_drift", "stack")}


def test_a_card_of_which_too_little_is_known_breaks_no_rule(project):
    rows = [f"Owl,Hint {number},0.02,0.003,0.2" for number in range(12)]
    rows.append("Cat,I purr.,,,")
    project.clues.write_text("\n".join(["card,clue,strength,strength_low,strength_high", *rows]))
    project.update("check.games=0")
    assert not any(rule == "too_hard" for rule, _ in project.found("known", "check.games=0"))
    project.edit(project.clues, "0.003,0.2", "0.019,0.021")
    assert project.found("new", "check.games=0") == {("too_hard", "Owl")}
