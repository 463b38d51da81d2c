"""`print`: what a PDF reader finds on the cards, and where."""

import io
import json
import re
from collections import OrderedDict
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

import balance
from balance.games.guessing.deck.log import load_log
from balance.games.guessing.fit.records import Round
from balance.project.project import Project
from balance.studio.downloads import run_download
from balance.studio.source import Judged

HEAD = "id,name,text,players,chips,dice,rolls,keep,goal,copies,odds\n"
DECK = f"""{HEAD}\
six,Sixer,Roll a <b>six</b> & smile.,1,3,1,2,no,sum == 6,3,
gone,Gone,Never printed.,1,1,1,1,no,sum == 5,0,
mute,Mute,,all,2,2,1,no,most sum,1,
hues,Hues,Red wins.,1,,1 red + 1 white,3,"lock, at least 1",sum of red > sum of white,1,
told,Told,Stack them.,1,2,,,,,1,7/20
pays,Pays,Count sixes.,1,score,2,1,no,score count(6) if has(6),1,
"""
MM = 72 / 25.4


def write(name, content):
    Path(name).write_text(content, encoding="utf-8")


def text(path="o.pdf"):
    return " ".join(" ".join(page.extract_text() for page in PdfReader(path).pages).split())


def type_sizes():
    sizes = set()
    for page in PdfReader("o.pdf").pages:
        page.extract_text(visitor_text=lambda t, cm, tm, font, size: t.strip() and sizes.add(size))
    return sizes


def clues(clue, strength="weak"):
    rows = (f"Lighthouse,thing,{n},{clue} no{n}.,{strength}\n" for n in range(20, 0, -1))
    return "card,category,number,clue,strength\n" + "".join(rows)


def test_each_copy_is_a_card_that_says_how_it_is_played(here):
    write("d.csv", DECK)
    code, out, err = here("print d.csv --out o.pdf")
    assert code == 0
    assert "7 cards" in out
    assert "Hues" in err  # unpriced
    found = text()
    assert found.count("1 Players 3 Chips 1 Dice 2 Rolls no Keep? Sixer Roll a <b>six</b> &") == 3
    for part in ("highest", "(red)", "set aside at least 1 die", "score Chips"):
        assert part in found
    assert "Gone" not in found
    assert "%" not in found


def test_odds_on_request_never_pass_an_estimate_for_exact(here):
    write("d.csv", DECK)
    here("print d.csv --out o.pdf --odds --players 3")
    for part in ("30.6%", "about 35%", "table of 3", "Mean score: 0.33"):  # 11/36; 2/6
        assert part in text()
    here("print d.csv --out o.pdf --odds --lang de")
    assert "Deine Chance: 30,6" in text()


@pytest.mark.parametrize(
    ("page", "size", "pages"),
    [("a4", (210, 297), 2), ("letter", (216, 279), 2), ("120x180mm", (120, 180), 6)],
)
def test_cards_keep_their_size_on_any_page(here, page, size, pages):
    write("d.csv", DECK)
    Image.new("RGB", (40, 20), "red").save("logo.png")
    publish = f"--set publish.page={page} --set publish.title=Boxed --set publish.logo=logo.png"
    assert here(f"print d.csv --out o.pdf {publish}")[0] == 0
    reader = PdfReader("o.pdf")
    assert len(reader.pages) == pages
    first = reader.pages[0]
    assert tuple(round(side / MM) for side in first.mediabox[2:]) == size
    boxes = [args[2:] for args, op in first.get_contents().operations if op == b"re"]
    assert {tuple(sorted(round(side / MM) for side in box)) for box in boxes} == {(63, 88)}
    assert text().count("Boxed") == 7 + 4  # with the overview cards
    assert first.images
    for font in first["/Resources"]["/Font"].values():
        assert "/FontFile2" in font["/FontDescriptor"]


def test_paper_overrides_the_settings_and_every_page_is_counted(here):
    write("d.csv", clues("Dark"))
    out = here("print d.csv --out o.pdf --paper letter --backs --set publish.page=a5")[1]
    pages = PdfReader("o.pdf").pages
    assert list(pages[0].mediabox[2:]) == [612, 792]
    assert len(pages) > 2  # with the form
    assert f"on {len(pages)} pages" in out


