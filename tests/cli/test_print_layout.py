"""`print` on paper and for an online table: margins, backs, bleed, overview cards and sheets."""

import io
import json
from pathlib import Path
from zipfile import ZipFile

import pytest
from PIL import Image, ImageChops
from pypdf import PdfReader
from pypdfium2 import PdfDocument

import balance
from balance.project.project import Project
from balance.project.publishing import sheets_file
from tests.cli.test_print import MM, clues, text, write

REACH = 6.35 * MM


def deck(*copies, words="Stack them."):
    rows = (f"Card{n},{words},2,50%,{count}\n" for n, count in enumerate(copies))
    write("d.csv", "name,text,chips,odds,copies\n" + "".join(rows))


def corners(page, card):
    """Where each back or front lies: its lower left and upper right corners, in millimetres."""
    found = []

    def visit(operator, operands, cm, tm):
        if operator in (b"Do", b"re"):
            a, b, c, d, x, y = (value / MM for value in cm)
            wide, tall = (side * MM for side in card)
            ends = x, y, x + a * wide + c * tall, y + b * wide + d * tall
            found.append(tuple(round(end, 1) for end in ends))

    page.extract_text(visitor_operand_before=visit)
    return found


@pytest.mark.parametrize("paper", ["a4", "letter"])
@pytest.mark.parametrize(("kind", "bleed"), [("tasks", 0), ("tasks", 3), ("clues", 3)])
def test_all_ink_is_where_a_printer_reaches(here, paper, bleed, kind):
    deck(9) if kind == "tasks" else write("d.csv", clues("Dark"))
    line = f"print d.csv --out o.pdf --backs --bleed {bleed} --set publish.page={paper}"
    assert here(line)[0] == 0
    with PdfDocument("o.pdf") as document:
        for page in (document[0], document[1]):
            width, height = page.get_size()
            drawn = list(page.get_objects(max_depth=1))
            assert drawn
            for left, bottom, right, top in (each.get_bounds() for each in drawn):
                if page.get_textpage().count_chars():  # a back's bounds are those before its clip
                    assert min(left, bottom, width - right, height - top) >= REACH
            ink = ImageChops.invert(page.render(grayscale=True).to_pil()).getbbox()
            assert min(*ink[:2], width - ink[2], height - ink[3]) >= REACH - 1  # whole pixels


@pytest.mark.parametrize("paper", ["a4", "letter", "297x210mm"])
def test_each_back_lies_behind_its_card_and_is_the_same_way_up(here, paper):
    deck(1, 4)
    here(f"print d.csv --out o.pdf --backs --set publish.page={paper} --set zocken.actions=[]")
    front, back = PdfReader("o.pdf").pages
    width, height = (side / MM for side in front.mediabox[2:])
    fronts = corners(front, (63, 88))
    backs = corners(back, (63, 88))[::2]
    assert len(fronts) == len(backs) == 5
    for (x, y, far_x, far_y), behind in zip(fronts, backs, strict=True):
        # Seen through the paper, the back's lower left corner is the front's lower right.
        upright = (far_x > x) == (far_y > y)
        seen = [far_x, y, x, far_y] if upright else [x, far_y, far_x, y]
        flipped = 0 if width < height else 1
        seen[flipped::2] = [(width, height)[flipped] - end for end in seen[flipped::2]]
        assert behind == pytest.approx(seen, abs=0.11)


def test_no_back_tells_its_card_or_its_file(here):
    deck(1)
    write("more.csv", "id,name,text,chips,odds\nx,Extra,Go.,1,50%\n")
    here("print d.csv --with more.csv --out o.pdf --backs --set publish.title=Boxed")
    assert PdfReader("o.pdf").pages[1].extract_text().split() == ["Boxed"] * (2 + 4)


def test_bleed_leaves_room_to_cut_between_cards(here):
    deck(2)
    here("print d.csv --out o.pdf --bleed 3 --set publish.page=155x111mm")
    page = PdfReader("o.pdf").pages[0]
    starts = [args for args, op in page.get_contents().operations if op == b"m"]
    cuts = {round(x / MM, 1) for x, y in starts if round(y / MM) == 8}
    assert sorted(cuts) == [11.5, 74.5, 80.5, 143.5]


