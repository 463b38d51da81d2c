"""Sheets as designers keep them: every row is a card, or is listed with the reason."""

import json
import re
import shlex
from dataclasses import replace
from fractions import Fraction

import pytest
from openpyxl import Workbook

from balance.games.guessing.deck.log import load_log
from balance.games.zocken.deck.tuned import tuned_cells
from balance.project.load import load_deck
from balance.settings import Settings
from balance.sheets.settings import DeckPaths

TOP = "id,chips,dice,goal\na,1,2,sum > 7\nb,2,2,sum > 9\n"
TWO = TOP + "\nid,name,chips,dice,rolls,keep,goal\nc,Five,5,5,3,yes,kind >= 5\n"
FULL_HOUSE = 'Name,Chips,Würfel,Würfe,{},Ziel\nFull House,3,5,3,grün,"groups(3, 2)"\n'
WIDE = "answer,clue 1,clue 2\nOwl,I hoot.,I fly.\n"


def ids(deck):
    return [card.id for card in deck.cards]


def skipped(deck):
    return [each.row for each in deck.skipped]


def mapped(**columns):
    return Settings(columns=columns)


def test_each_table_is_read_by_its_own_header(load):
    deck = load(TWO)
    assert [card.odds.exact for card in deck.solve(4)] == [
        *(Fraction(15, 36), Fraction(6, 36), Fraction(347897, 7558272))
    ]
    assert (deck.header_row, list(deck.lower_tables), deck.skipped) == (1, [5], ())


@pytest.mark.parametrize(
    ("content", "cards", "rows"),
    [
        (TOP + "goal,dice,id\nsum > 3,1,c\n", "abc", []),
        (TOP + "\nExpansion\nName,Würfel,Ziel\nc,1,sum > 3\n", "abc", [5]),
        (TOP + "\n" + WIDE, "ab", [5, 6]),
        ("dice,goal\nhow many,what to roll\n\n" + TOP, "ab", [1, 2]),
        (TOP + "Total,3,4,\nAverage:,1.5,2,#DIV/0!\n", "ab", [4, 5]),
        (TOP + "\nSumme,3,4,2\n,3,4,\n", "ab", [5, 6]),
        (TOP + "\nStatistics\nChips,Cards,Share\n1,1,50%\n2,1,50%\n", "ab", [5, 6, 7, 8]),
        (TOP + "\nChips,Count,Probability\n1,1,50%\n", "ab", [5, 6]),
        ("name,odds,qty\na,0.2,1\nb,0.4,2\nMittelwert,0.3,1.5\nMax,0.4,2\n", "ab", [4, 5]),
        (TOP + "# to do: more, harder, and, above all, funnier\n", "ab", [4]),
        ("# needs: id, name, chips, dice, rolls, goal\n" + TOP, "ab", [1]),
        (TOP + "# chips, dice, goal\nc,1,1,sum > 3\n", "abc", [4]),
        ("id,dice,goal,note\na,1,sum > 3,\n,,,ask the printer\n", "a", [3]),
        (WIDE + "Total,1,1\n\nCategory,Count\nthing,1\n", ["Owl"], [3, 5, 6]),
        (WIDE + "# birds, mostly\n\ncard,clue\nOslo,A city.\n", ["Owl", "Oslo"], [3]),
        ("card,clue,strength\nOwl,I hoot.,0.2\nAverage,,0.2\n", ["Owl"], [3]),
    ],
)
def test_rows_that_are_no_cards_are_listed(load, content, cards, rows):
    deck = load(content)
    assert (ids(deck), skipped(deck)) == (list(cards), rows)
    assert not any(each.idea for each in deck.skipped)


@pytest.mark.parametrize(
    ("content", "cards"),
    [
        (TOP + "Summe,1,3,sum > 9\n", ["a", "b", "Summe"]),
        ("name,odds\nTotal,0.2\nb,0.3\nMax,0.1\n", ["Total", "b", "Max"]),
        ("id,name,odds\na,A,0.2\nb,Summe,0.3\n", "ab"),
        ("name,dice,keep,goal\n\nChance,5,no,sum > 20\n", ["Chance"]),
        ("card,clue\nSumme,\n,I add up.\n#MeToo,I trended.\n", ["Summe", "#MeToo"]),
    ],
)
def test_cards_that_resemble_other_rows(load, content, cards):
    deck = load(content)
    assert (ids(deck), deck.skipped) == (list(cards), ())


