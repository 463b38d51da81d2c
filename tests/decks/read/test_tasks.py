from fractions import Fraction

import pytest

from balance.errors import BalanceError
from balance.settings import Settings

CLEAN = "id,players,chips,dice,rolls,keep,goal,copies\na,all,3,5,unlimited,yes,kind >= 3,2\n"


def test_a_card_needs_only_dice_and_a_goal(load):
    deck = load("dice,goal\n2,sum == 7\n")
    (card,) = deck.cards
    assert (card.id, card.players, card.chips, card.copies) == ("row-2", 1, None, 1)
    assert (card.task.rolls, card.task.keep, deck.warnings) == (1, "no", ())
    assert deck.solve(4)[0].odds.exact == Fraction(1, 6)


def test_ids_stay_as_typed_or_come_from_names(load):
    ids = ["007", "7", "NA", "1e3", "3.0", "#1"]
    for column in ("id", "name"):
        deck = load(f"{column},odds\n" + "".join(f"{id},0.5\n" for id in ids))
        assert [card.id for card in deck.cards] == ids


@pytest.mark.parametrize(
    "content",
    [
        "Ziel;Anzahl;ID;Spieler;Chips;Würfel;Würfe;Behalten\n"
        "kind\xa0>= 3;2,0;a;Alle;3,0;5W6;∞;grün\n",
        ",Deck\n\n, Card ID ,PLAYERS,Reward,Number of dice,,Rolls (max),Keep?,Goal,qty\n"
        ",,,\n,a,A,3.0,5.0,,U,TRUE,“kind >= 3”,2\n# to do: more cards\n",
        CLEAN + CLEAN.splitlines()[0],
    ],
)
def test_untidy_decks_read_like_the_clean_one(load, content):
    assert load(content).cards == load(CLEAN).cards


def test_a_draft(load):
    deck = load(
        "id,players,chips,dice,rolls,keep,goal,odds,art\n"
        "given,2,,,,,,35%,owl.png\nboth,1,2,1,1,,sum == 6,0.9,\n"
    )
    given, both = deck.solve(4)
    assert (given.card.chips, given.odds.method, given.odds.p) == (None, "given", 0.35)
    assert both.odds.exact == Fraction(1, 6)
    assert [warning.split(":")[0] for warning in deck.warnings] == ["deck.csv, row 3, column odds"]
    assert deck.sheet.rows[1].cells[-1] == "owl.png"


def test_blank_copies_keep_the_card(load):
    deck = load("odds,copies\n0.5,\n")
    assert deck.cards[0].copies == 1
    assert "counts as 1" in deck.warnings[0]


def test_a_card_that_cannot_be_solved_is_refused_only_then(load):
    deck = load("dice,goal\n2,sum > 9\n2,6 // (sum - 7) == 1\n")
    with pytest.raises(BalanceError) as caught:
        deck.solve(4)
    assert [(f.level, f.row, f.column) for f in caught.value.faults] == [("error", 3, "goal")]


def test_all_faults_come_in_one_run(load):
    with pytest.raises(BalanceError) as caught:
        load(
            "id,players,chips,dice,rolls,keep,goal\n"
            "a,1,1,5,3,yes,stright >= 5\n"
            "b,,lots,5,,yes,sum > 9\n"
            "c,1,1,2,1,no,sum > 9\n"
            "a,1,1,2,2,,sum > 9\n"
            ",1,1,,1,no,sum > 9\n"
            "f,1,1,2,1,no,\n"
        )
    assert [(fault.row, fault.column) for fault in caught.value.faults] == [
        *[(2, "goal"), (3, "chips"), (3, "players"), (3, "rolls")],
        *[(5, "id"), (5, "keep"), (6, "id"), (6, "dice"), (7, "goal")],
    ]
    assert str(caught.value).startswith("deck.csv, row 2, column goal: ")
    assert '^^^^^^^ did you mean "straight"?' in str(caught.value)


def test_solver_errors_name_their_cells(load):
    deck = load("dice,goal\n1,6 // (sum - 1) == 1\n1,sum > 1\n1,6 % (sum - 2) == 1\n")
    with pytest.raises(BalanceError, match=r"(?s)row 2, column goal.*row 4, column goal"):
        deck.solve(4)


@pytest.mark.parametrize(
    ("slip", "column"),
    [("rols", "rolls"), ("Rollls", "rolls"), ("kepe", "keep"), ("palyers", "players")],
)
def test_a_near_miss_is_an_error(refusal, slip, column):
    message = refusal(f"dice,goal,{slip}\n2,sum > 7,2\n")
    assert f'row 1: unknown column "{slip}"; did you mean "{column}"?' in message


def test_a_default_beside_an_unknown_column_is_pointed_out(load):
    (warning,) = load("players,keep,dice,goal,goes\n1,no,2,sum > 7,thrice\n").warnings
    assert "rolls is 1" in warning
    assert '"goes"' in warning


def test_two_headings_for_one_column(load, refusal):
    assert "both mean copies" in refusal("odds,qty,count\n0.5,1,2\n")
    assert load("odds,count,copies\n0.5,1,2\n").cards[0].copies == 2


def test_a_missing_column_is_named(refusal):
    assert "no goal column" in refusal("id,dice,chips\na,2,1\n")