def test_each_player_gets_an_overview_of_the_actions_that_exist(here):
    deck(1)
    here("print d.csv --out o.pdf --players 3 --set zocken.swap_cost=7")
    assert text().count("Extra turn: 5 chips Play another turn after this one. Swap: 7 chips") == 3
    here("print d.csv --out o.pdf --set zocken.market=3 --set zocken.win=rounds")
    assert "Extra roll: 1 chip" in text() and "Swap" not in text()
    here("print d.csv --out o.pdf --set zocken.actions=[]")
    assert "Chip actions" not in text()


def test_another_example_alone_is_no_change(here):
    write("d.csv", "name,text,players,chips,dice,goal\nA,Go.,all,1,1,second most sum\n")
    out = here("print d.csv --out o.png --changed-since d.csv --players 3")[1]
    assert "No card is new or changed" in out and not list(Path().glob("o*"))


def cells(path, columns, rows):
    sheet = Image.open(path)
    assert max(sheet.size) <= 4096
    (wide, spare), (tall, more) = divmod(sheet.width, columns), divmod(sheet.height, rows)
    assert not spare and not more
    spots = ((x * wide, y * tall) for y in range(rows) for x in range(columns))
    return [sheet.crop((x, y, x + wide, y + tall)).tobytes() for x, y in spots]


def test_sheets_have_a_cell_for_each_copy_and_leave_none_of_a_larger_run(here):
    deck(68, 2)
    code, out, _ = here("print d.csv --out o.png --format json")
    figures = [tuple(sheet.values()) for sheet in json.loads(out)["sheets"]]
    assert figures == [
        ("o-1.png", 10, 7, 69, True),
        ("o-2.png", 2, 2, 1, True),
        ("o-aside-1.png", 3, 2, 4, False),
    ]
    first, second = cells("o-1.png", 10, 7), cells("o-2.png", 2, 2)
    back = Image.open("o-back.png").tobytes()
    assert first == [first[0]] * 68 + [second[0], back]
    assert len({first[0], *second}) == 4 and second[-1] == back and set(second[1]) == {255}

    Path("o-7.png").write_bytes(Path("o-2.png").read_bytes())  # a copy that the user keeps
    deck(3)
    code, out, err = here("print d.csv --out o.png --set zocken.actions=[]")
    assert code == 0 and "o-1.png: 2 columns, 2 rows, 3 cards" in out and "o-7.png" in out + err
    assert sorted(map(str, Path().glob("o*"))) == ["o-1.png", "o-7.png", "o-back.png"]


def test_a_sheet_replaces_another_file_only_by_force(here):
    deck(1)
    write("o-aside-1.png", "My own work")
    assert here("print d.csv --out o.png")[0] == 2
    assert [path.read_text() for path in Path().glob("o*")] == ["My own work"]
    assert balance.print_cards("d.csv", "o.png", force=True) == ()
    assert here("print d.csv --out o.png --force --set publish.logo=o-back.png")[0] == 2


def test_the_rest_of_a_long_card_is_not_shuffled_in(here):
    deck(2, words="word " * 300)
    out = here("print d.csv --out o.png --format json --set zocken.actions=[]")[1]
    counts = {sheet["shuffled"]: sheet["count"] for sheet in json.loads(out)["sheets"]}
    assert counts == {True: 2, False: 2}


def test_a_clue_deck_downloads_with_its_figures(here):
    write("d.csv", clues("Dark"))
    archive = ZipFile(io.BytesIO(sheets_file(balance.load_deck("d.csv"), Project().plan(4))[1]))
    assert archive.namelist() == ["d-1.png", "d-back.png", "d.txt"]
    assert "d-1.png: 2 columns, 2 rows, 1 card." in archive.read("d.txt").decode()
    wide, tall = Image.open(archive.open("d-back.png")).size
    assert wide / tall == pytest.approx(88 / 126, abs=0.002) and wide / (88 / 25.4) >= 150