@pytest.mark.parametrize(
    ("heading", "cells", "copies"),
    [
        (",Chips,Count", [",1,2", ",2,1", ",,"], [1, 1, 1]),
        (",Chips,Count", [",1,2", ",2,1", ",3,0"], [1, 1, 1]),
        (",Art,Anzahl", [",leicht,2", ",schwer,1", ",Summe,3"], [1, 1, 1]),
        (",Players,Count", [",1,2", ",all,1", ",,"], [1, 1, 1]),
        ("Type,Count", ["easy,2", "hard,1", ","], [1, 1, 1]),
        (",Type,Count,rolls", [",easy,2,1", ",hard,1,1", ",,,1"], [1, 1, 1]),
        (",Type,Count", [",solo,20", ",duel,10", ",all,6"], [1, 1, 1]),
        (",Type,Count", [",x,2", ",y,3", ",x,0"], [2, 3, 0]),
        (",Reward,Count", [",1,1", ",2,1", ",3,1"], [1, 1, 1]),
        (",copies", [",2", ",", ","], [2, 1, 1]),
    ],
)
def test_a_count_beside_the_deck_is_not_its_copies(load, heading, cells, copies):
    rows = [f"{id},1,2,sum > 7,{side}\n" for id, side in zip("abc", cells, strict=True)]
    deck = load(f"id,chips,dice,goal,{heading}\n" + "".join(rows))
    assert [(card.copies, card.players) for card in deck.cards] == [(n, 1) for n in copies]
    assert skipped(deck) == ([1] if copies == [1, 1, 1] else [])


def test_an_idea_is_listed_but_a_card_without_its_goal_is_refused(load, refusal):
    deck = load("name,dice,goal,note\nA,1,sum > 3,\nTower,,,stack them\nB,maybe two,,\n")
    assert (ids(deck), [each.idea for each in deck.skipped]) == (["A"], ["Tower", "B"])
    assert [each.idea for each in load(WIDE + "Oslo,,\n").skipped] == ["Oslo"]
    assert "row 4, column goal" in refusal(TOP + "c,1,5,\n")
    assert "did you mean" in refusal(TOP + "\nid,chips,dice,gaol\nc,1,1,sum > 3\n")


@pytest.mark.parametrize(
    "heading", ["Würfel beiseite legen?", "5 Würfel beiseite legen?", "Set aside"]
)
def test_the_rulebook_s_heading_for_keep(load, heading):
    assert load(FULL_HOUSE.format(heading)).solve(4)[0].odds.p == pytest.approx(0.3629, abs=1e-4)


def test_the_rulebooks_other_words(load):
    (card,) = load(
        "1 Spieler,2 Chips,3 Würfel,4 Würfe,beiseite,Ziel\n"
        "Zwei Spieler,3,5,2,grüner Punkt,sum > 9\n"
    ).cards
    assert (card.players, card.chips, card.task.rolls, card.task.keep) == (2, 3, 2, "yes")
    (card,) = load("Begriff,Themenbereich,Hinweiszahl,Hinweis\nEule,Ding,7,Huhu.\n").cards
    assert (card.category, card.slots[0].number) == ("Ding", 7)


def test_one_mapping_serves_all_files(load, refusal, tmp_path):
    settings = mapped(keep="Farbe", answer="Land", clue="dica", guessers="Leute")
    assert load(FULL_HOUSE.format("keep"), settings=settings).warnings == ()
    assert load(WIDE, settings=settings).cards == load(WIDE).cards
    assert "Farbe" in load(TOP, settings=settings).warnings[0]
    assert "--column keep=Farben" in refusal(FULL_HOUSE.format("Farben"), settings=settings)
    assert "not read" in load(FULL_HOUSE.format("keep"), settings=mapped(keep="")).warnings[0]
    assert "keep" in refusal(TOP, settings=mapped(kep="x"))
    (tmp_path / "log.csv").write_text("card,Leute,clues,solved\nOwl,3,1 2,yes\nTotal,3,,1\n")
    log = load_log("log.csv", load(WIDE, settings=settings))
    assert ([each.guessers for each in log.rounds], len(log.warnings)) == ([3], 1)
    (tmp_path / "a.json").write_text(json.dumps([{"Land": "Peru", "dica": ["Lima.", "?"]}]))
    (card,) = load_deck("a.json", settings=settings).cards
    assert (card.answer, len(card.slots)) == ("Peru", 2)


@pytest.mark.parametrize(
    ("content", "heading"),
    [
        ("Country,Clue 1,Clue 2\nPeru,Lima.,Llamas.\n", "Country"),
        ("Region,Country,Clue 1,Clue 2\nSouth,Peru,a,b\nSouth,Chile,c,d\n", "Country"),
        ("Antwort,Kategorie,1,2,3\nPeru,Ort,Lima.,?,Lamas.\n", "Antwort"),
        ("Land;1;2\nPeru;Lima, oft;Lamas\n", "Land"),
    ],
)
def test_the_answer_is_guessed_and_named(load, content, heading):
    deck = load(content)
    assert deck.cards[0].answer == "Peru"
    assert f'"{heading}"' in deck.warnings[0]


