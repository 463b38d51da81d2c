import pytest

from balance.dice.dice import faces_of, parse_dice, parse_throw, shown_text, symbols_of
from balance.errors import TaskError


@pytest.mark.parametrize(
    ("typed", "means"),
    [
        (5, "5d6"),
        ("3.0", "3d6"),
        ("3,0", "3d6"),
        ("5W6", "5d6"),
        ("d8", "1d8"),
        (" 2D6 + 1d8 + d6", "3d6+1d8"),
        ("3d{4, 1,1,2}", "3d{1,1,2,4}"),
        ("4d{-1,0,+1}", "4d{-1,0,1}"),
        ("d{1,2,3}", "1d3"),
        ("2d{“Sword”,2,coin}", "2d{coin,sword,2}"),
        (
            "d{2 sword, Sword + sword, 2x sword, 2*sword, 2×sword}",
            f"1d{{{'2×sword, ' * 4}2×sword}}",
        ),
        ("d{sword+shield, 1 axe} + d{axe, shield+sword}", "2d{axe, shield+sword}"),
        ("d{2 xbow+⚔️+xbow, +1}+d4", "1d{3×xbow+⚔, 1}+1d4"),
        ("d{2️⃣, x, 2 x}", "1d{2×x, 2⃣, x}"),
    ],
)
def test_spellings(typed, means):
    assert str(parse_dice(typed)) == means


@pytest.mark.parametrize(
    ("typed", "says"),
    [
        ("", "cannot read"),
        ("five", "cannot read"),
        ("2.5", "cannot read"),
        ("-1", "cannot read"),
        ("0", "no dice"),
        ("2d0", "at least one side"),
        ("2d6+1", "more dice or a bonus"),
        ("d{}", "cannot be a face"),
        ("d{two words}", "cannot be a face"),
        ("d{0 sword}", "cannot be a face"),
        ("d{sword+2}", "cannot be a face"),
        ("d{sword+}", "cannot be a face"),
        ("d{100 sword}", "limit of 99"),
        ("d{sword, 2 swords}", 'write "2 sword"'),
        ("d{Schwert, 2 Schwerter}", 'write "2 schwert"'),
        ("1000", "limit of 200"),
        ("d999999999", "limit of 200"),
    ],
)
def test_bad_dice(typed, says):
    with pytest.raises(TaskError, match=says) as raised:
        parse_dice(typed)
    assert raised.value.field == "dice"


def test_a_face_counts_its_symbols():
    dice = parse_dice("d{sword+shield+sword, axe, 3}")
    assert [symbols_of(face) for face in dice.faces] == [{"axe": 1}, {"sword": 2, "shield": 1}, {}]
    assert dice.symbols == ("axe", "shield", "sword")
    assert dice.showing("sword") == ("shield+2×sword",)
    assert parse_dice(str(dice)) == dice


@pytest.mark.parametrize(
    ("sides", "typed", "faces"),
    [
        ("axe, 2 axe, axe+bow", "2 axe bow + axe", ("2×axe", "axe+bow")),
        ("axe, 2 axe, axe+bow", "axe+axe, 2 x axe", ("2×axe", "2×axe")),
        ("axe, 2 axe, 2", "2 axe", ("axe", 2)),
        ("axe, 2 axe, 2", "2 axe, +2", ("2×axe", 2)),
        ("axe, 2", "2 axe", ("axe", 2)),
    ],
)
def test_symbols_typed_as_a_throw(sides, typed, faces):
    dice = parse_dice(f"2d{{{sides}}}")
    throw = parse_throw(typed, dice)
    assert faces_of(throw, dice) == faces
    assert parse_throw(shown_text(throw, dice), dice) == throw