def test_a_download_takes_the_choices_of_the_command(here):
    write("d.csv", HEAD + "six,Six,Roll a six.,1,3,1,1,no,sum == 6,1,\n")
    here("print d.csv --out o.pdf --odds --paper letter --backs --bleed 3")
    now = Judged(balance.load_deck("d.csv"), Project(), Project().plan(4))
    chosen = {"paper": "letter", "backs": "on", "bleed": "on"}
    files = io.BytesIO(run_download(now, "cards-with-odds", chosen)[1]), "o.pdf"
    taken, printed = ([p.get_contents().get_data() for p in PdfReader(f).pages] for f in files)
    assert taken == printed


@pytest.mark.parametrize(
    ("row", "flags", "kind", "why"),
    [
        ("Go.,1,1,1,3,no,total(sum) <= 11", "", "foregone", "met on the first roll"),
        ("Go.,1,1,9,3,no,total(sum) <= 30", "", "foregone", "first roll or never"),  # not solved
        ("Go.,1,1,1,2,no,not has(1)", "", "denial", "any one throw"),
        ("Go.,1,1,1,2,no,not has(1)", "--odds", "denial", "any one throw"),
        ("Go.,2,1,1,1,no,most count(6)", "", "zero_wins", "score of 0"),
        ("Roll three dice.,1,1,2,1,no,sum == 7", "", "text", "has 2 dice"),
    ],
)
def test_a_doubted_goal_gets_no_example_until_it_is_dismissed(here, row, flags, kind, why):
    write("d.csv", f"{HEAD}x,Odd,{row},1,\n")
    err = " ".join(here(f"print d.csv --out o.pdf {flags}")[2].split())
    assert re.search(f"Odd: .*{why}.* gets no example", err)
    assert "Example" not in text()
    write("meant.toml", f'[[warnings.dismiss]]\ncard = "Odd"\nkind = "{kind}"\nreason = "meant"')
    assert "no example" not in here(f"print d.csv --out o.pdf {flags} --config meant.toml")[2]
    assert "Example" in text()


@pytest.mark.parametrize(
    "rolling", ["3d100,3,yes,sum == 200", "3,3,yes,sum == prev(sum)"], ids=["too big", "slow"]
)
def test_a_card_that_is_not_solved_quickly_keeps_its_example(here, monkeypatch, rolling):
    monkeypatch.setattr("balance.odds.limits.LONG_WORK", 1)
    monkeypatch.setattr("balance.odds.solve._answers", answers := OrderedDict())
    write("d.csv", f"{HEAD}x,Big,Go.,1,1,{rolling},1,\n")
    assert here("print d.csv --out o.pdf")[::2] == (0, "")
    assert "Example" in text()
    assert not answers


def test_long_text_shrinks_then_runs_on_and_loses_no_word(here):
    words = [f"w{n}x" for n in range(700)]
    rows = [("Snug", " ".join(["Roll a six."] * 75)), ("Epic", " ".join(words)), ("Q", "z" * 200)]
    write("d.csv", HEAD + "".join(f"{n},{n},{t},1,1,1,1,no,sum == 6,1,\n" for n, t in rows))
    code, _, err = here("print d.csv --out o.pdf")
    assert code == 0
    assert "Snug fits only at" in err
    assert "Epic does not fit even at 6.0 pt" in err
    assert re.findall(r"w\d+x", text()) == words
    assert text().count("z") == 200
    assert min(type_sizes()) == 6


@pytest.mark.parametrize(("length", "size"), [(2, [88, 126]), (8, [126, 176])])
def test_twenty_clues_fit_one_card_at_8_points(here, length, size):
    write("d.csv", clues("I work nights " * length))
    document = json.loads(here("print d.csv --out o.pdf --format json")[1])
    assert (document["card_mm"], document["warnings"]) == (size, [])
    assert re.findall(r"(\d+) I work.*?no(\d+)", text()) == [(str(n),) * 2 for n in range(1, 21)]
    assert re.match("thing .* Lighthouse", text())
    assert min(type_sizes()) >= 8