@pytest.mark.parametrize(
    ("content", "id"),
    [
        ("resposta;categoria;dica1;dica2\nPeru;lugar;Lima, sim;Lhamas\n", "Peru"),
        ("Maa,Vihje 1,Vihje 2\nPeru,Lima,Laamat\n", "Peru"),
        ("Country,Hint\nPeru,My capital is Lima.\nPeru,I have llamas.\n", "Peru"),
        ("nome;dados;meta final\nAlto;2;sum > 7\n", "Alto"),
        ("id,dice,win if\nx,2,sum > 7\n", "x"),
    ],
)
def test_the_flags_in_a_refusal_load_the_file(load, refusal, content, id):
    message = refusal(content)
    assert "The headings found are" in message
    flags = shlex.split(message.partition("add: ")[2])
    assert ids(load(content, settings=mapped(**dict(f.split("=") for f in flags[1::2])))) == [id]


@pytest.mark.parametrize(
    "content",
    [
        "id,a,b\ndice,2,3\ngoal,sum > 7,sum > 9\n",
        "name;Chance;Pair\ndice;2;3\ngoal;sum > 7;sum > 9\n",
        "answer,Owl,Oslo\nclue 1,I hoot.,A city.\nclue 2,I fly.,Cold.\n",
        "Antwort,Eule,Oslo\n1,Huhu.,Stadt.\n2,Vogel.,Kalt.\n",
    ],
)
def test_a_turned_table_is_named(refusal, content):
    assert "the table is turned" in refusal(content)


def named(name, encoding):
    return f"name,odds\n{name},0.5\n".encode(encoding)


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        *[(name, "cp1251") for name in ("Жёлтая кость", "Большая улица", "Три шестёрки", "Пара")],
        *[("Жёлтая кость", "koi8-r"), ("Большая улица", "cp866"), ("Жовтий кубик", "cp1251")],
        *[(name, "cp1253") for name in ("Κίτρινο ζάρι", "Μεγάλη σκάλα", "Τρία εξάρια")],
        *[(name, "cp1252") for name in ("Crème brûlée", "Größe", "¿Qué año? 1º")],
        *[(name, "cp1250") for name in ("Dvě stejné", "Żółta kość", "Příliš velký")],
        ("Große Straße", "mac-roman"),
        *[(name, "cp1252") for name in ("Smørrebrød", "Þórður", "„Würfel“–Spaß", "Ações")],
    ],
)
def test_a_code_page_is_detected_and_named(load, name, encoding):
    deck = load(named(name, encoding))
    assert ids(deck) == [name]
    (said,) = deck.warnings
    settings = Settings(decks=DeckPaths(encoding=re.search(r"read as (\S+);", said)[1]))
    deck = load(named(name, encoding), settings=settings)
    assert (ids(deck), deck.warnings) == ([name], ())


@pytest.mark.parametrize(
    ("name", "encoding"),
    [
        ("Kırmızı zar", "cp1254"),
        *[("קובייה צהובה", "cp1255"), ("النرد الأصفر", "cp1256"), ("黄色骰子", "gbk")],
    ],
)
def test_other_code_pages_need_the_flag(load, name, encoding):
    assert "--encoding" in load(named(name, encoding)).warnings[0]
    settings = Settings(decks=DeckPaths(encoding=encoding))
    for saved in (encoding, "utf-8", "utf-16"):
        deck = load(named(name, saved), settings=settings)
        assert (ids(deck), deck.warnings) == ([name], ())


def test_a_workbook_s_other_sheets_are_not_guessed_into_decks(tmp_path):
    book = Workbook()
    for sheet, text in ((book.active, TWO), (book.create_sheet(), "Who,1,2\nAnn,good,bad\n")):
        for line in text.splitlines():
            sheet.append(line.split(","))
    book.save(tmp_path / "a.xlsx")
    assert ids(load_deck(tmp_path / "a.xlsx")) == ["a", "b", "c"]


def test_a_guessed_header_may_come_again_with_more_clues(load):
    deck = load("Land,1,2\nPeru,Lima.,Lamas.\n\nLand,1,2,3\nChile,Lang.,Kupfer.,Wein.\n")
    assert [(card.id, len(card.slots)) for card in deck.cards] == [("Peru", 2), ("Chile", 3)]


def test_numbers_do_not_pass_for_answers_unremarked(load):
    assert "--column answer=Land" in load("id,Land,clue 1,clue 2\n1,Peru,a,b\n").warnings[-1]


