from dataclasses import replace

import pytest

from balance.api import tune_deck
from balance.dice.dice import parse_dice
from balance.errors import BalanceError
from balance.games.zocken.card_text import contradictions
from balance.games.zocken.deck.tuned import tuned_cells
from balance.games.zocken.tune.reasons import rewriting
from balance.library import rewards_table, tune
from balance.project.load import load_deck, starter_path
from balance.project.project import Project
from balance.render.terminal import screen_as_text
from balance.results.data import as_data
from balance.sheets.write.edit import write_deck
from balance.text.language import speaking

DRAFT = load_deck(starter_path("draft.csv"))


def typed(tmp_path, text):
    (tmp_path / "deck.csv").write_text(text)
    return load_deck(tmp_path / "deck.csv")


def answer(deck, out=None, vary="", limit=None, games=1000):
    return as_data(tune_deck(Project(), deck, out, vary=vary, max_changes=limit, games=games))


def said(document):
    return " ".join(finding["message"] for finding in document["findings"])


def test_by_default_only_the_flagged_chips_change(tmp_path):
    changes = tune(DRAFT, tmp_path / "out.csv", games=0)
    tuned = load_deck(tmp_path / "out.csv")
    assert set(changes.id) == set(
        rewards_table(DRAFT).query("verdict not in ['ok', 'doubtful']").id
    )
    left = rewards_table(tuned).query("verdict != 'ok'")
    assert dict(zip(left.id, left.verdict, strict=True)) == dict.fromkeys(
        ("light-luggage", "thin-ice"), "doubtful"
    )
    for old, new in zip(DRAFT.sheet.rows, tuned.sheet.rows, strict=True):
        assert old.cells[:4] + old.cells[5:] == new.cells[:4] + new.cells[5:]


def test_a_small_unpriced_deck_gets_a_chips_column(tmp_path):
    document = answer(typed(tmp_path, "id,odds\na,5%\nb,90%\n"), tmp_path / "out.csv", "dice")
    assert (tmp_path / "out.csv").read_text() == "id,odds,chips\na,5%,5\nb,90%,1\n"
    assert "too small to deal" in said(document)


def test_what_locks_and_limits_leave_is_said(tmp_path):
    rows = "id,odds,chips,locked\na,10%,1,x\nb,30%,3,{}\nc,50%,2,\n"
    assert "locked cards a and b are out of order" in said(
        answer(typed(tmp_path, rows.format("x")))
    )
    document = answer(typed(tmp_path, rows.format("")), limit=1)
    assert "Keeping a locked takes 1 more change" in said(document)
    assert "limit of 1 change leaves" in said(document)
    assert len(document["changes"]) == len(document["after"]["conflicts"]) == 1
    with pytest.raises(BalanceError, match="row 3, column locked"):
        typed(tmp_path, rows.format("maybe"))


@pytest.mark.parametrize(
    ("cell", "fields"),
    [
        ("x", "chips dice rolls"),
        ("nein", ""),
        ("Chips", "chips"),
        ("dice, rolls", "dice rolls"),
        ("Würfel und Würfe", "dice rolls"),
    ],
)
def test_a_lock_may_name_its_fields(tmp_path, cell, fields):
    (card,) = typed(tmp_path, f'id,odds,locked\na,10%,"{cell}"\n').cards
    assert card.locked == set(fields.split())


def test_the_edits_for_a_costly_lock_free_only_its_chips(tmp_path):
    rows = 'id,odds,chips,locked\na,10%,1,"{}"\nb,30%,3,\nc,50%,2,\n'
    findings = answer(typed(tmp_path, rows.format("yes")))["findings"]
    (edit,) = next(each["edits"] for each in findings if each["kind"] == "lock_cost")
    assert edit == {"card": "a", "field": "locked", "value": "dice, rolls"}
    document = answer(typed(tmp_path, rows.format(edit["value"])))
    assert [change["id"] for change in document["changes"]] == ["a"]
    assert "warning" not in {each["level"] for each in document["findings"]}


