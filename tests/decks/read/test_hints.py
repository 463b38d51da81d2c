"""A column in doubt is refused, and following a refusal's flags gets further."""

import json
import re
import shlex

import pytest

from balance.errors import BalanceError
from balance.project.load import clue_deck, task_deck
from balance.settings import Settings, load_settings


def following(hint):
    words = shlex.split(hint[hint.index("--column") :])
    return Settings(columns=dict(pair.split("=") for pair in words[1::2]))


def rolled(deck):
    card = deck.cards[0]
    return f"{card.players} {card.task.dice} {card.task.rolls} {card.task.keep} x{card.copies}"


@pytest.mark.parametrize(
    ("headings", "cells", "mapped", "dismissed"),
    [
        ("dice,rolls,Freeze", "5,3,yes", "1 5d6 3 yes x1", "1 5d6 3 no x1"),
        ("dice,rolls,Bank dice?", "5,3,✓", "1 5d6 3 yes x1", "1 5d6 3 no x1"),
        ("dice,rolls,", "5,3,grün", "1 5d6 3 yes x1", "1 5d6 3 no x1"),
        ("dice,Goes", "5,3", "1 5d6 3 no x1", "1 5d6 1 no x1"),
        ("dice,Wer", "5,2", "2 5d6 1 no x1", "1 5d6 1 no x1"),
        *[
            (f"dice,{heading}", f"2,{cell}", "1 2d10 1 no x1", "1 2d6 1 no x1")
            for heading, cell in [
                *[(name, "10") for name in ("Faces", "Seiten", "Die type", "sdies", "die")],
                *[(name, "W10") for name in ("Kind", "")],
            ]
        ],
        ("dice count,dice", "2,d10", "1 2d10 1 no x1", "1 1d10 1 no x1"),
        ("Anzahl,Würfel", "2,W10", "1 2d10 1 no x1", "1 1d10 1 no x2"),
    ],
)
def test_an_unread_column_is_mapped_or_dismissed(load, refusal, headings, cells, mapped, dismissed):
    content = f"id,{headings},goal\na,{cells},sum >= 9\n"
    yes, no = refusal(content).split("; if not")
    assert rolled(load(content, settings=following(yes))) == mapped
    assert rolled(load(content, settings=following(no))) == dismissed


def test_an_unread_field_of_a_list(load, refusal):
    content = json.dumps([{"dice": 5, "rolls": 3, "Freeze": True, "goal": "kind >= 4"}])
    yes, no = refusal(content).split("; if not")
    keeps = [load(content, settings=following(hint)).cards[0].task.keep for hint in (yes, no)]
    assert keeps == ["yes", "no"]


@pytest.mark.parametrize(
    ("heading", "cell"),
    [("Bonus dice", "2"), ("Dice 2", "1d8"), ("Modifier", "-1"), ("Bonus", "+2")],
)
def test_more_dice_or_a_bonus(load, refusal, heading, cell):
    content = f"dice,{heading},goal\n2,{cell},sum >= 9\n"
    message = refusal(content)
    assert "part of the dice" in message
    assert rolled(load(content, settings=following(message))) == "1 2d6 1 no x1"


@pytest.mark.parametrize(
    ("headings", "cells"),
    [
        ("Difficulty", "3"),
        ("Side", "front"),
        ("Ideas", "more"),
        ("Code", "D1"),
        ("rolls,Done", "1,x"),
    ],
)
def test_columns_of_the_designer_s_own(load, headings, cells):
    assert rolled(load(f"dice,goal,{headings}\n2,sum >= 9,{cells}\n")) == "1 2d6 1 no x1"


@pytest.mark.parametrize(
    "side", [["Box,Count", "big,5", "small,3"], ["Qty,Box,Cost", "5,big,cheap", "3,small,dear"]]
)
def test_a_count_that_may_be_another_table_s(load, refusal, side):
    rows = ["id,dice,goal", "a,2,sum > 7", "b,2,sum > 8"]
    content = "".join(f"{row},,{cells}\n" for row, cells in zip(rows, side, strict=True))
    decks = [load(content, settings=following(h)) for h in refusal(content).split("; if not")]
    assert [[card.copies for card in deck.cards] for deck in decks] == [[5, 3], [1, 1]]


@pytest.mark.parametrize("corner", ["Card No.", "id", "Card", "#"])
def test_numbered_cards_that_lack_a_column_are_not_turned(refusal, corner):
    content = f"{corner},Card Title,Win condition\n1,A,sum > 3\n2,B,sum > 4\n"
    message = refusal(content)
    assert "turned" not in message and "HEADING" not in message
    assert "none of them can hold dice" in message
    further = refusal(content, settings=following(message))
    assert "no dice column" in further and "--column" not in further


