import csv
import io

import pytest
from hypothesis import given
from hypothesis import strategies as st

from balance.errors import BalanceError

ROWS = [
    ["id", "text", "odds", "note"],
    ["007", 'Würfle, "bitte"; zweimal\nhintereinander', "0,35", "a|b"],
    ["NA", "Größer", "10 %", ""],
]


def saved(separator=",", ending="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator="\n").writerows(ROWS)
    return text.getvalue().replace("\n", ending)


@pytest.mark.parametrize("separator", ",;\t")
@pytest.mark.parametrize("ending", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize(
    "encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252", "mac-roman"]
)
def test_every_way_of_saving_gives_the_same_rows(load, separator, ending, encoding):
    sheet = load(saved(separator, ending).encode(encoding)).sheet
    assert [list(row.cells) for row in sheet.rows] == ROWS
    assert (sheet.format, sheet.separator, sheet.encoding) == ("csv", separator, encoding)


def test_a_sep_line_is_obeyed(load):
    assert load("sep=;\r\n" + saved(";")).cards == load(saved()).cards


def test_rows_are_numbered_as_a_spreadsheet_shows_them(load):
    deck = load("My deck, second try, final\n\n" + saved(";"))
    assert (deck.header_row, deck.rows) == (3, {"007": 4, "NA": 5})


def test_an_open_quote_does_not_swallow_cards(refusal):
    message = refusal('id,odds,text\na,0.1,"Roll\nb,0.2,Throw\nc,0.3,"One, two"\n')
    assert message.startswith('deck.csv, row 2: a quote (") is opened and not closed')


@pytest.mark.parametrize(
    ("content", "fix"),
    [
        ("id,dice,goal,copies\na,3,has(1, 2),1\n", '"has(1,2)"'),
        ("id,dice,goal,note\na,3,has(1,2),\n", '"has(1,2)"'),
        ("card,clue,strength,familiarity\nA,x,0.1,0.9\nB,y,0,1,\n", '"0,1"'),
        ("card,strength,clue\nA,0.1,Tall, and white\n", "around it"),
    ],
)
def test_an_unquoted_comma_is_named(refusal, content, fix):
    message = refusal(content)
    assert "comma in it needs quotes" in message
    assert message.endswith(fix)


def test_a_stray_separator_is_harmless(load):
    assert len(load("id,odds\na,0.1,\nb,0.2\n").cards) == 2


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", "it is empty"),
        ("a,b\n1,2\n", "no row names the columns"),
        ("id,dice,goal\n,,\n", "has no cards"),
        ("card,clue\n", "has no cards"),
        ("card,guessers,clues,solved\nA,2,1 2,no\n", "play-test log"),
        (b"PK\x03\x04 cut short", "not a readable workbook"),
        (b"\xd0\xcf\x11\xe0", "save it as XLSX"),
        (b"\x89PNG\0\0\0\0\0", "not text"),
    ],
)
def test_what_is_no_deck_is_refused(refusal, content, cause):
    assert cause in refusal(content)


def test_any_text_gives_a_deck_or_a_message(load):
    headers = ["card,number,clue,strength\n", "id;chips;odds\n", "sep=", ""]

    @given(st.sampled_from(headers), st.text(',;"\n\r01.%/e?!a #=', max_size=30))
    def check(header, body):
        try:
            assert load(header + body).cards
        except BalanceError as error:
            assert str(error).startswith("deck.csv")

    check()
