"""Choices of a sheet, a heading or an encoding, and text that is pasted where the studio says."""

import csv
import io
import re
from pathlib import Path

import openpyxl
import pytest

from balance.errors import BalanceError
from balance.results.finding import Edit
from balance.settings import load_settings
from balance.sheets.choices import Undecided, offers_in
from balance.studio.card import _form
from balance.studio.choosing import lines_that_keep, with_choices
from balance.studio.remedies import pastes, setting_pastes
from balance.studio.source import Source, tidily
from balance.studio.wording import INSTEAD
from balance.text.language import say, speaking

TASKS = [["name", "chips", "dice", "goal"], ["Seven", 1, 2, "sum == 7"]]
CLUES = [["card", "clue", "strength"], ["Owl", "I hoot.", 0.5], ["Owl", "I fly.", 0.1]]
FROZEN = "name,dice,rolls,Freeze,goal\nPair,2,3,yes,kind >= 2\nSix,2,2,no,sum == 6\n"


@pytest.fixture
def source(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def save(content, name="deck.csv", sheet=None):
        if isinstance(content, dict):
            book = openpyxl.Workbook()
            book.remove(book.active)
            for title, rows in content.items():
                list(map(book.create_sheet(title).append, rows))
            book.save(tmp_path / name)
        else:
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Source((tmp_path / name,), None, (), sheet, 4, None)

    return save


def asked(source):
    """The settings of each choice that the page offers, by its label."""

    def warnings(source):
        return [offer for text in source.decks[0].warnings for offer in offers_in(text)]

    try:
        offers = tidily(warnings, source)
    except Undecided as error:
        assert "--" not in str(error)
        offers = error.offers
    return {each.label: each.settings for offer in offers for each in offer.choices}


def paste(lines):
    """Follows the words to the letter."""
    path = Path("balance.toml")
    for each in lines:
        text = path.read_text("utf-8") if path.exists() else ""
        if each.where.startswith("Delete"):
            text = text.replace(each.shown + "\n", "")
        elif found := re.search(r"below (\[\w+\])", each.where):
            text = text.replace(found[1] + "\n", f"{found[1]}\n{each.text}")
        else:
            text += each.text
        path.write_text(text, "utf-8")


def chosen_and_kept(source, label):
    """The decks after a choice, which are also those of a new studio once its lines are pasted."""
    chosen = asked(source)[label]
    now = with_choices(source, chosen)
    decks = now.decks
    paste(lines_that_keep(now, chosen))
    assert lines_that_keep(now, chosen) == []
    anew = Source(source.paths, None, (), None, 4, None, version=1)
    assert [each.cards for each in anew.decks] == [each.cards for each in decks]
    return decks


def test_the_choice_of_a_sheet_keeps_the_deck_of_the_other_game(source):
    other = [TASKS[0], ["Eight", 1, 2, "sum == 8"]]
    book = source({"Old": TASKS, "2024": other, "Clues": CLUES}, "deck.xlsx")
    assert list(asked(book)) == ["Old", "2024"]
    assert [deck.sheet.name for deck in chosen_and_kept(book, "2024")] == ["2024", "Clues"]
    assert load_settings(overrides=["decks.sheet=2024"]).decks.sheet == "2024"


def test_a_sheet_is_chosen_for_each_game_in_turn(source):
    book = source({"A": TASKS, "B": TASKS, "C": CLUES, "D": CLUES}, "deck.xlsx")
    first = asked(book)["B"]
    both = (*first, *asked(with_choices(book, first))["C"])
    assert [deck.sheet.name for deck in with_choices(book, both).decks] == ["B", "C"]


def test_a_named_sheet_without_cards_hides_no_deck(source):
    book = source({"Sheet1": [["To do"]], "Tasks": TASKS}, "deck.xlsx")
    assert with_choices(book, ("decks.sheet=Sheet1",)).decks[0].sheet.name == "Tasks"


def test_a_sheet_that_is_not_read_can_be_asked_why(source):
    odd = [["name", "A", "Aim"], *([f"Card {n}", "2d6", f"sum == {n}"] for n in range(3, 9))]
    book = source({"Tasks": TASKS, "More": odd}, "deck.xlsx")
    assert '"Aim" holds goal' in " ".join(asked(with_choices(book, asked(book)["More"])))


def test_a_choice_wins_over_a_mistyped_sheet(source):
    [deck] = chosen_and_kept(source({"Tasks": TASKS}, "deck.xlsx", sheet="Taks"), "Tasks")
    assert deck.cards[0].name == "Seven"


@pytest.mark.parametrize(
    ("label", "keeps"), [('"Freeze" holds keep', True), ("no column holds keep", False)]
)
def test_a_doubtful_heading_can_be_read_or_not(source, label, keeps):
    Path("balance.toml").write_text('[columns]\nname = "name"\n[decks]\n')
    [deck] = chosen_and_kept(source(FROZEN), label)
    assert ("keep" in deck.columns) == keeps


def test_a_column_that_nothing_tells_is_picked_from_the_headings(source):
    deck = source("name,A,B,Ziel der Karte\nSeven,1,3,sum == 7\nEight,1,4,sum == 8\n")
    assert chosen_and_kept(deck, "B")[0].cards[0].task.dice.count == 3


def test_an_encoding_is_picked_from_a_list(source):
    deck = source("name,dice,goal\nKůň,2,sum == 7\n".encode("cp1250"))
    assert chosen_and_kept(deck, "Windows-1250")[0].cards[0].name == "Kůň"


def test_an_error_that_no_choice_mends_offers_none(source):
    with pytest.raises(BalanceError) as caught:
        tidily(lambda each: each.decks, source("name,dice,goal\nA,2,summ\n"))
    assert caught.value.offers == ()


@pytest.mark.parametrize(
    "written", [None, "", "[zocken]\nbank = 30\n", "[guessing]\ntrack = 40\n[rewards]\n"]
)
def test_lines_of_settings_fit_the_file_as_it_is(source, written):
    if written is not None:
        Path("balance.toml").write_text(written)
    values = {"zocken.bank": 48, "zocken.bank_limit": False, "columns.goal": 'A "b" \\ ü'}
    paste(setting_pastes(values | {"guessing.order": "printed"}, None))
    now = load_settings()
    assert (now.zocken.bank, now.zocken.bank_limit, now.guessing.order) == (48, False, "printed")
    assert now.columns == {"goal": 'A "b" \\ ü'}


@pytest.mark.parametrize(
    ("text", "edit", "read"),
    [
        (
            "name,dice,Re-rolls,keep,goal\nA,2,1,yes,sum == 7\n",
            Edit("A", "rolls", 4),
            lambda card: card.task.rolls,
        ),
        (
            "card;number;clue;strength\nOwl;2;I hoot.;0,5\nOwl;1;I fly.;0,1\n",
            Edit("Owl", "strength 1", 0.25),
            lambda card: card.printed[0].strength,
        ),
        (
            "card,clue 1,strength 1,clue 2,strength 2\nOwl,I hoot.,0.5,I fly.,0.1\n",
            Edit("Owl", "strength 2", 0.25),
            lambda card: card.printed[1].strength,
        ),
        (
            "card,familiarity,clue,strength\nOwl,0.5,I hoot.,0.5\nOwl,0.5,I fly.,0.1\n",
            Edit("Owl", "familiarity", 0.75),
            lambda card: card.familiarity,
        ),
    ],
)
def test_a_cell_that_is_pasted_reads_as_the_edit_meant(source, text, edit, read):
    separator = ";" if ";" in text else ","
    rows = list(csv.reader(io.StringIO(text), delimiter=separator))
    [deck] = source(text).decks
    edit = Edit(deck.cards[0].id, edit.field, edit.value)
    for each in pastes([edit], deck, None):
        column, row = re.search(r"cell ([A-Z])(\d+)", each.where).groups()
        rows[int(row) - 1][ord(column) - ord("A")] = each.text
        assert ("." in each.text) == ("." in str(edit.value) and separator == ",")
    [deck] = source("\n".join(map(separator.join, rows)), "edited.csv").decks
    assert read(deck.cards[0]) == edit.value


def test_a_cell_without_a_column_asks_for_one_and_a_blank_one_is_not_cleared(source):
    [deck] = source("id,name,dice,goal\na,Seven,2,sum == 7\n").decks
    [found] = pastes([Edit("a", "penalty", 2), Edit("a", "text", "")], deck, None)
    assert (found.where, found.text) == ("Seven, row 2, in a new column penalty", "2")


@pytest.mark.parametrize(("lang", "end"), [("en", "Choose below"), ("de", "Wähle unten")])
def test_a_question_does_not_repeat_its_buttons(source, lang, end):
    with speaking(lang):
        with pytest.raises(Undecided) as raised:
            tidily(lambda each: each.decks, source(FROZEN))
        assert str(raised.value).endswith(end)
        trouble = tidily(_form, source(FROZEN), {})["trouble"]
        assert (trouble.count("data-choose"), end in trouble) == (2, True)


@pytest.mark.parametrize("lang", ["en", "de"])
def test_away_from_its_button_a_choice_says_where_that_is(lang):
    with speaking(lang):
        where = say("on the studio's Deck page")
        for english in INSTEAD.values():
            if re.search("{(flags?|no)}", english):
                fields = {name: f"[{name}]" for name in re.findall(r"{(\w+)}", english)}
                assert f"] {where}" in say(english, **fields)