@pytest.mark.parametrize(
    "content",
    [
        'Set,Name,Tasks\nBase,Door,"KEY,KEY"\nBase,Hall,LAMP>KEY\n',
        "id,name,text\nrest,Rest,Heal 2.\n",
        '{"tokens": [{"id": "a", "name": "A", "description": "Blocks."}],'
        ' "cards": [{"id": "b", "name": "B", "text": "Heal 2."}]}',
    ],
)
def test_no_hint_leads_away_from_the_kind_of_deck_that_is_wanted(tmp_path, content):
    (path := tmp_path / "other").write_text(content)
    with pytest.raises(BalanceError) as caught:
        task_deck(path, Settings())
    assert not re.search("--column|--sheet|this is a", str(caught.value))


def test_a_deck_of_the_other_kind_is_called_so(tmp_path):
    (path := tmp_path / "deck.csv").write_text("answer,clue\nOwl,I hoot.\n")
    with pytest.raises(BalanceError, match="this is a clue deck"):
        task_deck(path, Settings())
    path.write_text("id,text,dice,goal\na,Roll,1,has(6)\n")
    with pytest.raises(BalanceError, match="this is a task deck"):
        clue_deck(path, Settings())


def test_a_keep_column_of_crosses_and_blanks(load, refusal):
    content = "id,dice,rolls,Freeze,goal\na,5,3,x,kind >= 4\nb,5,3,,kind >= 5\n"
    yes, no = refusal(content).split("; if not")
    assert "row 2, column keep" in refusal(content, settings=following(yes))
    assert rolled(load(content, settings=following(no))) == "1 5d6 3 no x1"


def test_a_stray_key_on_one_card_of_a_list(load, refusal):
    card = {"dice": 5, "rolls": 3, "goal": "kind >= 4"}
    content = json.dumps([card | {"keep": "lock"}, card | {"freeze": "yes"}])
    decks = [load(content, settings=following(h)) for h in refusal(content).split("; if not")]
    keeps = [[card.task.keep for card in deck.cards] for deck in decks]
    assert keeps == [["lock", "yes"], ["lock", "no"]]


def test_ignoring_a_column_changes_nothing_else(load, refusal, tmp_path):
    content = "id,dice,sides,Modifier,Bonus dice,goal\na,2,10,+2,1,sum >= 9\n"
    assert "--column ignore=Modifier" in refusal(content)
    assert "Modifier" in refusal(content, settings=Settings(columns={"sides": ""}))
    (tmp_path / "balance.toml").write_text('[columns]\nignore = ["Modifier"]\n')
    settings = load_settings(overrides=["columns.ignore=Bonus dice"])
    assert rolled(load(content, settings=settings)) == "1 2d10 1 no x1"


@pytest.mark.parametrize(
    ("side", "mapped"),
    [
        ([",Players,Count", ",2,20", ",all,10"], ["2 x20", "all x10"]),
        (["Type,Count", "easy,20", "hard,10", "epic,6"], ["1 x20", "1 x10"]),
        (["Type,Count", "easy,20", ","], ["1 x20", "1 x1"]),
    ],
)
def test_a_tally_beside_the_cards_is_never_read_unasked(load, refusal, side, mapped):
    rows = ["id,dice,goal", "a,2,sum > 7", "b,2,sum > 8", ",,"]
    content = "".join(f"{row},{cells}\n" for row, cells in zip(rows, side, strict=False))
    decks = [load(content, settings=following(h)) for h in refusal(content).split("; if not")]
    read = [[f"{card.players} x{card.copies}" for card in deck.cards] for deck in decks]
    assert read == [mapped, ["1 x1", "1 x1"]]


@pytest.mark.parametrize("clue", ["A clue.", {"text": "A clue."}])
def test_packs_of_cards_under_their_answers(load, refusal, clue):
    content = json.dumps({"Birds": {"Owl": [clue], "Swan": [clue]}, "Cities": {"Oslo": [clue]}})
    assert '"Birds" and "Cities" hold decks; pick one with --sheet' in refusal(content)
    assert [card.id for card in load(content, sheet="Cities").cards] == ["Oslo"]


def test_lists_of_names_and_texts_are_not_offered_as_decks(refusal):
    things = [{"id": "a", "name": "A", "text": "Heal 2."}, {"id": "b", "name": "B", "text": "Hit."}]
    message = refusal(json.dumps({"tokens": things, "cards": things}))
    assert "none of its tables" in message and "--sheet" not in message