@pytest.mark.parametrize("date", ["20-Jul", "Jul-20", "20.07.2026", "7/20/2026", "01. Mrz"])
def test_a_date_is_named(refusal, date):
    assert "turned this cell into a date" in refusal(f"id,odds\na,{date}\n")


@pytest.mark.parametrize(
    ("content", "assumed"),
    [
        ("dice,rolls,goal\n5,3,kind >= 4\n", True),
        ("dice,rolls,goal\n5,unlimited,kind >= 4\n", True),
        ('[{"dice": 5, "rolls": 2, "goal": "has(1)"}, {"odds": 0.5, "keep": "no"}]', True),
        ("dice,rolls,goal\n5,1,kind >= 4\n", False),
        ("dice,rolls,keep,goal\n5,3,no,kind >= 4\n", False),
        ("dice,rolls,keep,goal\n5,3,no,kind >= 4\n\ndice,rolls,goal\n5,2,kind >= 3\n", True),
    ],
)
def test_several_rolls_without_a_keep_column_assume_no_keeping(load, content, assumed):
    assert load(content).assumes_no_keeping is assumed


@pytest.mark.parametrize(
    ("dice", "sides", "meant"),
    [
        *[("2", sides, "2d10") for sides in ("10", "d10", "W10", "10.0", "10-sided")],
        ("2", "", "2d6"),
        ("2d10", "10", "2d10"),
        ("3", "{1,1,2}", "3d{1,1,2}"),
    ],
)
def test_sides_complete_a_bare_count(load, dice, sides, meant):
    (card,) = load(f"dice;sides;goal\n{dice};{sides};sum >= 4\n").cards
    assert card == load(f"dice;goal\n{meant};sum >= 4\n").cards[0]


def test_two_ten_sided_dice(load):
    (solved,) = load("dice,sides,goal\n2,10,sum >= 9\n").solve(4)
    assert solved.odds.exact == Fraction(sum(a + b >= 7 for a in range(10) for b in range(10)), 100)
    assert str(load("dice,sides,odds\n2,10,0.5\n").cards[0].printed.dice) == "2d10"


@pytest.mark.parametrize("cells", ["2d6,10", "2,many", "2,0", "1d10+1d4,10"])
def test_sides_that_do_not_fit(refusal, cells):
    assert "row 2, column sides: " in refusal(f"dice,sides,goal\n{cells},sum >= 9\n")


def test_a_card_that_keeps_needs_its_rolls(load, refusal):
    assert "no rolls column" in refusal("dice,keep,goal\n5,no,has(1)\n5,lock,kind >= 4\n")
    cards = (
        '[{"dice": 5, "rolls": 2, "goal": "has(1)"}, {"dice": 5, "keep": true, "goal": "has(2)"}]'
    )
    assert "card 2, field rolls" in refusal(cards)
    assert load("dice,rolls,keep,goal\n5,1,yes,kind >= 4\n").cards[0].task.rolls == 1
    assert load("dice,keep,goal\n5,no,kind >= 4\n").cards[0].task.rolls == 1


def test_odds_by_table_size(load):
    deck = load("id,players,odds,odds_2,Odds 6,odds_4\na,all,,1/2,10%,\nb,all,0.25,,,1/4\n")
    half, tenth, quarter = Fraction(1, 2), Fraction(1, 10), Fraction(1, 4)
    assert [(card.given, card.odds_by_table) for card in deck.cards] == [
        (None, ((2, half), (6, tenth))),
        (quarter, ((4, quarter),)),
    ]
    assert (deck.warnings, deck.skipped) == ((), ())
    assert load("id,players,odds_3\na,all,0.25\n").cards[0].odds_by_table == ((3, quarter),)
    assert load('[{"players": "all", "odds_2": 0.5}]').cards[0].odds_by_table == ((2, half),)
    assert "odds_2 to odds_6" in load("players,odds,odds_7\nall,0.2,0.1\n").warnings[0]
    assert "not used" in load("players,dice,goal,odds_2\nall,1,has(6),0.1\n").warnings[0]


@pytest.mark.parametrize(
    ("cells", "fault"),
    [("1,0.2,0.2", "write all under players"), ("all,0.2,0.3", "differs"), ("all,,2", "certain")],
)
def test_odds_by_table_size_that_cannot_hold(refusal, cells, fault):
    message = refusal(f"players,odds,odds_4\n{cells}\n")
    assert "column odds_4" in message and fault in message


def with_penalties(*cells):
    return "id,odds,Penalty\n" + "".join(f"c{n},0.5,{cell}\n" for n, cell in enumerate(cells))


@pytest.mark.parametrize(
    ("cells", "options", "read", "warned"),
    [
        (("2", "", "-", "-", "-"), {}, [2, 0, 0, 0, 0], False),
        (("miss a turn", "", "-"), {}, [0, 0, 0], False),
        (("miss a turn", "sing", "2"), {}, [0, 0, 0], True),
        (("2", "1"), {"settings": Settings(columns={"penalty": ""})}, [0, 0], False),
    ],
)
def test_penalties_are_read_unless_the_column_is_the_designers_own(
    load, cells, options, read, warned
):
    deck = load(with_penalties(*cells), **options)
    assert ([card.penalty for card in deck.cards], bool(deck.warnings)) == (read, warned)


@pytest.mark.parametrize("cell", ["-1", "1.5", "tow"])
def test_a_slip_among_penalties_is_refused(refusal, cell):
    assert "row 3, column penalty" in refusal(with_penalties("1", cell))