def test_only_what_differs_is_printed_again(here):
    write("old.csv", DECK)
    new = DECK.replace("== 6,3", "== 6,5").replace("them.,1,2", "them.,1,4")
    write("d.csv", new.replace("hues,", "other-id,").replace("sum == 5,0", "sum == 4,0"))
    write("more.csv", HEAD + "x,Extra,Go.,1,1,1,1,no,sum == 1,1,\n")
    line = "print d.csv --with more.csv --out o.pdf --changed-since old.csv --format json"
    document = json.loads(here(line)[1])
    assert {c["id"]: c["copies"] for c in document["cards"]} == {"six": 2, "told": 1, "x": 1}
    assert document["take_out"] == [{"id": "told", "copies": 1}]
    assert text().count("Sixer") == 2
    assert "Hues" not in text()


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (clues("Dark"), clues("Dark", "strong")),
        ("dice,goal\n1,sum == 1\n2,sum == 2\n", "dice,goal\n2,sum == 2\n1,sum == 1\n"),
    ],
    ids=["strengths", "order"],
)
def test_what_no_card_shows_is_no_change(here, old, new):
    write("old.csv", old)
    write("d.csv", new)
    code, out, _ = here("print d.csv --out o.pdf --changed-since old.csv")
    assert code == 0
    assert "No card is new or changed" in out
    assert not Path("o.pdf").exists()


def test_missing_letters_are_warned_of_even_in_a_download(here):
    write("d.csv", DECK.replace("Stack", "骰"))
    assert any(w.startswith("Told") and "骰" in w for w in balance.print_cards("d.csv", "o.pdf"))
    now = Judged(balance.load_deck("d.csv"), Project(), Project().plan(4))
    name, data = run_download(now, "cards")
    assert name == "d-cards.pdf"
    assert "Told: the font cannot print" in text(io.BytesIO(data))


@pytest.mark.parametrize(
    ("more", "said"),
    [
        ("--out d.csv", "in use"),
        ("--out link.pdf", "in use"),
        ("--out o.jpg", ".pdf"),
        ("--out o.pdf --bleed -1", "0 to 10 mm"),
        ("--out o.pdf --bleed nan", "0 to 10 mm"),
        ("--out o.pdf --paper a3", "a4 or letter"),
        ("--out o.pdf --changed-since deck.csv", "cannot be compared"),
        ("--out o.pdf --changed-since b.json", "baseline"),
        ("--out o.pdf --set publish.page=74x100mm", "80x105mm"),
        ("--out o.pdf --set publish.logo=d.csv", "picture"),
    ],
)
def test_refusals_write_nothing(here, more, said):
    write("d.csv", DECK)
    write("b.json", '{"format": "balance-baseline"}')
    Path("link.pdf").hardlink_to("d.csv")
    code, _, err = here(f"print d.csv {more}")
    assert code == 2
    assert said in " ".join(err.split())
    assert Path("d.csv").read_text(encoding="utf-8") == DECK
    assert not list(Path().glob("o.*"))


@pytest.mark.parametrize("lang", ["en", "de"])
def test_the_form_is_headed_like_a_log(here, lang):
    write("d.csv", clues("Dark"))
    here(f"print d.csv --out o.pdf --lang {lang}")
    headings = []
    PdfReader("o.pdf").pages[-1].extract_text(visitor_text=lambda t, *_: headings.append(t.strip()))
    row = "a,3,7 12,yes,1,yes,Kim,b; c,yes\n"
    write("log.csv", ",".join(list(filter(None, headings))[-9:]) + "\n" + row)
    played = Round("a", 3, (7, 12), True, 1, True, player="Kim", guesses=("b", "c"), knew=True)
    assert load_log("log.csv").rounds == (played,)


def test_print_and_the_report_say_that_no_keeping_was_assumed(here):
    write("d.csv", "name,chips,dice,rolls,goal\nPair,2,2,3,kind >= 2\n")
    said = [here("print d.csv --out o.pdf")[2]]
    said.append(here("report d.csv --formats html,md,pdf,csv --trials 0 --games 0 --out r")[1])
    names = ("index.html", "players.html", "report.md", "players.md", "about.csv")
    said += [Path("r", name).read_text("utf-8") for name in names]
    said.append(text("r/players.pdf"))
    assert all("no dice are kept" in " ".join(each.split()) for each in said)