def test_a_first_card_is_not_offered_as_the_header(refusal):
    assert "put a header above" in refusal("1,Peru,Its capital is Lima\n2,Chile,It is long\n")


def test_a_side_table_that_is_longer_than_the_deck_or_just_as_long(load):
    top = "name,dice,goal,,Type,Count\na,2,sum > 7,,easy,5\nb,2,sum > 7,,hard,3\n"
    assert [card.copies for card in load(top).cards] == [1, 1]
    assert [card.copies for card in load(top + ",,,,odd,4\n").cards] == [1, 1]
    assert ids(load("id,dice,goal\na,2,sum > 7,,Chips,Count\nb,2,sum > 8,,1,2\n")) == ["a", "b"]


@pytest.mark.parametrize("heading", ["Re-rolls", "Rerolls allowed", "Nachwürfe", "Nachwürfeln"])
@pytest.mark.parametrize("told", [False, True])
def test_rerolls_come_after_the_first_roll(load, heading, told):
    rows = f"name,dice,{heading},goal\na,1,2x,has(6)\nb,1,0,has(6)\n"
    deck = load(rows, settings=mapped(rolls=heading) if told else None)
    assert [card.odds.exact for card in deck.solve(4)] == [Fraction(91, 216), Fraction(1, 6)]
    assert "one roll more" in "".join(deck.warnings)
    tuned = replace(deck.cards[0], task=replace(deck.cards[0].task, rolls=5))
    assert tuned_cells(deck, [tuned]) == {(2, "rolls"): 4}


def test_rerolls_in_a_list_or_in_doubt(load, refusal):
    entries = json.dumps([{"dice": 1, "rerolls": 2, "goal": "has(6)"}])
    assert "--column rolls=rerolls" in refusal(entries)
    assert load(entries, settings=mapped(rolls="rerolls")).cards[0].task.rolls == 3
    assert "--column keep=Nachwürfeln" in refusal("dice,Nachwürfeln,goal\n1,ja,has(6)\n")
    assert "--column rolls=Nachwürfeln" in refusal(
        "dice,Nachwürfeln,goal\n1,2x,has(6)\n1,,has(5)\n"
    )


@pytest.mark.parametrize("heading", ["# in deck", "Stückzahl"])
def test_copies_under_other_headings(load, heading):
    rows = "dice,goal,{}\n1,has(6),{}\n1,has(5),{}\n"
    deck = load(rows.format(heading, 0, 4))
    assert [card.copies for card in deck.cards] == [0, 4]
    assert "if it holds the copies" in "".join(load(rows.format(heading, 1, 2)).warnings)


def test_a_sheet_of_cards_that_is_not_read_is_named(tmp_path):
    book = Workbook()
    for row in TOP.splitlines():
        book.active.append(row.split(","))
    book.create_sheet("Notes").append(["Ask about the box"])
    duels = book.create_sheet("Duels")
    duels.append(["Name", "Cubes", "Win condition"])
    duels.append(["D", 2, "has(6)"])
    book.save(tmp_path / "deck.xlsx")
    (warning,) = load_deck(tmp_path / "deck.xlsx").warnings
    assert '--sheet "Duels"' in warning


def test_the_answer_and_a_clue_without_a_number(load):
    deck = load("Difficulty,Star,Clue 1,Clue 2,Final clue\neasy,Elvis,a,b,c\nhard,Curie,d,e,f\n")
    assert ids(deck) == ["Elvis", "Curie"]
    assert '"Final clue" is not read; if it holds clues, head it "clue 3"' in "".join(deck.warnings)
    assert ids(load('[{"answers": ["Owl", "Barn owl"], "clues": ["a", "b"]}]')) == ["Owl"]


def test_numbered_cards_are_no_turned_table(load):
    assert ids(load("Nr;Land;Tipp 1;Tipp 2\n1;Peru;a;b\n2;Japan;c;d\n")) == ["Peru", "Japan"]


@pytest.mark.parametrize("header", ["Card,No. of dice,Keep,Win if", "Nome,Dados,Manter,Win if"])
def test_a_lower_header_with_unknown_headings(load, refusal, header):
    rows = f"{TOP}\nDuels\n{header}\nRace,2,no,has(6)\n"
    flags = shlex.split(refusal(rows).partition("add: ")[2])
    assert ids(load(rows, settings=mapped(**dict(f.split("=") for f in flags[1::2])))) == [
        *("a", "b", "Race")
    ]


def test_decks_side_by_side(refusal):
    assert "side by side" in refusal("dice,goal,,dice,goal\n1,has(6),,2,has(5)\n")


def test_a_total_with_its_unit(load):
    (total,) = load("name,dice,goal,copies\na,1,has(6),4\nGesamt:,,,4 Karten\n").skipped
    assert total.reason == "a total or an average"