def test_a_card_with_locked_chips_may_get_other_dice():
    cards = [replace(card, locked=frozenset({"chips", "rolls"})) for card in DRAFT.cards]
    document = answer(replace(DRAFT, cards=tuple(cards)), vary="dice,rolls", games=20_000)
    assert document["changes"]
    for change in document["changes"]:
        old, new = change["before"], change["after"]
        assert [key for key in ("chips", "dice", "rolls") if old[key] != new[key]] == ["dice"]


def test_a_varied_deck_fits_one_screen_and_every_fault_has_a_remedy(tmp_path):
    result = tune_deck(Project(), DRAFT, tmp_path / "out.csv", vary="dice,rolls", games=20_000)
    assert len(result.changes) > 8
    assert all(found.remedy for found in result.findings if found.level in ("fix", "warning"))
    for language in ("en", "de"):
        with speaking(language):
            assert screen_as_text(result.screen(), ()).count("\n") <= 40


@pytest.mark.parametrize("header", ["id,dice,goal", "id,dice,goal,rolls,keep"])
def test_a_varied_card_is_written_so_that_it_loads(tmp_path, header):
    end = ",1," * ("rolls" in header)
    deck = typed(tmp_path, f"{header}\na,2W8,has(6){end}\nb,1,has(6){end}\n")
    first, second = deck.cards
    cards = (replace(first, task=replace(first.task, dice=parse_dice("3d8"), rolls=2)), second)
    write_deck(deck, tmp_path / "out.csv", tuned_cells(deck, cards))
    assert load_deck(tmp_path / "out.csv").cards == cards
    assert "3W8" in (tmp_path / "out.csv").read_text()


def test_varying_evens_out_the_draft_within_a_limit(tmp_path):
    document = answer(DRAFT, tmp_path / "out.csv", "dice,rolls", limit=3, games=20_000)
    before, after = document["before"], document["after"]
    assert after["effect_spread"]["high"] < before["effect_spread"]["low"]
    assert after["expert_effect_spread"]["high"] < before["expert_effect_spread"]["low"]
    assert min(after["hard_solo_cards"], after["easy_cards"]) >= 4
    assert set(document["bots"]) == {"smart"}
    assert len(document["changes"]) == 3
    written = load_deck(tmp_path / "out.csv")
    for change in document["changes"]:
        card = next(card for card in written.cards if card.id == change["id"])
        assert change["rewrite_text"] == bool(contradictions(card))
    assert [each.odds.p for each in written.solve(4)] == [card["p"] for card in after["cards"]]


@pytest.mark.parametrize(
    "options",
    [{"vary": "goal"}, {"max_changes": -1}, {"bots": "smrt"}, {"vary": "dice", "games": 0}],
)
def test_bad_options_write_nothing(tmp_path, options):
    with pytest.raises(BalanceError):
        tune(DRAFT, tmp_path / "out.csv", **options)
    assert not list(tmp_path.iterdir())


def test_an_impossible_card_without_chips_is_played_at_the_top_reward(tmp_path):
    deck = tmp_path / "deck.csv"
    deck.write_text("id,chips,copies,dice,goal\nsix,2,40,1,has(6)\nfar,,1,1,sum > 6\n")
    assert tune(deck, games=50)["id"].tolist() == ["far"]


def test_a_varied_card_is_told_what_its_text_gets_wrong(tmp_path):
    (card,) = typed(tmp_path, "id,dice,goal,text\na,2,has(6),Roll three dice.\n").cards
    assert rewriting(card).startswith("Rewrite its text. ") and "three dice" in rewriting(card)


def test_a_result_is_worded_in_the_language_in_which_it_is_shown():
    result = tune_deck(Project(), DRAFT, games=0)
    with speaking("de"):
        assert (
            as_data(result)["findings"] == as_data(tune_deck(Project(), DRAFT, games=0))["findings"]
        )
        assert "paid" not in said(as_data(result))
    assert "paid" in said(as_data(result))
